"""Checks for the chapter on deficiency."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import cases, matches, require, require_match
from alteach.plain.deficiency import deficiency_error


def exercise_2(jackknife_error: Callable[..., Any]) -> None:
    """The jackknife error of a deficiency."""
    for rng in cases():
        folds, steps = rng.integers(4, 10), rng.integers(6, 12)
        passive = np.linspace(0.5, 0.9, steps) + rng.normal(0, 0.02, (folds, steps))
        active = np.minimum(passive + rng.uniform(0, 0.2, (folds, 1)), passive[:, -1:])
        got = jackknife_error(active.copy(), passive.copy())
        require_jackknife(got, active, passive, f"On {folds} folds of {steps} queries,")


def require_jackknife(got: Any, active: Floats, passive: Floats, case: str) -> None:
    """Reject anything but the standard error of these curves' deficiency."""
    folds, wanted = len(active), deficiency_error(active, passive)
    if matches(got, wanted):
        return
    divisors = (folds - 1, (folds - 1) * folds, (folds - 1) ** 2 / folds, (folds - 1) ** 2)
    require(
        not any(matches(got, wanted / np.sqrt(d)) for d in divisors),
        "You treated the leave-one-out values as independent runs. They share most of their "
        "folds: multiply their sum of squares by (N − 1)/N.",
    )
    require(not matches(got, wanted**2), "That is the variance. Take its square root.")
    require_match(got, wanted, case)
