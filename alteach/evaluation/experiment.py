"""Several learners on the same folds."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from alteach.arrays import BLOCK_CELLS, Floats, Rows
from alteach.core import Step
from alteach.evaluation.curves import Estimate, deficiency, deficiency_error
from alteach.evaluation.folds import Fold, Folds
from alteach.evaluation.simulation import accuracy_of, play, simulate
from alteach.session import Learner
from alteach.strategies import Random

Learners: TypeAlias = Mapping[str, Learner]
Measures: TypeAlias = Mapping[str, Callable[[Step], float]]

_STEPS_AT_ONCE = 256
_ENOUGH_TO_LEARN = 20  # labels
_NEAR_CHANCE = 0.1  # as a share of the way from chance to no error


class Trace(NamedTuple):
    """What is kept of one learner's run on one fold."""

    n_labels: Rows
    accuracy: Floats
    measures: dict[str, Floats]
    ceiling: float | None  # for a learner that asks at random


@dataclass(frozen=True, eq=False)
class Comparison:
    """Learning curves on paired folds. Step 0 is the start, before any query.

    Attributes:
        n_labels: For each learner, the number of labels at each step.
        accuracy: For each learner, test accuracy with the shape (folds, steps).
        measures: For each extra measure and learner, values of the same shape.
        ceiling: For each learner that asks at random, each fold's accuracy with the whole
            pool labelled.
    """

    n_labels: dict[str, Rows] = field(repr=False)
    accuracy: dict[str, Floats] = field(repr=False)
    measures: dict[str, dict[str, Floats]] = field(repr=False)
    ceiling: dict[str, Floats] = field(repr=False)

    def deficiency(self, name: str, baseline: str | None = None) -> Estimate:
        """A learner's deficiency, with its standard error (NaN for a single fold).

        It is taken at the numbers of labels that the learner shares with the `baseline`,
        which is by default the first learner that asks at random.
        """
        baseline = next(iter(self.ceiling), None) if baseline is None else baseline
        if baseline not in self.ceiling:
            raise ValueError(
                "Deficiency needs a baseline that asks at random. Compare a learner with "
                "the strategy Random() as well."
            )
        curves = (*self.at_equal_labels(name, baseline), self.ceiling[baseline])
        error = deficiency_error(*curves) if len(curves[0]) > 1 else np.nan
        return Estimate(deficiency(*curves), error)

    def deficiencies(self) -> dict[str, Estimate]:
        """The deficiency of each learner that does not ask at random."""
        return {n: self.deficiency(n) for n in self.accuracy if n not in self.ceiling}

    def at_equal_labels(self, first: str, second: str) -> tuple[Floats, Floats]:
        """Two learners' accuracies at the numbers of labels both reach after the start."""
        for name in (first, second):
            if name not in self.accuracy:
                raise ValueError(
                    f"No learner is called {name!r}: try {list(self.accuracy)}."
                )
        _, one, other = np.intersect1d(
            self.n_labels[first], self.n_labels[second], return_indices=True
        )
        return self.accuracy[first][:, one[1:]], self.accuracy[second][:, other[1:]]


