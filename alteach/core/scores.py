"""How predictions are scored: accuracy, balanced accuracy, F1, or the user's own."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from sklearn.metrics import make_scorer

from alteach.arrays import Labels, Rows, frozen

Scorer: TypeAlias = Callable[[Labels, Labels], float]
Metric: TypeAlias = str | Scorer

TITLES = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "f1": "F1"}


def name_of(metric: Metric) -> str:
    """The name under which results record a metric. Anything but a metric is refused."""
    if type(metric).__module__ == make_scorer.__module__:
        raise TypeError(
            "The metric is a scikit-learn scorer, which needs a model. Pass the function "
            "of (y_true, y_pred) itself, such as sklearn.metrics.f1_score."
        )
    if callable(metric):
        name = getattr(
            metric.func if isinstance(metric, partial) else metric, "__name__", ""
        )
        return name if name.isidentifier() else "score"
    if not (isinstance(metric, str) and metric in TITLES):
        raise ValueError(
            f"There is no metric {metric!r}. Pass one of {list(TITLES)}, or a function of "
            "(y_true, y_pred) that is higher for better predictions."
        )
    return metric


def rarest_first(labels: Labels) -> list[Any]:
    """The classes, by how often they occur. Of two, "f1" is that of the first."""
    classes, counts = np.unique(labels, return_counts=True)
    # Reversed, so that a tie goes to the class that models count as +1.
    return classes[::-1][np.argsort(counts[::-1], kind="stable")].tolist()


def accuracy(truth: Labels, predicted: Labels) -> float:
    """The share of rows that are given their own class."""
    return float(np.count_nonzero(predicted == truth) / len(truth))


def f1(positive: Any, truth: Labels, predicted: Labels) -> float:
    """The F1 of one class."""
    real, claimed = truth == positive, predicted == positive
    return float(2 * (real & claimed).sum() / (real.sum() + claimed.sum()))


def macro_f1(truth: Labels, predicted: Labels) -> float:
    """The mean F1 of the classes that occur or are predicted."""
    hits, real, claimed = _counts_by_class(truth, predicted)
    return float(np.mean(2 * hits / (real + claimed)))


def balanced_accuracy(truth: Labels, predicted: Labels) -> float:
    """The mean recall of the classes that occur."""
    hits, real, _ = _counts_by_class(truth, predicted)
    return float(np.mean(hits[real > 0] / real[real > 0]))


def _counts_by_class(truth: Labels, predicted: Labels) -> tuple[Rows, Rows, Rows]:
    """For each class that occurs: the rows rightly given it, in it, and given it."""
    classes, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    real, claimed = codes.reshape(2, -1)
    count = partial(np.bincount, minlength=len(classes))
    return count(real[real == claimed]), count(real), count(claimed)


def checked(function: Scorer, truth: Labels, predicted: Labels) -> float:
    """The value of a user's function, refused unless it is one finite number."""
    value = function(frozen(truth.view()), predicted)  # the next step needs them unchanged
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise ValueError(
            f"The metric returned {value!r}. It must return one finite number, even for a "
            "model that predicts a single class."
        )
    return float(value)
