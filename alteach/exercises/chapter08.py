"""Checks for the chapter on CEM."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Labels
from alteach.exercises.checking import cases, matches, require, require_match
from alteach.exercises.mistakes import require_right
from alteach.plain import cem

SHARE = "q is the share of the predictions that are +1, and not the mean of the ±1s."


def exercise_2(split_entropy: Callable[[Any], Any]) -> None:
    """The entropy, in bits, of an array of ±1 predictions."""
    splits = [np.repeat([1, -1], counts) for counts in [(4, 4), (2, 6), (9, 1)]]
    for rng in cases(fixed=0):
        splits.append(rng.permutation(np.repeat([1, -1], rng.integers(1, 30, 2))))
    for predicted in splits:
        bits = cem.split_entropy(predicted, np.array([-1, 1]))
        slips = [
            (bits * np.log(2), "That is in nats. Use np.log2 for bits."),
            (-bits, "The sign is wrong: entropy is never negative."),
            (np.nan, f"You return NaN where both classes have rows. {SHARE}"),
            (bits_of_mean(predicted), SHARE),
        ]
        case = f"For a split of {np.sum(predicted == 1)} rows to {np.sum(predicted == -1)},"
        require_right(split_entropy(predicted), bits, case, slips)
    for label in (1, -1):
        with np.errstate(all="ignore"):
            got = split_entropy(np.full(5, label))
        require(
            not matches(got, np.nan),
            "When all the predictions agree you return NaN. Count 0 · log 0 as 0.",
        )
        require_match(got, 0.0, "When all the predictions agree,")


def bits_of_mean(predicted: Labels) -> float:
    """The entropy, with the mean of the ±1s mistaken for q."""
    q = predicted.mean()
    return float(sum(-share * np.log2(share) for share in (q, 1 - q) if share > 0))
