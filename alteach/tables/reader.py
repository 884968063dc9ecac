"""Reading a user's table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from alteach.core.pool import as_table
from alteach.grids import sources
from alteach.grids.cells import key, tidy
from alteach.grids.sources import Grid
from alteach.phrases import listed
from alteach.tables.columns import Column, distinct_names
from alteach.tables.layout import find_table
from alteach.tables.libsvm import is_libsvm, read_libsvm
from alteach.tables.sorting import Choices, sort_columns
from alteach.tables.table import Table

Name: TypeAlias = str | int
Names: TypeAlias = Name | Iterable[Name]

_LIBSVM = (".libsvm", ".svm")
_FLAG = re.compile(
    r"--(label|numeric|categorical|ignore|missing|decimal|match-case|skip|separator|text)\b"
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
    text: bool | Names = False,
    index: Name | None = None,
) -> Table:
    """Read a table as people save it, and sort its columns by what they hold.

    Identifiers, dates and constant columns are left out, and so is free text unless it is
    asked for or there is nothing else. What is ambiguous raises a ValueError that names the
    option to settle it; `--decimal` there is `decimal=` here. Columns are given by name, in
    any letter case, or by position counted from 1.

    Args:
        source: A CSV, TSV, xlsx, ARFF or LIBSVM file, or a DataFrame, whose dtypes say
            what its columns hold.
        label: The column of labels, or False if there is none yet. A LIBSVM file needs
            neither.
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
        text: True to keep every column of free text, or columns to keep as text whatever
            they look like. A list may hold both, as in [True, "title"].
        index: A column of ids, to become the index of X. A file's ids stay text.
    """
    is_frame = isinstance(source := as_table(source), pd.DataFrame)
    with _naming_arguments() if is_frame else nullcontext():
        if decimal not in (None, ".", ","):
            raise ValueError(f"--decimal takes . or , and not {decimal!r}.")
        heading = "" if label is False else str(tidy(label))
        texts = [name for name in _several(text) if not isinstance(name, bool)]
        ids = [] if index is None else [index]
        if is_frame:
            grid: Grid | Table = sources.from_frame(source)
        else:
            grid = _read_file(source, heading, separator, encoding, sheet)
        if isinstance(grid, Table):
            others = [numeric, categorical, ignore, missing, skip, texts, ids]
            _check_libsvm_options(label, others)
            return grid
        absent = {key(tidy(cell)) for cell in _several(missing)}
        columns = _columns(
            grid, heading or str(tidy(index)), header, set(_several(skip)), absent
        )
        if len(columns) < 2 and label is not False:
            raise ValueError(
                "The table has only one column, and needs features beside the label. If its "
                "cells were not told apart, name the --separator."
            )

        def find(names: Names, option: str) -> list[Column]:
            return [_find(columns, name, option) for name in _several(names)]

        choices = Choices(
            label=None if label is False else _find(columns, label, "--label"),
            numeric=find(numeric, "--numeric"),
            categorical=find(categorical, "--categorical"),
            ignore=find(ignore, "--ignore"),
            text=find(texts, "--text"),
            all_text=any(name is True for name in _several(text)),
            index=None if index is None else _find(columns, index, "index="),
            missing=tuple(sorted(absent)),
            decimal=decimal,
            match_case=match_case,
        )
        table = sort_columns(columns, grid, choices)
    return replace(table, notes=list(map(_in_python, table.notes))) if is_frame else table


def read_features(frame: pd.DataFrame, all_are_texts: bool = False) -> Table:
    """A frame with no label, as pandas read it from a file, with its free text kept."""
    grid = sources.from_frame(frame)
    columns = _columns(grid, "", None, set(), set())
    for column in columns:
        column.distrust_dtype()
    try:
        return sort_columns(columns, grid, Choices(text=columns if all_are_texts else []))
    except ValueError as error:
        raise ValueError(
            f"{_in_python(str(error))} Those are options of datasets.read_table(X, "
            "label=False, text=True), whose table can be passed in place of X."
        ) from None


def _in_python(message: str) -> str:
    """A message that names arguments, where it named the command's flags."""
    return _FLAG.sub(lambda flag: f"{flag[1].replace('-', '_')}=", message)


@contextmanager
def _naming_arguments() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(_in_python(str(error))) from None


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
    if suffix == ".csv" and not label and not re.match(r"\s*.*[\t;|,]", text):
        separator = separator or ","  # one column of texts, not to be cut at its spaces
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
    grid: Grid, label: str, header: bool | None, skip: set[int], absent: set[str]
) -> list[Column]:
    grid.rows = [row for row in grid.rows if row.number not in skip]
    if not grid.rows:
        raise ValueError("The table is empty. Check that it was saved or exported in full.")
    names = distinct_names(grid.names or find_table(grid, label or "\n", header))
    numbers, columns = [row.number for row in grid.rows], []
    for at, cells in enumerate(zip(*(row.cells for row in grid.rows), strict=True)):
        columns.append(column := Column(names[at], cells, numbers, absent))
        column.kind = grid.kinds[at] if grid.kinds else None
        if grid.values:
            column.values = [grid.values[number - 1][at] for number in numbers]
    return columns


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
    message = (
        f"{problem}. Give {option} a position from 1 to {len(columns)}, or one of the names "
        f"{listed([repr(column.name) for column in columns])}."
    )
    if option == "--label":
        message += " In Python, read_table(..., label=False) reads a table with no labels."
    raise ValueError(message)


def _several(values: Any) -> list[Any]:
    return (
        list(values)
        if isinstance(values, Iterable) and not isinstance(values, str)
        else [values]
    )
