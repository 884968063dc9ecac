"""Labels and predictions as a table. docs/formats.md describes it."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from alteach.core.spreadsheets import is_exact_date, is_workbook, write_table
from alteach.session.export_target import keep_copy_if_needed
from alteach.session.job import Job
from alteach.session.progress import Progress


def export(path: Path, job: Job, now: Progress) -> None:
    """One line for each row of the pool. What is not known is left empty."""
    rows, data, labels = list(range(len(job.pool))), job.pool.data, now.by_row()
    answers = {"label": list(map(labels.get, rows)), "predicted": _predictions(job, now)}
    if is_workbook(path):
        columns = {"row": rows} | _levels(data, {"row", *answers}) | answers
    else:  # programs count on the places of these columns, so the levels go last
        ids = data.index.tolist() if hasattr(data, "iloc") else rows
        keys = {} if ids == rows else {"index": list(map(str, ids))}
        columns = {"row": rows} | keys | answers
        if not keys or [name for name, _ in own_ids(data)] != ["index"]:
            columns |= _levels(data, set(columns))
    keep_copy_if_needed(path, columns, now)
    if changed := write_table(path, [columns, *zip(*columns.values(), strict=True)]):
        warnings.warn(_caution(path, changed[0]), stacklevel=3)


def own_ids(data: Any) -> list[tuple[str, Any]]:
    """The name and the values of each level of a table's index, unless it only counts."""
    if not hasattr(data, "iloc"):
        return []
    index = data.index
    if index.names == [None] and index.tolist() == list(range(len(index))):
        return []
    unnamed = "index" if index.nlevels == 1 else "level_{}"
    return [
        (unnamed.format(at) if name is None else str(name), index.get_level_values(at))
        for at, name in enumerate(index.names)
    ]


def _levels(data: Any, taken: set[str]) -> dict[str, list[Any]]:
    """Each level of the index, under its own name unless that is taken."""
    levels: dict[str, list[Any]] = {}
    for name, level in own_ids(data):
        while name in taken or name in levels:
            name += "_"
        values = level.astype(object).where(level.notna(), None).tolist()
        # A reader needs a column's dates alike: if one must be text, so are all.
        if level.dtype.kind == "M" and not all(map(is_exact_date, filter(None, values))):
            unit = "nanoseconds" if level.nanosecond.max() else "microseconds"
            spec = unit if level.microsecond.max() or level.nanosecond.max() else "seconds"
            values = [value and value.isoformat(" ", spec) for value in values]
        levels[name] = values
    return levels


def _predictions(job: Job, now: Progress) -> list[Any]:
    """Those of the final model, which has also seen the labels in the buffer."""
    try:
        if (model := job.fit(now)).trained:
            return model.predict(np.arange(len(job.pool))).tolist()
    except Exception as error:  # whatever ails the model, the labels must come out
        warnings.warn(f"The labels are exported without predictions. {error}", stacklevel=4)
    return [None] * len(job.pool)


def _caution(path: Path, text: str) -> str:
    if is_workbook(path):
        return (
            f"{path.name} cannot hold control characters or very long texts as they are, "
            f"such as {text[:80]!r}, so a join on them would miss. Join on the column row."
        )
    return (
        f"{path.name} has an apostrophe before texts that a spreadsheet would run as "
        f"formulas, such as {text!r}, so a join on them would miss. Join on the column "
        "row, or export to an .xlsx file, which keeps them exactly."
    )
