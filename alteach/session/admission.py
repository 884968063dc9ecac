"""What a session lets in: its settings, and the rows and labels of each answer."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.checks import as_labels, as_rows, check_count
from alteach.session.job import Job
from alteach.session.learner import Learner
from alteach.session.progress import Progress


def check_start(learner: Any, labels: Any, seed: Any) -> None:
    """Refuse a session's arguments, if they are of the wrong kind."""
    if not isinstance(learner, Learner):
        raise TypeError(
            f"The learner is a {type(learner).__name__}. Pass Learner(model, strategy)."
        )
    if labels is not None and not isinstance(labels, Mapping):
        raise TypeError(
            f"labels is a {type(labels).__name__}. Pass a dict from row positions to "
            'labels, such as {3: "spam", 8: "ham"}.'
        )
    check_count("seed", seed, least=0)


def warn_of_misfit(job: Job, now: Progress) -> None:
    """Say, before any label is spent, if the model does not suit the pool."""
    try:
        if len(np.unique(now.y)) < 2:  # otherwise the first ask finds out
            job.trainer.rehearse(now.rows)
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
            "A row is told once; to change the last answer, call undo() first."
        )
    return new


def new_labels(job: Job, now: Progress, rows: Any, labels: Any) -> tuple[Rows, Labels]:
    """New rows, and a label for each that fits those on record."""
    new, y = new_rows(job, now, rows), as_labels(labels, now.y)
    if len(new) != len(y):
        raise ValueError(f"Got {len(new)} rows and {len(y)} labels. Give one label a row.")
    if now.strategy.binary_only and len(classes := {*now.y.tolist(), *y.tolist()}) > 2:
        raise ValueError(
            f"{now.strategy.name} handles two classes, but the labels would have "
            f"{len(classes)}: {sorted(classes)}. Check for a typing error, or use a "
            "strategy for many classes, such as Simple()."
        )
    return new, y
