"""The rivals, run by the real package. A browser cannot import this file."""

from dataclasses import replace

from alteach import datasets
from alteach.evaluation import Fold, Folds
from alteach.evaluation.experiment import Comparison, run_folds
from alteach.exercises.capstone.problems import BUDGET, TEST_ROWS, Problem
from alteach.models import KernelSVM
from alteach.session import Learner
from alteach.strategies import KFF, Comb, Random, Simple


def folds_of(problem: Problem, seed: int = 0) -> list[Fold]:
    """The package's own folds, with their test sets cut short."""
    data = datasets.load(problem.name)
    folds = Folds(data.X, data.y, problem.count, pool_size=problem.pool_size, seed=seed)
    return [
        replace(fold, X_test=fold.X_test[:TEST_ROWS], y_test=fold.y_test[:TEST_ROWS])
        for fold in folds
    ]


def run_rivals(problem: Problem, folds: list[Fold]) -> Comparison:
    """Random, SIMPLE, KFF, COMB and Cover First, on these folds."""
    model = KernelSVM(problem.gamma)
    learners = [Learner(model, each) for each in (Random(), Simple(), KFF(), Comb(), None)]
    named = {learner.strategy.name: learner for learner in learners}
    # Not `compare`, whose advice on a rare class is for those who can choose the metric.
    return run_folds(folds, named, BUDGET, measures={}, n_jobs=None, progress=False)
