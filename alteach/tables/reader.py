"""Reading a user's table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from alteach.core.pool import as_table
from alteach.grids import sources
from alteach.grids.cells import Kind, key, tidy
from alteach.grids.sources import Grid
from alteach.phrases import listed
from alteach.tables.columns import Column, decimal_mark
from alteach.tables.layout import find_table
from alteach.tables.libsvm import is_libsvm, read_libsvm
from alteach.tables.table import Table

Name: TypeAlias = str | int
Names: TypeAlias = Name | Iterable[Name]

_LIBSVM = (".libsvm", ".svm")
_FLAG = re.compile(
    r"--(label|numeric|categorical|ignore|missing|decimal|match-case|skip|separator)\b"
)


def read_table(
    source: str | PathLike[str] | Any,
    label: Name | None = None,
    *,
    numeric: Names = (),
    categorical: Names = (),
    ignore: Names = (),
    missing: Names = (),
    decimal: str | None = None,
    match_case: bool = False,
    header: bool | None = None,
    skip: int | Iterable[int] = (),
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a labelled table as people save it, and sort its columns by what they hold.

    Identifiers, dates and constant columns are left out, and so is free text unless there
    is nothing else. What is ambiguous raises a ValueError that names the option to settle
    it; `--decimal` there is `decimal=` here. Columns are given by name, in any letter
    case, or by position counted from 1.

    Args:
        source: A CSV, TSV, xlsx, ARFF or LIBSVM file, or a DataFrame, whose dtypes say
            what its columns hold.
        label: The column of labels. Only a LIBSVM file needs none.
        numeric: Columns to keep as numbers, although they look like identifiers.
        categorical: Columns to keep as categories, whatever they look like.
        ignore: Columns to leave out.
        missing: Cells that mean "missing", besides the usual ones such as ? and NA.
        decimal: "." or ",". By default the numbers themselves show which.
        match_case: Whether "Yes" and "yes" are different labels and categories.
        header: Whether the file has a header. By default its first rows show that.
        skip: Rows of the file to pass over, counted from 1.
        separator: One character, "tab" or "space". By default the most regular one.
        encoding: That of a text file. By default it is told from the bytes, and reported.
        sheet: The name of a sheet, if several could hold the table.
    """
    is_frame = isinstance(source := as_table(source), pd.DataFrame)
    with _naming_arguments() if is_frame else nullcontext():
        if decimal not in (None, ".", ","):
            raise ValueError(f"--decimal takes . or , and not {decimal!r}.")
        if is_frame:
            grid: Grid | Table = sources.from_frame(source)
        else:
            grid = _read_file(source, str(tidy(label)), separator, encoding, sheet)
        if isinstance(grid, Table):
            _check_libsvm_options(label, [numeric, categorical, ignore, missing, skip])
            return grid
        columns = _columns(grid, label, header, set(_several(skip)), _several(missing))

        def find(names: Names, option: str) -> list[Column]:
            return [_find(columns, name, option) for name in _several(names)]

        choices = _Choices(
            label=_find(columns, label, "--label"),
            numeric=find(numeric, "--numeric"),
            categorical=find(categorical, "--categorical"),
            ignore=find(ignore, "--ignore"),
            decimal=decimal,
            match_case=match_case,
        )
        table = _sort_columns(columns, grid, choices)
    return replace(table, notes=list(map(_in_python, table.notes))) if is_frame else table


def _in_python(message: str) -> str:
    """A message that names arguments, where it named the command's flags."""
    return _FLAG.sub(lambda flag: f"{flag[1].replace('-', '_')}=", message)


@contextmanager
def _naming_arguments() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(_in_python(str(error))) from None


@dataclass(frozen=True)
class _Choices:
    label: Column
    numeric: list[Column]
    categorical: list[Column]
    ignore: list[Column]
    decimal: str | None
    match_case: bool


def _read_file(
    source: Any, label: str, separator: str | None, encoding: str | None, sheet: str | None
) -> Grid | Table:
    if not isinstance(source, str | PathLike):
        raise TypeError(
            f"Pass a file's path or a DataFrame, not a {type(source).__name__}."
        )
    sources.check_file(path := Path(source).expanduser())
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return sources.from_workbook(path, sheet, label)
    text, notes = sources.read_text(path, encoding)
    if suffix != ".arff" and separator is None and (suffix in _LIBSVM or is_libsvm(text)):
        return read_libsvm(text)
    grid = (
        sources.from_arff(text) if suffix == ".arff" else sources.from_text(text, separator)
    )
    return replace(grid, notes=notes + grid.notes)


def _check_libsvm_options(label: Name | None, others: list[Any]) -> None:
    if key(str(label)) not in ("none", "1", "label") or any(map(_several, others)):
        raise ValueError(
            "A LIBSVM file has its label first, and all its features are used. Leave out "
            "--label and the options that name columns, rows or cells."
        )


