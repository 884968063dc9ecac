"""A session: one learner working through one pool."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from alteach.arrays import Labels, Rows
from alteach.checks import check_count
from alteach.core import Choice, Fit, State, Strategy
from alteach.core.files import full_path
from alteach.models.final import final_model
from alteach.session import admission, handouts, loop, storage
from alteach.session.classes import declared, saved_classes, with_class
from alteach.session.doubts import doubted
from alteach.session.estimate import Interval, estimate
from alteach.session.export import export
from alteach.session.file import SessionFile
from alteach.session.growth import joined
from alteach.session.holdout import drawn_holdout, saved_holdout
from alteach.session.indexed import by_position
from alteach.session.job import Job
from alteach.session.learner import Learner
from alteach.session.progress import Moment, Progress
from alteach.session.resume import from_saved, still_to_tell, to_saved
from alteach.session.sheet_in import Returned, read_sheet
from alteach.session.sheet_out import sheet_written
from alteach.session.stopping import THRESHOLD, Stability, stability


class Session:
    """Active learning on one pool: `ask` for rows, `tell` their labels, and repeat.

    Rows are positions in X, counted from 0. Until two classes are known, queries are
    random, unless the strategy needs no model or the model comes fitted. A call that
    raises an error leaves the session as it was.

    Args:
        X: The pool: an array, a DataFrame, a sparse matrix, or whatever the model reads.
        learner: The model and the strategy.
        labels: Labels known from the start, as {position: label}, or as a pandas Series,
            which is matched to X by its index and may have gaps. A label is text, a boolean
            or a whole number.
        seed: The source of all randomness, a model's unset `random_state` included.
        autosave: A JSON file to write after every answer. If it exists, the session goes
            on from it, with the saved seed, so making the same Session twice loses nothing.
            An answer that cannot be written is refused.
        classes: The labels to accept. Any other is refused, as a typing error. By default
            those of the saved session, or else any label.
        holdout: How many rows to set aside as a test sample, drawn at random from those
            with no label; or a list of rows. They are never asked and never trained on.
            Tell them like any others, and `estimate` measures the model on them.
    """

    def __init__(
        self,
        X: Any,
        learner: Learner,
        labels: Mapping[int, Any] | pd.Series | None = None,
        seed: int = 0,
        *,
        autosave: str | PathLike[str] | None = None,
        classes: Iterable[Any] | None = None,
        holdout: int | Iterable[int] | None = None,
    ) -> None:
        admission.check_start(learner, labels, seed, autosave)
        file = None if autosave is None else SessionFile(autosave)
        saved = file.read() if file and file.path.is_file() else None
        self._job = job = Job(X, learner, saved.seed if saved else int(seed))
        self._autosave, self._files = file, {file.path: file} if file else {}
        self._past: list[Moment] = []
        accepted, given = declared(classes, learner.strategy), by_position(labels, job.pool)
        start = Progress(learner.strategy, classes=() if saved else accepted)
        known = admission.new_labels(job, start, list(given), list(given.values()))
        self._now = start.with_labels(*known)
        if file and saved:
            new = still_to_tell(self.labels, saved, file.path)
            self._past, now = from_saved(job, saved, file.path)
            job.set_aside(saved_holdout(holdout, saved, file.path))
            self._now = now.but(classes=saved_classes(accepted, now, file.path))
            self.tell(list(new), list(new.values()))
        else:
            job.set_aside(drawn_holdout(holdout, len(job.pool), known[0], job.seed))
            self._move_to(self._now, [])  # a path that cannot be written fails now
        admission.warn_of_misfit(job, self._now)

    def ask(self, count: int | None = None) -> Rows:
        """The rows to label next: the same until told, and none once the pool is used up.

        Args:
            count: How many, whatever the learner's batch size. If fewer are waiting for
                their labels, the whole batch is chosen afresh.
        """
        self._now = self._asked(count)
        return np.array(self._now.pending[:count], dtype=np.intp)

    def tell(self, rows: Any, labels: Any) -> None:
        """Give the labels of some rows, or of one.

        They need not be the rows asked. If they answer part of a batch, `ask` returns the
        rest; if they answer none of it, `ask` chooses afresh. Labels go in the order of
        the rows, but a Series whose index has just those rows' ids is matched by it.
        """
        rows, labels = admission.new_labels(self._job, self._now, rows, labels)
        if len(rows):
            self._answer(rows, loop.tell(self._job, self._now, rows, labels))

    def skip(self, rows: Any) -> None:
        """Never ask these rows again. They can still be told."""
        rows = admission.new_rows(self._job, self._now, rows)
        if len(rows := rows[~np.isin(rows, self._now.skipped)]):
            self._answer(rows, loop.skip(self._job, self._now, rows))

    def relabel(self, row: Any, label: Any) -> None:
        """Change the label of a row, or of several. `undo` takes the change back.

        What a strategy such as COMB learned from the former label stays learned.
        """
        rows, labels = admission.corrections(self._job, self._now, row, label)
        if len(rows):
            self._step_to(self._now.relabelled(rows, labels))

    def doubted(self, count: int = 10) -> pd.DataFrame:
        """The labels that are most worth a second look, as a table of at most `count` rows.

        Each label is judged by a model trained without it. The columns are `row`, `label`,
        the class `suggested` in its place, and `doubt`: how many times as probable that is.
        A hard row with the right label may come first, so read it before you `relabel`. A
        class's only label cannot be judged. The test sample is left out, as correcting it
        towards the model would flatter `estimate`.
        """
        check_count("count", count)
        return doubted(self._job.trained(self._now), count, self._job.seed)

    def add_class(self, label: Any) -> None:
        """Accept one more label, in a session that was given `classes`."""
        self._move_to(with_class(self._now, label), self._past)

    def add_rows(self, X: Any) -> None:
        """Add rows at the end of the pool. Labels, skips and the steps of `undo` are kept.

        From then on, a saved session opens with all the rows, old ones first. The test
        sample stays as it is, so it speaks only for the rows that it was drawn from. Rows
        cannot be removed: `undo` passes over this step, to the answer before it.
        """
        old = self._job
        job = Job(joined(old.pool.data, X), old.learner, old.seed)
        job.set_aside(old.holdout)
        job.trainer.rehearse(job.seen(self._now).rows)  # so that no bad row gets in
        self._move_to(self._now.but(choice=None), self._past, job)

    def hand_out(
        self, path: str | PathLike[str], count: int | None = None, *, rows: Any = None
    ) -> Rows:
        """Write rows to a sheet for someone to label, and return their positions.

        The sheet has the columns `row` and `label`, and the data. Its rows are not asked
        again while it is out, so several sheets can be out at once. No file is written
        over, except a sheet of this job that has been taken back.

        Args:
            path: An .xlsx file, which offers the classes in a drop-down, or a CSV file.
            count: How many rows to ask. By default, a batch.
            rows: Rows to write in place of those, such as `session.holdout`. Any that have
                a label are left out.
        """
        now = self._asked(count) if rows is None else self._now
        chosen = admission.rows_to_hand_out(self._job, now, count, rows)
        with sheet_written(full_path(path), self._job, now, chosen):
            self._step_to(handouts.send(now, chosen, asked=rows is None))
        return chosen

    def take_back(self, path: str | PathLike[str], *, correct: bool = False) -> Returned:
        """Record the labels on a sheet: all of them, or none if any is refused.

        The sheet may be sorted, half filled, or saved as CSV, and the case and spacing of
        its labels do not matter. Its blank rows may be asked again. Taking it back twice
        does no harm.

        Args:
            path: The sheet.
            correct: Whether it may change labels that are on record.
        """
        returned = read_sheet(full_path(path), self._job, self._now, correct)
        if (then := handouts.receive(self._job, self._now, returned)) is not self._now:
            self._step_to(then)
        return returned

    def flush(self) -> None:
        """Hand the model the labels that the buffer holds back."""
        self._move_to(self._now.but(held=0), self._past)

    def undo(self) -> None:
        """Take back the last `tell`, `skip`, `relabel`, `hand_out` or `take_back`."""
        if not self._past:
            raise ValueError("There is nothing to undo: no earlier answer is on record.")
        self._move_to(self._past[-1].within(self._now), self._past[:-1])

    def predict(self, X: Any) -> Labels:
        """The model's label for each row of X, which has the same columns as the pool."""
        return self.model.predict_new(X)

    def stability(self, threshold: float = THRESHOLD) -> Stability:
        """How much the predictions still change: a rule for when to stop, for any model.

        Args:
            threshold: The agreement at which they count as settled. A higher one stops
                later, with a better model.
        """
        return stability(self._job, self._now, threshold)

    def estimate(self, metric: Any = "accuracy", level: float = 0.95) -> Interval:
        """How well `final_model` does on the labelled rows of the test sample.

        Args:
            metric: "accuracy", "balanced_accuracy", "f1", or a function of (y_true, y_pred).
            level: How often an interval from `.low` to `.high` holds the true value.
        """
        return estimate(self._job, self._now, metric, level)

    def final_model(self) -> Any:
        """A fitted classifier to take away, with `predict` and `predict_proba`.

        It has learned from every label outside the test sample. It reads rows as the pool
        has them, can be pickled, and does not hold the pool.
        """
        return final_model(self._job.trained(self._now))

    @property
    def labels(self) -> dict[int, Any]:
        """Every label so far, as {row: label}, oldest first."""
        return self._now.by_row()

    @property
    def skipped(self) -> list[int]:
        """The rows that were skipped and still have no label, oldest first."""
        return self._now.skipped[~np.isin(self._now.skipped, self._now.rows)].tolist()

    @property
    def holdout(self) -> Rows:
        """The test sample. Drawn rows are in a random order, so the first few are fair too."""
        return self._job.holdout.copy()

    @property
    def classes(self) -> list[Any]:
        """The labels that the session accepts. If this is empty, it accepts any."""
        return list(self._now.classes)

    @property
    def handed_out(self) -> list[int]:
        """The rows that are out on a sheet, and so are not asked."""
        return self._now.handed_out().tolist()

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
        be fitted, the predictions are left empty. If the file holds other labels or
        columns, a copy is kept and a warning names it.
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
        session._job.set_aside(saved.holdout)
        session._files[file.path] = file
        return session

    @staticmethod
    def read_labels(path: str | PathLike[str]) -> dict[int, Any]:
        """The labels in a saved session, as {row: label}, without its data or learner."""
        return storage.decode_labels(full_path(path).read_bytes(), full_path(path))

    def __repr__(self) -> str:
        done = f"{len(self._now.rows)} of {len(self._job.pool)} rows labelled"
        return f"<Session: {self.strategy.name}, {done}>"

    def _asked(self, count: int | None) -> Progress:
        if count is None:
            return loop.ask(self._job, self._now)
        check_count("count", count)
        if count <= len(self._now.pending):
            return self._now
        return loop.ask(self._job.asking(count), self._now.but(pending=()))

    def _answer(self, rows: Rows, then: Progress) -> None:
        """Test rows are no answer to the batch, which goes on waiting."""
        self._step_to(then.with_batch_of(self._now) if self._job.only_tests(rows) else then)

    def _step_to(self, then: Progress) -> None:
        self._move_to(then, [*self._past, Moment.of(self._now)])

    def _move_to(self, now: Progress, past: list[Moment], job: Job | None = None) -> None:
        """Write, then assign: a change counts only once it is on disk."""
        job = job or self._job
        if self._autosave:
            self._autosave.update(to_saved(job, past, now))
        self._job, self._now, self._past = job, now, past
