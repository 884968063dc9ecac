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
from alteach.checks import as_labels
from alteach.core import Step
from alteach.evaluation.folds import Fold, Folds
from alteach.evaluation.metrics import (
    TITLES,
    Metric,
    chance_level,
    check_same_rare_class,
    name_of,
    scorer_for,
)
from alteach.evaluation.simulation import play, simulate, values_of
from alteach.plain.deficiency import Estimate, deficiency, deficiency_error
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
    accuracy: Floats  # or whichever metric was asked for
    measures: dict[str, Floats]
    ceiling: float | None  # for a learner that asks at random


@dataclass(frozen=True, eq=False)
class Comparison:
    """Learning curves on paired folds. Step 0 is the start, before any query.

    Attributes:
        n_labels: For each learner, the number of labels at each step.
        accuracy: The same as `values`, whatever the metric. By default it is test accuracy.
        measures: For each extra measure and learner, values of the same shape.
        ceiling: For each learner that asks at random, each fold's value with the whole
            pool labelled.
        metric: The name of what was measured, such as "accuracy" or "f1". Ceilings,
            deficiencies and t-tests are all in its terms.
    """

    n_labels: dict[str, Rows] = field(repr=False)
    accuracy: dict[str, Floats] = field(repr=False)
    measures: dict[str, dict[str, Floats]] = field(repr=False)
    ceiling: dict[str, Floats] = field(repr=False)
    metric: str = "accuracy"

    @property
    def values(self) -> dict[str, Floats]:
        """For each learner, the metric on the test rows, with the shape (folds, steps)."""
        return self.accuracy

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
        return {n: self.deficiency(n) for n in self.values if n not in self.ceiling}

    def at_equal_labels(self, first: str, second: str) -> tuple[Floats, Floats]:
        """Two learners' values at the numbers of labels both reach after the start."""
        for name in (first, second):
            if name not in self.values:
                raise ValueError(f"No learner is called {name!r}: try {list(self.values)}.")
        _, one, other = np.intersect1d(
            self.n_labels[first], self.n_labels[second], return_indices=True
        )
        return self.values[first][:, one[1:]], self.values[second][:, other[1:]]


