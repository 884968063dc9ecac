"""Build the SVM's exact solver, and let it drive SIMPLE."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels
from alteach.exercises.builds.svm_runs import fits, in_unit_box
from alteach.exercises.builds.whole_numbers import require_fractions
from alteach.exercises.checking import (
    cases,
    matches,
    require,
    require_match,
    require_numbers,
)
from alteach.exercises.panel import REFERENCE, Panel
from alteach.exercises.picture import Picture
from alteach.plain.svm import PATIENCE, rbf, solve

_TOLERANCE = 1e-4  # loose enough for an answer that only approaches the solution
# Exercise 3.5; four rows of which one must leave and come back; Exercise 3.1.
_SMALL = [
    ([[2, 0], [0, -1], [2, 2], [-3, -1]], [1, -1, 1, -1], 2.0),
    ([[1, 2], [-3, 2], [1, 0], [-1, 0]], [1, -1, 1, -1], 1.0),
    ([[1], [1]], [1, -1], 4.0),
]


def exercise_6(guess_and_solve: Callable[..., Any]) -> None:
    """Only the coefficients are judged, and the problem has just one solution."""
    for K, y, correction, case in _problems():
        c = _fit(guess_and_solve, K, y, correction, case)
        wanted = solve(K, y, correction)
        if not matches(c, wanted, _TOLERANCE):
            require_fractions(c, "coefficients", like="y")
            _name_the_fault(c, wanted, K, y, correction, case)
            require_match(c, wanted, case, _TOLERANCE)


def watch_6(guess_and_solve: Callable[..., Any]) -> Picture:
    banana, size, budget, gamma, correction = datasets.load("banana"), 250, 40, 10, 0.1
    rows = np.random.default_rng(0).permutation(len(banana.y))[: size + 1000]
    everything, truth = in_unit_box(banana.X[rows]), banana.y[rows]
    X, y, pool = everything[:size], truth[:size], np.arange(size)
    K = rbf(X, X, gamma)
    fit = partial(_fit, guess_and_solve, correction=correction, case="On the banana data,")
    *_, (known, c) = fits(K, y, pool, budget, by_simple=True, fit=fit)
    among = K[np.ix_(known, known)]
    exact = solve(among, y[known], correction)
    where = Panel(
        "SIMPLE, driven by your SVM",
        "The banana pool, with its labels ringed, and your boundary over the reference.",
    )
    where.boundary(REFERENCE, lambda at: rbf(at, X[known], gamma) @ exact).pool(X, y)
    where.boundary("Yours", lambda at: rbf(at, X[known], gamma) @ c)
    states = Panel(
        "Resting, or supporting?",
        "Each labelled row's coefficient against its decision value, both times its label. "
        "For an SVM they lie on a line that falls to 0 at a value of 1, and then stays flat.",
        "y f(x)",
        "y c",
    )
    margins = y[known] * (among @ c)
    hinge = np.array([min(margins.min(), 0), 1, max(margins.max(), 2)])
    states.curve(REFERENCE, np.maximum(1 - hinge, 0) / correction, hinge)
    right = np.mean(np.sign(rbf(everything[size:], X[known], gamma) @ c) == truth[size:])
    return Picture(
        [
            where.queries(X[known], "Labelled", numbered=False),
            states.dots("Yours", np.c_[margins, y[known] * c]),
        ],
        f"After {budget} queries, {np.sum(np.abs(c) > _TOLERANCE)} of the {len(known)} "
        f"labelled rows have a coefficient, and your SVM gets {right:.0%} of the test rows "
        f"right. The largest error in a coefficient is {np.abs(c - exact).max():.3f}.",
    )


def _fit(
    guess_and_solve: Callable[..., Any], K: Floats, y: Labels, correction: float, case: str
) -> Floats:
    got = guess_and_solve(K.copy(), y.copy(), correction)
    c = require_numbers(got, y.shape, f"{case} each row needs a coefficient, even if 0:")
    require(np.isfinite(c).all(), f"{case} your coefficients hold NaN or infinity.")
    return c


def _problems() -> Iterator[tuple[Floats, Labels, float, str]]:
    for rows, labels, correction in _SMALL:
        X = np.array(rows, float)
        case = f"With X = {rows}, K = X @ X.T, y = {labels} and λ = {correction:g},"
        yield X @ X.T, np.array(labels), correction, case
    for rng in cases():
        K, y, correction = _hard_problem(rng)
        yield K, y, correction, f"With {len(y)} rows and λ = {correction:g},"


def _hard_problem(rng: np.random.Generator) -> tuple[Floats, Labels, float]:
    while True:
        X = rng.normal(size=(rng.integers(12, 25), 2))
        y = np.where(X[:, 0] + rng.normal(0, 0.3, len(X)) > 0, 1, -1)
        K, correction = rbf(X, X, rng.uniform(0.1, 1)), round(rng.uniform(0.05, 0.3), 2)
        if _settles_after_a_return(K, y, correction):
            return K, y, correction


def _settles_after_a_return(K: Floats, y: Labels, correction: float) -> bool:
    """Whether the exercise's loop brings a dropped row back, and does not go in a circle."""
    support, has_returned = np.ones(len(y), bool), False
    for _ in range(PATIENCE):
        c = _on_support(K + correction * np.eye(len(y)), y, support)
        guess = np.where(support, y * c > 0, y * (K @ c) < 1)
        if (guess == support).all():
            return has_returned
        support, has_returned = guess, has_returned or bool((guess > support).any())
    return False


