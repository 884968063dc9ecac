"""Checks for the chapter on deficiency."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import cases, matches, require, require_match
from alteach.plain.deficiency import deficiency_error

PEAK = (
    "The ceiling is the accuracy with the whole pool labelled: the last value of the mean "
    "passive curve, and not a highest value. A curve may rise above it on the way."
)


def exercise_2(jackknife_error: Callable[..., Any]) -> None:
    """The jackknife error of a deficiency."""
    for rng in cases():
        folds, steps = rng.integers(4, 10), rng.integers(6, 12)
        passive = np.linspace(0.4, 0.8, steps) + rng.normal(0, 0.02, (folds, steps))
        # A hump, so that no curve's highest value is its last.
        passive[:, -2] = passive[:, -1] + rng.uniform(0.01, 0.05, folds)
        active = passive + rng.uniform(0, 0.1, (folds, 1))
        active[:, -1] = passive[:, -1]
        got = jackknife_error(active.copy(), passive.copy())
        require_jackknife(got, active, passive, f"On {folds} folds of {steps} queries,")


def with_peaks(active: Floats, passive: Floats) -> list[float]:
    """The deficiency under each way of mistaking a highest value for the ceiling."""
    both = np.maximum(active, passive)
    peaks = [
        peak
        for curves in (passive, active, both)
        for peak in (curves.mean(axis=0).max(), curves.max(axis=1).mean(), curves.max())
    ]
    peaks.append(max(passive.mean(axis=0).max(), active.mean(axis=0).max()))
    # Not `deficiency`, which refuses a ceiling that leaves no area.
    return [(peak - active.mean()) / (peak - passive.mean()) for peak in peaks]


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
    require(
        not matches(got, deficiency_error(active, passive, ceiling=passive[:, -1].mean())),
        "When you leave out a fold, find the ceiling again from the folds that remain.",
    )
    without = [
        with_peaks(active[kept], passive[kept]) for kept in ~np.eye(folds, dtype=bool)
    ]
    errors = np.sqrt(folds - 1) * np.std(without, axis=0)
    require(not any(matches(got, error) for error in errors), PEAK)
    require_match(got, wanted, case)
