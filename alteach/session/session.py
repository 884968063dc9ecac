"""A session: one learner working through one pool."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.core import Choice, Fit, State, Strategy
from alteach.core.files import full_path
from alteach.session import admission, loop, storage
from alteach.session.export import export
from alteach.session.file import SessionFile
from alteach.session.job import Job
from alteach.session.learner import Learner
from alteach.session.progress import Moment, Progress
from alteach.session.resume import from_saved, still_to_tell, to_saved


class Session:
    """Active learning on one pool: `ask` for rows, `tell` their labels, and repeat.

    Rows are positions in X, counted from 0. Until two classes are known, queries are
    random, unless the strategy needs no model or the model comes fitted. A call that
    raises an error leaves the session as it was.

    Args:
        X: The pool: an array, a DataFrame, a sparse matrix, or whatever the model reads.
        learner: The model and the strategy.
        labels: Labels known from the start, as {row: label}. A label is text, a boolean
            or a whole number.
        seed: The source of all randomness, a model's unset `random_state` included.
        autosave: A JSON file to write after every answer. If it exists, the session goes
            on from it, with the saved seed, so making the same Session twice loses nothing.
            An answer that cannot be written is refused.
    """

    def __init__(
        self,
        X: Any,
        learner: Learner,
        labels: Mapping[int, Any] | None = None,
        seed: int = 0,
        *,
        autosave: str | PathLike[str] | None = None,
    ) -> None:
        admission.check_start(learner, labels, seed)
        file = None if autosave is None else SessionFile(autosave)
        saved = file.read() if file and file.path.is_file() else None
        self._job = job = Job(X, learner, saved.seed if saved else int(seed))
        self._autosave, self._files = file, {file.path: file} if file else {}
        self._past: list[Moment] = []
        start, given = Progress(learner.strategy), labels or {}
        known = admission.new_labels(job, start, list(given), list(given.values()))
        self._now = start.with_labels(*known)
        if file and saved:
            new = still_to_tell(self.labels, saved, file.path)
            self._past, self._now = from_saved(job, saved, file.path)
            self.tell(list(new), list(new.values()))
        else:
            self._move_to(self._now, [])  # a path that cannot be written fails now
        admission.warn_of_misfit(job, self._now)

    def ask(self) -> Rows:
        """The rows to label next: the same until told, and none once the pool is used up."""
        self._now = loop.ask(self._job, self._now)
        return np.array(self._now.pending, dtype=np.intp)

    def tell(self, rows: Any, labels: Any) -> None:
        """Give the labels of some rows, or of one.

        They need not be the rows asked. If they answer part of a batch, `ask` returns the
        rest; if they answer none of it, `ask` chooses afresh.
        """
        rows, labels = admission.new_labels(self._job, self._now, rows, labels)
        if len(rows):
            self._step_to(loop.tell(self._job, self._now, rows, labels))

    def skip(self, rows: Any) -> None:
        """Never ask these rows again. They can still be told."""
        rows = admission.new_rows(self._job, self._now, rows)
        if len(rows := rows[~np.isin(rows, self._now.skipped)]):
            self._step_to(loop.skip(self._job, self._now, rows))

    def flush(self) -> None:
        """Hand the model the labels that the buffer holds back."""
        self._move_to(self._now.but(held=0), self._past)

    def undo(self) -> None:
        """Take back the last `tell` or `skip`."""
        if not self._past:
            raise ValueError("There is nothing to undo: no earlier answer is on record.")
        self._move_to(self._past[-1].within(self._now), self._past[:-1])

    def predict(self, X: Any) -> Labels:
        """The model's label for each row of X, which has the same columns as the pool."""
        return self.model.predict_new(X)

    @property
    def labels(self) -> dict[int, Any]:
        """Every label so far, as {row: label}, oldest first."""
        return self._now.by_row()

    @property
    def skipped(self) -> list[int]:
        """The rows that were skipped and still have no label, oldest first."""
        return self._now.skipped[~np.isin(self._now.skipped, self._now.rows)].tolist()

    @property
    def can_undo(self) -> bool:
        """Whether an answer is on record. A saved session remembers the last 20."""
        return bool(self._past)

    @property
    def autosave(self) -> Path | None:
        """The file that is written after every answer, if there is one."""
        return self._autosave.path if self._autosave else None

    @property
    def model(self) -> Fit:
        """The fitted model in use."""
        return self._job.model(self._now)

    @property
    def strategy(self) -> Strategy:
        """The strategy, with all that it has learned."""
        return self._now.strategy

    @property
    def choice(self) -> Choice | None:
        """The scores and notes behind the latest `ask`, until the next answer."""
        return self._now.choice

    @property
    def state(self) -> State:
        """What the strategy would see now."""
        return self._job.state(self._now)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the labels and the progress to a JSON file. The data is not written.

        If the file holds labels from elsewhere, a copy is kept and a warning names it.
        """
        file = SessionFile(path)
        saved = to_saved(self._job, self._past, self._now)
        self._files.setdefault(file.path, file).overwrite(saved)

    def export(self, path: str | PathLike[str]) -> None:
        """Write every row's position, label and predicted label to a CSV or .xlsx file.

        A DataFrame's index goes with them; .xlsx keeps it exactly. If the model cannot
        be fitted, the predictions are left empty.
        """
        export(full_path(path), self._job, self._now)

    @classmethod
    def load(cls, path: str | PathLike[str], X: Any, learner: Learner) -> Self:
        """Go on with a saved session, which then asks what it would have asked.

        X must be the same data. Another strategy keeps every label and starts afresh.
        To save after every answer as well, use `Session(X, learner, autosave=path)`.
        """
        file = SessionFile(path)
        saved = file.read()
        session = cls(X, learner, seed=saved.seed)
        session._past, session._now = from_saved(session._job, saved, file.path)
        session._files[file.path] = file
        return session

    @staticmethod
    def read_labels(path: str | PathLike[str]) -> dict[int, Any]:
        """The labels in a saved session, as {row: label}, without its data or learner."""
        return storage.decode_labels(full_path(path).read_bytes(), full_path(path))

    def __repr__(self) -> str:
        done = f"{len(self._now.rows)} of {len(self._job.pool)} rows labelled"
        return f"<Session: {self.strategy.name}, {done}>"

    def _step_to(self, then: Progress) -> None:
        self._move_to(then, [*self._past, Moment.of(self._now)])

    def _move_to(self, now: Progress, past: list[Moment]) -> None:
        """Write, then assign: a change counts only once it is on disk."""
        if self._autosave:
            self._autosave.update(to_saved(self._job, past, now))
        self._now, self._past = now, past