def compare(
    folds: Folds | Sequence[Fold],
    learners: Learners | Callable[[Fold], Learners],
    budget: int | None = None,
    *,
    measures: Measures | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Run every learner on every fold, from the same start.

    Args:
        folds: The problems, all of one size.
        learners: Learners by name, or a function that makes them for a fold.
        budget: How many labels each run buys; by default all.
        measures: Functions of a step, by name, to record beside accuracy.
        n_jobs: The number of joblib workers; −1 for all cores. It never changes the result.
        progress: Whether to show a progress bar.
    """
    comparison = run_folds(folds, learners, budget, measures or {}, n_jobs, progress)
    _warn_near_chance(comparison, folds[0])
    return comparison


def run_folds(
    folds: Folds | Sequence[Fold],
    learners: Learners | Callable[[Fold], Learners],
    budget: int | None,
    measures: Measures,
    n_jobs: int | None,
    progress: bool,
) -> Comparison:
    """`compare`, with no comment on the outcome."""
    if len(folds) == 0:
        raise ValueError("There are no folds. Pass at least one.")
    jobs = (delayed(run_fold)(fold, learners, budget, measures) for fold in folds)
    results = Parallel(n_jobs, return_as="generator")(jobs)
    if progress:
        from tqdm.auto import tqdm  # it loads ipywidgets in a notebook

        results = tqdm(results, total=len(folds), unit="fold", leave=False)
    return _collect(list(results))


def run_fold(
    fold: Fold,
    learners: Learners | Callable[[Fold], Learners],
    budget: int | None,
    measures: Measures,
) -> dict[str, Trace]:
    """Every learner's trace on one fold."""
    with one_thread():
        named = learners(fold) if callable(learners) else learners
        if not isinstance(named, Mapping) or not named:
            raise TypeError('Pass the learners by name, as {"SIMPLE": Learner(...), ...}.')
        return {name: _trace(fold, named[name], budget, measures) for name in named}


def one_thread() -> AbstractContextManager[Any]:
    """One thread rounds alike in every process, and is faster on matrices this small."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _trace(fold: Fold, learner: Learner, budget: int | None, measures: Measures) -> Trace:
    n_labels: list[int] = []
    accuracy: list[float] = []
    values: dict[str, list[float]] = {name: [] for name in measures}
    steps = play(fold, learner, budget)
    widest = max(len(fold.y), len(fold.y_test))
    while chunk := list(islice(steps, min(_STEPS_AT_ONCE, 1 + BLOCK_CELLS // widest))):
        n_labels += [len(step.labelled) for step in chunk]
        accuracy += list(accuracy_of(chunk, fold))
        for name, measure in measures.items():
            values[name] += [measure(step) for step in chunk]
    ceiling = None
    if isinstance(learner.strategy, Random):
        ceiling = accuracy[-1]
        if n_labels[-1] < len(fold.y):
            ceiling = simulate(replace(fold, start=range(len(fold.y))), learner).accuracy[0]
    arrays = {name: np.array(values[name]) for name in values}
    return Trace(np.array(n_labels), np.array(accuracy), arrays, ceiling)


def _warn_near_chance(comparison: Comparison, fold: Fold) -> None:
    chance = np.unique(fold.y_test, return_counts=True)[1].max() / len(fold.y_test)
    top = max(curves[:, -1].mean() for curves in comparison.accuracy.values())
    labels = max(counts[-1] for counts in comparison.n_labels.values())
    if labels >= _ENOUGH_TO_LEARN and top < chance + _NEAR_CHANCE * (1 - chance):
        warnings.warn(
            f"No learner gets far beyond chance: the best ends at {top:.0%}, and always "
            f"answering with the commonest class gives {chance:.0%}. So the comparison says "
            'little. Check the features, the labels and the model: try gamma="scale".',
            stacklevel=3,
        )


def _collect(results: list[dict[str, Trace]]) -> Comparison:
    traces = {name: [result[name] for result in results] for name in results[0]}
    for name, runs in traces.items():
        if any(not np.array_equal(run.n_labels, runs[0].n_labels) for run in runs):
            raise ValueError(
                f"The runs of {name} differ in their numbers of labels. Give all folds the "
                "same pool size and the same number of starting rows."
            )
    return Comparison(
        n_labels={name: runs[0].n_labels for name, runs in traces.items()},
        accuracy={
            name: np.array([r.accuracy for r in runs]) for name, runs in traces.items()
        },
        measures={
            measure: {n: np.array([r.measures[measure] for r in traces[n]]) for n in traces}
            for measure in next(iter(results[0].values())).measures
        },
        ceiling={
            name: np.array([run.ceiling for run in runs])
            for name, runs in traces.items()
            if runs[0].ceiling is not None
        },
    )
