"""Checks for the chapter on asking in batches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import matches, require, require_match


def exercise_3(gains: Callable[[Floats, Floats], Any]) -> None:
    """How far each row would lower TED's criterion."""
    X = np.random.default_rng(0).normal(size=(7, 3))
    A = 0.5 * np.eye(3) + X[:2].T @ X[:2]

    def criterion(A: Floats) -> float:
        return np.trace(X.T @ X @ np.linalg.inv(A))

    after = np.array([criterion(A + np.outer(x, x)) for x in X])
    wanted = criterion(A) - after
    variance = np.diag(X @ np.linalg.solve(A, X.T))
    got = gains(X.copy(), A.copy())
    require(
        not matches(got, wanted * (1 + variance)),
        "That is the numerator of Eq. (11.8). Divide it by 1 + xᵀA⁻¹x.",
    )
    require(
        not matches(got, wanted * (1 + variance) / variance),
        "The denominator is 1 + xᵀA⁻¹x. The 1 is the noise in the new label.",
    )
    require(
        not (matches(got, after) or matches(got, -wanted)),
        "Return how far J falls: its value before, minus its value after.",
    )
    require_match(got, wanted, "For 7 rows with 3 features,")
