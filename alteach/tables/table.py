"""A table that has been read, and its account of itself."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from alteach.phrases import counted, listed


@dataclass(frozen=True)
class Spelling:
    """How a table writes its cells, so that more rows can be read in the same way."""

    marks: dict[str, str] = field(default_factory=dict)  # decimal ones, by column
    missing: tuple[str, ...] = ()  # besides the usual ones


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A user's table, cleaned. Print it to see what was read.

    Attributes:
        X: The features of every row: a DataFrame with NaN for missing cells, or a sparse
            matrix if the file was LIBSVM.
        labels: {row: label} for the rows that have one, as a `Session` takes them.
        label: The name of the label column, if there is one.
        numeric: The names of the columns that hold numbers.
        categorical: The names of the columns that hold categories.
        left_out: For each column that is not in X, the reason.
        notes: How the file was read, and whatever was passed over or merged.
        text: The names of the columns of X that hold free text.
        spelling: Its decimal marks, and the cells that were said to be missing.
    """

    X: Any
    labels: dict[int, Any]
    label: str | None
    numeric: list[str]
    categorical: list[str]
    left_out: dict[str, str]
    notes: list[str]
    text: list[str] = field(default_factory=list)
    spelling: Spelling = field(default_factory=Spelling)

    def __repr__(self) -> str:
        rows, width = self.X.shape
        gaps = rows - len(self.labels)
        counts = Counter(self.labels.values()).most_common()
        classes = listed([f"{label} ({count:,})" for label, count in counts])
        facts = {
            "Rows": f"{rows:,}" + f", of which {gaps:,} without a label" * (gaps > 0),
            "Label": f"{self.label}, with {counted(len(counts), 'class')}: {classes}",
        }
        if self.label is None:
            facts = {"Rows": f"{rows:,}", "Label": "none yet"}
        if hasattr(self.X, "iloc"):
            if self.X.index.name is not None:
                facts["Index"] = str(self.X.index.name)
            reasons = listed([f"{n} ({why})" for n, why in self.left_out.items()])
            if "free text" in self.left_out.values():
                reasons += ". To keep free text, pass text=True."
            holes = {name: int(n) for name, n in self.X.isna().sum().items() if n}
            facts |= {
                "Numeric columns": _tally(len(self.numeric), self.numeric),
                "Categorical columns": _tally(len(self.categorical), self.categorical),
                **(
                    {"Text columns": _tally(len(self.text), self.text)} if self.text else {}
                ),
                "Missing cells": _tally(
                    sum(holes.values()), [f"{n:,} in {name}" for name, n in holes.items()]
                ),
                "Left out": reasons,
            }
        else:
            facts["Numeric columns"] = f"{width:,}, sparse"
        return "\n".join(
            [aligned(name, fact) for name, fact in facts.items()]
            + [aligned("Note", note) for note in self.notes]
        )


def aligned(name: str, fact: str) -> str:
    """A heading and its text, wrapped, with nothing that a terminal would act on."""
    lead = f"{name}:".ljust(21)
    return textwrap.fill(
        printable(fact),
        80,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )


def printable(text: str) -> str:
    """Text with its control characters spelt out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _tally(count: int, items: Sequence[str]) -> str:
    return f"{count:,} ({listed(items)})" if count else "none"
