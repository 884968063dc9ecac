"""Labels and predictions as a table. docs/formats.md describes it."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from alteach.core.spreadsheets import is_workbook, write_table
from alteach.session.job import Job
from alteach.session.progress import Progress


def export(path: Path, job: Job, now: Progress) -> None:
    """One line for each row of the pool. What is not known is left empty."""
    rows, index = list(range(len(job.pool))), getattr(job.pool.data, "index", None)
    labels = now.by_row()
    answers = {"label": list(map(labels.get, rows)), "predicted": _predictions(job, now)}
    if index is None or (index.names == [None] and index.tolist() == rows):
        keys, levels = {}, {}
    else:
        keys, levels = {"index": list(map(str, index))}, _levels(index)
    if is_workbook(path):
        columns = {"row": rows} | levels | answers
    else:  # programs count on the places of these columns, so the levels go last
        keys = {} if index is None or index.tolist() == rows else keys
        columns = {"row": rows} | keys | answers
        columns |= {name: level for name, level in levels.items() if name not in keys}
    if guarded := write_table(path, [columns, *zip(*columns.values(), strict=True)]):
        warnings.warn(
            f"{path.name} has an apostrophe before texts that a spreadsheet would run as "
            f"formulas, such as {guarded[0]!r}, so a join on them would miss. Join on the "
            "column row, or export to an .xlsx file, which keeps them exactly.",
            stacklevel=3,
        )


def _levels(index: Any) -> dict[str, list[Any]]:
    """Each level of an index, under its own name unless that is taken."""
    levels: dict[str, list[Any]] = {}
    for at, given in enumerate(index.names):
        unnamed = "index" if index.nlevels == 1 else f"level_{at}"
        name = unnamed if given is None else str(given)
        while name in ("row", "label", "predicted", *levels):
            name += "_"
        level = index.get_level_values(at)
        levels[name] = level.astype(object).where(level.notna(), None).tolist()
    return levels


def _predictions(job: Job, now: Progress) -> list[Any]:
    try:
        if (model := job.model(now)).trained:
            return model.predict(np.arange(len(job.pool))).tolist()
    except Exception as error:  # whatever ails the model, the labels must come out
        warnings.warn(f"The labels are exported without predictions. {error}", stacklevel=4)
    return [None] * len(job.pool)
