"""What stays the same all through a session: the pool, the learner and the seed."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from alteach.arrays import Labels, Rows, frozen
from alteach.core import Answer, Fit, State
from alteach.core.fit import Untrained
from alteach.core.pool import Pool
from alteach.core.strategy import learns
from alteach.models.adapter import trainer_for
from alteach.models.head_start import HeadStart, head_start
from alteach.phrases import counted
from alteach.session.fingerprint import fingerprint, was_of
from alteach.session.learner import Learner
from alteach.session.progress import Progress

__book__ = ["Job"]

_KEPT_FITS = 3  # the model in use, and those before and after the latest label


class Job:
    """One learner on one pool. It works out the model and the state of any `Progress`.

    Attributes:
        holdout: The rows that are never asked, and whose labels no model learns from.
    """

    def __init__(self, X: Any, learner: Learner, seed: int = 0) -> None:
        self.pool, self.learner, self.seed = Pool(X), learner, seed
        learner.strategy.check_pool(self.pool)
        self.trainer = trainer_for(learner.model, self.pool, seed)
        self.set_aside(np.empty(0, np.intp))
        self._fits: dict[tuple[bytes, bytes, Any], Fit] = {}  # the latest last

    def set_aside(self, holdout: Rows) -> None:
        """Name the test sample, before the job is used."""
        self.holdout, self._in_play = holdout, np.ones(len(self.pool), dtype=bool)
        self._in_play[holdout] = False

    def asking(self, count: int) -> Self:
        """This job with another batch size. The two share their fits."""
        other = copy(self)
        other.learner = replace(self.learner, batch_size=count)
        return other

    def only_tests(self, rows: Rows) -> bool:
        """Whether all these rows are in the test sample."""
        return not self._in_play[rows].any()

    def seen(self, now: Progress) -> Progress:
        """The record as the learner sees it: no test rows, and those on sheets skipped."""
        if now.handouts:
            now = now.but(skipped=np.append(now.skipped, now.handed_out()), handouts=())
        if len(self.holdout) == 0:
            return now
        kept, skipped = self._in_play[now.rows], now.skipped[self._in_play[now.skipped]]
        return now.but(rows=frozen(now.rows[kept]), y=frozen(now.y[kept]), skipped=skipped)

    def state(self, now: Progress) -> State:
        """What the strategy sees."""
        now = self.seen(now)
        free, model = self.unlabelled(now.rows, now.skipped), self.model(now)
        size = min(self.learner.batch_size, len(free))
        X, seed = self.pool.data, self.seed
        return State(X, now.rows, now.y, free, model, size, now.round, seed, now.skipped)

    def unlabelled(self, labelled: Rows, skipped: Rows) -> Rows:
        """The rows that may still be asked."""
        free = self._in_play.copy()
        free[labelled] = free[skipped] = False
        return frozen(free.nonzero()[0])

    def model(self, now: Progress) -> Fit:
        """The model in use."""
        now = self.seen(now)
        return self.fit(now, len(now.rows) - now.held)

    def fit(self, now: Progress, count: int | None = None) -> Fit:
        """The model of the first `count` labels outside the test sample, or of them all."""
        now = self.seen(now)
        rows, y = now.rows[:count], now.y[:count]
        key = rows.tobytes(), y.tobytes(), y.dtype
        fit = self._fits.pop(key, None) or self._new_fit(rows, y)
        self._fits[key] = fit
        if len(self._fits) > _KEPT_FITS:
            del self._fits[next(iter(self._fits))]
        return fit

    def trained(self, now: Progress) -> Fit:
        """The model of every label that it may learn from, refused if they are too few."""
        fit = self.fit(now)
        if not fit.trained or isinstance(fit, HeadStart):
            raise Untrained(
                f"The model is not trained yet: outside the test sample it has "
                f"{counted(len(fit.y), 'label')} of {counted(len(set(fit.y)), 'class')}. "
                "Tell it more labels, of at least two classes."
            )
        return fit

    def answers(self, now: Progress, then: Progress) -> Iterator[Answer]:
        """What came of each new label, if the strategy asked for it and wants to know."""
        if not (now.teaches and learns(now.strategy)):
            return
        now, then = self.seen(now), self.seen(then)
        for count in range(len(now.rows) + 1, len(then.rows) + 1):
            if (row := int(then.rows[count - 1])) in now.pending:
                before, after = self.fit(then, count - 1), self.fit(then, count)
                free = self.unlabelled(after.rows, now.skipped)
                rng = np.random.default_rng([self.seed, count, 1])
                yield Answer(row, now.memo, before, after, free, rng)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.pool.data)

    def has_fingerprint(self, digest: str) -> bool:
        return digest == self.fingerprint or was_of(digest, self.pool.data)

    def _new_fit(self, rows: Rows, y: Labels) -> Fit:
        fit = self.trainer.fit(rows, y, next(reversed(self._fits.values()), None))
        if fit.trained or self._head_start is None:
            return fit
        return self._head_start.beside(rows, y) or fit

    @cached_property
    def _head_start(self) -> HeadStart | None:
        return head_start(self.learner.model, self.trainer)
