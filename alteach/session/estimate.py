"""How good the model is, by the test sample, and how far that figure can be trusted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.core import scores
from alteach.core.scores import TITLES, Metric
from alteach.phrases import counted
from alteach.session import intervals
from alteach.session.job import Job
from alteach.session.progress import Progress

_LOPSIDED = 0.75  # a class with this share of the rows makes accuracy look good
_FEW_ROWS = 20  # with fewer, a class's recall is uncertain by more than about ±0.2
_ROWS_A_CLASS = 10  # with fewer, macro F1 is biased by a point or more


@dataclass(frozen=True, repr=False)
class Interval:
    """A score on the test sample, and the range in which the true score should lie.

    The true score is the one on endless further rows like those of the pool.

    Attributes:
        value: The score on the labelled test rows.
        low: The lower end of the range.
        high: The upper end.
        level: How often such a range holds the true score.
        metric: What was measured, in words.
        count: How many test rows it was measured on.
        notes: What else a reader of the figure should know, in sentences.
    """

    value: float
    low: float
    high: float
    level: float
    metric: str
    count: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        figures = (
            f"{self.metric}: {self.value:.3f} ({100 * self.level:g}% interval "
            f"{self.low:.3f} to {self.high:.3f}), on {counted(self.count, 'test row')}."
        )
        return "\n".join([figures, *self.notes])


def estimate(job: Job, now: Progress, metric: Metric, level: float) -> Interval:
    """The score of the model of every other label, on the labelled test rows."""
    name = scores.name_of(metric)
    if not (isinstance(level, Real) and 0 < level < 1):
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    rows, truth = _test_labels(job, now)
    predicted = job.trained(now).predict(rows)
    classes = np.union1d(now.y, predicted)
    if metric != "accuracy" and len(classes) == 2:
        _check_both_classes(truth, classes, TITLES.get(name, name))
    title, value, low, high = scored(metric, truth, predicted, classes, float(level))
    notes = list(_about_classes(metric, truth, classes))
    if metric == "f1" and len(classes) > 2 and len(truth) < _ROWS_A_CLASS * len(classes):
        notes.append("With so few rows a class, macro F1 tends to come out too low.")
    if missing := len(job.holdout) - len(rows):
        notes.append(
            f"No label yet for {missing:,} of the {len(job.holdout):,} test rows. If the "
            "hard ones were left out, the estimate is too high."
        )
    return Interval(value, low, high, float(level), title, len(rows), tuple(notes))


def scored(
    metric: Metric, truth: Labels, predicted: Labels, classes: Labels, level: float
) -> tuple[str, float, float, float]:
    """A metric's title, its value, and the two ends of its interval."""
    reweighted = partial(
        intervals.reweighted, truth=truth, predicted=predicted, classes=classes, level=level
    )
    if callable(metric):
        function = partial(scores.checked, metric)
        title, value = scores.name_of(metric), function(truth, predicted.copy())
        low, high = reweighted(partial(intervals.by_function, function))
    elif metric == "accuracy":
        title, value = "Accuracy", scores.accuracy(truth, predicted)
        low, high = intervals.share_interval((truth == predicted).sum(), len(truth), level)
    elif metric == "balanced_accuracy":
        title, value = "Balanced accuracy", scores.balanced_accuracy(truth, predicted)
        low, high = reweighted(intervals.mean_recall)
    elif len(classes) > 2:
        title, value = "Macro F1", scores.macro_f1(truth, predicted)
        low, high = reweighted(intervals.mean_f1)
    else:
        rare = scores.rarest_first(truth)[0]  # the asked rows are no fair sample
        title, value = f"F1 of {rare!r}", scores.f1(rare, truth, predicted)
        low, high = intervals.f1_interval(truth == rare, predicted == rare, level)
    return title, value, min(low, value), max(high, value)


def _test_labels(job: Job, now: Progress) -> tuple[Rows, Labels]:
    if len(job.holdout) == 0:
        raise ValueError(
            "This session has no test sample, and the rows that a learner chose are no fair "
            "test. Set one aside before the first query: Session(X, learner, holdout=200). "
            "If it is too late, label a random sample of new rows, and score "
            "session.final_model() on those."
        )
    rows, at, _ = np.intersect1d(now.rows, job.holdout, return_indices=True)
    if len(rows) == 0:
        raise ValueError(
            "No row of the test sample has a label yet. Label the rows in session.holdout "
            "first: session.tell(session.holdout, labels)."
        )
    return rows, now.y[at]


def _check_both_classes(truth: Labels, classes: Labels, title: str) -> None:
    if absent := np.setdiff1d(classes, truth).tolist():
        raise ValueError(
            f"No labelled test row is of the class {absent[0]!r}, so the {title} would mean "
            "nothing. Label the rest of session.holdout, if any is left. A class of 2% "
            "needs a holdout of about 1,000 rows."
        )


def _about_classes(metric: Any, truth: Labels, classes: Labels) -> Iterator[str]:
    ranked = Counter(truth.tolist()).most_common()
    (commonest, most), (rarest, fewest) = ranked[0], ranked[-1]
    if metric == "accuracy":
        if most >= _LOPSIDED * len(truth):
            yield (
                f"Always answering {commonest!r} would score {most / len(truth):.3f}. "
                'To judge the rarer rows, use metric="f1".'
            )
    elif absent := len(classes) - len(ranked):
        yield (
            f"No test row for {absent:,} of the {len(classes):,} classes, so the score on "
            "those is unknown. A larger test sample would narrow the interval."
        )
    elif fewest < _FEW_ROWS:
        yield f"The rarest class, {rarest!r}, has only {counted(fewest, 'test row')}."
