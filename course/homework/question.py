"""What a question file is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator
Arguments = tuple[Any, ...]


class RedrawError(Exception):
    """The numbers that were drawn make a poor question."""


@dataclass(frozen=True)
class Value:
    """A number or a list that the student works out. Integers must be exact."""

    name: str
    right: Any
    marks: int
    slips: Mapping[str, Any] = field(default_factory=dict)  # feedback: the wrong value
    within: float = 0.005

    @property
    def tolerance(self) -> float:
        return self.within if np.asarray(self.right).dtype.kind == "f" else 0


@dataclass(frozen=True)
class Test:
    """Hidden calls of a function. All must be right to earn the marks."""

    about: str
    marks: int
    calls: Sequence[Arguments]


@dataclass(frozen=True)
class Function:
    """A function that the student writes. The solution may use no global but `np`."""

    solution: Callable[..., Any]
    example: tuple[Arguments, Any]  # a call and its result, which the student sees
    tests: Sequence[Test]
    slips: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def marks(self) -> int:
        return sum(test.marks for test in self.tests)


Item = Value | Function


@dataclass(frozen=True)
class Question:
    """The data that the notebook holds, and an item for each of (a), (b) and so on."""

    data: Mapping[str, Any]
    items: Sequence[Item]


def require(condition: Any, what: str = "a require(...)") -> None:
    """Have the question drawn again unless the condition holds."""
    if not condition:
        raise RedrawError(what)


def ranking(scores: Any, gap: float, count: int | None = None) -> list[int]:
    """The positions of the highest scores, highest first, each ahead of the next by `gap`."""
    order = np.argsort(-np.asarray(scores))
    leads = -np.diff(np.asarray(scores)[order])
    require(np.all(leads[:count] >= gap), "a ranking without near ties")
    return list(order[:count].tolist())


def best(scores: Any, gap: float) -> int:
    """The position of the highest score, which leads by at least `gap`."""
    return ranking(scores, gap, 1)[0]
