"""SVM batch-mode active learning.

Hoi, Jin, Zhu and Lyu (2008), "Semi-supervised SVM batch mode active learning for image
retrieval", CVPR, as cited by Gu, Zhang and Han (2014).
"""

from collections.abc import Callable

import numpy as np

from alteach.arrays import Floats, Rows

_TOLERANCE = 1e-4
_STEPS_A_ROW = 400


def minimise_quadratic(
    cost: Floats, column: Callable[[int], Floats], start: Rows
) -> Floats:
    """Minimise sᵀcost + ½sᵀKs over 0 ≤ s ≤ 1 with Σs fixed, given the columns of K.

    Each step moves weight between the two rows whose derivatives differ most.
    """
    s = np.zeros(len(cost))
    s[start] = 1
    gradient = cost + sum(column(row) for row in start)
    for _ in range(_STEPS_A_ROW * (len(start) + 4)):
        up = int(np.where(s < 1, gradient, np.inf).argmin())
        down = int(np.where(s > 0, gradient, -np.inf).argmax())
        gap = gradient[down] - gradient[up]
        if gap < _TOLERANCE or s[up] == 1:
            break
        change = column(up) - column(down)
        curvature = max(change[up] - change[down], 1e-12)
        step = min(gap / curvature, 1 - s[up], s[down])
        s[up], s[down] = s[up] + step, s[down] - step
        gradient += step * change
    return s
