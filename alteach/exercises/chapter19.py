"""Checks for the chapter on biased labels and rare classes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.exercises.checking import NotYet, cases, matches, require, require_match
from alteach.plain.cal import cal


def exercise_2(ask_when_split: Callable[[Any, Any], Any]) -> None:
    """CAL over a finite set of classifiers."""
    for rng in cases():
        ends = np.sort(rng.random((rng.integers(100, 200), 2)), axis=1)
        x = rng.random((rng.integers(30, 60), 1))
        predictions = np.where((ends[:, 0] < x) & (x < ends[:, 1]), 1, -1)
        y = predictions[:, rng.integers(len(ends))]
        asked, wanted = ask_when_split(predictions.copy(), y.copy()), cal(predictions, y)
        if matches(asked, wanted):
            continue
        require(asked is not None, "Your function returns nothing yet.")
        require(
            not matches(asked, np.flatnonzero(np.ptp(predictions, axis=1))),
            "You ask wherever any two classifiers disagree. After each label, drop those "
            "that got it wrong, and let only the survivors vote.",
        )
        shown = asked.tolist() if isinstance(asked, np.ndarray) else asked
        raise NotYet(
            f"CAL asks the rows {wanted.tolist()}, but you return {shown!r:.200}. "
            "A classifier survives only while it fits every label bought so far."
        )


def exercise_3(f1: Callable[[Any, Any], Any]) -> None:
    """F1, from two boolean arrays."""
    rare = np.arange(40) < 5
    flagged = (np.arange(40) >= 2) & (np.arange(40) < 12)
    got = f1(rare.copy(), flagged.copy())
    precision, recall = 3 / 10, 3 / 5
    require(
        not matches(got, (precision + recall) / 2),
        "That is the ordinary mean of precision and recall. F1 is their harmonic mean.",
    )
    require(
        not matches(got, np.mean(rare == flagged)),
        "That is accuracy. F1 gives no credit for common rows that are left alone.",
    )
    require_match(got, 2 / (1 / precision + 1 / recall), "With TP = 3, FP = 7 and FN = 2,")
    with np.errstate(all="ignore"):
        got = f1(rare.copy(), np.zeros(40, dtype=bool))
    require(
        not matches(got, np.nan),
        "When nothing is flagged you return NaN, since precision is 0/0. Work from the counts.",
    )
    require_match(got, 0.0, "When nothing is flagged,")
    for rng in cases():
        hits, alarms, misses, _ = counts = rng.integers(1, 20, 4)
        kinds = rng.permutation(np.repeat(range(4), counts))
        got = f1(np.isin(kinds, [0, 2]), kinds < 2)
        case = f"With TP = {hits}, FP = {alarms} and FN = {misses},"
        require_match(got, 2 * hits / (2 * hits + alarms + misses), case)
