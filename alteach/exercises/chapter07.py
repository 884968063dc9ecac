"""Checks for the chapter on EXP4."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import (
    cases,
    matches,
    require,
    require_match,
    require_numbers,
)

_ADVICE = np.array([[0.7, 0.2, 0.1], [0.0, 0.4, 0.6], [0.3, 0.5, 0.2]])
_CASES = [
    (_ADVICE, np.array([0.5, 0.3, 0.2]), np.array([0.2, 0.9, 0.6])),
    (_ADVICE[:2], np.array([0.1, 0.65, 0.25]), np.array([1.0, 0.0, 0.5])),
]


def exercise_3(expert_estimates: Callable[..., Any]) -> None:
    """Any estimate whose mean, over the arm drawn, is what each expert earns."""
    for advice, p, g in _trials():
        draws = [expert_estimates(advice.copy(), p.copy(), i, g[i]) for i in range(len(p))]
        each = "With one estimate for each expert,"
        mean = p @ [require_numbers(got, (len(advice),), each) for got in draws]
        if not matches(mean, advice @ g):
            _name_the_mistake(mean, advice, p, g)
        case = f"With p = {p} and the rewards {g}, averaged over the arm drawn,"
        require_match(mean, advice @ g, case)


def _trials() -> Iterator[tuple[Floats, Floats, Floats]]:
    yield from _CASES
    for rng in cases(fixed=0):
        k, m = rng.integers(2, 6, 2)
        p = (rng.multinomial(100 - 5 * m, np.full(m, 1 / m)) + 5) / 100
        yield rng.dirichlet(np.ones(m), k), p, rng.random(m).round(2)


def _name_the_mistake(mean: Floats, advice: Floats, p: Floats, g: Floats) -> None:
    require(
        not matches(mean, advice @ (p * g)),
        "That is too low on average, since the arm is not always played. Divide by "
        "its probability.",
    )
    for baseline in (0, 0.5, 1):
        require(
            not matches(mean, baseline + advice @ (p * (g - baseline))),
            "The arm is not always played. Divide by its probability.",
        )
        require(
            len(advice) != len(g) or not matches(mean, baseline + (g - baseline) @ advice),
            "The rows of the advice are experts. Take the arm's column: advice[:, arm].",
        )
        require(
            not matches(mean, advice @ g - baseline),
            f"That is {baseline} too low on average. Add back what you took from the reward.",
        )
