"""Build an active learner, model and all."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.checking import cases, require, require_rows
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture

_WELLS = np.array([[0.0], [1], [2], [4], [7], [8], [9.5], [13]])
_POOL, _TEST, _BUDGET, _RANDOM_RUNS = 120, 880, 20, 20


def exercise_4(choose_queries: Callable[..., Any]) -> None:
    """Each query is judged by itself, so any way of breaking ties passes."""
    wells = f"With the readings {_WELLS.ravel().tolist()}"
    _judge(choose_queries, _WELLS, np.where(_WELLS[:, 0] > 3, 1, -1), [0, 7], 3, wells)
    for at, rng in enumerate(cases()):
        X = rng.normal(size=(rng.integers(15, 30), rng.integers(2, 5)))
        score = X[:, 0] + rng.normal(0, 0.4, len(X))
        y = np.where(score > np.median(score), 1, -1)
        order = rng.permutation(len(X))
        start = [*order[y[order] > 0][: 1 + at % 2], *order[y[order] < 0][: 1 + at % 3]]
        budget = int(rng.integers(5, 10)) if at % 2 else len(X) - len(start)
        _judge(choose_queries, X, y, start, budget, f"With {len(X)} rows")


def watch_4(choose_queries: Callable[..., Any]) -> Picture:
    plane = np.random.default_rng(0).uniform(-1, 1, (_POOL + _TEST, 2))
    sides = np.where(plane[:, 1] > 0.3 * np.sin(3 * plane[:, 0]), 1, -1)
    xor = datasets.load("xor")
    problems = {"One border": (plane, sides), "Four clusters": (xor.X, xor.y)}
    panels, sentences = [], []
    for title, (X, y) in problems.items():
        start = [int(np.argmax(y == label)) for label in (-1, 1)]
        asked = _play(choose_queries, X[:_POOL], y[:_POOL], start, _BUDGET, f"{title}:")
        others, rng = np.setdiff1d(np.arange(_POOL), start), np.random.default_rng(0)
        orders = [asked, *(rng.permutation(others)[:_BUDGET] for _ in range(_RANDOM_RUNS))]
        yours, *random = (_accuracy(X, y, np.r_[start, order]) for order in orders)
        rows = np.r_[start, asked]
        where = Panel(title, f"{title}: your queries, and the boundary that they give.")
        where.pool(X[:_POOL], y[:_POOL])
        where.boundary("Boundary", partial(_decision, X=X[rows], y=y[rows]))
        where.dots("Start", X[start], "#000").queries(X[asked], "Asked", numbered=False)
        curves = Panel(
            f"{title}: learning curves",
            f"{title}: test accuracy against queries, for yours and for random ones.",
            "queries",
            "test accuracy (%)",
        )
        panels += [where, curves.curve("Random", random).curve("Yours", yours)]
        sentences.append(
            f"With {title.lower()}, the model gets {yours[-1]:.0f}% right after your "
            f"{_BUDGET} queries, and {np.mean(random, axis=0)[-1]:.0f}% after random ones."
        )
    return Picture(
        panels, " ".join([*sentences, f"Random is a mean of {_RANDOM_RUNS} runs."])
    )


def _accuracy(X: Floats, y: Labels, rows: Rows) -> Floats:
    """On the rows beyond the pool, in per cent: from two of these rows, then three, …"""
    apart = _apart(X[_POOL:], X[rows])
    positive, negative = (
        np.minimum.accumulate(np.where(y[rows] == label, apart, np.inf), axis=1)
        for label in (1, -1)
    )
    return 100 * (y[_POOL:] == np.sign(negative - positive).T).mean(axis=1)[1:]


def _apart(A: Floats, B: Floats) -> Floats:
    return np.linalg.norm(A[:, None] - B, axis=2)


def _decision(points: Floats, X: Floats, y: Labels, power: int = 1) -> Floats:
    """How much nearer each point is to a row labelled +1 than to one labelled −1."""
    apart = _apart(points, X) ** power
    return apart[:, y < 0].min(axis=1) - apart[:, y > 0].min(axis=1)


def _play(
    choose_queries: Callable[..., Any],
    X: Floats,
    y: Labels,
    start: list[int],
    budget: int,
    case: str,
) -> Rows:
    """The answer's queries, rejected unless it has kept to the rules of the game."""
    labels = {int(row): int(y[row]) for row in start}
    paid: list[int] = []

    def teacher(row: Any) -> int:
        require(
            isinstance(row, int | np.integer) and 0 <= row < len(X),
            f"The teacher takes one row's position, from 0 to {len(X) - 1}, not {row!r:.60}.",
        )
        require(
            row not in start and row not in paid,
            f"{case} you ask about row {row}, whose label you already have. Keep each "
            "answer, and choose among the unlabelled rows. Use positions in X, and not in "
            "a shorter list.",
        )
        require(len(paid) < budget, f"{case} you ask more than your budget of {budget}.")
        paid.append(int(row))
        return int(y[row])

    got = choose_queries(X.copy(), labels, teacher, budget)
    asked = require_rows(got, budget, len(X), f"{case} and a budget of {budget},")
    require(
        paid in (asked.tolist(), asked[:-1].tolist()),  # the last answer changes no query
        f"{case} you return {asked.tolist()}, but you asked the teacher about {paid}. Ask "
        "about each row as you choose it.",
    )
    return asked


def _judge(
    choose_queries: Callable[..., Any],
    X: Floats,
    y: Labels,
    start: list[int],
    budget: int,
    case: str,
) -> None:
    asked = _play(choose_queries, X, y, start, budget, case)
    for step, row in enumerate(asked):
        known = np.r_[start, asked[:step]]
        f = _decision(X, X[known], y[known])
        squared, stale = (
            _decision(X, X[known], y[known], 2),
            _decision(X, X[start], y[start]),
        )
        unlabelled = np.setdiff1d(np.arange(len(X)), known)
        best = unlabelled[np.abs(f[unlabelled]).argmin()]
        rules = {
            "The query is the row whose f is nearest 0, on either side.": [f, -f, -abs(f)],
            "Does the model use the labels that you have bought?": [abs(stale)],
            "Have you left the distances squared?": [abs(squared)],
        }
        hints = [
            hint
            for hint, slips in rules.items()
            if any(slip[row] == slip[unlabelled].min() for slip in slips)
        ]
        require(
            np.isclose(abs(f[row]), abs(f[best])),
            f"{case} and labels on the rows {known.tolist()}, you ask row {row}, where f is "
            f"{f[row]:.3g}. But row {best} has {f[best]:.3g}. "
            + (" ".join(hints) or "Measure each row to the nearest label of each class."),
        )
