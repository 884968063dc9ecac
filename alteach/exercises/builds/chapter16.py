"""Build a whole labelling job, from no labels to the stopping rule."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels
from alteach.exercises.checking import NotYet, cases, require, require_numbers
from alteach.exercises.paid_labels import PaidLabels
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.svm import rbf, solve

_CORRECTION = 0.1
_ROUNDING = 1e-6
_JOBS = 6


def exercise_5(label_pool: Callable[..., Any]) -> None:
    """Each query is judged by the labels before it, so any draws and any ties pass."""
    for rng in cases(fixed=2, fresh=2):
        y = rng.permutation(np.where(np.arange(rng.integers(14, 22)) < 5, 1, -1))
        y, gamma = y * rng.choice([-1, 1]), round(rng.uniform(0.05, 0.3), 2)
        scatter = rng.normal(size=(len(y), rng.integers(2, 4)))
        _judge(label_pool, y[:, None] + 0.7 * scatter, y, gamma, len(y), rng)
        _judge(label_pool, scatter, y, gamma, int(rng.integers(5, 9)), rng)

    # On so small a budget, the last label still moves the boundary past many rows.
    rng = np.random.default_rng(0)
    X = rng.uniform(-3, 3, (24, 1))  # not evenly spaced, lest a row have f = 0 exactly
    for budget in (2, 3, 4, 5, 6):
        _judge(label_pool, X, np.where(X[:, 0] > 0.7, 1, -1), 0.3, budget, rng)

    # Copies that differ in label keep the margin full, and no model can fit them all.
    X = np.array([[0.0], [0], [0], [0.2], [0.2], [0.2]])
    _judge(label_pool, X, np.array([1, -1, 1, -1, 1, -1]), 0.5, 10, rng)

    X = rng.normal(size=(30, 2))
    X[7] += 6  # a stray, which any rule that goes by distance would ask
    starts = [_judge(label_pool, X, np.full(30, y), 0.1, 3, rng) for y in [-1, 1] * 5]
    always = set(starts[0]).intersection(*starts)
    require(
        not always,
        f"In ten jobs that met only one class, you always asked row {min(always, default=0)}. "
        "Until both classes are known, draw each row at random, with `rng`.",
    )


def watch_5(label_pool: Callable[..., Any]) -> Picture:
    xor, gamma, size, budget = datasets.load("xor"), 0.1, 150, 70
    X, y = xor.X[:size], xor.y[:size]
    to_test, y_test = rbf(xor.X[-400:], X, gamma), xor.y[-400:]
    K, jobs = rbf(X, X, gamma), []
    for seed in range(_JOBS):
        asked, _ = _run(label_pool, X, y, gamma, budget, np.random.default_rng(seed))
        jobs.append(asked)

    def accuracy(told: list[int]) -> float:
        f = _decision(to_test, K, y, told)
        return float(100 * np.mean(np.sign(f) == y_test))

    stops = np.array([[len(asked), accuracy(asked)] for asked in jobs])
    worst, best = stops[:, 1].argmin(), stops[:, 1].argmax()
    where = Panel(
        "Your worst job, when it stops",
        "XOR's pool, with the rows that your worst job asked, and its SVM's boundary.",
    )
    where.pool(X, y).queries(X[jobs[worst]], "Asked", numbered=False)
    where.boundary("Boundary", lambda at: _decision(rbf(at, X, gamma), K, y, jobs[worst]))
    curves = Panel(
        "What the jobs could not see",
        "Test accuracy against labels for your best and worst jobs, and where each job stops.",
        "labels",
        "test accuracy (%)",
    )
    for name, job in (("Best job", best), ("Worst job", worst)):
        counts = range(1, len(jobs[job]) + 1)
        curves.curve(name, [accuracy(jobs[job][:k]) for k in counts], counts)
    curves.queries(stops, "Stops", numbered=False)
    emptied = sum(len(set(y[job])) == 2 and _nearest(K, y, job)[1] >= 1 for job in jobs)
    return Picture(
        [where, curves],
        f"Of your {_JOBS} jobs on {size} rows of XOR, {emptied} stopped with an empty margin. "
        f"The best bought {stops[best, 0]:.0f} labels and gets {stops[best, 1]:.0f}% of new "
        f"rows right. The worst bought {stops[worst, 0]:.0f} and gets {stops[worst, 1]:.0f}%.",
    )


def _run(
    label_pool: Callable[..., Any],
    X: Floats,
    y: Labels,
    gamma: float,
    budget: int,
    rng: np.random.Generator,
) -> tuple[list[int], Labels]:
    """The rows that a job asks, and the labels that it returns."""
    teacher = PaidLabels("teacher", y, budget)
    labels = label_pool(X.copy(), gamma, teacher, budget, rng)
    labels = require_numbers(labels, y.shape, f"With a pool of {len(y)} rows")
    require(teacher.asked, "You never call `teacher`. The job starts with no labels.")
    return teacher.asked, labels


def _judge(
    label_pool: Callable[..., Any],
    X: Floats,
    y: Labels,
    gamma: float,
    budget: int,
    rng: np.random.Generator,
) -> list[int]:
    asked, labels = _run(label_pool, X, y, gamma, budget, rng)
    K = rbf(X, X, gamma)
    case = f"With {len(y)} rows, γ = {gamma} and a budget of {budget},"
    for step, row in enumerate(asked):
        if len(set(y[asked[:step]])) == 2:
            _judge_query(K, y, asked[:step], row, f"{case} after the rows {asked[:step]}")
    if len(asked) < min(budget, len(y)):
        _judge_stop(K, y, asked, f"{case} you stop after the rows {asked}")
    _judge_labels(K, y, asked, labels, case)
    return asked


def _judge_query(K: Floats, y: Labels, told: list[int], row: int, case: str) -> None:
    nearest, least = _nearest(K, y, told)
    require(
        least < 1 + _ROUNDING,
        f"{case} the margin is empty, but you go on. Test Eq. (16.1) before each query, on "
        f"the unlabelled rows alone, and with the correction {_CORRECTION}.",
    )
    f = _decision(K, K, y, told)
    require(
        abs(f[row]) < least + _ROUNDING,
        f"{case} you ask row {row}, where f = {f[row]:.3f}. But row {nearest} is nearer the "
        f"boundary, with f = {f[nearest]:.3f}. Once both classes are known, fit again after "
        f"every label, with the correction {_CORRECTION}, and go by |f|.",
    )


def _judge_stop(K: Floats, y: Labels, told: list[int], case: str) -> None:
    require(
        len(set(y[told])) == 2,
        f"{case}, which are all of one class. There is no margin yet, so go on at random.",
    )
    nearest, least = _nearest(K, y, told)
    require(
        least > 1 - _ROUNDING,
        f"{case}. But there are labels left to spend, and row {nearest} is inside the "
        f"margin, with |f| = {least:.3f}.",
    )


def _judge_labels(K: Floats, y: Labels, told: list[int], labels: Labels, case: str) -> None:
    require(
        np.isin(labels, [-1, 1]).all(),
        f"{case} some of your results are not labels. Return −1 or +1 for every row.",
    )
    require(
        np.array_equal(labels[told], y[told]),
        f"{case} you overrule the teacher. A row that was asked keeps the label it was given.",
    )
    f = _decision(K, K, y, told)
    wrong = np.setdiff1d(np.flatnonzero(labels * f < -_ROUNDING), told)
    if len(wrong) and len(set(y[told])) == 1:
        raise NotYet(f"{case} only the class {y[told[0]]} was met. Give it to every row.")
    if len(wrong):
        raise NotYet(
            f"{case} you give row {wrong[0]} the label {labels[wrong[0]]:.0f}, but the final "
            f"SVM has f = {f[wrong[0]]:.3f} there. Fit it on every label, the last one too."
        )


def _decision(to_pool: Floats, K: Floats, y: Labels, told: list[int]) -> Floats:
    """f at some points, from their kernel with the pool. One class is said of them all."""
    if len(set(y[told])) == 1:
        return np.full(len(to_pool), float(y[told[0]]))
    return to_pool[:, told] @ solve(K[np.ix_(told, told)], y[told], _CORRECTION)


def _nearest(K: Floats, y: Labels, told: list[int]) -> tuple[int, float]:
    """The unlabelled row that is nearest the boundary, and its |f|."""
    distance = np.abs(_decision(K, K, y, told))
    distance[told] = np.inf
    return int(distance.argmin()), float(distance.min())
