"""Many SVMs that differ little from a known one, solved together and exactly.

A small change of the labels moves few rows into or out of the support set. Each such move
shifts the solution along a direction, its effect, that is the same for every problem. So a
problem needs only a tiny linear system, with one unknown for each row that it moves. The
rounds are those of `solve_dual`.

A row's value is its coefficient if it is in the support set, and f − y if it is not. Either
must have the sign of y. A row whose sign is given as 0 takes no part in that problem.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from alteach.arrays import Floats, Rows
from alteach.models.svm_solver import SLACK

Mask: TypeAlias = NDArray[np.bool_]
Effects: TypeAlias = Callable[[Rows], Floats]  # of moving each of these rows, on all values

# A problem that needs more than this cycles, or is cheaper to solve afresh.
MAX_ROUNDS = 12
MAX_MOVES = 100


def settle(
    effects: Effects, values: Floats, signs: Floats, moved: Mask, trial: Floats
) -> Rows:
    """Improve `moved` and `trial` in place until every value has the right sign.

    Args:
        effects: Gives the effects of moving some rows.
        values: The values before any move. Like what follows, it has a row a problem.
        signs: The labels, as ±1 or 0.
        moved: A first guess of which rows change sides.
        trial: The values after those moves.

    Returns:
        The problems that remain unsolved.
    """
    wrong = signs * trial < -SLACK
    for _ in range(MAX_ROUNDS):
        active = np.flatnonzero(wrong.any(axis=1))
        if len(active) == 0:
            return active
        guess = moved[active] ^ wrong[active]
        if np.count_nonzero(guess) > MAX_MOVES * len(active):
            break
        after = after_moves(effects, values[active], guess)
        moved[active], trial[active] = guess, after
        wrong[active] = signs[active] * after < -SLACK
    return np.flatnonzero(wrong.any(axis=1))


def after_moves(effects: Effects, values: Floats, moved: Mask) -> Floats:
    """Each problem's values once its `moved` rows have changed sides."""
    used = np.flatnonzero(moved.any(axis=0))
    shifts = effects(used)

    # List each problem's moves, and pad the systems to one size with the identity.
    problem, move = moved.take(used, axis=1).nonzero()
    slot = np.arange(len(problem)) - problem.searchsorted(problem)
    row, width = used[move], slot.max(initial=0) + 1
    among = np.eye(len(used) + width)
    among[: len(used), : len(used)] = shifts.take(used, axis=1)
    listed = np.empty((len(moved), width), np.intp)
    listed[:] = np.arange(len(used), len(among))
    listed[problem, slot] = move
    systems = among.take(listed[:, None, :] * len(among) + listed[:, :, None])

    # A row that leaves must end with no coefficient; one that enters, on the margin.
    targets = np.zeros((len(moved), width, 1))
    targets[problem, slot, 0] = -values[problem, row]
    found = np.linalg.solve(systems, targets)[problem, slot, 0]
    amounts = np.zeros((len(moved), len(used)))
    amounts[problem, move] = found

    after = amounts @ shifts
    after += values
    after[problem, row] = found
    return after
