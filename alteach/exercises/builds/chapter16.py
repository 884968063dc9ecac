"""Build a whole labelling job, from no labels to the stopping rule."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.builds.slips import require_no_slip
from alteach.exercises.checking import NotYet, cases, require, require_numbers
from alteach.exercises.paid_labels import PaidLabels
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.svm import rbf, solve

_CORRECTION = 0.1
_ROUNDING = 1e-6
_COMPARE = (
    "Print your own f there: if it differs, look at your fit, and if it agrees, at what you "
    "do with it."
)
_JOBS = 6
_ALIKE = 10  # points of accuracy; a lost cluster costs about 20


class Job(NamedTuple):
    """A pool, and what an answer did with it."""

    X: Floats
    y: Labels
    gamma: float
    budget: int
    asked: list[int]
    labels: Labels

    def f(self, told: list[int], correction: float = _CORRECTION) -> Floats:
        K = rbf(self.X, self.X, self.gamma)
        return _decision(K, K, self.y, told, correction)

    def guided_steps(self) -> list[int]:
        """The queries that were made with both classes known."""
        return [t for t in range(len(self.asked)) if len(set(self.y[self.asked[:t]])) == 2]


# Each hint, with the score whose least such an answer would ask.
_MISTAKES: dict[str, Callable[[Job, list[int]], Floats]] = {
    "You ask the row with the least f. Go by |f|, the distance from the boundary.": Job.f,
    "You ask the row with the greatest |f|. SIMPLE asks the least.": (
        lambda job, told: -np.abs(job.f(told))
    ),
    f"Your SVM has the default correction, 2. Give `solve` the correction {_CORRECTION}.": (
        lambda job, told: np.abs(job.f(told, correction=2))
    ),
    "Your kernel has γ = 1. Use the argument `gamma`.": (
        lambda job, told: np.abs(job._replace(gamma=1).f(told))
    ),
    "Your queries all come from the first SVM. Fit again after every label.": (
        lambda job, told: np.abs(job.f(told[: job.guided_steps()[0]]))
    ),
}


def exercise_5(label_pool: Callable[..., Any]) -> None:
    """Each query is judged by the labels before it, so any draws and any ties pass."""
    jobs: list[Job] = []

    def run(
        X: Floats, y: Labels, gamma: float, budget: int, rng: np.random.Generator
    ) -> list[int]:
        jobs.append(Job(X, y, gamma, budget, *_run(label_pool, X, y, gamma, budget, rng)))
        return jobs[-1].asked

    for rng in cases(fixed=2, fresh=2):
        y = rng.permutation(np.where(np.arange(rng.integers(14, 22)) < 5, 1, -1))
        y, gamma = y * rng.choice([-1, 1]), round(rng.uniform(0.05, 0.3), 2)
        scatter = rng.normal(size=(len(y), rng.integers(2, 4)))
        run(y[:, None] + 0.7 * scatter, y, gamma, len(y), rng)
        run(scatter, y, gamma, int(rng.integers(5, 9)), rng)

    # On so small a budget, the last label still moves the boundary past many rows.
    rng = np.random.default_rng(0)
    X = rng.uniform(-3, 3, (24, 1))  # not evenly spaced, lest a row have f = 0 exactly
    for budget in (2, 3, 4, 5, 6):
        run(X, np.where(X[:, 0] > 0.7, 1, -1), 0.3, budget, rng)

    # Copies that differ in label keep the margin full, and no model can fit them all.
    X = np.array([[0.0], [0], [0], [0.2], [0.2], [0.2]])
    run(X, np.array([1, -1, 1, -1, 1, -1]), 0.5, 10, rng)

    X = rng.normal(size=(30, 2))
    X[7] += 6  # a stray, which any rule that goes by distance would ask
    starts = [run(X, np.full(30, y), 0.1, 3, rng) for y in [-1, 1] * 5]
    _judge(jobs)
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
    (fewest, lowest), (most, highest) = stops.min(axis=0), stops.max(axis=0)
    ends = (
        f"The best bought {stops[best, 0]:.0f} labels and gets {highest:.0f}% of new rows "
        f"right. The worst bought {stops[worst, 0]:.0f} and gets {lowest:.0f}%."
        if highest - lowest >= _ALIKE
        else f"They bought {_span(fewest, most)} labels each, and end much alike, with "
        f"{_span(lowest, highest)}% of new rows right. But {_JOBS} jobs are few, and other "
        "random starts may end differently."
    )
    return Picture(
        [where, curves],
        f"Of your {_JOBS} jobs on {size} rows of XOR, {emptied} stopped with an empty margin. "
        + ends,
    )


def _span(low: float, high: float) -> str:
    return f"{low:.0f}" if round(low) == round(high) else f"{low:.0f} to {high:.0f}"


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


def _judge(jobs: list[Job]) -> None:
    # One job may fit a slip by chance, so a hint must explain them all.
    if not _always_asks(jobs, lambda job, told: np.abs(job.f(told))):
        require_no_slip(
            [hint for hint, score in _MISTAKES.items() if _always_asks(jobs, score)]
        )
    described = [
        f"With {len(job.y)} rows, γ = {job.gamma} and a budget of {job.budget},"
        for job in jobs
    ]
    for job, case in zip(jobs, described, strict=True):
        K, y, asked = rbf(job.X, job.X, job.gamma), job.y, job.asked
        for step in job.guided_steps():
            told = asked[:step]
            _judge_query(K, y, told, asked[step], f"{case} after the rows {told}")
        if len(asked) < min(job.budget, len(y)):
            _judge_stop(K, y, asked, f"{case} you stop after the rows {asked}")
    for job, case in zip(jobs, described, strict=True):
        _judge_labels(job, jobs, case)


def _always_asks(jobs: list[Job], score: Callable[[Job, list[int]], Floats]) -> bool:
    """Whether every query, once both classes were known, had the least of this score."""
    for job in jobs:
        for step in job.guided_steps():
            scores = score(job, job.asked[:step])
            least = np.delete(scores, job.asked[:step]).min()
            if scores[job.asked[step]] >= least + _ROUNDING:
                return False
    return True


def _judge_query(K: Floats, y: Labels, told: list[int], row: int, case: str) -> None:
    nearest, least = _nearest(K, y, told)
    require(
        least < 1 + _ROUNDING,
        f"{case} the margin is empty, but you go on. The least |f| of an unlabelled row is "
        f"{least:.3f}, at row {nearest}. {_COMPARE}",
    )
    f = _decision(K, K, y, told)
    require(
        abs(f[row]) < least + _ROUNDING,
        f"{case} you ask row {row}, where f = {f[row]:.3f}. But row {nearest} is nearer the "
        f"boundary, with f = {f[nearest]:.3f}. {_COMPARE}",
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
        f"margin, with |f| = {least:.3f}. {_COMPARE}",
    )


def _judge_labels(job: Job, jobs: list[Job], case: str) -> None:
    y, told, labels = job.y, job.asked, job.labels
    require(
        np.isin(labels, [-1, 1]).all(),
        f"{case} some of your results are not labels. Return −1 or +1 for every row.",
    )
    require(
        np.array_equal(labels[told], y[told]),
        f"{case} you overrule the teacher. A row that was asked keeps the label it was given.",
    )
    wrong = _mislabelled(job, told)
    if len(wrong) == 0:
        return
    require(
        len(set(y[told])) == 2,
        f"{case} only the class {y[told[0]]} was met. Give it to every row.",
    )
    guided = [each for each in jobs if each.guided_steps()]
    require(
        not guided or any(len(_mislabelled(each, each.asked[:-1])) for each in guided),
        "Your labels come from the SVM before the last query. Fit it on every label, the "
        "last one too.",
    )
    raise NotYet(
        f"{case} after the rows {told} you give row {wrong[0]} the label "
        f"{labels[wrong[0]]:.0f}, but the final SVM has f = {job.f(told)[wrong[0]]:.3f} "
        f"there. {_COMPARE}"
    )


def _mislabelled(job: Job, told: list[int]) -> Rows:
    """The rows never asked whose labels are not those of the SVM on the rows told."""
    return np.setdiff1d(np.flatnonzero(job.labels * job.f(told) < -_ROUNDING), job.asked)


def _decision(
    to_pool: Floats, K: Floats, y: Labels, told: list[int], correction: float = _CORRECTION
) -> Floats:
    """f at some points, from their kernel with the pool. One class is said of them all."""
    if len(set(y[told])) == 1:
        return np.full(len(to_pool), float(y[told[0]]))
    return to_pool[:, told] @ solve(K[np.ix_(told, told)], y[told], correction)


def _nearest(K: Floats, y: Labels, told: list[int]) -> tuple[int, float]:
    """The unlabelled row that is nearest the boundary, and its |f|."""
    distance = np.abs(_decision(K, K, y, told))
    distance[told] = np.inf
    return int(distance.argmin()), float(distance.min())