def _columns(
    grid: Grid, label: Name | None, header: bool | None, skip: set[int], missing: list[Name]
) -> list[Column]:
    grid.rows = [row for row in grid.rows if row.number not in skip]
    if not grid.rows:
        raise ValueError("The table is empty. Check that it was saved or exported in full.")
    names = grid.names or find_table(grid, str(tidy(label)) or "\n", header)
    if len(names) < 2:
        raise ValueError(
            "The table has only one column, and needs features beside the label. If its "
            "cells were not told apart, name the --separator."
        )
    numbers, absent = [row.number for row in grid.rows], {key(tidy(m)) for m in missing}
    columns: dict[str, Column] = {}
    for at, cells in enumerate(zip(*(row.cells for row in grid.rows), strict=True)):
        name = names[at] or f"column {at + 1}"
        while name in columns:
            name = f"{name} (column {at + 1})"
        columns[name] = column = Column(name, cells, numbers, absent)
        column.kind = grid.kinds[at] if grid.kinds else None
        if grid.values and column.kind is Kind.CATEGORY:
            column.values = [grid.values[number - 1][at] for number in numbers]
    return list(columns.values())


def _find(columns: list[Column], wanted: Name | None, option: str) -> Column:
    text = str(tidy(wanted))
    named = [column for column in columns if column.name == text] or [
        column for column in columns if key(column.name) == key(text)
    ]
    position = re.fullmatch(r"(column )?([0-9]+)", key(text))
    at = int(position[2]) if position else 0
    found = columns[at - 1 : at] if at else []
    if isinstance(wanted, str):
        found += [column for column in named if column not in found]
        found += [c for c in columns if named and c.name.startswith(f"{text} (column ")]
    if len(found) == 1:
        return found[0]
    if found:
        places = " or ".join(f"'column {columns.index(column) + 1}'" for column in found)
        raise ValueError(f"{option} {text} could mean several columns. Write {places}.")
    problem = f"There is no column {text!r}" if text else "No column is named"
    raise ValueError(
        f"{problem}. Give {option} a position from 1 to {len(columns)}, or one of the names "
        f"{listed([repr(column.name) for column in columns])}."
    )


def _sort_columns(columns: list[Column], grid: Grid, chosen: _Choices) -> Table:
    used = [c for c in columns if c is not chosen.label and c not in chosen.ignore]
    numeric = {
        c.name: c
        for c in used
        if c in chosen.numeric or (c.holds_numbers and c not in chosen.categorical)
    }
    mark = chosen.decimal or decimal_mark(list(numeric.values()), grid.separator)
    notes = grid.notes + ["Numbers have decimal commas."] * (mark == ",")
    features, left_out = {}, {column.name: "as asked" for column in chosen.ignore}
    for column in used:
        remarks: list[str] = []
        if column.name in numeric:
            own_mark = mark or decimal_mark([column], None)
            values = column.as_numbers(own_mark, chosen.decimal is not None, remarks)
            series, why = pd.Series(values), column.useless_as_numbers(values)
        else:
            texts = column.as_categories(chosen.match_case, remarks)
            series = pd.Series([np.nan if t is None else t for t in texts], dtype=object)
            series = series.astype(bool) if set(map(type, texts)) == {bool} else series
            why = column.useless_as_text()
            if column.numbers and column.words and column not in chosen.categorical:
                remarks.append(
                    f"{column.name} mixes numbers with text such as {column.words[0]!r}, "
                    "and is read as categories."
                )
        if why == "empty" or (why and column not in chosen.numeric + chosen.categorical):
            left_out[column.name] = why
        else:
            features[column.name] = series
            notes += remarks
    text = (
        [] if features else [name for name, why in left_out.items() if why == "free text"]
    )
    for column in (column for column in used if column.name in text):
        features[column.name] = pd.Series(list(map(str, column.cells)), dtype=object)
        del left_out[column.name]
    if not features:
        reasons = listed([f"{name} ({why})" for name, why in left_out.items()])
        raise ValueError(
            f"No column is left to learn from: {reasons}. Keep one with --numeric or "
            "--categorical."
        )
    labels = chosen.label.as_labels(chosen.match_case, notes)
    return Table(
        X=pd.DataFrame(features),
        labels={row: label for row, label in enumerate(labels) if label is not None},
        label=chosen.label.name,
        numeric=[name for name in features if name in numeric],
        categorical=[name for name in features if name not in (*numeric, *text)],
        left_out=left_out,
        notes=notes,
        text=text,
    )


def _several(values: Any) -> list[Any]:
    return (
        list(values)
        if isinstance(values, Iterable) and not isinstance(values, str)
        else [values]
    )
