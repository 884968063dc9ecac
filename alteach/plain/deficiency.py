"""Deficiency, Eq. (1) of Baram, El-Yaniv and Luz (2004), and its standard error."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from alteach.arrays import Floats

# An area this small, for each step, is what rounding leaves of none.
_NO_AREA = 1e-12

__book__ = ["deficiency", "deficiency_error", "mean_of"]


class Estimate(NamedTuple):
    """A value and its standard error. It prints as 0.64 ± 0.03, or ± ? if that is unknown."""

    value: float
    error: float

    def __format__(self, spec: str) -> str:
        if np.isnan(self.value):
            return "undefined"
        value, error = (format(number, spec or ".2f") for number in self)
        return f"{value} ± {error if np.isfinite(self.error) else '?'}"

    def __repr__(self) -> str:
        return format(self)


def deficiency(
    active: ArrayLike, passive: ArrayLike, ceiling: ArrayLike | None = None
) -> float:
    """The area above the active curve, as a share of that above the passive one.

    Lower is better: 1 is as good as random sampling. It can fall below 0 or exceed 1.

    Args:
        active: Accuracy after each query, with the shape (steps,) or (folds, steps).
            Folds are averaged first. Any metric will do for which higher is better.
        passive: The same for random queries.
        ceiling: The accuracy with the whole pool labelled, or one such value a fold. By
            default it is the passive curve's last value, so give it if the runs stop early.
    """
    active_gap, passive_gap = gaps_below_ceiling(active, passive, ceiling)
    if passive_gap.mean() <= _NO_AREA:
        raise ValueError(
            "Deficiency is undefined: on average the passive curve is not below its "
            "ceiling, so labels gain nothing. Average more folds, or use a model that "
            "learns here."
        )
    return float(active_gap.mean() / passive_gap.mean())


def deficiency_error(
    active: ArrayLike, passive: ArrayLike, ceiling: ArrayLike | None = None
) -> float:
    """The standard error of `deficiency`, by leaving out one pair of folds at a time.

    Row i of `active` and of `passive` must come from the same fold. The error is infinite
    if the deficiency is undefined without one of the folds.
    """
    active_gap, passive_gap = gaps_below_ceiling(active, passive, ceiling)
    if len(active_gap) != len(passive_gap) or len(active_gap) < 2:
        raise ValueError(
            "A standard error needs the same two or more folds for both curves, but they "
            f"have {len(active_gap)} and {len(passive_gap)}. Pass (folds, steps) arrays."
        )
    return jackknife(area_ratio, active_gap, passive_gap)


def area_ratio(active_gap: Floats, passive_gap: Floats) -> Floats:
    """Deficiency from mean gaps below the ceiling; NaN where it is undefined."""
    return active_gap / np.where(passive_gap > _NO_AREA, passive_gap, np.nan)


def jackknife(statistic: Callable[..., Floats], *samples: Floats) -> float:
    """The standard error of a function of the means of paired samples."""
    count = len(samples[0])
    without_one = statistic(*((sample.sum() - sample) / (count - 1) for sample in samples))
    spread = np.sqrt((count - 1) * without_one.var())
    return float(spread) if np.isfinite(spread) else np.inf


def gaps_below_ceiling(
    active: ArrayLike, passive: ArrayLike, ceiling: ArrayLike | None
) -> tuple[Floats, Floats]:
    """Each fold's mean distance below the ceiling: the active curve's, then the passive's."""
    fast, slow = _as_curves("active", active), _as_curves("passive", passive)
    if fast.shape[1] != slow.shape[1]:
        raise ValueError(
            f"The active curve has {fast.shape[1]} steps and the passive one {slow.shape[1]}. "
            "Measure both at the same numbers of labels, with folds as rows."
        )
    top = slow[:, -1] if ceiling is None else np.asarray(ceiling, dtype=float)
    if top.shape not in [(), (len(slow),)] or not np.isfinite(top).all():
        raise ValueError("The ceiling must be one finite number, or one for each fold.")
    paired = len(fast) == len(slow)
    return (top if paired else top.mean()) - fast.mean(axis=1), top - slow.mean(axis=1)


def _as_curves(name: str, values: ArrayLike) -> Floats:
    curves = np.asarray(values, dtype=float)
    if curves.ndim not in (1, 2) or curves.size == 0:
        raise ValueError(
            f"The {name} values have the shape {curves.shape}. "
            "Pass (steps,) or (folds, steps), with at least one step."
        )
    if not np.isfinite(curves).all():
        raise ValueError(
            f"The {name} values hold NaN or infinity. Give a number for every step."
        )
    return np.atleast_2d(curves)


def mean_of(values: Floats) -> Estimate:
    """The mean over folds, with its standard error."""
    return Estimate(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))))
