"""Runs of one method under the protocol of Gu, Zhang and Han (2014)."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np

from alteach.core import Strategy
from alteach.evaluation import Fold, Folds
from alteach.replication.experiment import Experiment, Record, pack_curve
from alteach.replication.gu.protocol import gu_folds
from alteach.replication.gu.regulariser import GRID, PARTS, classifier, cross_validated
from alteach.session import Learner
from alteach.session.job import Job
from alteach.session.loop import ask, tell
from alteach.session.progress import Progress
from alteach.strategies import Quire

QUICK_BUDGET = 10


@dataclass(frozen=True)
class GuRun(Experiment):
    """A strategy with its own classifier, tested after every batch.

    A session keeps one model throughout, and here μ may change from batch to batch. So this
    takes the session's steps itself, each with the learner of that batch.

    Attributes:
        strategy: It takes its regulariser from the model.
        kind: The classifier: "logistic", "ridge" or "svm".
        mu: The regulariser, or None to cross-validate it anew after every batch.
        batch_size: The labels bought between two tests.
        budget: The most labels to buy, in whole batches.
        sequential: Whether the strategy sees each label before it asks for the next.
    """

    protocol = "gu"

    strategy: Strategy
    kind: str
    mu: float | None
    batch_size: int = 5
    budget: int = 100
    sequential: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "strategy": repr(self.strategy),
            "classifier": self.kind,
            "mu": self.mu or {"grid": GRID, "parts": PARTS},
            "batch_size": self.batch_size,
            "budget": self.budget,
            "sequential": self.sequential,
        }

    def run(self, index: int, given: Record) -> Record:
        fold = _fold(self.data, index)
        size = 1 if self.sequential else self.batch_size
        job_with = cache(lambda mu: Job(fold.X, self._learner(mu, size), fold.seed))
        start = np.asarray(fold.start)
        now, accuracy = Progress(self.strategy).with_labels(start, fold.y[start]), []
        last = min(len(start) + self.budget, len(fold.y))
        counts = range(len(start), last + 1, self.batch_size)
        for count in counts:
            rng = np.random.default_rng([fold.seed, count, 2])
            job = job_with(
                self.mu or cross_validated(self.kind, fold.X[now.rows], now.y, rng)
            )
            accuracy.append(np.mean(job.model(now).predict_new(fold.X_test) == fold.y_test))
            now = now.but(strategy=job.learner.strategy)
            while len(now.rows) < min(count + self.batch_size, counts[-1]):
                now = ask(job, now)
                rows = np.array(now.pending)
                now = tell(job, now, rows, fold.y[rows])
        curve = pack_curve(np.array(accuracy), len(fold.y_test))
        return {"seed": fold.seed, "batch_size": self.batch_size, **curve}

    def quick(self) -> Self:
        return replace(super().quick(), budget=max(QUICK_BUDGET, self.batch_size))

    def _learner(self, mu: float, batch_size: int) -> Learner:
        # QUIRE is the one strategy that does not read the model's regulariser.
        strategy = Quire(mu) if isinstance(self.strategy, Quire) else self.strategy
        return Learner(classifier(self.kind, mu), strategy, batch_size)


@cache
def _folds(data: str) -> Folds:
    return gu_folds(data)


@lru_cache(maxsize=2)  # the runner takes all methods through one fold, then the next
def _fold(data: str, index: int) -> Fold:
    return _folds(data)[index]
