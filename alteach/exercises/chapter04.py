"""Checks for the chapter on SELF-CONF."""

from collections.abc import Callable
from typing import Any

from alteach.arrays import Rows
from alteach.core import Fit
from alteach.exercises.checking import cases, matches, require, require_match
from alteach.exercises.sample import sample_state


def exercise_2(expected_error: Callable[..., Any]) -> None:
    """The look-ahead, with error in place of entropy."""
    for at, rng in enumerate(cases()):
        state = sample_state(rng)
        candidates = rng.choice(state.unlabelled, rng.integers(3, 8), replace=False)
        _judge(expected_error, state.model, candidates, state.unlabelled[at % 3 :])


def _judge(
    expected_error: Callable[..., Any], model: Fit, candidates: Rows, rows: Rows
) -> None:
    error = model.look_ahead(candidates, rows).min(axis=-1).mean(axis=-1)
    wanted = (model.proba(candidates) * error).sum(axis=-1)
    got = expected_error(model, candidates.copy(), rows.copy())
    if matches(got, wanted):
        return
    require(
        not (matches(got, error.mean(axis=-1)) or matches(got, error.sum(axis=-1))),
        "The two answers are not equally likely. Weight them by model.proba(candidates).",
    )
    require(
        not matches(got, wanted * len(rows)), "Average over the rows; do not add them up."
    )
    require(not matches(got, 1 - wanted), "That is the expected accuracy. Take it from 1.")
    require_match(got, wanted, f"For {len(candidates)} candidates,")
