"""Writing a sheet for someone to label. docs/formats.md describes it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alteach.arrays import Rows
from alteach.core.files import check_folder_of, replace_file
from alteach.core.spreadsheets import check_not_ours, is_workbook
from alteach.grids.cells import tidy
from alteach.phrases import counted, listed
from alteach.session.job import Job
from alteach.session.progress import Progress
from alteach.session.sheet_columns import (
    MAX_DATA_COLUMNS,
    columns_left_out,
    shown_columns,
    shown_names,
)
from alteach.session.sheet_form import CLASS_LIST, csv_file, workbook
from alteach.session.sheet_in import answers_on
from alteach.session.sheet_lines import quoted, read_lines

# Both are well inside what the reader takes, so that whatever goes out can come back.
MAX_CELLS = 250_000
MAX_TEXT_BYTES = 10_000_000


@contextmanager
def sheet_written(path: Path, job: Job, now: Progress, rows: Rows) -> Iterator[None]:
    """Write the sheet. If the block fails, the path is left as it was."""
    if not (is_workbook(path) or path.suffix.lower() == ".csv"):
        raise ValueError(f"{path.name} cannot be a sheet. End its name in .xlsx or .csv.")
    check_folder_of(path)
    check_not_ours(path)
    if (
        path.exists()
        and path.stat().st_size
        and (why := _reason_to_keep(path, job, now, rows))
    ):
        raise FileExistsError(f"{path} is not written over, as {why}")
    table, old = _table(job.pool.data, rows), path.read_bytes() if path.exists() else None
    if is_workbook(path):
        classes = now.classes or sorted(set(now.y.tolist()))
        names = [c if isinstance(c, str) else str(tidy(c)) for c in classes]
        replace_file(path, workbook(table, names, closed=bool(now.classes)))
    else:
        replace_file(path, csv_file(table))
    try:
        yield
    except BaseException:
        if old is None:
            path.unlink(missing_ok=True)
        else:
            replace_file(path, old)
        raise


def _table(data: Any, rows: Rows) -> list[Any]:
    width = 2 + len(shown_columns(data, rows[:1]))
    if len(rows) * width > MAX_CELLS:
        raise ValueError(
            f"A sheet holds {MAX_CELLS:,} cells, which is {MAX_CELLS // width:,} of these "
            f"rows. Hand the {len(rows):,} out on several sheets."
        )
    columns = {"row": rows.tolist(), "label": [None] * len(rows)}
    columns |= {column.name: column.values for column in shown_columns(data, rows)}
    texts = (cell for cells in columns.values() for cell in cells if isinstance(cell, str))
    if (size := sum(len(text.encode(errors="replace")) for text in texts)) > MAX_TEXT_BYTES:
        raise ValueError(
            f"These rows hold {size / 1e6:,.1f} MB of text, and a sheet holds "
            f"{MAX_TEXT_BYTES / 1e6:.0f} MB. Hand them out on several sheets."
        )
    if left_out := columns_left_out(data):
        warnings.warn(
            f"The sheet shows {MAX_DATA_COLUMNS} of the pool's columns, and leaves out "
            f"{left_out:,}. If a person needs something else to label by, make the pool a "
            "DataFrame with that as its index.",
            stacklevel=5,
        )
    return [list(columns), *zip(*columns.values(), strict=True)]


def _reason_to_keep(path: Path, job: Job, now: Progress, rows: Rows) -> str | None:
    """What would be lost with the file, and what to do. None if nothing would."""
    foreign = "it is not a sheet of this job. Use another name."
    try:
        sheet = read_lines(path)
        said, faults = answers_on(sheet.lines, job, now)
    except ValueError:
        return foreign
    ours = shown_names(job.pool.data)
    on_it = [line.row for line in sheet.lines]
    if ours.isdisjoint(sheet.lines[0].cells):
        return foreign
    if on_it == list(range(len(job.pool))):
        return "it lists the whole pool, and so may be your own table. Use another name."
    on_record = now.ever_told()
    if faults or any((row, label) not in on_record for row, (_, label) in said.items()):
        return "it has labels that are not on record. Call take_back, or use another name."
    if out := set(now.handed_out().tolist()).intersection(on_it).difference(rows.tolist()):
        return (
            f"it is still out, with {counted(len(out), 'row')} to label. Use another name, "
            "or call take_back, which frees them."
        )
    others = [title for title in sheet.other_worksheets if title != CLASS_LIST]
    if added := sheet.added_columns(ours) + others:
        return f"someone has added {listed(list(map(quoted, added)))}. Use another name."
    return None
