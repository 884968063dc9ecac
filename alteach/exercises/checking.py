"""Finds an exercise's check, and words its verdict."""

import secrets
from collections.abc import Callable, Iterator
from importlib import import_module, util
from typing import Any

import numpy as np

from alteach.arrays import Rows
from alteach.exercises.picture import Picture


class NotYet(AssertionError):
    """An answer that is not right yet. The message says what is wrong."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through the check's own code.
        return [f"Not yet: {self}"]


def check(exercise: str, answer: Any) -> None:
    """Check your answer to a coding exercise, as in `check("3.2", my_function)`.

    A right answer gets a line of print. A wrong one raises an error that says what is wrong.
    """
    judge(exercise, answer)
    print(f"Exercise {exercise}: correct.")


def judge(exercise: str, answer: Any) -> None:
    """`check`, without the line of print."""
    checker = _find("exercise", exercise)
    if checker is None:
        raise ValueError(
            f"Exercise {exercise!r} has no check. Coding exercises do: name one as its "
            'text shows, as in check("3.2", my_function).'
        )
    checker(answer)


def watch(exercise: str, answer: Any) -> Picture:
    """A picture of your answer at work, as in `watch("5.2", my_function)`."""
    drawer = _find("watch", exercise)
    if drawer is None:
        raise ValueError(
            f"Exercise {exercise!r} has nothing to watch. Those marked (build it) do: name "
            'one as its text shows, as in watch("5.2", my_function).'
        )
    return drawer(answer)


def _find(kind: str, exercise: str) -> Callable[[Any], Any] | None:
    chapter, _, number = str(exercise).partition(".")
    # The builds come first, because a browser cannot import all the other checks.
    for package in ("alteach.exercises.builds", "alteach.exercises"):
        module = f"{package}.chapter{chapter:0>2}"
        is_there = chapter.isdigit() and util.find_spec(module)
        if is_there and (found := getattr(import_module(module), f"{kind}_{number}", None)):
            return found
    return None


def cases(fixed: int = 3, fresh: int = 3) -> Iterator[np.random.Generator]:
    """Random numbers for each case that a check tries.

    The first cases never change, so that a student who is debugging meets the same one
    again. The rest are new at each call, so that no answer can be fitted to them.
    """
    yield from map(np.random.default_rng, range(fixed))
    yield from (np.random.default_rng(fresh_seed()) for _ in range(fresh))


def fresh_seed() -> int:
    return secrets.randbits(64)


def require(condition: Any, problem: str) -> None:
    """Reject the answer, for this reason, unless the condition holds."""
    if not condition:
        raise NotYet(problem)


def matches(got: Any, wanted: Any, tolerance: float = 1e-7) -> bool:
    """Whether an answer has the wanted shape and values."""
    try:
        got = require_numbers(got, np.shape(wanted), "")
    except NotYet:
        return False
    return bool(np.allclose(got, wanted, rtol=tolerance, atol=tolerance, equal_nan=True))


def require_numbers(got: Any, shape: tuple[int, ...], case: str) -> Any:
    """A result as an array, rejected unless it is numbers of this shape."""
    require(got is not None and got is not Ellipsis, "Your function returns nothing yet.")
    try:
        numbers = np.asarray(got)
        numbers = numbers if numbers.dtype.kind in "biuf" else numbers.astype(float)
    except (TypeError, ValueError):
        raise NotYet(f"{case} the result should be numbers, not {got!r:.80}.") from None
    require(
        numbers.shape == shape,
        f"{case} the result should have the shape {shape}, not {numbers.shape}.",
    )
    return numbers


def require_rows(
    got: Any, count: int, among: int, case: str, distinct: bool = True
) -> Rows:
    """A result as an array, rejected unless it is `count` positions below `among`."""
    rows = require_numbers(got, (count,), case)
    require(
        rows.dtype.kind != "b" and np.isin(rows, np.arange(among)).all(),
        f"{case} the result should be positions from 0 to {among - 1}, but yours is {rows}.",
    )
    repeats = distinct and len(set(rows.tolist())) < count
    require(not repeats, f"{case} you choose a row twice: {rows}.")
    return rows.astype(np.intp)


def require_match(got: Any, wanted: Any, case: str, tolerance: float = 1e-7) -> None:
    """Reject a result that is missing, misshapen or wrong on the case described."""
    got = require_numbers(got, np.shape(wanted), case)
    with np.printoptions(precision=4, threshold=8, suppress=True):
        shown = f"{np.round(wanted, 4)}, but yours is {np.round(got, 4)}"
    require(matches(got, wanted, tolerance), f"{case} the result should be {shown}.")
