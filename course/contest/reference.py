"""The rivals' curves on a contest's folds, from the real package."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from alteach.arrays import Floats
from alteach.evaluation import Fold, simulate
from alteach.evaluation.experiment import one_thread
from alteach.exercises.capstone.problems import BUDGET, Problem
from alteach.exercises.capstone.results import RIVALS
from alteach.exercises.capstone.rivals import folds_of, run_rivals
from alteach.models import KernelSVM
from alteach.session import Learner
from alteach.strategies import Random
from course.contest.sets import Draw

RANDOM_RUNS = 10  # on each fold, since every deficiency is divided by Random's area


class Reference(NamedTuple):
    """Each rival's curves, as (sets, folds, steps), and the ceilings, as (sets, folds)."""

    curves: dict[str, Floats]
    ceiling: Floats


def reference_of(draw: Draw) -> Reference:
    curves: dict[str, list[Floats]] = {name: [] for name in RIVALS}
    ceiling = []
    for problem in draw.problems:
        folds = folds_of(problem, draw.seed)
        ran = run_rivals(problem, folds)
        steady = np.array([_mean_random_curve(problem, fold) for fold in folds])
        for name, each in (ran.accuracy | {"Random": steady}).items():
            curves[name].append(each)
        ceiling.append(ran.ceiling["Random"])
    return Reference({name: np.array(curves[name]) for name in RIVALS}, np.array(ceiling))


def _mean_random_curve(problem: Problem, fold: Fold) -> Floats:
    learner = Learner(KernelSVM(problem.gamma), Random())
    reruns = (replace(fold, seed=fold.seed + run) for run in range(RANDOM_RUNS))
    with one_thread():
        return np.mean([simulate(each, learner, BUDGET).values for each in reruns], axis=0)
