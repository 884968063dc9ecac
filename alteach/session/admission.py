"""What a session lets in: its settings, and the rows and labels of each answer."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from alteach.arrays import Labels, Rows
from alteach.checks import as_labels, as_rows, check_count
from alteach.session.classes import check_two_at_most, not_a_class
from alteach.session.indexed import in_order_of
from alteach.session.job import Job
from alteach.session.learner import Learner
from alteach.session.progress import Progress


def check_start(learner: Any, labels: Any, seed: Any, autosave: Any) -> None:
    """Refuse a session's arguments, if they are of the wrong kind."""
    if not isinstance(learner, Learner):
        raise TypeError(
            f"The learner is a {type(learner).__name__}. Pass Learner(model, strategy)."
        )
    if labels is not None and not isinstance(labels, Mapping | pd.Series):
        raise TypeError(
            f"labels is a {type(labels).__name__}. Pass a dict from row positions to "
            'labels, such as {3: "spam", 8: "ham"}, or a Series with the index of X.'
        )
    if isinstance(autosave, bool):
        raise TypeError('autosave takes the name of a file, such as "job.json", or None.')
    check_count("seed", seed, least=0)


def warn_of_misfit(job: Job, now: Progress) -> None:
    """Say, before any label is spent, if the model does not suit the pool."""
    try:
        if len(np.unique((seen := job.seen(now)).y)) < 2:  # or the first ask finds out
            job.trainer.rehearse(seen.rows)
        problem = job.trainer.misgiving()
    except ValueError as error:  # a warning, since the labels must stay within reach
        problem = str(error)
    if problem:
        warnings.warn(problem, stacklevel=3)


def new_rows(job: Job, now: Progress, rows: Any) -> Rows:
    """Positions in the pool that have no label yet."""
    new = as_rows(rows, len(job.pool))
    unasked = set(new.tolist()).difference(now.pending)
    if unasked and (again := unasked.intersection(now.rows.tolist())):
        raise ValueError(
            f"Row {min(again)} is already labelled {now.y[now.rows == min(again)].item()!r}. "
            "A row is told once. To change its label, call relabel(row, label), or undo()."
        )
    return new


def new_labels(job: Job, now: Progress, rows: Any, labels: Any) -> tuple[Rows, Labels]:
    """New rows, and a label for each that fits those on record."""
    new = new_rows(job, now, rows)
    y = _labels_for(job, now, new, labels)
    if now.strategy.binary_only:
        check_two_at_most(now.strategy, [*now.y.tolist(), *y.tolist()])
    return new, y


def corrections(job: Job, now: Progress, rows: Any, labels: Any) -> tuple[Rows, Labels]:
    """Labelled rows and their new labels, without those that would stay as they are."""
    rows, known = as_rows(rows, len(job.pool)), now.by_row()
    y = _labels_for(job, now, rows, labels)
    changes = dict(zip(rows.tolist(), y.tolist(), strict=True))
    if bare := [row for row in changes if row not in known]:
        raise ValueError(f"Row {bare[0]} has no label to change. Give it one with tell.")
    check_two_at_most(now.strategy, (known | changes).values())
    differs = np.array([known[row] != label for row, label in changes.items()], dtype=bool)
    return rows[differs], y[differs]


def rows_to_hand_out(job: Job, now: Progress, count: int | None, given: Any) -> Rows:
    """The rows for a sheet: those that were asked, or those given that have no label."""
    if given is None:
        rows, why = np.array(now.pending[:count], dtype=np.intp), "No row is left to ask"
    else:
        if count is not None:
            check_count("count", count)
        rows, why = as_rows(given, len(job.pool)), "None of those rows lacks a label"
        rows = rows[~np.isin(rows, now.rows)][:count]
    if len(rows) == 0:
        raise ValueError(f"{why}, so no sheet was written.")
    return rows


def _labels_for(job: Job, now: Progress, rows: Rows, labels: Any) -> Labels:
    labels = in_order_of(rows, labels, job.pool)
    y = as_labels(labels, as_labels(now.classes[:1]) if now.classes else now.y)
    if len(rows) != len(y):
        raise ValueError(f"Got {len(rows)} rows and {len(y)} labels. Give one label a row.")
    if now.classes and (odd := set(y.tolist()).difference(now.classes)):
        row, label = next(p for p in zip(rows, y.tolist(), strict=True) if p[1] in odd)
        raise ValueError(
            f"{not_a_class(row, label, now.classes)} Nothing was recorded. Correct the label, "
            "or if the class is new, call add_class first."
        )
    return y
