"""The classes of a table, and the metric that suits them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from alteach.arrays import Labels
from alteach.checks import as_labels
from alteach.core.scores import TITLES, Metric, Scorer, name_of
from alteach.phrases import counted, listed
from alteach.tables.table import Table

MAX_CLASSES = 150
MIN_LABELS = 20
FEW_CLASSES = 30  # beyond them, a column has to show that it is no measurement or id
RARITY = 9  # a class is rare if another is this many times as large: 10% beside 90%
TINY = 5  # rows; a smaller class may be a typing error

_ENOUGH_TO_TEST = 10  # rows of a class
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+")


def class_sizes(table: Table) -> dict[Any, int]:
    """The rows of each class, in order of appearance. What is no label is refused."""
    if table.label is None:
        raise ValueError("A comparison needs labels. Read the table with its label column.")
    sizes = dict(Counter(table.labels.values()))
    has = f"{table.label!r} has {counted(len(sizes), 'class')} ({listed(list(sizes))})"
    cure = (
        "Check that it is the label column; if it is a measurement, group its values into "
        "classes first."
    )
    if not 2 <= len(sizes) <= MAX_CLASSES:
        raise ValueError(f"{has}, and a comparison needs 2 to {MAX_CLASSES}. {cure}")
    rows, least = len(table.labels), max(MIN_LABELS, 4 * len(sizes))
    if len(sizes) > FEW_CLASSES and rows < least:
        raise ValueError(f"{has} in only {rows:,} rows, and they need {least}. {cure}")
    if len(sizes) > FEW_CLASSES and _look_measured(sizes):
        raise ValueError(
            f"{has}, which look like amounts. {cure} If they are codes, put a letter "
            "before each."
        )
    if rows < least:
        raise ValueError(
            f"Only {rows} rows have a label, and a comparison of {len(sizes)} classes "
            f"needs {least}. Label more rows first."
        )
    return sizes


def _look_measured(sizes: dict[Any, int]) -> bool:
    """Classes are numbered from 0 or 1. Amounts start anywhere, have gaps or thin out."""
    if not all(isinstance(label, int | np.integer) for label in sizes):
        return 2 * sum(bool(_FRACTION.match(str(label))) for label in sizes) >= len(sizes)
    is_thin = 10 * sum(size < TINY for size in sizes.values()) > len(sizes)
    return is_thin or min(sizes) < 0 or max(sizes) > len(sizes)


def rare_classes(sizes: dict[Any, int]) -> list[Any]:
    """Those that accuracy would overlook, rarest first, without likely typing errors."""
    least, most = 2 if len(sizes) == 2 else TINY, max(sizes.values()) / RARITY
    return sorted((c for c in sizes if least <= sizes[c] <= most), key=sizes.__getitem__)


@dataclass(frozen=True)
class Judge:
    """A metric for the classes of a table.

    Attributes:
        sizes: The rows of each class.
        asked: The user's metric, if there is one.
    """

    sizes: dict[Any, int]
    asked: Metric | None

    def __post_init__(self) -> None:
        name = name_of(self.metric)
        rarest = min(self.sizes, key=self.sizes.__getitem__)
        if len(self.sizes) == 2 and self.sizes[rarest] == 1 and name != "accuracy":
            raise ValueError(
                f"Only one row has the class {rarest!r}, and {TITLES.get(name, name)} needs "
                "one to learn from and one to test on. Label more rows of it first."
            )

    @property
    def metric(self) -> Metric:
        """The one asked for; or else accuracy, unless a class is rare."""
        if self.asked is not None:
            return self.asked
        if not rare_classes(self.sizes):
            return "accuracy"
        return "f1" if len(self.sizes) == 2 else "balanced_accuracy"

    @property
    def stratifies(self) -> bool:
        """Whether every class has to be in every test set."""
        return self.metric != "accuracy" or bool(rare_classes(self.sizes))

    def of_codes(self, classes: Sequence[Any]) -> Metric:
        """The metric, for labels that are positions in `classes`."""
        if callable(metric := self.metric):
            return partial(_decoded, metric, as_labels(classes))
        return metric

    def describe(self, positive: Any) -> str:
        """The metric and the reason for it. With two classes, F1 is that of `positive`."""
        if callable(self.metric):
            return f"Your function, called {name_of(self.metric)} below."
        what = {
            "accuracy": "Accuracy",
            "balanced_accuracy": "Balanced accuracy (the mean recall of the classes)",
            "f1": f"F1 of the class {positive!r}"
            if len(self.sizes) == 2
            else "F1, averaged over the classes",
        }[self.metric]
        if self.asked is not None:
            return f"{what}, as asked."
        if self.metric == "accuracy":
            return f"{what}."
        return f"{what}, chosen because {self._rarity()}, and accuracy would hide it."

    def cautions(self, tested: dict[Any, int]) -> list[str]:
        """What the metric cannot show, given the test rows of each class."""
        if self.metric == "accuracy":
            if not rare_classes(self.sizes):
                return []
            hint = Judge(self.sizes, None).metric
            return [
                f"Accuracy says little here, as {self._rarity()}. Try the metric {hint}."
            ]
        fewest = min(tested, key=tested.__getitem__)
        if tested[fewest] >= _ENOUGH_TO_TEST:
            return []
        return [
            f"A test set has only about {counted(tested[fewest], 'row')} of the class "
            f"{fewest!r}. The folds reuse its rows, so the scores are less sure than their "
            "errors say."
        ]

    def _rarity(self) -> str:
        rarest = rare_classes(self.sizes)[0]
        share = 100 * self.sizes[rarest] / sum(self.sizes.values())
        return f"only {share:.2g}% of the rows are of the class {rarest!r}"


def _decoded(metric: Scorer, classes: Labels, truth: Labels, predicted: Labels) -> float:
    return metric(classes[truth], classes[predicted])
