"""Baram et al.'s experiments on CEM itself: section 9 and Appendix B."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from alteach.core.pool import Pool
from alteach.criteria import best_fit
from alteach.evaluation import simulate
from alteach.models import KernelSVM
from alteach.models.adapter import trainer_for
from alteach.replication.baram.examples import (
    MEASURES,
    TABLE_QUERIES,
    example_folds,
    example_learners,
)
from alteach.replication.baram.protocol import WIDTHS, baram_folds
from alteach.replication.experiment import Experiment, Record

_example_folds, _baram_folds = cache(example_folds), cache(baram_folds)


@dataclass(frozen=True)
class ExampleRun(Experiment):
    """Tables 6 and 7: the state of the learner `name` after some queries."""

    protocol = "examples"

    queries: int = TABLE_QUERIES

    @property
    def settings(self) -> dict[str, Any]:
        learner = example_learners(self.data)[self.name]
        return {
            "strategy": repr(learner.strategy),
            "model": learner.model.get_params(),
            "queries": self.queries,
        }

    def run(self, index: int, given: Record) -> Record:
        fold = _example_folds(self.data, self.folds)[index]
        run = simulate(fold, example_learners(self.data)[self.name], self.queries)
        state = {name: measure(run.steps[-1]) for name, measure in MEASURES.items()}
        state["accuracy"] = run.accuracy[-1]
        state = {name: v if name == "CEM" else 100 * v for name, v in state.items()}
        return {"seed": fold.seed} | {k: round(float(v), 4) for k, v in state.items()}


@dataclass(frozen=True)
class Selection(Experiment):
    """Table 8: the test accuracy, in per cent, of kernel widths chosen from a few labels."""

    protocol = "selection"

    labels: int = 20

    @property
    def settings(self) -> dict[str, Any]:
        return {"widths": WIDTHS, "labels": self.labels}

    def run(self, index: int, given: Record) -> Record:
        fold = _baram_folds(self.data, self.folds)[index]
        pool, y = Pool(np.r_[fold.X, fold.X_tune]), np.r_[fold.y, fold.y_tune]
        rows = np.random.default_rng(fold.seed).choice(len(y), self.labels, replace=False)
        fits = [trainer_for(KernelSVM(g), pool, 0).fit(rows, y[rows]) for g in WIDTHS]
        accuracy = [100 * np.mean(f.predict_new(fold.X_test) == fold.y_test) for f in fits]
        found = {
            "best": max(accuracy),
            "worst": min(accuracy),
            "LOO": accuracy[fits.index(best_fit(fits, by="leave_one_out"))],
            "CEM": accuracy[fits.index(best_fit(fits, by="cem"))],
        }
        return {"seed": fold.seed} | {k: round(float(v), 4) for k, v in found.items()}