def compare(
    folds: Folds | Sequence[Fold],
    learners: Learners | Callable[[Fold], Learners],
    budget: int | None = None,
    *,
    metric: Metric = "accuracy",
    measures: Measures | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Run every learner on every fold, from the same start.

    With two classes, "f1" is the F1 of the rarer one, counted over all of a fold's rows, so
    it is the same class on every split of a table. On a tie it is the class that sorts last,
    such as 1 or True. With more classes it is the mean F1 of those that are in the test set
    or are predicted (the macro mean). "balanced_accuracy" is the mean recall of the classes
    in the test set. Both refuse a test set that lacks one of two classes.

    Before its first label a model predicts nothing, and scores 0, or as guessing does if
    that is lower. Deficiency and t-tests leave out the start.

    Args:
        folds: The problems, all of one size.
        learners: Learners by name, or a function that makes them for a fold.
        budget: How many labels each run buys; by default all.
        metric: "accuracy", "balanced_accuracy", "f1", or a function of (y_true, y_pred) that
            is higher for better predictions, such as scikit-learn's `matthews_corrcoef`.
        measures: Functions of a step, by name, to record beside the metric.
        n_jobs: The number of joblib workers; −1 for all cores. It never changes the result.
        progress: Whether to show a progress bar.
    """
    comparison = run_folds(
        folds, learners, budget, measures or {}, n_jobs, progress, metric
    )
    _warn_near_chance(comparison, folds[0], metric)
    return comparison


def run_folds(
    folds: Folds | Sequence[Fold],
    learners: Learners | Callable[[Fold], Learners],
    budget: int | None,
    measures: Measures,
    n_jobs: int | None,
    progress: bool,
    metric: Metric = "accuracy",
    beside: Sequence[str] = (),
) -> Comparison:
    """`compare`, with no comment on the outcome. Metrics `beside` join the measures."""
    if len(folds) == 0:
        raise ValueError("There are no folds. Pass at least one.")
    name = name_of(metric)
    if metric == "f1" and not isinstance(folds, Folds):  # whose splits always agree
        check_same_rare_class(folds)
    jobs = (
        delayed(run_fold)(fold, learners, budget, measures, metric, index, beside)
        for index, fold in enumerate(folds)
    )
    results = Parallel(n_jobs, return_as="generator")(jobs)
    if progress:
        from tqdm.auto import tqdm  # it loads ipywidgets in a notebook

        results = tqdm(results, total=len(folds), unit="fold", leave=False)
    return _collect(list(results), name)


def run_fold(
    fold: Fold,
    learners: Learners | Callable[[Fold], Learners],
    budget: int | None,
    measures: Measures,
    metric: Metric = "accuracy",
    index: int | None = None,
    beside: Sequence[str] = (),
) -> dict[str, Trace]:
    """Every learner's trace on one fold. An error names the learner, and the fold's `index`."""
    with one_thread():
        named = learners(fold) if callable(learners) else learners
        if not isinstance(named, Mapping) or not named:
            raise TypeError('Pass the learners by name, as {"SIMPLE": Learner(...), ...}.')
        traces = {}
        for name, learner in named.items():
            try:
                traces[name] = _trace(fold, learner, budget, measures, metric, beside)
            except Exception as error:
                where = "" if index is None else f", on folds[{index}]"
                error.add_note(f"This came from the run of the learner {name!r}{where}.")
                raise
        return traces


def one_thread() -> AbstractContextManager[Any]:
    """One thread rounds alike in every process, and is faster on matrices this small."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _trace(
    fold: Fold,
    learner: Learner,
    budget: int | None,
    measures: Measures,
    metric: Metric,
    beside: Sequence[str],
) -> Trace:
    scorers = [scorer_for(each, fold) for each in (metric, *beside)]
    n_labels: list[int] = []
    curve: list[float] = []
    values: dict[str, list[float]] = {name: [] for name in (*measures, *beside)}
    steps = play(fold, learner, budget)
    widest = max(len(fold.y), len(fold.y_test))
    while chunk := list(islice(steps, min(_STEPS_AT_ONCE, 1 + BLOCK_CELLS // widest))):
        n_labels += [len(step.labelled) for step in chunk]
        main, *others = values_of(chunk, fold, scorers)
        curve += list(main)
        for name, scores in zip(beside, others, strict=True):
            values[name] += list(scores)
        for name, measure in measures.items():
            values[name] += [measure(step) for step in chunk]
    ceiling = None
    if isinstance(learner.strategy, Random):
        ceiling = curve[-1]
        if n_labels[-1] < len(fold.y):
            all_told = replace(fold, start=range(len(fold.y)))
            ceiling = simulate(all_told, learner, metric=metric).values[0]
    arrays = {name: np.array(values[name]) for name in values}
    return Trace(np.array(n_labels), np.array(curve), arrays, ceiling)


def _warn_near_chance(comparison: Comparison, fold: Fold, metric: Metric) -> None:
    if max(counts[-1] for counts in comparison.n_labels.values()) < _ENOUGH_TO_LEARN:
        return
    scorer, truth = scorer_for(metric, fold), as_labels(fold.y_test)
    chance, perfect = chance_level(scorer, truth), scorer(truth, truth)
    top = max(curves[:, -1].mean() for curves in comparison.values.values())
    if perfect < chance:
        warnings.warn(
            f"The metric gives perfect predictions {perfect:.2f} and guessing {chance:.2f}, "
            "but deficiency and wins take higher to be better. Negate the metric.",
            stacklevel=3,
        )
    elif top < chance + _NEAR_CHANCE * (perfect - chance):
        title = TITLES.get(comparison.metric, comparison.metric)
        if_rare = ' If one class is rare, pass metric="f1".' if metric == "accuracy" else ""
        warnings.warn(
            f"No learner gets far beyond chance: the best {title} at the end is {top:.2f}, "
            f"and guessing without the features gives {chance:.2f}. So the comparison says "
            'little. Check the features, the labels and the model: try gamma="scale".'
            + if_rare,
            stacklevel=3,
        )


def _collect(results: list[dict[str, Trace]], metric: str) -> Comparison:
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
        metric=metric,
    )
