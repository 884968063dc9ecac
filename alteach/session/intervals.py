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

_DRAWS, _HIGHEST_LEVEL = 2000, 0.99
_TINY = 1e-300  # a small weight can underflow to 0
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
    if level > _HIGHEST_LEVEL:
        raise ValueError(
            f"This metric's interval comes from random draws, which are too few for a level "
            f"of {level:g}. Ask for {_HIGHEST_LEVEL} or less."
        )
    pairs = np.searchsorted(classes, [truth, predicted])
    seen, rows = np.unique(pairs, axis=1, return_counts=True)
    # A whole row for each of two classes, and less of more, whose errors partly cancel.
    error = success = np.sqrt(2 / len(classes))
    if score is not mean_recall:
        # F1 is concave, so few rows bias it down in every class, and that does not cancel.
        # To second order, a made-up success whose weight is the F1 makes up for it.
        success = max(success, np.mean(truth == predicted))
    rng, each, scores = np.random.default_rng(0), np.arange(len(classes)), []
    for given, made_up in (np.roll(each, 1), error), (each, success):
        real, claimed = np.hstack([seen, [each, given]])
        weights = rng.gamma(
            np.append(rows, [made_up] * len(each)), size=(_DRAWS, len(real))
        )
        scores.append(score(Tables(classes, real, claimed, weights + _TINY)))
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
    heaviest_first = np.argsort(-weights.sum(axis=0))
    for side in tables.real, tables.claimed:  # so that no class is rounded away
        cells = heaviest_first[np.unique(side[heaviest_first], return_index=True)[1]]
        repeats[:, cells] = np.maximum(repeats[:, cells], 1)
    real, claimed = tables.classes[tables.real], tables.classes[tables.claimed]
    with warnings.catch_warnings(action="ignore"):  # they would be about made-up rows
        return np.array([function(real.repeat(r), claimed.repeat(r)) for r in repeats])
