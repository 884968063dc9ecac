"""Judges a batch pick by pick, and names the mistake behind one that is not greedy."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from alteach.arrays import Floats, Rows
from alteach.exercises.builds.slips import require_no_slip
from alteach.exercises.checking import NotYet, require, require_rows

_TIE = 1e-6  # gains this close, relatively, may be taken in either order


class Problem(Protocol):
    """A pool from which a batch is to be chosen."""

    @property
    def labelled(self) -> list[int]:
        """The rows that may not be chosen."""

    def gains(self, taken: list[int]) -> Floats:
        """The gain of every row of the pool, once these are in the batch."""


P = TypeVar("P", bound=Problem)


class Attempt(NamedTuple):
    """A problem, its description, and the batch that an answer chose for it."""

    problem: Any
    case: str
    batch: list[int]


def require_batch(got: Any, b: int, rows: int, labelled: list[int], case: str) -> Rows:
    """A result as an array, rejected unless it is b different unlabelled rows."""
    batch = require_rows(got, b, rows, case)
    again = sorted(set(batch.tolist()) & set(labelled))
    require(
        not again,
        f"{case} your batch holds the labelled rows {again}. Either they are not ruled "
        "out, or your numbers are not positions in the whole pool.",
    )
    return batch


def require_greedy(
    attempts: Sequence[Attempt],
    mistakes: Mapping[str, Callable[[P, list[int]], Floats]],
    slack: float = 0,
) -> None:
    """Reject the batches unless every pick had the largest gain, whichever way ties fell.

    Each mistake is a hint, with the gains that such an answer would compute. One batch
    can fit several mistakes, so a hint is given only if it explains them all. Gains that
    differ by less than `slack` count as tied.
    """
    for problem, case, batch in attempts:
        if miss := _first_miss(problem, batch, type(problem).gains, slack):
            hints = [
                hint
                for hint, gains in mistakes.items()
                if not any(_first_miss(p, rows, gains, slack) for p, _, rows in attempts)
            ]
            require_no_slip(hints)
            require(
                any(each.batch != sorted(each.batch) for each in attempts),
                "Your batches are all sorted. Return the greedy picks in the order taken.",
            )
            raise NotYet(f"{case} {miss}")


def _first_miss(
    problem: P, batch: list[int], gains: Callable[[P, list[int]], Floats], slack: float
) -> str:
    for step, row in enumerate(batch):
        gain = gains(problem, batch[:step]).copy()
        gain[problem.labelled + batch[:step]] = -np.inf
        if gain[row] < gain.max() - _TIE * abs(gain.max()) - slack:
            return (
                f"your batch is {batch}. Pick {step + 1} is row {row}, whose gain is then "
                f"{gain[row]:.4g}, but row {gain.argmax()} would gain {gain.max():.4g}."
            )
    return ""
