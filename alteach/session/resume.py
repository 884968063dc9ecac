"""From a session to what is saved of it, and back."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from alteach.core import Strategy
from alteach.session.admission import new_labels
from alteach.session.fingerprint import fingerprint
from alteach.session.job import Job
from alteach.session.learner import DEFAULT
from alteach.session.progress import Handout, Moment, Progress
from alteach.session.storage import Saved
from alteach.strategies import BoundaryVariance

SAVED_UNDO_STEPS = 20


def to_saved(job: Job, past: list[Moment], now: Progress) -> Saved:
    """The labels and the last few moments, with what the strategy had learned at each."""
    history = [at._asdict() for at in (*past[-SAVED_UNDO_STEPS:], Moment.of(now))]
    for entry in history:
        entry["memory"] = entry.pop("strategy").memory
    origin = len(job.pool), job.fingerprint, job.seed, now.strategy.name
    answers = now.rows, now.y, now.skipped
    return Saved(*origin, *answers, history, now.classes, job.holdout, now.corrected)


def from_saved(job: Job, saved: Saved, path: Path) -> tuple[list[Moment], Progress]:
    """The past and the present of a saved session, as far as they suit this learner."""
    _check_same_data(job, saved, path)
    strategy = job.learner.strategy
    if strategy is DEFAULT and saved.strategy == BoundaryVariance.name:
        strategy = BoundaryVariance()  # a job begun with that default keeps it
    known = Progress(strategy, skipped=saved.skipped, corrected=saved.corrected)
    known = known.with_labels(*new_labels(job, known, saved.rows, saved.labels))
    known = known.but(classes=saved.classes)  # only now, as older labels may lie outside
    moments = [_moment(job, **entry) for entry in saved.history]
    try:
        if strategy.name != saved.strategy:
            raise ValueError(f"it is not {saved.strategy}")
        moments = [
            _recalled(at, strategy, entry["memory"])
            for at, entry in zip(moments, saved.history, strict=True)
        ]
    except ValueError as error:
        warnings.warn(
            f"{strategy.name} cannot go on from where the saved strategy stood ({error}). "
            "It keeps every label and starts afresh.",
            stacklevel=3,
        )
        moments = [_afresh(at.within(known)) for at in moments]
    return moments[:-1], moments[-1].within(known)


def still_to_tell(given: dict[int, Any], saved: Saved, path: Path) -> dict[int, Any]:
    """The starting labels that a saved session lacks.

    One that it contradicts is refused, unless the session itself has corrected it.
    """
    known = saved.by_row()
    for row, label in given.items():
        if known.get(row, label) != label and (row, label) not in saved.corrected:
            raise ValueError(
                f"labels gives row {row} the label {label!r}, but {path} has "
                f"{known[row]!r}. Leave that row out of labels, or use another file."
            )
    return {row: label for row, label in given.items() if row not in known}


def _check_same_data(job: Job, saved: Saved, path: Path) -> None:
    size = saved.pool_size
    if size == len(job.pool) and job.has_fingerprint(saved.fingerprint):
        return
    cure = "Pass the same values in the same order"
    if size > len(job.pool):
        cure += ", with any that add_rows added at the end"
    elif size == len(job.pool):
        cure += ", with the same columns, each read as the same type as before"
    elif fingerprint(job.pool.take(np.arange(size))) == saved.fingerprint:
        cure = f"X begins with that data, so pass X[:{size}] and give the rest to add_rows"
    raise ValueError(
        f"{path} was saved for other data ({size} rows; X has {len(job.pool)}). {cure}. Or "
        "get the bare labels with Session.read_labels."
    )


def _moment(job: Job, memory: Any, **entry: Any) -> Moment:
    at = Moment(strategy=job.learner.strategy, **entry)
    sheets = tuple(Handout(tuple(rows), *rest) for rows, *rest in entry["handouts"])
    held = min(at.held, job.learner.buffer)
    return at._replace(held=held, pending=tuple(at.pending), handouts=sheets)


def _recalled(at: Moment, strategy: Strategy, memory: Any) -> Moment:
    def memo(batch: Moment | Handout) -> Any:
        return strategy.recall_memo(batch.memo) if batch.teaches else None

    sheets = tuple(sheet._replace(memo=memo(sheet)) for sheet in at.handouts)
    return at._replace(strategy=strategy.recall(memory), memo=memo(at), handouts=sheets)


def _afresh(at: Progress) -> Moment:
    sheets = tuple(Handout(sheet.rows, None, teaches=False) for sheet in at.handouts)
    return Moment.of(at.dealt_with(np.empty(0, int), handouts=sheets))
