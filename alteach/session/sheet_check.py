"""Whether the lines of a sheet still show the rows that they name."""

from typing import Any, NamedTuple

import numpy as np

from alteach.grids.cells import Cell
from alteach.grids.likeness import is_mended, is_same, letters, says_nothing
from alteach.phrases import listed
from alteach.session.sheet_columns import Column, shown_columns
from alteach.session.sheet_lines import Fault, Line, Sheet, quoted

_CURE = (
    "Either the sheet is from another job, or its column row was sorted apart from the "
    "others. Take it back in the job that wrote it, or undo the sorting."
)


class _Change(NamedTuple):
    """A cell that is not as it was written."""

    at: int  # among the lines
    column: Column
    cell: Cell

    @property
    def value(self) -> Any:
        return self.column.values[self.at]


def changed_data(lines: list[Line], data: Any) -> list[Fault]:
    """The lines whose id or data is not the pool's. If most are not, it raises an error.

    Args:
        lines: Lines whose rows are in the pool.
        data: The pool's.
    """
    columns = _columns_on(lines, data)
    changes = [
        _Change(at, column, cell)
        for at, line in enumerate(lines)
        for name, column in columns.items()
        if not says_nothing(cell := line.cells.get(name, ""))
        and not is_same(cell, column.values[at])
    ]
    if len({change.at for change in changes}) <= max(2, len(lines) // 3):
        changes = _without_mended(changes)
    first = {change.at: change for change in reversed(changes)}
    faults = [Fault(lines[at], _described(lines[at], first[at])) for at in sorted(first)]
    if len(faults) > max(2, len(lines) // 3) or len(faults) == len(lines) > 0:
        raise ValueError(
            f"Nothing was recorded: {len(faults):,} of the sheet's {len(lines):,} lines do "
            f"not show the row that they name. On {faults[0].line.place}: {faults[0].text} "
            f"{_CURE} If a column of data was edited on purpose, delete it."
        )
    cure = "Put the cell or the row's number right, or delete the line."
    return [Fault(line, f"{text} {cure}") for line, text in faults]


def _columns_on(lines: list[Line], data: Any) -> dict[str, Column]:
    """The pool's columns that the sheet still has, under its names for them."""
    if not lines:
        return {}
    shown = shown_columns(data, np.array([line.row for line in lines]))
    names = {name for line in lines for name in line.cells}
    if kept := {name: c for c in shown if (name := letters(c.name)) in names}:
        return kept
    added = Sheet(lines, []).added_columns({"index"})
    strange = [name for name in added if _looks_like_data(lines, name)]
    renamed = {name: c for name in strange for c in shown if _starts_as(lines, name, c)}
    if strange and not renamed:
        raise ValueError(
            f"Nothing was recorded: the sheet shows {listed(list(map(quoted, strange)))}, "
            f"and this job's data is {listed([quoted(c.name) for c in shown])}. {_CURE} If "
            "you added those columns yourself, delete them."
        )
    return renamed


def _looks_like_data(lines: list[Line], name: str) -> bool:
    """Notes have gaps, and the name of whoever labelled is the same all the way down."""
    cells = [line.cells.get(name, "") for line in lines]
    return cells.count("") <= len(cells) // 10 and (len(set(cells)) > 1 or len(cells) == 1)


def _starts_as(lines: list[Line], name: str, column: Column) -> bool:
    cells = [line.cells.get(name, "") for line in lines[:5]]
    return 2 * sum(map(is_same, cells, column.values)) > len(cells)


def _without_mended(changes: list[_Change]) -> list[_Change]:
    """A text that another line has lost is not mended but moved, however alike they are."""
    lost = {(change.column.name, letters(change.value)) for change in changes}
    return [
        change
        for change in changes
        if change.column.is_id
        or (change.column.name, letters(change.cell)) in lost
        or not is_mended(change.cell, change.value)
    ]


def _described(line: Line, change: _Change) -> str:
    return (
        f"Row {line.row} has {quoted(change.value)} under {quoted(change.column.name)}, "
        f"but the sheet shows {quoted(change.cell)}."
    )
