"""Checks for the chapter on EXP3."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from alteach.exercises.checking import cases
from alteach.exercises.mistakes import require_right


def exercise_3(updated: Callable[..., Any]) -> None:
    """One update of EXP3's weights."""
    for start, eta, arm, reward in _updates():
        weights, m = np.array(start, dtype=float), len(start)
        got = updated(weights.copy(), eta, arm, reward)
        share = weights[arm] / weights.sum()
        p = (1 - eta) * share + eta / m
        rise = (np.arange(m) == arm) * eta * reward / p / m
        wanted = weights * np.exp(rise)
        slips = [
            (
                weights * np.exp(rise * p),
                "Divide the reward by the probability of the arm played.",
            ),
            (
                weights * np.exp(rise * p / share),
                "The probability includes exploring: see Eq. (6.4).",
            ),
            (weights * np.exp(rise * m), "Divide the exponent by the number of arms."),
            (wanted / wanted.sum(), "Do not rescale the new weights."),
        ]
        case = f"With the weights {start}, η = {eta} and a reward of {reward} on arm {arm},"
        require_right(got, wanted, case, slips)


def _updates() -> Iterator[tuple[list[int], float, int, float]]:
    yield from [([1, 2, 5], 0.3, 1, 0.8), ([4, 1], 0.1, 0, 0.5)]
    for rng in cases(fixed=0):
        start = rng.integers(1, 10, rng.integers(2, 7)).tolist()
        eta, reward = rng.uniform(0.05, 0.95, 2).round(2).tolist()
        yield start, eta, int(rng.integers(len(start))), reward
