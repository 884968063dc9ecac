"""Checks for the chapter on asking in batches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import cases
from alteach.exercises.mistakes import require_right


def exercise_3(gains: Callable[[Floats, Floats], Any]) -> None:
    """How far each row would lower TED's criterion."""
    for rng in cases():
        rows, features = rng.integers([6, 2], [12, 6]).tolist()
        X = rng.normal(size=(rows, features))
        A = rng.uniform(0.3, 2) * np.eye(features) + X[:2].T @ X[:2]
        variance = _variances(X, A)
        after = np.array([_variances(X, A + np.outer(x, x)).sum() for x in X])
        wanted = variance.sum() - after
        numerator = wanted * (1 + variance)
        falls = "Return how far J falls: its value before, minus its value after."
        slips = [
            (numerator, "That is the numerator of Eq. (11.8). Divide it by 1 + xᵀA⁻¹x."),
            (
                numerator / variance,
                "The denominator is 1 + xᵀA⁻¹x. The 1 is the noise in the new label.",
            ),
            (after, falls),
            (-wanted, falls),
        ]
        case = f"For {rows} rows with {features} features,"
        require_right(gains(X.copy(), A.copy()), wanted, case, slips)


def _variances(X: Floats, A: Floats) -> Floats:
    """xᵀA⁻¹x for each row. Their sum is J."""
    return np.diag(X @ np.linalg.solve(A, X.T))
