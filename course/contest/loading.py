"""Runs an entry's code as the book's page would, and finds its function."""

import builtins
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from alteach import exercises
from alteach.exercises.capstone.run import Score
from alteach.exercises.checking import NotYet, require
from alteach.exercises.picture import Picture

CALLS = ("check", "race", "reveal", "watch")
GIVEN = ("np", "display", "guess", *CALLS)


def load(cells: dict[str, str], path: Path, note: Callable[[str], Any]) -> Score:
    """The entry's `score`. Its own calls of `race` and the like do nothing."""
    raced = []

    def skip(score: Any = None, *others: Any, **named: Any) -> Picture:
        if callable(score):
            raced.append(score)
        return Picture([], "")

    calls = dict.fromkeys(CALLS, skip)
    vars(exercises).update(calls)
    vars(builtins)["input"] = _no_input
    module = sys.modules["entry"] = ModuleType("entry")
    vars(module).update(calls, np=np, display=print, guess=None, __file__=str(path))
    for file, source in cells.items():
        exec(compile(source, file, "exec"), vars(module))

    score: Any = vars(module).get("score")
    if score is None and len(set(map(id, raced))) == 1:
        note(f"It has no `score`, so the function that it races counts: {_name(raced[0])}.")
        return raced[0]
    require(
        callable(score) and not isinstance(score, type),
        "It has no function called `score`. Write `def score(state):` at the left margin, "
        "outside any class.",
    )
    if raced and raced[-1] is not score:
        note(f"Its last race is of {_name(raced[-1])}, but `score` is what counts.")
    return score


def _name(function: Any) -> str:
    return f"`{function.__name__}`" if hasattr(function, "__name__") else "a variant"


def _no_input(prompt: str = "") -> str:
    raise NotYet("It calls input(), and nobody can answer. Put the value in the code.")
