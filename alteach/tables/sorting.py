"""Sorting a table's columns into numbers, categories, texts and those left out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from alteach.grids.sources import Grid
from alteach.phrases import listed
from alteach.tables.columns import Column, decimal_mark
from alteach.tables.table import Spelling, Table


@dataclass(frozen=True)
class Choices:
    """What the user has said of the columns."""

    label: Column | None = None
    index: Column | None = None
    numeric: list[Column] = field(default_factory=list)
    categorical: list[Column] = field(default_factory=list)
    text: list[Column] = field(default_factory=list)
    all_text: bool = True  # whether to keep whatever looks like free text
    ignore: list[Column] = field(default_factory=list)
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    match_case: bool = False


def sort_columns(columns: list[Column], grid: Grid, chosen: Choices) -> Table:
    """The table that these columns make."""
    used = [c for c in columns if c not in (chosen.label, chosen.index, *chosen.ignore)]
    forced = chosen.numeric + chosen.categorical
    text = [
        c for c in used if c in chosen.text or (c not in forced and _is_text(c, chosen))
    ]
    numeric = [
        c
        for c in used
        if c in chosen.numeric or (c.holds_numbers and c not in chosen.categorical)
        if c not in text
    ]
    mark = chosen.decimal or decimal_mark(numeric, grid.separator)
    marks = {c.name: own for c in numeric if (own := mark or decimal_mark([c], None))}
    notes = grid.notes + ["Numbers have decimal commas."] * (mark == ",")
    features, left_out = {}, {column.name: "as asked" for column in chosen.ignore}
    for column in used:
        remarks: list[str] = []
        if column in text:
            series, why = _texts(column), None
        elif column in numeric:
            strict = chosen.decimal is not None
            values = column.as_numbers(marks.get(column.name), strict, remarks)
            series, why = pd.Series(values), column.useless_as_numbers(values)
        else:
            series, why = _categories(column, chosen, remarks), column.useless_as_text()
        if why == "empty" or (why and column not in forced):
            left_out[column.name] = why
        else:
            features[column.name] = series
            notes += remarks
    if not features:
        text = [c for c in used if _is_last_resort(c, left_out[c.name], chosen)]
        features = {column.name: _texts(column) for column in text}
        left_out = {name: why for name, why in left_out.items() if name not in features}
    if not features:
        reasons = listed([f"{name} ({why})" for name, why in left_out.items()])
        raise ValueError(
            f"No column is left to learn from: {reasons}. Keep one with --numeric or "
            "--categorical, or with --text."
        )
    X = pd.DataFrame(features)
    if chosen.index:
        X.index = pd.Index(chosen.index.as_index(), name=chosen.index.name)
    labels = chosen.label.as_labels(chosen.match_case, notes) if chosen.label else []
    return Table(
        X=X,
        labels={row: label for row, label in enumerate(labels) if label is not None},
        label=chosen.label.name if chosen.label else None,
        numeric=[c.name for c in numeric if c.name in features],
        categorical=[
            c.name for c in used if c.name in features and c not in numeric + text
        ],
        left_out=left_out,
        notes=notes,
        text=[column.name for column in text],
        spelling=Spelling(marks, chosen.missing),
    )


def _is_text(column: Column, chosen: Choices) -> bool:
    return chosen.all_text and not column.holds_numbers and column.holds_text


def _is_last_resort(column: Column, why: str, chosen: Choices) -> bool:
    """Whether to read a column as text after all, when there is nothing else."""
    has_phrases = why == "identifiers" and column.words_per_cell > 1
    return why == "free text" or (chosen.all_text and has_phrases)


def _texts(column: Column) -> Any:
    return pd.Series(list(map(str, column.cells)), dtype=object)


def _categories(column: Column, chosen: Choices, remarks: list[str]) -> Any:
    texts = column.as_categories(chosen.match_case, remarks)
    series = pd.Series([np.nan if t is None else t for t in texts], dtype=object)
    if column.numbers and column.words and column not in chosen.categorical:
        remarks.append(
            f"{column.name} mixes numbers with text such as {column.words[0]!r}, "
            "and is read as categories."
        )
    return series.astype(bool) if set(map(type, texts)) == {bool} else series
