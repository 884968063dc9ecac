"""Checks for the chapter on the default strategy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.exercises.checking import cases, matches, require
from alteach.exercises.mistakes import require_right


def exercise_2(after_label: Callable[..., Any]) -> None:
    """The covariance once a row has been labelled."""
    C = np.array([[2.0, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 1.5]])
    problems = [(C, 1, 2.0), (C, 1, 0.5), (C, 2, 0.25)]
    for rng in cases(fixed=0):
        rows = int(rng.integers(4, 8))
        root, noise = rng.normal(size=(rows, 3 * rows)), round(rng.uniform(0.1, 3), 2)
        problems.append((root @ root.T / rows, int(rng.integers(rows)), noise))
    for C, row, noise in problems:
        given, removed = C.copy(), np.outer(C[row], C[row])
        got, spread = after_label(given, row, noise), C[row, row] + noise
        require(
            matches(given, C),
            "Your function changes the C that it is given. Return a new one.",
        )
        wanted = C - removed / spread
        slips = [
            (
                C - removed / C[row, row],
                "That is for a label with no noise. What is the variance of a noisy label?",
            ),
            (
                C - removed / (C[row, row] + 2),
                "That is for a noise of 2. Use the argument `noise`.",
            ),
            (
                C - removed / (C[row, row] + noise**2),
                "`noise` is already a variance, so do not square it.",
            ),
            (
                C - C[row] ** 2 / spread,
                "C[i] * C[i] is a vector. You need every product of two entries: np.outer.",
            ),
            (
                C - np.diag(C[row] ** 2) / spread,
                "That lowers only the variances. The covariances of two rows change too.",
            ),
            (removed / spread, "That is what the label removes. Return what remains."),
        ]
        case = f"For {len(C)} rows, with i = {row} and noise = {noise},"
        require_right(got, wanted, case, slips)
