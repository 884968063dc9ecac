"""Checks for the chapter on SIMPLE."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import chisquare

from alteach.core import State
from alteach.core.strategy import best
from alteach.exercises.checking import cases, require, require_numbers
from alteach.exercises.sample import sample_state

Scorer = Callable[[State], Any]

_ROUNDS = (*range(15), 99, 100, 101)
_SEEDS = 300
_RARE = 1e-9  # for each of a check's ten random rounds


def exercise_3(mixed: Scorer) -> None:
    """SIMPLE, with every third query at random. Only the row that wins is judged."""
    for state in _states():
        if state.round % 3 == 2:
            _require_random(mixed, state)
        else:
            _require_simple(mixed, state)


def _states() -> Iterator[State]:
    for at, rng in enumerate(cases(fixed=1, fresh=2)):
        start, late = sample_state(rng), int(rng.integers(102, 1000))
        for round_ in (*range(3), *range(late, late + 3)) if at else _ROUNDS:
            # Other rows are on offer in each round, so that no one answer is always right.
            rows = rng.choice(start.unlabelled, rng.integers(8, 13), replace=False)
            yield replace(start, round=round_, unlabelled=np.sort(rows))


def _require_simple(mixed: Scorer, state: State) -> None:
    distance = np.abs(state.model.decision(state.unlabelled))
    asked = set(_winners(mixed, state, seeds=10))
    require(
        not np.array_equal(np.argsort(mixed(state)), np.argsort(distance)),
        f"In round {state.round} you ask the row farthest from the boundary. Higher scores "
        "win, so |f| is the wrong way round. Negate it.",
    )
    require(
        len(asked) == 1,
        f"Your query is random in round {state.round}, which is SIMPLE's. Rounds count "
        "from 0, so the random ones are 2, 5, 8 and so on.",
    )
    require(
        asked == {distance.argmin()},
        f"In round {state.round}, which is SIMPLE's, the highest score should go to the row "
        "whose decision value is nearest 0, on either side.",
    )


def _require_random(mixed: Scorer, state: State) -> None:
    asked = _winners(mixed, state, _SEEDS)
    nearest = np.abs(state.model.decision(state.unlabelled)).argmin()
    require(
        set(asked) != {nearest},
        f"Round {state.round} should be random, like every round that leaves 2 when divided "
        "by 3, but you ask SIMPLE's row.",
    )
    require(
        asked[:20] == _winners(mixed, state, seeds=20),
        "The same state gave different queries, so runs will not repeat. Use state.rng.",
    )
    require(
        len(set(asked)) > 1,
        f"Round {state.round} asks the same row whatever the seed. Draw from state.rng.",
    )
    require(
        chisquare(np.bincount(asked, minlength=len(state.unlabelled))).pvalue > _RARE,
        f"Round {state.round} favours some rows. Give every row the same chance.",
    )


def _winners(mixed: Scorer, state: State, seeds: int) -> list[int]:
    """The position of the row that a session would ask, under each seed."""
    winners = []
    for seed in range(seeds):
        seeded = replace(state, seed=seed)
        scores = mixed(seeded)
        case = f"In round {state.round}, return one score for each row of state.unlabelled:"
        scores = require_numbers(scores, state.unlabelled.shape, case)
        winners.append(int(best(np.asarray(scores, dtype=float), 1, seeded)[0]))
    return winners
