"""Where a session stands, as a value that never changes."""

from typing import Any, NamedTuple, Self

import numpy as np

from alteach.arrays import Labels, Rows, frozen
from alteach.checks import as_labels
from alteach.core import Choice, Strategy

__book__ = ["Progress"]


_NONE: Rows = frozen(np.empty(0, np.intp))


class Handout(NamedTuple):
    """A batch that is out on a sheet, with what the strategy needs to learn from it."""

    rows: tuple[int, ...]
    memo: Any
    teaches: bool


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
    classes: tuple[Any, ...] = ()  # the labels to accept; if none, any
    corrected: tuple[tuple[int, Any], ...] = ()  # each relabelled row and its former label
    handouts: tuple[Handout, ...] = ()

    def by_row(self) -> dict[int, Any]:
        """The labels, as {row: label}, oldest first."""
        return dict(zip(self.rows.tolist(), self.y.tolist(), strict=True))

    def ever_told(self) -> set[tuple[int, Any]]:
        """Each row with its label, and with every label that was corrected away."""
        return {*self.by_row().items(), *self.corrected}

    def but(self, **changes: Any) -> Self:
        """A new record, which differs from this one in these fields."""
        return self._replace(**changes)

    def with_labels(self, rows: Rows, y: Labels) -> Self:
        """With these labels on record too."""
        rows = np.concatenate([self.rows, rows])
        y = np.concatenate([self.y, y]) if len(self.y) else y
        return self._replace(rows=frozen(rows), y=frozen(y))

    def relabelled(self, rows: Rows, y: Labels) -> Self:
        """With new labels for rows that have one. They keep their places in the order."""
        labels, changes = self.by_row(), dict(zip(rows.tolist(), y.tolist(), strict=True))
        former = tuple((row, labels[row]) for row in changes)
        return self._having(labels | changes).but(corrected=self.corrected + former)

    def before_corrections(self, kept: int) -> Self:
        """With only the first few corrections made."""
        if kept == len(self.corrected):
            return self
        former = dict(reversed(self.corrected[kept:]))
        return self._having(self.by_row() | former).but(corrected=self.corrected[:kept])

    def handed_out(self) -> Rows:
        """The rows that are out on a sheet, and still have no label and no skip."""
        rows = np.fromiter(dict.fromkeys(r for s in self.handouts for r in s.rows), np.intp)
        return rows[~np.isin(rows, np.append(self.rows, self.skipped))]

    def with_batch_of(self, other: "Progress") -> Self:
        """With the batch that is waiting for labels as another record has it."""
        names = "round", "pending", "memo", "teaches", "choice"
        return self._replace(**{name: getattr(other, name) for name in names})

    def dealt_with(self, rows: Rows, **changes: Any) -> Self:
        """With these rows off the batch, which closes if they are all of it or none."""
        done = set(rows.tolist())
        left = tuple(row for row in self.pending if row not in done)
        if self.pending and len(left) in (0, len(self.pending)):
            changes |= {"round": self.round + 1, "memo": None, "teaches": False}
            left = ()
        return self._replace(pending=left, choice=None, **changes)

    def _having(self, labels: dict[int, Any]) -> Self:
        return self._replace(y=frozen(as_labels(list(labels.values()))))


class Moment(NamedTuple):
    """A `Progress` in little room, to keep for undo. What only grows is counted."""

    told: int
    held: int
    skipped: int
    round: int
    pending: tuple[int, ...]
    memo: Any
    teaches: bool
    strategy: Strategy
    corrected: int
    handouts: tuple[Handout, ...]

    @classmethod
    def of(cls, now: Progress) -> Self:
        counts = len(now.rows), now.held, len(now.skipped), now.round
        batch = now.pending, now.memo, now.teaches
        return cls(*counts, *batch, now.strategy, len(now.corrected), now.handouts)

    def within(self, later: Progress) -> Progress:
        """The progress at this moment, with its labels and skips taken from a later one."""
        later = later.before_corrections(self.corrected)
        counted: dict[str, Any] = {
            "classes": later.classes,
            "corrected": later.corrected,
            "rows": later.rows[: self.told],
            "y": later.y[: self.told],
            "skipped": later.skipped[: self.skipped],
        }
        kept = {name: value for name, value in self._asdict().items() if name != "told"}
        return Progress(**kept | counted)
