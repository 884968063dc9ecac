"""Reading a sheet as people return it. docs/formats.md describes it."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alteach.checks import check_flag
from alteach.grids.cells import readings
from alteach.grids.worksheets import Formula
from alteach.phrases import counted, listed
from alteach.session.job import Job
from alteach.session.progress import Progress
from alteach.session.sheet_check import changed_data
from alteach.session.sheet_columns import shown_names
from alteach.session.sheet_labels import NO_VALUE, Spellings, labels_on, news_of_classes
from alteach.session.sheet_lines import Fault, Line, Sheet, quoted, read_lines

_MOST_FAULTS = 30


@dataclass(frozen=True, repr=False)
class Returned:
    """What a sheet brought back. Print it for a short account.

    Attributes:
        rows: Every row that it lists, filled or not.
        labels: The new labels, as {row: label}.
        corrected: The labels that took the place of others, as {row: label}.
    """

    rows: list[int]
    labels: dict[int, Any]
    corrected: dict[int, Any]
    _remarks: tuple[str, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        fixed = f", and {len(self.corrected):,} corrected" * bool(self.corrected)
        recorded = f"{counted(len(self.labels), 'label')} recorded{fixed}."
        return " ".join([recorded, *self._remarks])


def read_sheet(path: Path, job: Job, now: Progress, correct: bool) -> Returned:
    """What the sheet adds to the record. One error lists all its faults."""
    check_flag("correct", correct)
    lines = (sheet := read_lines(path)).lines
    said, faults = answers_on(lines, job, now)
    known = now.by_row()
    new = {row: y for row, (_, y) in said.items() if row not in known}
    differ = {row: y for row, (_, y) in said.items() if known.get(row, y) != y}
    former = set(now.corrected)
    outdated = [row for row, y in differ.items() if (row, y) in former]
    changes = {row: y for row, y in differ.items() if (row, y) not in former}
    if not correct:
        faults += [_disagreement(*said[row], known[row]) for row in changes]
    if faults:
        raise ValueError(_refusal(path, lines, faults))
    if news := news_of_classes(new | changes, now):
        warnings.warn(news, stacklevel=3)
    if correct and outdated:
        warnings.warn(
            f"For row {listed(outdated)}, {path.name} has a label that was corrected since. "
            "The correction stays. To go back to the sheet's label, call relabel.",
            stacklevel=3,
        )
    rows = list(dict.fromkeys(line.row for line in lines))
    blank = {row for row in rows if row not in said and row not in known}
    if column := _column_of_answers(sheet, blank, job, now):
        warnings.warn(
            f"In {path.name}, rows with no label have classes in the column {column!r}, "
            "which is not read. If those are the answers, move them to the column label, "
            "and take the sheet back again.",
            stacklevel=3,
        )
    not_asked = blank & {*job.holdout.tolist(), *now.skipped.tolist()}
    remarks = {
        "{} already on record.": len(said) - len(new) - len(differ),
        "{} corrected since, and left so.": len(outdated),
        "{} blank and free to be asked again.": len(blank - not_asked),
        "{} blank, but skipped or in the test sample, and so not asked.": len(not_asked),
    }
    account = tuple(text.format(counted(n, "row")) for text, n in remarks.items() if n)
    return Returned(rows, new, changes, account)


def answers_on(
    lines: list[Line], job: Job, now: Progress
) -> tuple[dict[int, tuple[Line, Any]], list[Fault]]:
    """The line and the label of each row that is answered, and the faults of the lines."""
    size = len(job.pool)
    placed = [line for line in lines if 0 <= line.row < size]
    faults = [_no_such_row(line, size) for line in lines if not 0 <= line.row < size]
    faults += changed_data(placed, job.pool.data)
    labels, misspelt = labels_on(placed, now)
    said: dict[int, tuple[Line, Any]] = {}
    for line, label in labels:
        first, other = said.setdefault(line.row, (line, label))
        if label != other:
            twice = (
                f"Row {line.row} has the label {quoted(label)} here, and {quoted(other)} on "
                f"{first.place}. Keep one of them."
            )
            faults.append(Fault(line, twice))
    return said, faults + misspelt


def _column_of_answers(
    sheet: Sheet, blank: set[int], job: Job, now: Progress
) -> str | None:
    """A column that someone has added, and filled with classes in place of `label`."""
    ours = {"predicted", *shown_names(job.pool.data)}
    known = Spellings(now.classes or now.y.tolist())
    for name in sheet.added_columns(ours):
        cells = [
            x.cells[name]
            for x in sheet.lines
            if x.row in blank and x.cells.get(name, "") != ""
        ]
        if 2 * sum(bool(known.meant(cell)) for cell in cells) > len(cells):
            return name
    return None


def _no_such_row(line: Line, size: int) -> Fault:
    if readings(line.row_cell):
        return Fault(
            line,
            f"There is no row {line.row_cell}: the pool's rows are 0 to {size - 1}. Put the "
            "number right, or check that the sheet is from this job.",
        )
    if isinstance(line.row_cell, Formula):
        return Fault(line, f"Its row is {quoted(line.row_cell)}, {NO_VALUE}")
    but = f", but {quoted(line.row_cell)}" * (line.row_cell != "")
    return Fault(
        line,
        f"The label {quoted(line.label)} has no row number{but}. Put the number back, or "
        "clear the label.",
    )


def _disagreement(line: Line, label: Any, on_record: Any) -> Fault:
    return Fault(
        line,
        f"Row {line.row} has the label {quoted(label)}, but {quoted(on_record)} is on "
        "record. To take the sheet's, pass correct=True.",
    )


def _refusal(path: Path, lines: list[Line], faults: list[Fault]) -> str:
    order = {line.place: at for at, line in enumerate(lines)}
    faults = sorted(faults, key=lambda fault: order[fault.line.place])
    more = len(faults) - _MOST_FAULTS
    has_stranger = any("not one of the classes" in fault.text for fault in faults)
    new_class = " Leave a label blank if unsure. If a class is new, call add_class first."
    return "\n".join(
        [
            f"{path.name} has {counted(len(faults), 'fault')}, so nothing was recorded.",
            *(f"  {line.place}: {text}" for line, text in faults[:_MOST_FAULTS]),
            *[f"  And {more:,} more."] * (more > 0),
            f"Mend the sheet and take it back again.{new_class * has_stranger}",
        ]
    )
