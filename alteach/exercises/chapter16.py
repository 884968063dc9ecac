"""Checks for the chapter on your own data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.core import State
from alteach.exercises.checking import NotYet, cases, matches, require, require_match
from alteach.models import KernelSVM
from alteach.session import Learner, Session

# The decision values of the unlabelled rows, the verdict, and the reason for it.
_MARGINS: list[tuple[list[float], bool, str]] = [
    ([-2.7, 2.7, -0.64], False, "One row has f(x) = −0.64, which is inside the margin."),
    ([-2.7, 2.7, 0.64], False, "One row has f(x) = 0.64, which is inside the margin."),
    ([2.7], True, "Only labelled rows are inside the margin, and they do not count."),
    ([-2.7, 2.7], True, "A row with f(x) = −2.7 is outside the margin: use |f(x)|."),
    ([2.7, 0.999], False, "A row with f(x) = 0.999 is inside the margin, which ends at 1."),
    ([2.7, -0.999], False, "A row with f(x) = −0.999 is inside the margin."),
    ([-1.001, 1.001], True, "Rows with |f(x)| = 1.001 are outside: the margin ends at 1."),
    ([], True, "No unlabelled row is left, so none is inside the margin."),
]

_RARE: list[list[Any]] = [
    [7, 3, 3, 5, 7, 7],
    list("cbaabbcc"),
    list("zyxxy"),
    ["spam", "ham", "spam", "ham", "ham"],
]


def exercise_2(can_stop: Callable[[State], Any]) -> None:
    """No unlabelled row inside the margin."""
    for values, wanted, why in [*_MARGINS, *_drawn_margins()]:
        try:
            answer = can_stop(_state_with(values))
        except (ValueError, IndexError) as error:
            if values:
                raise
            raise NotYet(
                f"Your function fails when no unlabelled row is left ({error}). It should "
                "return True. An empty array has no minimum, but .all() and .any() work."
            ) from None
        require(answer is not None, "Your function returns nothing yet.")
        require(isinstance(answer, bool | np.bool_), "Return one True or False.")
        require(answer == wanted, f"The answer should be {wanted}. {why}")


def _drawn_margins() -> Iterator[tuple[list[float], bool, str]]:
    for rng in cases(fixed=2, fresh=10):
        size, inside = rng.integers(2, 9), rng.random() < 0.5
        f = rng.uniform(1.01, 3, size) * rng.choice([-1, 1], size)
        if inside:
            f[rng.integers(size)] = rng.uniform(-0.99, 0.99)
        values = f.round(2).tolist()
        yield values, not inside, f"The unlabelled rows have f(x) = {values}."


def _state_with(values: list[float]) -> State:
    """A state whose unlabelled rows have these decision values."""
    model = KernelSVM(kernel="linear", correction=0.2)  # f(x) = x / 1.1
    # A session has no state without a row to ask, so the pool ends with a spare one.
    X = np.array([-1, 1, *(1.1 * f for f in values), 3])[:, None]
    state = Session(X, Learner(model), {0: -1, 1: 1}).state
    return replace(state, unlabelled=state.unlabelled[:-1])


def exercise_3(rarest: Callable[[State], Any]) -> None:
    """The probability of the class that has the fewest labels."""
    drawn = [(_labels_with_one_rarest(rng), rng) for rng in cases(fixed=0)]
    for y, rng in [(y, np.random.default_rng(0)) for y in _RARE] + drawn:
        X = rng.normal(size=(len(y) + rng.integers(8, 15), 2))
        for crowded in (False, True):
            try:
                _try_rarest(rarest, X, y, crowded)
            except (NotYet, IndexError, TypeError, ValueError):
                require(
                    not _right_on_column_numbers(rarest, X, y),
                    f"That works when the labels are 0, 1, 2, but not when they are {y}. "
                    "A label is not a column's number: use its place among the sorted "
                    "classes.",
                )
                raise


def _labels_with_one_rarest(rng: np.random.Generator) -> list[Any]:
    classes = rng.permutation(50)[: rng.integers(2, 5)]
    counts = rng.integers(1, 3) + np.r_[0, rng.integers(1, 4, len(classes) - 1)]
    return rng.permutation(np.repeat(classes, counts)).tolist()


def _try_rarest(
    rarest: Callable[[State], Any], X: Floats, y: list[Any], crowded: bool
) -> None:
    rare, X = min(y, key=y.count), X.copy()
    if crowded:  # round a rare label, so that the model predicts that class the most
        X[len(y) :] = X[y.index(rare)] + 0.05 * X[len(y) :]
    state = Session(
        X, Learner(KernelSVM(gamma=2, correction=0.1)), dict(enumerate(y))
    ).state
    wanted = state.model.proba(state.unlabelled)[:, sorted(set(y)).index(rare)]
    scores = rarest(state)
    require(
        not matches(scores, -wanted),
        "Higher scores win, so the probability needs no minus sign.",
    )
    require(
        not crowded or matches(scores, wanted),
        f"With the labels {y}, {rare!r} is rarest, even in a pool where the model predicts "
        "it the most. Count the labels in state.y, and not the predictions.",
    )
    require_match(scores, wanted, f"With the labels {y}, of which {rare!r} is rarest,")


def _right_on_column_numbers(
    rarest: Callable[[State], Any], X: Floats, y: list[Any]
) -> bool:
    """Whether the answer passes once each label is replaced by its column's number."""
    try:
        for labels in [*_RARE, y]:
            columns = [sorted(set(labels)).index(label) for label in labels]
            for crowded in (False, True):
                _try_rarest(rarest, X, columns, crowded)
    except (NotYet, IndexError, TypeError, ValueError):
        return False
    return True
