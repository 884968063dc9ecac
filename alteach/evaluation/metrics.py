"""What a metric stands for on a fold, and what it is worth without the features."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from alteach.arrays import Labels
from alteach.checks import as_labels
from alteach.core.scores import TITLES as TITLES
from alteach.core.scores import Metric as Metric
from alteach.core.scores import Scorer as Scorer
from alteach.core.scores import (
    accuracy,
    balanced_accuracy,
    checked,
    f1,
    macro_f1,
    rarest_first,
)
from alteach.core.scores import name_of as name_of
from alteach.evaluation.folds import Fold


def scorer_for(metric: Metric, fold: Fold) -> Scorer:
    """The function of (true, predicted) labels that a metric stands for on this fold."""
    name = name_of(metric)
    if callable(metric):
        return partial(checked, metric)
    if name == "accuracy":
        return accuracy
    classes = _rarest_first(fold)
    if len(classes) == 2 and (
        absent := set(classes) - set(as_labels(fold.y_test).tolist())
    ):
        raise ValueError(
            f"A test set has no row of the class {absent.pop()!r}, so its {TITLES[name]} "
            "would mean nothing. Make the pool smaller, so that more rows are left for "
            "testing, or make each Fold yourself from a stratified split."
        )
    if name == "balanced_accuracy":
        return balanced_accuracy
    return partial(f1, classes[0]) if len(classes) == 2 else macro_f1


def check_same_rare_class(folds: Sequence[Fold]) -> None:
    """Refuse folds whose F1 would be of one class here and of the other there."""
    pairs = {tuple(classes) for classes in map(_rarest_first, folds) if len(classes) == 2}
    for rare, common in pairs:
        if (common, rare) in pairs:
            raise ValueError(
                f"{rare!r} is the rarer class in some folds and {common!r} in others, so "
                '"f1" is ambiguous. Name the class: pass '
                f"metric=partial(sklearn.metrics.f1_score, pos_label={rare!r})."
            )


def chance_level(scorer: Scorer, truth: Labels) -> float:
    """The best score without the features: always one class, or each class in turn."""
    truth, classes = np.sort(truth), np.unique(truth)
    always = max(scorer(truth, np.full_like(truth, label)) for label in classes)
    return max(always, scorer(truth, np.resize(classes, len(truth))))


def _rarest_first(fold: Fold) -> list[Any]:
    """The fold's classes. Every split of a table has the same rows, so the same order."""
    parts = [part for part in (fold.y, fold.y_tune, fold.y_test) if part is not None]
    labels = as_labels([label for part in parts for label in as_labels(part).tolist()])
    return rarest_first(labels)
