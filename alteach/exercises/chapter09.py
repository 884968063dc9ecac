"""Checks for the chapter on the three examples."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Labels
from alteach.exercises.checking import cases, require

# Of ten rows, eight are in the majority class: how many are predicted so, and the verdict.
_CASES = [
    (10, True, "Predicting the majority class everywhere is majority-biased."),
    (9, True, "The predicted share, 9 in 10, is above the true share, 8 in 10."),
    (7, False, "Being the majority is not enough: 7 in 10 is below the true 8 in 10."),
    (8, True, "Equal shares count as majority-biased. Compare with >=."),
    (1, False, "The predictions have a majority of 9 in 10, but of the other class."),
]


def exercise_2(majority_biased: Callable[[Any, Any], Any]) -> None:
    """Whether the predictions give the true majority class at least its true share."""
    for majority in (-1, 1):
        truth = np.repeat([-majority, majority], [2, 8])
        for count, wanted, reason in _CASES:
            predicted = np.repeat([majority, -majority], [count, 10 - count])
            if majority == 1:
                reason = "The majority class may be +1 or −1. Find it from the true labels."
            require(_verdict(majority_biased, truth, predicted) == wanted, reason)
    for rng in cases(fixed=0, fresh=12):
        size, majority = rng.integers(12, 40), rng.choice([-1, 1])
        true_count = rng.integers(size // 2 + 1, size - 1)
        count = int(true_count + rng.integers(-2, 3))
        truth, predicted = (
            rng.permutation(np.where(np.arange(size) < each, majority, -majority))
            for each in (true_count, count)
        )
        require(
            _verdict(majority_biased, truth, predicted) == (count >= true_count),
            f"Of {size} rows, {true_count} are truly {majority:+} and {count} are predicted "
            f"so. The result should be {count >= true_count}.",
        )


def _verdict(
    majority_biased: Callable[[Any, Any], Any], truth: Labels, predicted: Labels
) -> bool:
    got = majority_biased(truth.copy(), predicted.copy())
    require(got is not None and got is not ..., "Your function returns nothing yet.")
    require(
        not isinstance(got, list | tuple) and np.ndim(got) == 0,
        "Return a single True or False, not one for each row.",
    )
    return bool(got)
