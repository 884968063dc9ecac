"""A sheet's file: CSV, or a workbook that is laid out to be read and has a drop-down."""

import io
import math
import re
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from alteach.core.spreadsheets import as_cell_text, as_csv, exact_cell

CLASS_LIST = "classes"  # the title of the second worksheet
_WIDEST = 70  # characters; longer texts wrap
_LINE, _TALLEST = 15, 409  # points; Excel allows no taller row
_BUTTON = 4  # the room that the arrow of a filter or a drop-down takes
_TEXT = "@"  # the format in which 1-2 stays as it is typed
_NOT_IN_CSV = re.compile(r"[\x00\ud800-\udfff]")
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def csv_file(table: Sequence[Sequence[Any]]) -> bytes:
    """A CSV file. Its texts are cut too, as Excel spills a longer one into the next lines."""
    return as_csv(
        [as_cell_text(v, _NOT_IN_CSV) if isinstance(v, str) else v for v in values]
        for values in table
    )


def workbook(table: Sequence[Sequence[Any]], classes: Sequence[str], closed: bool) -> bytes:
    """An xlsx file.

    Args:
        table: The header and the lines. The second column is for the labels.
        classes: What the drop-down offers.
        closed: Whether to refuse anything else that is typed.
    """
    from openpyxl import Workbook  # slow to load
    from openpyxl.utils import get_column_letter

    book, content = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("labels")
    widths = [_width(name, values) for name, *values in zip(*table, strict=True)]
    widths[1] = _width("room for a new label", classes)
    for at, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(at)].width = width
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{len(table)}"
    _make_room(sheet, table, widths)
    _fill(sheet, table)
    if classes:
        sheet.data_validations.append(_drop_down(len(table), len(classes), closed))
        choices = book.create_sheet(CLASS_LIST)
        choices.column_dimensions["A"].width = widths[1]
        for name in classes:
            choices.append([_cell(choices, name)])
    book.save(content)
    return content.getvalue()


def _make_room(sheet: Any, table: Sequence[Sequence[Any]], widths: list[int]) -> None:
    """Give each line the height of its wrapped text, which not every program works out."""
    from openpyxl.worksheet.dimensions import RowDimension

    class Suggested(RowDimension):
        customHeight = False  # so that the program may still fit it, as after sorting

    for at, values in enumerate(table, 1):
        lines = max(map(_wrapped_lines, values, widths))
        sheet.row_dimensions[at] = Suggested(sheet, at, ht=min(lines * _LINE, _TALLEST))


def _wrapped_lines(value: Any, width: int) -> int:
    parts = value.split("\n") if isinstance(value, str) else [""]
    return sum(math.ceil(len(part) / width) or 1 for part in parts)


def _fill(sheet: Any, table: Sequence[Sequence[Any]]) -> None:
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    wrapped = Alignment(horizontal="left", vertical="top", wrap_text=True)
    to_fill, rule = PatternFill("solid", "FFF9E5"), Border(bottom=Side("thin", "D9D9D9"))
    for at, values in enumerate(table):
        cells = [_cell(sheet, value) for value in values]
        for cell in cells:
            cell.alignment = wrapped
            if at == 0:
                cell.font, cell.fill = (
                    Font("Calibri", 11, True),
                    PatternFill("solid", "E7E6E6"),
                )
            elif isinstance(cell.value, datetime) and cell.value.time() == time():
                cell.number_format = "yyyy-mm-dd"
        if at > 0:
            cells[1].number_format, cells[1].fill, cells[1].border = _TEXT, to_fill, rule
        sheet.append(cells)


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, str):  # or Excel would show _x0041_ as A
        value = _LOOKS_ESCAPED.sub("_x005F_", re.sub(r"\r\n?", "\n", value))
    # As a boolean, it would be shown as 1, or translated.
    return exact_cell(sheet, str(value) if isinstance(value, bool) else value)


def _drop_down(lines: int, classes: int, closed: bool) -> Any:
    """It names a range, as a list of its own ends at a comma or at 255 characters."""
    from openpyxl.worksheet.datavalidation import DataValidation

    return DataValidation(
        type="list",
        formula1=f"{CLASS_LIST}!$A$1:$A${classes}",
        sqref=f"B2:B{lines}",
        allow_blank=True,
        showErrorMessage=closed,
        errorTitle="Not one of the classes",
        error="Choose a class from the list, or leave the cell empty.",
    )


def _width(name: str, values: Sequence[Any]) -> int:
    lengths = (12 if isinstance(v, float) else len(str(v)) for v in [name, *values])
    return min(max(lengths) + _BUTTON, _WIDEST)
