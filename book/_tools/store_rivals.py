"""Make alteach/exercises/capstone/rivals.npz: the curves that a reader's strategy races.

A browser cannot run the package's strategies, so this runs them beforehand. Run it again
when one of them, or a problem of the capstone, changes:

    python book/_tools/store_rivals.py
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from alteach import Folds, Learner, datasets
from alteach.evaluation import Fold
from alteach.evaluation.experiment import run_folds
from alteach.exercises import capstone
from alteach.exercises.capstone.problems import (
    BUDGET,
    FURTHER,
    PRACTICE,
    TEST_ROWS,
    Problem,
)
from alteach.exercises.capstone.results import RIVALS, STORE
from alteach.models import KernelSVM
from alteach.strategies import KFF, Comb, Random, Simple

TARGET = Path(capstone.__file__).with_name(STORE)


def folds_of(problem: Problem) -> list[Fold]:
    """The package's own folds, with their test sets cut short."""
    data = datasets.load(problem.name)
    return [
        replace(fold, X_test=fold.X_test[:TEST_ROWS], y_test=fold.y_test[:TEST_ROWS])
        for fold in Folds(data.X, data.y, problem.count, pool_size=problem.pool_size)
    ]


def arrays_of(problem: Problem) -> dict[str, Any]:
    """All that is stored of one problem."""
    folds, model = folds_of(problem), KernelSVM(problem.gamma)
    learners = [Learner(model, each) for each in (Random(), Simple(), KFF(), Comb(), None)]
    named = {learner.strategy.name: learner for learner in learners}
    # Not `compare`, whose advice on a rare class is for those who can choose the metric.
    ran = run_folds(folds, named, BUDGET, measures={}, n_jobs=None, progress=False)
    return {
        f"{problem.name}.curves": np.array([ran.accuracy[name] for name in RIVALS]),
        f"{problem.name}.ceiling": ran.ceiling["Random"],
        f"{problem.name}.sums": np.array([fold.X.sum() for fold in folds]),
    }


if __name__ == "__main__":
    arrays: dict[str, Any] = {}
    for each in [*PRACTICE, FURTHER]:
        arrays |= arrays_of(each)
    np.savez_compressed(TARGET, **arrays)
    print(f"Wrote {TARGET}: {TARGET.stat().st_size / 1000:.0f} kB.")
