"""The labeller's list of past answers, a page at a time. No widget is made here."""

from html import escape
from typing import Any

from alteach.widgets.labeller_desk import Desk

PAGE = 5
NEWEST, SKIPPED, DOUBTED = "Past answers", "Skipped", "Most doubted"
_MOST_DOUBTED = 20


class Past:
    """The answers that are listed.

    Attributes:
        views: The lists on offer. Given rows are labelled without a word from the model.
        view: The one that is open.
        wanted: Words that each listed row must have, in its id, its label or its text.
        start: How many rows come before the page.
    """

    def __init__(self, desk: Desk) -> None:
        self._desk, self._session = desk, desk.session
        self.views = [NEWEST, SKIPPED, DOUBTED] if desk.rows is None else [NEWEST, SKIPPED]
        self.view, self.wanted, self.start = NEWEST, "", 0
        self._suggested: dict[int, Any] = {}

    def open(self, view: str) -> str:
        """Turn to the top of a list. The doubts cost ten fits, so only this renews them."""
        if view == DOUBTED:
            doubts = self._session.doubted(_MOST_DOUBTED)
            self._suggested = dict(zip(doubts["row"], doubts["suggested"], strict=True))
        self.view, self.start = view, 0
        note = "The model may be the one that is wrong, so read a row before you change it."
        return note * (view == DOUBTED)

    def recall(self, row: int) -> str:
        """Put a listed row on show again."""
        self._desk.recall(row)
        return f"The model suggests {self._suggested[row]}." if self.view == DOUBTED else ""

    def page(self) -> tuple[dict[int, str], int]:
        """A line of HTML for each row on the page, and how many rows the list has."""
        labels = self._session.labels
        rows = self._listed(labels)
        self.start = max(0, min(self.start, (len(rows) - 1) // PAGE * PAGE))
        shown = rows[self.start : self.start + PAGE]
        names = self._names(shown)
        return {r: self._line(r, names[r], labels.get(r)) for r in shown}, len(rows)

    def place(self, count: int) -> str:
        """Which part of the list the page is."""
        last = min(self.start + PAGE, count)
        return f"{self.start + 1:,}–{last:,} of {count:,}" if count else "None yet"

    def _listed(self, labels: dict[int, Any]) -> list[int]:
        if self.view == DOUBTED:
            rows = [row for row in self._suggested if row in labels]
        else:
            rows = list(labels if self.view == NEWEST else self._session.skipped)[::-1]
        if self._desk.rows is not None:
            own = set(self._desk.rows.tolist())
            rows = [row for row in rows if row in own]
        if not (wanted := _plain(self.wanted).split()):
            return rows
        names, words = self._names(rows), self._desk.reader.words(rows)
        texts = (
            _plain(f"{names[row]} {labels.get(row, '')} {text}")
            for row, text in zip(rows, words, strict=True)
        )
        pairs = zip(rows, texts, strict=True)
        found = [row for row, text in pairs if all(word in text for word in wanted)]
        # A short number is part of many others, so the row that has it as a name leads.
        return sorted(found, key=lambda row: wanted[-1] not in _plain(names[row]).split())

    def _names(self, rows: list[int]) -> dict[int, str]:
        ids = self._desk.reader.ids(rows)
        return {row: own or f"Row {row}" for row, own in zip(rows, ids, strict=True)}

    def _line(self, row: int, name: str, label: Any) -> str:
        said = "(skipped)" if label is None else str(label)
        if self.view == DOUBTED and self._suggested[row] != label:
            said += f" → {self._suggested[row]}?"
        name += " (test)" * (row in self._session.holdout)
        return (
            f'<div class="alteach-line"><bdi>{escape(name)}</bdi> '
            f'<b title="{escape(said)}">{escape(said)}</b> '
            f'<span dir="auto">{self._desk.reader.snippet_html(row)}</span></div>'
        )


def _plain(text: str) -> str:
    return text.casefold().replace("_", " ")
