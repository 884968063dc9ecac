"""One scoring function's run on one fold: `simulate`, in NumPy alone."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from alteach.arrays import TIE, Floats, Rows, frozen
from alteach.exercises.capstone.problems import BUDGET, Problem, Split
from alteach.exercises.capstone.state import Fit, Kernel, Space, State
from alteach.exercises.checking import NotYet
from alteach.plain.svm import solve

Score: TypeAlias = Callable[[Any], Any]


class Run(NamedTuple):
    """The rows asked, and the test accuracy at the start and after each."""

    queries: Rows
    accuracy: Floats


def run(score: Score, problem: Problem, split: Split) -> Run:
    """Ask the row that scores highest, until the budget is spent."""
    X = frozen(split.X.copy())  # a view would lead back to the test rows
    space = Space(X, _kernel(problem, split))
    rows, is_free = [0, 1], np.arange(len(X)) > 1
    coef = np.zeros((BUDGET + 1, BUDGET + 2))
    for step in range(BUDGET + 1):
        labelled = np.array(rows)
        model = Fit(space, labelled, split.y[labelled])
        coef[step, : len(rows)] = model._coef
        if step < BUDGET:
            free = frozen(is_free.nonzero()[0])
            state = State(X, model.rows, model.y, free, model, 1, step, split.seed)
            rows.append(free.item(_best(_checked(score(state), state), state)))
            is_free[rows[-1]] = False
    f = coef @ space.kernel(X[rows], split.X_test)  # every step's model at once
    return Run(np.array(rows[2:]), ((f > 0) == (split.y_test > 0)).mean(axis=1))


def ceiling_of(problem: Problem, split: Split) -> float:
    """The test accuracy with the whole pool labelled."""
    kernel = _kernel(problem, split)
    f = kernel(split.X_test, split.X) @ solve(kernel(split.X, split.X), split.y)
    return float(np.mean((f > 0) == (split.y_test > 0)))


def _kernel(problem: Problem, split: Split) -> Kernel:
    if problem.gamma == "scale":
        return Kernel(1 / float(split.X.var(axis=0).sum()))
    return Kernel(problem.gamma)


def _best(scores: Floats, state: State) -> int:
    """The position of the highest score. Ties fall just as in `alteach.core.best`."""
    top = float(np.fmax.reduce(scores))
    if math.isnan(top):
        raise NotYet(
            f"In round {state.round}, every score is NaN, which means not scored. Give a "
            "number to at least one row, and look for a 0 / 0."
        )
    if math.isinf(top):
        return int(np.where(scores == top, state.rng.random(len(scores)), 1).argmin())
    tied = (scores >= top - TIE * abs(top)).nonzero()[0]
    return tied.item(0 if len(tied) == 1 else state.rng.integers(len(tied)))


def _checked(result: Any, state: State) -> Floats:
    if result is None or result is Ellipsis:
        raise NotYet(
            f"In round {state.round}, your function returns nothing. End it with `return` "
            "and one score for each row of state.unlabelled."
        )
    try:
        scores = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        raise NotYet(
            f"In round {state.round}, your function returns {result!r:.80}. Return "
            "numbers: one for each row of state.unlabelled."
        ) from None
    if scores.shape != state.unlabelled.shape:
        raise NotYet(
            f"In round {state.round}, your scores have the shape {scores.shape}, but "
            f"state.unlabelled has {state.unlabelled.shape}. {_cure(scores, state)}"
        )
    return scores


def _cure(scores: Floats, state: State) -> str:
    if scores.size == 1:
        return "Return every row's score, and not the best row. The race does the choosing."
    if scores.shape == (len(state.X),):
        return "You have scored the whole pool: return scores[state.unlabelled]."
    if scores.ndim > 1:
        return "Reduce the table to one number a row, as with .max(axis=1) or [:, 0]."
    return "Give each of those rows a score, in their order, and NaN to any that you skip."
