"""Checks for the chapter on COMB."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.exercises.checking import cases, require, require_match, require_numbers
from alteach.exercises.mistakes import require_right
from alteach.plain.comb import rescale, sharpen


def exercise_3(advise: Callable[..., Any]) -> None:
    """Steps 1 and 2 of COMB."""
    scores = np.array([-3.0, -1.0, -1.004, -5.0])
    stretched = rescale(scores)
    slips = [
        (sharpen(scores, 2), "First stretch the scores to run from 0 to 1."),
        (sharpen(1 - stretched, 2), "The highest score should get the most advice."),
        (
            np.exp(-2 * (1 - stretched)),
            "Divide by the sum, so that the advice adds up to 1.",
        ),
    ]
    case = f"For the scores {scores} and β = 2,"
    require_right(advise(scores.copy(), 2), sharpen(stretched, 2), case, slips)
    case = f"For the scores {scores} and β = 1000,"
    with np.errstate(all="ignore"):
        got = require_numbers(advise(scores.copy(), 1000), scores.shape, case)
    require(
        np.isfinite(got).all(),
        "At β = 1000 the exponential overflows. Keep every exponent at or below 0.",
    )
    require_match(got, sharpen(stretched, 1000), case)
    for rng in cases(fixed=0):
        scores = (rng.choice(200, rng.integers(3, 8), replace=False) - 100) / 10
        beta = int(rng.integers(1, 30))
        case = f"For the scores {scores} and β = {beta},"
        require_match(advise(scores.copy(), beta), sharpen(rescale(scores), beta), case)
