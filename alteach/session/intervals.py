"""Intervals for a score that is measured on a random sample of rows.

The exact interval for a share (Clopper and Pearson's) can be read as follows. Give every
row a random weight. For the lower end add one made-up error, for the upper end one made-up
success, and take a quantile of the weighted share. `reweighted` does the same for any
score. The made-up rows are what a plain bootstrap lacks: it cannot imagine an error in a
class that has shown none.
"""

import warnings
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import betaincinv

from alteach.arrays import Floats, Labels, Rows
from alteach.core.scores import Scorer

_DRAWS = 2000
_FUNCTION_DRAWS = 400  # a scikit-learn metric takes milliseconds a call
_FUNCTION_ROWS = (
    2000  # a function takes no weights, so rows are repeated to about this many
)


class Tables(NamedTuple):
    """Many confusion tables, as the weights of the cells that are in use."""

    classes: Labels
    real: Rows  # each cell's true class, as a position in `classes`
    claimed: Rows  # and its predicted class
    weights: Floats  # (tables, cells)

    def by_class(self) -> tuple[Floats, Floats, Floats]:
        """The weight rightly given each class, in it, and given it: (tables, classes)."""
        one_hot = np.eye(len(self.classes))
        real, claimed = one_hot[self.real], one_hot[self.claimed]
        return self.weights @ (real * claimed), self.weights @ real, self.weights @ claimed


TableScorer: TypeAlias = Callable[[Tables], Floats]


def share_interval(hits: int, count: int, level: float) -> tuple[float, float]:
    """The exact interval for the chance of a hit."""
    tail, misses = (1 - level) / 2, count - hits
    low = betaincinv(hits, misses + 1, tail) if hits else 0
    high = betaincinv(hits + 1, misses, 1 - tail) if misses else 1
    return float(low), float(high)


def f1_interval(real: Labels, claimed: Labels, level: float) -> tuple[float, float]:
    """The exact interval for one class's F1, from the rows in it and the rows given it.

    Of the rows that are either, a binomial share J are both, and F1 = 2J / (1 + J).
    """
    low, high = share_interval((real & claimed).sum(), (real | claimed).sum(), level)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def reweighted(
    score: TableScorer, truth: Labels, predicted: Labels, classes: Labels, level: float
) -> tuple[float, float]:
    """An interval for any score. A class with no row may have any recall."""
    count = len(classes)
    pairs = np.searchsorted(classes, [truth, predicted])
    seen, rows = np.unique(pairs, axis=1, return_counts=True)
    # A whole row for each of two classes. The errors of many add up only as √count.
    made_up = np.full(count, np.sqrt(2 / count))
    rng, each, scores = np.random.default_rng(0), np.arange(count), []
    for given in np.roll(each, 1), each:  # all wrong, then all right
        real, claimed = np.hstack([seen, [each, given]])
        weights = rng.gamma(np.append(rows, made_up), size=(_DRAWS, len(real)))
        scores.append(score(Tables(classes, real, claimed, weights + 1e-300)))
    ends = np.quantile(scores, [(1 - level) / 2, (1 + level) / 2], axis=1)
    return float(ends.min()), float(ends.max())


def mean_recall(tables: Tables) -> Floats:
    """Each table's balanced accuracy."""
    hits, real, _ = tables.by_class()
    return np.mean(hits / real, axis=1)


def mean_f1(tables: Tables) -> Floats:
    """Each table's macro F1."""
    hits, real, claimed = tables.by_class()
    return np.mean(2 * hits / (real + claimed), axis=1)


def by_function(function: Scorer, tables: Tables) -> Floats:
    """A function's value on each of the first tables, written out as rows."""
    weights = tables.weights[:_FUNCTION_DRAWS]
    size = max(_FUNCTION_ROWS, 2 * weights[0].sum())
    ends = np.rint(size * weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True))
    repeats = np.diff(ends.astype(np.intp), axis=1, prepend=0)
    real, claimed = tables.classes[tables.real], tables.classes[tables.claimed]
    with warnings.catch_warnings(action="ignore"):  # they would be about made-up rows
        return np.array([function(real.repeat(r), claimed.repeat(r)) for r in repeats])
