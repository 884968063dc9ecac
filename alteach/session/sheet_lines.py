"""The lines of a returned sheet, wherever its header and its columns have got to."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from alteach.grids.cells import Cell, readings
from alteach.grids.likeness import legible, letters
from alteach.grids.sources import Row
from alteach.grids.worksheets import worksheets

_PANDAS_INDEX = re.compile(r"(unnamed:[\d.]+)?")


class Line(NamedTuple):
    """A line that names a row or has a label."""

    place: str  # as a message gives it, such as "line 7"
    row: int  # -1 if its cell holds no whole number
    row_cell: Cell
    label: Cell
    cells: dict[str, Cell]  # the others, under the `letters` of their columns' names


class Fault(NamedTuple):
    """A reason to refuse a sheet."""

    line: Line
    text: str


class Sheet(NamedTuple):
    """All the lines of a file, and the titles of its worksheets that have none."""

    lines: list[Line]
    other_worksheets: list[str]

    def added_columns(self, ours: set[str]) -> list[str]:
        """The columns that hold something and are neither these nor an index from pandas."""
        names = {name: None for x in self.lines for name, c in x.cells.items() if c != ""}
        return [n for n in names if n not in ours and not _PANDAS_INDEX.fullmatch(n)]


def read_lines(path: Path) -> Sheet:
    """Every worksheet with the columns `row` and `label` is read."""
    found = worksheets(path, "label")
    headed = [title for title, rows in found.items() if any(map(_is_header, rows))]
    if not headed:
        raise ValueError(
            f"{path.name} has no header with the columns row and label. Give a sheet that "
            "hand_out wrote, and keep those two names."
        )
    lines: list[Line] = []
    for title in headed:
        where = f" of {title!r}" * (len(headed) > 1)
        lines += _lines(found[title], where, path)
    if not lines:
        raise ValueError(f"{path.name} has no rows under its header. Check the file.")
    return Sheet(lines, [title for title in found if title not in headed])


def quoted(cell: object) -> str:
    """The start of a cell, for a message."""
    text = legible(cell)
    return repr(text if len(text) <= 80 else f"{text[:79]}…")


def _is_header(row: Row) -> bool:
    short = (cell for cell in row.cells if isinstance(cell, str) and 3 <= len(cell) < 10)
    return {"row", "label"} <= set(map(letters, short))


def _lines(rows: list[Row], where: str, path: Path) -> Iterator[Line]:
    first = next(filter(_is_header, rows))
    names, table = _names(first, path), []
    for row in rows:
        if _is_header(row) and not readings(_by_name(names, row)["row"]):
            names = _names(row, path)  # another sheet may have been pasted here
            continue
        cells = _by_name(names, row)
        # Above the header there are titles, unless it was sorted along with the rest.
        if row.number > first.number or (row.filled > 1 and readings(cells["row"])):
            table.append((row.number, cells.pop("row"), cells.pop("label"), cells))
    # 12,000 has a thousands mark, unless all the others have three decimals too.
    decimals = len(table) > 1 and all(re.search(r"[.,]000$", str(t[1])) for t in table)
    for number, row_cell, label, cells in table:
        whole = [int(n) for n in readings(row_cell).values() if n.is_integer()]
        position = (min if decimals else max)(whole, default=-1)
        if whole or legible(label):
            yield Line(f"line {number}{where}", position, row_cell, label, cells)


def _names(header: Row, path: Path) -> list[str]:
    names = list(map(letters, header.cells))
    for name in ("row", "label"):
        if names.count(name) > 1:
            raise ValueError(
                f"Line {header.number} of {path.name} has {names.count(name)} columns "
                f"called {name}. Rename all but one, or put one sheet under the other."
            )
    return names


def _by_name(names: list[str], row: Row) -> dict[str, Cell]:
    """Of two columns with one name, the first counts."""
    cells = row.cells + [""] * (len(names) - len(row.cells))
    return dict(reversed(list(zip(names, cells, strict=False))))