def _on_support(corrected: Floats, y: Labels, support: Any) -> Floats:
    c = np.zeros(len(y))
    c[support] = np.linalg.solve(corrected[np.ix_(support, support)], y[support])
    return c


def _name_the_fault(
    c: Floats, wanted: Floats, K: Floats, y: Labels, correction: float, case: str
) -> None:
    """Say which of the conditions for resting or supporting a row breaks."""
    require(
        not matches(c, np.abs(wanted), _TOLERANCE),
        f"{case} you return the coefficients' sizes. Each also has its label's sign.",
    )
    f, support, kept = K @ c, np.abs(c) > 1e-9, y * c > 0
    require(
        support[y < 0].any() or not support.any(),
        f"{case} none of your rows labelled −1 has a coefficient. For such a row, a "
        "negative one is right. In step 2, compare each coefficient's sign with its label.",
    )
    case = f"{case} counting from 0,"
    # Dropped rows that keep their old coefficients spoil an otherwise exact solution.
    fresh = _on_support(K + correction * np.eye(len(y)), y, kept)
    for row in np.flatnonzero(support & ~kept):
        require(
            not (kept.any() and matches(c * kept, fresh, _TOLERANCE)),
            f"{case} row {row} has left, but still has its old coefficient, {c[row]:.3g}. "
            "Start each round with every coefficient at 0.",
        )
    for row in np.flatnonzero(support):
        total = f[row] + correction * c[row]
        require(
            abs(total - y[row]) < _TOLERANCE,
            f"{case} row {row} has a coefficient, so f + λc should be its label, {y[row]}, "
            f"but is {total:.3g}. Solve Eq. (3.7) afresh for each guess, with λ on the "
            "diagonal alone, and give every other row 0.",
        )
    for row in np.flatnonzero(support):
        require(
            y[row] * c[row] > 0,
            f"{case} row {row} has the label {y[row]} but the coefficient {c[row]:.3g}. It "
            "should rest. Go on until the guess no longer changes. If it never settles, look "
            "at three things. Each round starts with every coefficient at 0. Step 2 compares "
            "a coefficient's sign with its label. Step 3 moves resting rows alone.",
        )
    for row in np.flatnonzero(~support):
        require(
            y[row] * f[row] > 1 - _TOLERANCE,
            f"{case} row {row} rests, but its demand is not met: y f is "
            f"{y[row] * f[row]:.3g}. A row that you have dropped may have to come back. "
            "Step 3 moves resting rows alone: a supporting row also has y f < 1, and stays.",
        )
