"""Which row the labeller has on show, and what an answer does. No widget is made here."""

from collections import Counter
from html import escape
from typing import Any

import numpy as np

from alteach.arrays import Rows
from alteach.phrases import counted
from alteach.session import Session
from alteach.widgets.labeller_reader import Reader


class Desk:
    """One row at a time: the session's next, or one that was called back for a second look.

    Attributes:
        rows: The only rows to go through, or None to ask the strategy.
        row: The row on show, if any is left.
        recalled: Whether that row was called back.
    """

    def __init__(self, session: Session, reader: Reader, rows: Rows | None) -> None:
        self.session, self.reader, self.rows = session, reader, rows
        self.row: int | None = None
        self.recalled = False

    @property
    def token(self) -> str:
        """Names what is on show. An answer that names anything else is not taken."""
        return f"{self.row}{'-again' * self.recalled}"

    def advance(self) -> None:
        """Put the next row on show, unless one has been called back."""
        if not self.recalled:
            self.row = None  # in case the strategy fails
            rows = (
                self.session.ask() if self.rows is None else to_do(self.session, self.rows)
            )
            self.row = int(rows[0]) if len(rows) else None

    def question_html(self) -> str:
        """The row on show, under its heading."""
        if self.row is None:
            done = "No row is left to ask." if self.rows is None else "These rows are done."
            return self.card_html(f"<b>{done}</b>", "")
        (own,) = self.reader.ids([self.row])
        heading = f"<b>Row {self.row}</b>"
        if own:
            heading = f"Row {self.row} · <b><bdi>{escape(own)}</bdi></b>"
        if self.recalled:
            label = self.session.labels.get(self.row)
            was = (
                "Skipped" if label is None else f"Labelled <bdi>{escape(str(label))}</bdi>"
            )
            heading += f" <mark>{was}. Choose its class.</mark>"
        return self.card_html(heading, self.reader.html(self.row))

    def card_html(self, heading: str, body: str) -> str:
        """Markup that tells the page's script what is on show."""
        return (
            f'<div class="alteach-card" data-token="{self.token}"><div>{heading}</div> '
            f'<div class="alteach-row" tabindex="0">{body}</div></div>'
        )

    def recall(self, row: int) -> None:
        """Put an answered row on show again."""
        self.row, self.recalled = row, True

    def answer(self, label: Any) -> str:
        """Give the row on show this label."""
        assert self.row is not None
        former, name = self.session.labels.get(self.row), self.reader.name(self.row)
        corrects = self.recalled and former is not None
        (self.session.relabel if corrects else self.session.tell)([self.row], [label])
        self.recalled = False
        if corrects and former != label:
            return f"Row {name} is now {label}, not {former}."
        return f"Row {name} is labelled {label}."

    def skip(self) -> str:
        """Pass over the row on show."""
        assert self.row is not None
        if self.recalled:
            self.recalled = False
            return f"Row {self.reader.name(self.row)} stays as it was."
        self.session.skip([self.row])
        return f"Row {self.reader.name(self.row)} is skipped."

    def undo(self) -> str:
        """Take back the session's last step, whoever made it, and say what that was."""
        before = self.session._now
        self.session.undo()
        self.recalled, after, name = False, self.session._now, self.reader.name
        was, now = (Counter(sheet.rows for sheet in p.handouts) for p in (before, after))
        if sent := next(iter(was - now), None):
            return f"Taken back: the handing out of {counted(len(sent), 'row')} on a sheet."
        kept = after.by_row()
        steps = [
            (f"the label {y} of row ", row, "")
            if row not in kept
            else ("the correction of row ", row, f" to {y}, so it is {kept[row]} again")
            for row, y in before.by_row().items()
            if kept.get(row) != y
        ]
        steps += [("the skip of row ", r, "") for r in before.skipped[len(after.skipped) :]]
        said = "; ".join(f"{start}{name(row)}{end}" for start, row, end in steps[:3])
        said += f"; and {len(steps) - 3:,} more" * (len(steps) > 3)
        if now - was:
            said = (
                f"the return of a sheet, which is out again{', with ' * bool(said)}{said}"
            )
        return f"Taken back: {said or 'a step that changed no label'}."


def to_do(session: Session, rows: Rows) -> Rows:
    """Those of some rows that have no label, and are neither skipped nor out on a sheet."""
    return rows[~np.isin(rows, [*session.labels, *session.skipped, *session.handed_out])]
