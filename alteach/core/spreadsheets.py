"""Writing tables that a spreadsheet shows as they are, and never runs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from alteach.core.files import replace_file

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
# What a spreadsheet takes for a formula. A signed number, or a sign alone, is not one.
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?![\d.]*$)")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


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
    if is_workbook(path):
        replace_file(path, _workbook(rows))
        return []
    guarded: list[str] = []

    def inert(cell: Any) -> Any:
        if isinstance(cell, str) and _FORMULA.match(cell):
            guarded.append(cell)
            return f"'{cell}"
        return cell

    stream = io.StringIO()
    csv.writer(stream).writerows(map(inert, row) for row in rows)
    text = stream.getvalue()
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    replace_file(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))
    return guarded


def _workbook(rows: Sequence[Iterable[Any]]) -> bytes:
    from openpyxl import Workbook  # slow to load
    from openpyxl.cell import WriteOnlyCell

    if len(rows) > MAX_SHEET_ROWS:
        raise ValueError(
            f"The table has {len(rows):,} rows, and a sheet holds {MAX_SHEET_ROWS:,}. "
            "Write a .csv file."
        )
    book, content = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()

    def exact(value: Any) -> Any:
        is_short = isinstance(value, int) and abs(value) < 10**15  # a sheet keeps 15 digits
        is_date = isinstance(value, datetime) and value.tzinfo is None
        if value is None or is_short or is_date or isinstance(value, float):
            return value
        text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.quotePrefix = "s", True  # text, also once it is edited
        return cell

    for row in rows:
        sheet.append(list(map(exact, row)))
    book.save(content)
    return content.getvalue()
