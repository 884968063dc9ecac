"""Every worksheet of a file whose column names are known beforehand."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any

from alteach.grids import sources
from alteach.grids.cells import Cell, tidy
from alteach.grids.sources import Row

_WORKBOOKS = {".xlsx", ".xlsm"}
_SAVE_AGAIN = "save the sheet again as xlsx or as CSV in UTF-8"


class Formula(str):
    """The text of a formula for which the file stores no value, or only an error."""


def worksheets(path: Path, name: str) -> dict[str, list[Row]]:
    """The filled rows under each worksheet's title. A CSV file is one, with no title.

    Args:
        path: The file.
        name: A column's name. What stands beside it in a CSV file is the separator.
    """
    sources.check_file(path)
    if path.suffix.lower() in _WORKBOOKS:
        with sources.reading_workbook(path):
            return _from_workbook(path)
    text, _ = sources.read_text(path, None, f"Open it, and {_SAVE_AGAIN}.")
    cell, mark = rf'(?:[^\S\t\n]|")*{re.escape(name)}(?:[^\S\t\n]|")*', r"([\t;,|])"
    beside = re.search(rf"(?im)^{cell}{mark}|{mark}{cell}(?:\2|$)", text)
    separator = (beside[1] or beside[2]) if beside else None
    return {"": sources.from_text(text, separator, _SAVE_AGAIN).rows}


def _from_workbook(path: Path) -> dict[str, list[Row]]:
    typed = _filled_cells(path, stored=False)
    has_formulas = any(cell.data_type == "f" for cell in typed.values())
    stored = _filled_cells(path, stored=True) if has_formulas else {}
    found: dict[str, dict[int, list[Cell]]] = {}
    for place, cell in typed.items():
        title, number, column = place
        cells = found.setdefault(title, {}).setdefault(number, [])
        cells += [""] * (column - 1 - len(cells))
        cells.append(_content(cell, stored.get(place)))
    rows = {title: map(Row._make, lines.items()) for title, lines in found.items()}
    return {title: [row for row in rows[title] if row.filled] for title in rows}


def _filled_cells(path: Path, *, stored: bool) -> dict[tuple[str, int, int], Any]:
    """Cells by their title, row and column. A formula is as typed, or else its value."""
    from openpyxl import load_workbook  # slow to load

    cells = {}
    with closing(load_workbook(path, read_only=True, data_only=stored)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record them wrongly
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                # The type "str" without a value is a formula that gave an empty text.
                if cell.value is not None or cell.data_type == "str":
                    cells[sheet.title, cell.row, cell.column] = cell
    return cells


def _content(typed: Any, stored: Any) -> Cell:
    if typed.data_type != "f":
        return tidy(typed.value)
    if stored is None or stored.data_type == "e":
        return Formula(tidy(getattr(typed.value, "text", typed.value)))
    return tidy(stored.value)
