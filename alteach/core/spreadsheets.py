"""Writing tables that a spreadsheet shows as they are, and never runs."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from alteach.core.files import replace_file

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
_MAX_CELL_LENGTH = 32_767  # and so is this, in UTF-16 units
# What a spreadsheet takes for a formula. A signed number, or a sign alone, is not one.
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?![\d.]*$)")
# XML would read a carriage return as a line feed, and has no way to hold the rest.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_FIRST_DAY = datetime(1900, 3, 1)  # spreadsheets disagree about those before it


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def check_not_ours(path: Path) -> None:
    """Refuse to write a table over a saved session or stored results."""
    if path.is_file() and re.search(rb'"format":\s*"alteach-', path.read_bytes()):
        raise ValueError(
            f"{path} holds the saved session of a labelling job, or stored results. Use "
            "another file."
        )


def write_table(path: Path, rows: Sequence[Iterable[Any]]) -> list[str]:
    """Write xlsx if the name says so, and else CSV. Returns the texts that had to change."""
    check_not_ours(path)
    table = [list(row) for row in rows]
    content, written = (_workbook, as_cell_text) if is_workbook(path) else (as_csv, _inert)
    replace_file(path, content(table))
    texts = (cell for row in table for cell in row if isinstance(cell, str))
    return [text for text in texts if written(text) != text]


def as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    """A CSV file, with an apostrophe before each text that would run as a formula."""
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_inert, row) for row in rows)
    text = stream.getvalue()
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace")


def unguarded(text: str) -> str:
    """A text without the apostrophe that kept it from running as a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def as_cell_text(text: str, unfit: re.Pattern[str] = _NOT_IN_XML) -> str:
    """What a cell can hold of a text. Unfit characters are spelt as Excel spells them."""
    text = unfit.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _MAX_CELL_LENGTH:
        return text
    return units[: 2 * _MAX_CELL_LENGTH - 2].decode("utf-16-le", "ignore") + "…"


def exact_cell(sheet: Any, value: Any) -> Any:
    """A cell of a write-only sheet. What it would round as a number or a date is text."""
    from openpyxl.cell import WriteOnlyCell  # slow to load

    if value is None or _is_short(value) or is_exact_date(value):
        return WriteOnlyCell(sheet, value)
    if isinstance(value, float) and math.isfinite(value):
        cell = WriteOnlyCell(sheet, repr(float(value)))
        cell.data_type = "n"  # openpyxl would write 16 digits, and a float may need 17
        return cell
    cell = WriteOnlyCell(sheet, as_cell_text(str(value)))
    cell.data_type, cell.quotePrefix = "s", True  # text, also once it is edited
    return cell


def is_exact_date(value: Any) -> bool:
    """Whether a sheet can hold this as a date: it keeps milliseconds, and no time zone."""
    if not isinstance(value, datetime) or value.tzinfo is not None:
        return False
    finer = value.microsecond % 1000 or getattr(value, "nanosecond", 0)
    return value >= _FIRST_DAY and not finer


def _is_short(value: Any) -> bool:
    return isinstance(value, int) and abs(value) < 10**15  # a sheet keeps 15 digits


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _workbook(rows: Sequence[Iterable[Any]]) -> bytes:
    from openpyxl import Workbook

    if len(rows) > MAX_SHEET_ROWS:
        raise ValueError(
            f"The table has {len(rows):,} rows, and a sheet holds {MAX_SHEET_ROWS:,}. "
            "Write a .csv file."
        )
    book, content = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(
            [v if v is None or _is_short(v) else exact_cell(sheet, v) for v in row]
        )
    book.save(content)
    return content.getvalue()
