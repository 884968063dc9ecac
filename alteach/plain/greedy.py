"""Building a batch one row at a time."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from alteach.arrays import Floats, Rows

__book__ = ["greedy_batch"]

Known = TypeVar("Known")


def greedy_batch(
    known: Known,
    score: Callable[[Known], Floats],
    update: Callable[[Known, int], Known],
    size: int,
    choose: Callable[[Floats], Any] = np.nanargmax,
) -> tuple[Rows, Floats]:
    """Take the best row, count it as labelled, and repeat.

    Args:
        known: Whatever the scores depend on, such as distances or a covariance.
        score: Turns that into a score for each row.
        update: Gives what would be known once a row is labelled.
        size: How many rows to take.
        choose: Finds the best of some scores. By default the first of equals wins.

    Returns:
        The rows in the order taken, and the scores behind the first.
    """
    first = score(known)
    batch = [int(choose(first))]
    while len(batch) < size:
        known = update(known, batch[-1])
        scores = score(known).copy()
        scores[batch] = np.nan  # no row is taken twice
        batch.append(int(choose(scores)))
    return np.array(batch), first
