"""A value of J that no batch can beat."""

import numpy as np

from alteach.arrays import Floats
from alteach.checks import check_count
from alteach.core.matrices import scale_rows
from alteach.design.criterion import Design

_SHORTEST_STEP = 1e-9


def lower_bound(design: Design, size: int, steps: int = 100) -> float:
    """No batch of `size` rows has a smaller J than this, by Frank and Wolfe's method.

    The bound holds after any number of `steps`, and more make it tighter. Each step
    inverts a few matrices whose side is the smaller of the pool's length and width.
    """
    design.check_size(size)
    check_count("steps", steps)
    s, step, bound = np.full(len(design), size / len(design)), 1.0, 0.0
    for _ in range(steps):
        P = design.inverse(scale_rows(design.Z, np.sqrt(s)))
        J, slope = design.trace(P), -design.measure(P)[1]
        corner = np.zeros(len(design))
        corner[np.argsort(slope)[:size]] = 1  # the batch that the tangent plane likes best
        gap = slope @ (s - corner)
        bound = max(bound, J - gap)
        step = _step_towards(design, s, corner, J, gap, min(1.0, 2 * step))
        if step == 0:
            break
        s = (1 - step) * s + step * corner
    return float(bound)


def _step_towards(
    design: Design, s: Floats, corner: Floats, J: float, gap: float, step: float
) -> float:
    """Halve the step until J falls by a fair share of what the tangent promises."""
    while gap > 1e-9 * J and step > _SHORTEST_STEP:
        trial = scale_rows(design.Z, np.sqrt((1 - step) * s + step * corner))
        if design.trace(design.inverse(trial)) <= J - step * gap / 3:
            return step
        step /= 2
    return 0.0
