"""Runs of the plain SVM on a pool, for the pictures of Part I."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from alteach.arrays import Floats, Labels, Rows
from alteach.plain.simple import closeness
from alteach.plain.svm import solve


def in_unit_box(X: Floats) -> Floats:
    """Each feature scaled to [−1, 1]."""
    return 2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1


def fits(
    K: Floats,
    y: Labels,
    pool: Rows,
    budget: int,
    by_simple: bool,
    fit: Callable[[Floats, Labels], Floats] = solve,
) -> Iterator[tuple[Rows, Floats]]:
    """The labelled rows and their coefficients, at the start and after each query.

    The queries are SIMPLE's, or else follow the pool's order.
    """
    labelled = list(first_of_each_class(y, pool))
    waiting = [row for row in pool.tolist() if row not in labelled]
    for left in range(budget, -1, -1):
        rows = np.array(labelled)
        columns = K[:, rows]
        c = fit(columns[rows], y[rows])
        yield rows, c
        if left:
            at = closeness(columns[waiting] @ c).argmax() if by_simple else 0
            labelled.append(waiting.pop(at))


def first_of_each_class(y: Labels, pool: Rows) -> Sequence[int]:
    return pool[np.unique(y[pool], return_index=True)[1]].tolist()
