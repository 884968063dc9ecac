"""Where a session stands, as a value that never changes."""

from typing import Any, NamedTuple, Self

import numpy as np

from alteach.arrays import Labels, Rows, frozen
from alteach.core import Choice, Strategy

__book__ = ["Progress"]


_NONE: Rows = frozen(np.empty(0, np.intp))


class Progress(NamedTuple):
    """All that a session knows, at one moment."""

    strategy: Strategy  # with all that it has learned
    rows: Rows = _NONE  # the labelled rows, oldest first
    y: Labels = _NONE  # their labels
    skipped: Rows = _NONE
    held: int = 0  # how many of the newest labels the buffer holds back from the model
    round: int = 0  # how many batches are closed
    pending: tuple[int, ...] = ()  # the rows asked and not yet answered
    memo: Any = None  # the strategy's memo about them
    teaches: bool = False  # whether the strategy chose them, and may learn from them
    choice: Choice | None = None  # the scores behind them, until the first answer

    def by_row(self) -> dict[int, Any]:
        """The labels, as {row: label}, oldest first."""
        return dict(zip(self.rows.tolist(), self.y.tolist(), strict=True))

    def but(self, **changes: Any) -> Self:
        """A new record, which differs from this one in these fields."""
        return self._replace(**changes)

    def with_labels(self, rows: Rows, y: Labels) -> Self:
        """With these labels on record too."""
        rows = np.concatenate([self.rows, rows])
        y = np.concatenate([self.y, y]) if len(self.y) else y
        return self._replace(rows=frozen(rows), y=frozen(y))

    def dealt_with(self, rows: Rows, **changes: Any) -> Self:
        """With these rows off the batch, which closes if they are all of it or none."""
        done = set(rows.tolist())
        left = tuple(row for row in self.pending if row not in done)
        if self.pending and len(left) in (0, len(self.pending)):
            changes |= {"round": self.round + 1, "memo": None, "teaches": False}
            left = ()
        return self._replace(pending=left, choice=None, **changes)


class Moment(NamedTuple):
    """A `Progress` in little room, to keep for undo. Labels and skips are only counted."""

    told: int
    held: int
    skipped: int
    round: int
    pending: tuple[int, ...]
    memo: Any
    teaches: bool
    strategy: Strategy

    @classmethod
    def of(cls, now: Progress) -> Self:
        counts = len(now.rows), now.held, len(now.skipped), now.round
        return cls(*counts, now.pending, now.memo, now.teaches, now.strategy)

    def within(self, later: Progress) -> Progress:
        """The progress at this moment, with its labels and skips taken from a later one."""
        counted: dict[str, Any] = {
            "rows": later.rows[: self.told],
            "y": later.y[: self.told],
            "skipped": later.skipped[: self.skipped],
        }
        kept = {name: value for name, value in self._asdict().items() if name != "told"}
        return Progress(**kept | counted)
