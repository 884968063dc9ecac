"""How many labels a strategy needs to do as well as random sampling with its whole budget."""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import stdtrit

from alteach.arrays import Floats, Rows

LEVEL = 0.95
_ROUNDING = 1e-9


class LabelsNeeded(NamedTuple):
    """The labels that match random sampling. Every count includes the starting labels.

    A count is None if the runs end before it.

    Attributes:
        labels: The best estimate.
        low: The lower end of its 95% interval over the folds.
        high: The upper end.
        random: The labels that random sampling had.
    """

    labels: int | None
    low: int | None
    high: int | None
    random: int

    @property
    def saves(self) -> bool:
        """Whether the whole interval lies below what random sampling had."""
        return self.high is not None and self.high < self.random

    def __str__(self) -> str:
        if self.low is None:
            meaning = "it does worse than random sampling"
        elif self.labels is None:
            meaning = "it falls short, but that may be chance"
        elif self.saves:
            meaning = f"it saves {(self.random - self.labels) * 100 // self.random}%"
        else:
            meaning = "any saving may be chance"
        return f"{in_words(self)}: {meaning}"


def in_words(needed: LabelsNeeded) -> str:
    """The count and its interval, as in "80 (60 to over 102)"."""
    labels, low, high = (
        f"over {needed.random:,}" if count is None else f"{count:,}" for count in needed[:3]
    )
    return labels if needed.labels is None else f"{labels} ({low} to {high})"


def labels_needed(n_labels: Rows, active: Floats, passive: Floats) -> LabelsNeeded:
    """Where the active curve reaches the end of the passive one. Both are (folds, steps).

    A noisy curve touches a level long before it stays there, so the first crossing would
    credit random sampling itself with a saving. Each curve is therefore replaced by the
    nearest one that never falls. The interval is where the paired t-band crosses.
    """
    settled = isotonic_regression(passive.mean(axis=0)).blocks[-2]
    lead = active - passive[:, settled:].mean(axis=1, keepdims=True)
    mean, folds = lead.mean(axis=0), len(lead)
    margin = stdtrit(folds - 1, (1 + LEVEL) / 2) * lead.std(axis=0, ddof=1) / np.sqrt(folds)
    return LabelsNeeded(
        # A tie is a match, but no proof of a saving.
        labels=_crossing(n_labels, mean + _ROUNDING),
        low=_crossing(n_labels, mean + margin + _ROUNDING),
        high=_crossing(n_labels, mean - margin - _ROUNDING),
        random=int(n_labels[-1]),
    )


def _crossing(n_labels: Rows, lead: Floats) -> int | None:
    """Where the lead, made to rise, reaches 0. Between steps it is a straight line."""
    rising = isotonic_regression(lead).x
    at = int(np.searchsorted(rising, 0))
    if at == len(rising):
        return None
    around = slice(max(at - 1, 0), at + 1)
    return ceil(round(np.interp(0, rising[around], n_labels[around]), 3))
