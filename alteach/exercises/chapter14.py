"""Checks for the chapter on replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.exercises.checking import cases
from alteach.exercises.mistakes import require_right


def exercise_2(rank_correlation: Callable[..., Any]) -> None:
    """Spearman's correlation, for values with no ties."""
    pairs = [np.array([[0.5, 0.9, 0.3, 11.0, 0.7], [0.4, 0.6, 0.8, 4.7, 1.0]])]
    pairs += [rng.lognormal(size=(2, rng.integers(6, 15))) for rng in cases()]
    for a, b in pairs:
        # With no ties, Spearman's formula needs only how far apart the ranks are.
        apart, n = (a[:, None] > a).sum(axis=1) - (b[:, None] > b).sum(axis=1), len(a)
        wanted = 1 - 6 * (apart**2).sum() / (n * (n**2 - 1))
        slips = [
            (
                np.corrcoef(a, b)[0, 1],
                "That is the correlation of the values. Replace them by their ranks first.",
            ),
            (
                np.corrcoef(a.argsort(), b.argsort())[0, 1],
                "argsort says which value is in each place. A rank says in which place each "
                "value is: apply argsort twice.",
            ),
        ]
        got = rank_correlation(a.copy(), b.copy())
        require_right(got, wanted, f"For {n} pairs,", slips)
