"""Build a whole trial of COMB."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.builds.comb_steps import (
    Case,
    advice_from,
    as_shares,
    cem_of,
    play,
    require_advice,
    require_query,
    require_reward,
    require_weights,
)
from alteach.exercises.builds.small_fold import SmallFold
from alteach.exercises.checking import (
    NotYet,
    cases,
    require,
)
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.comb import effective_pool, utility
from alteach.plain.exp3 import reweigh
from alteach.plain.exp4 import estimates, probabilities

_EXPERTS = ("SIMPLE", "KFF")
_FOLDS, _BUDGET, _GAMMA, _ETA = 4, 25, 1, 0.25


def exercise_5(comb_trial: Callable[..., Any]) -> None:
    """The steps are judged in order, so that the message is about the first wrong one."""
    for number, rng in enumerate(cases(fixed=4, fresh=4)):
        # Flat advice and a high threshold need α halved. Cases 3 and 7 need it done often.
        alpha, beta = rng.uniform(0.05, 0.2), rng.choice([3, 10, 100])
        alpha, beta = {0: (0.1, 4), 3: (0.6, 1), 7: (0.7, 0.5)}.get(number, (alpha, beta))
        case = _random_case(rng, round(alpha, 2), int(beta), {1: 1, 2: -1}.get(number))
        try:
            played = play(comb_trial, case)
        except (ValueError, ZeroDivisionError) as error:
            if advice_from(case.scores, case.beta).max() >= case.alpha:
                raise
            raise NotYet(
                f'Step 3: when no row reaches α, your function fails with "{error}". Halve '
                "α as often as it takes for some row to pass."
            ) from None
        advice = require_advice(played, case)
        p, arms = require_query(played, case, advice)
        reward = require_reward(played, case)
        require_weights(played, case, advice[:, played.row], p, len(arms), reward)


def watch_5(comb_trial: Callable[..., Any]) -> Picture:
    folds, rivals = _rivals()
    games = [_game(comb_trial, fold) for fold in folds]
    rows, followed, shares = (np.array(each) for each in zip(*games, strict=True))
    where = Panel("Your queries on one fold", "A pool of XOR, with your queries in order.")
    where.pool(folds[0].X, folds[0].y).queries(folds[0].X[rows[0, 2:]])
    curves = Panel(
        f"Means of {_FOLDS} folds",
        "Test accuracy on XOR of your COMB, the reference, its two experts and Random.",
        "queries",
        "test accuracy (%)",
    )
    yours = _curves(folds, list(rows))
    for name, accuracy in [*rivals.items(), ("Yours", yours)]:
        curves.curve(name, accuracy.mean(axis=0))
    ends = {name: accuracy[:, -1].mean() for name, accuracy in rivals.items()}
    return Picture(
        [where, curves],
        f"After {_BUDGET} queries your COMB is {yours[:, -1].mean():.0f}% right, against "
        f"{ends['SIMPLE']:.0f}% for SIMPLE, {ends['KFF']:.0f}% for KFF and "
        f"{ends['Random']:.0f}% for Random. It follows KFF in {followed.mean():.0%} of its "
        f"trials, and ends with {shares[:, 1].mean():.0%} of the weight on KFF.",
    )


def reference_trial(
    scores: Floats,
    weights: Floats,
    before: Labels,
    ask: Callable[[int], Labels],
    eta: float,
    alpha: float,
    beta: float,
) -> tuple[Floats, Rows, Floats, float, Floats]:
    """The exercise's answer, from the functions that the package's `Comb` calls."""
    advice = advice_from(scores, beta)
    arms = effective_pool(advice, alpha)
    p = probabilities(weights / weights.sum(), advice[:, arms], eta)
    row = arms[p.argmax()]
    reward = utility(*(cem_of(np.delete(each, row)) for each in (before, ask(row))))
    credit = estimates(advice[:, row], p.max(), reward)
    return advice, arms, p, reward, np.exp(reweigh(np.log(weights), credit, eta, len(arms)))


def _random_case(
    rng: np.random.Generator, alpha: float, beta: int, only_class: int | None
) -> Case:
    k, n = rng.integers(2, 5), rng.integers(7, 12)
    scores = rng.normal(size=(k, n)) * rng.uniform(0.5, 5, (k, 1)) + rng.normal(size=(k, 1))
    before = np.full(n, only_class) if only_class else np.where(np.arange(n) < 2, 1, -1)
    after = np.where(rng.random((n, n)) < 0.5, 1, -1)
    weights, eta = rng.uniform(1, 3, k).round(1), round(rng.uniform(0.1, 0.5), 2)
    return Case(scores.round(2), weights, before, after.__getitem__, eta, alpha, beta)


def _game(comb_trial: Callable[..., Any], fold: SmallFold) -> tuple[Rows, Rows, Floats]:
    """The rows labelled, the expert followed in each trial, and the final shares."""
    rows, followed, shares = np.arange(2), [], np.full(len(_EXPERTS), 1 / len(_EXPERTS))
    for _ in range(_BUDGET):
        free = np.delete(np.arange(len(fold.y)), rows)

        def after(at: int, rows: Rows = rows, free: Rows = free) -> Labels:
            return fold.predict(np.append(rows, free[at]), _GAMMA)[free]

        scores = np.array([fold.scores(name, rows, _GAMMA)[free] for name in _EXPERTS])
        case = Case(
            scores, shares, fold.predict(rows, _GAMMA)[free], after, _ETA, 0.05, 100
        )
        played = play(comb_trial, case)
        require(played.row >= 0, "There is nothing to watch until your trial calls ask.")
        followed.append(advice_from(scores, case.beta)[:, played.row].argmax())
        rows = np.append(rows, free[played.row])
        shares = as_shares(played.weights, len(_EXPERTS))
    return rows, np.array(followed), shares


def _curves(folds: list[SmallFold], runs: list[Rows]) -> Floats:
    return 100 * np.array(
        [
            [fold.accuracy(rows[: 2 + t], _GAMMA) for t in range(_BUDGET + 1)]
            for fold, rows in zip(folds, runs, strict=True)
        ]
    )


@cache
def _rivals() -> tuple[list[SmallFold], dict[str, Floats]]:
    xor = datasets.load("xor")
    folds = [SmallFold.of(xor, seed, 250) for seed in range(_FOLDS)]
    runs = {"Reference": [_game(reference_trial, fold)[0] for fold in folds]}
    for name in ("Random", *_EXPERTS):
        runs[name] = [fold.run(name, _BUDGET, _GAMMA) for fold in folds]
    return folds, {name: _curves(folds, each) for name, each in runs.items()}
