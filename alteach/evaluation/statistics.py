"""Paired t-tests along learning curves: Table 1 of Gu, Zhang and Han (2014)."""

from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from alteach.arrays import Floats
from alteach.evaluation.experiment import Comparison

# A difference this small is what rounding leaves of none.
_NO_DIFFERENCE = 1e-12


class WinTieLoss(NamedTuple):
    """At how many steps a learner is better, no different, or worse. Prints as 14/6/0."""

    wins: int
    ties: int
    losses: int

    def __repr__(self) -> str:
        return f"{self.wins}/{self.ties}/{self.losses}"


class PairedTest(NamedTuple):
    """A paired t-test at each step of two learning curves.

    Attributes:
        difference: The first learner's mean lead over the second.
        error: The standard error of that lead.
        p_value: The two-sided chance of so large a lead if neither learner is better.
    """

    difference: Floats
    error: Floats
    p_value: Floats

    def win_tie_loss(self, level: float = 0.05) -> WinTieLoss:
        """Count the steps at which the p-value is below `level`, by who leads."""
        if not (isinstance(level, Real) and 0 < level <= 0.5):
            raise ValueError(
                f"level must be above 0 and at most 0.5, not {level!r}. For 95% "
                "confidence, pass 0.05."
            )
        verdict = np.sign(self.difference) * (self.p_value < level)
        return WinTieLoss(*(int(np.sum(verdict == sign)) for sign in (1, 0, -1)))


def paired_t_test(first: ArrayLike, second: ArrayLike) -> PairedTest:
    """Test, step by step, whether two learners differ on the same folds.

    Both arguments have the shape (folds, steps), or (folds,) for a single step. Where the
    learners agree on every fold, the p-value is 1.
    """
    lead = _leads(first, second)
    folds = len(lead)
    difference = lead.mean(axis=0)
    error = lead.std(axis=0, ddof=1) / np.sqrt(folds)
    differs = np.abs(difference) > _NO_DIFFERENCE
    t = differs * difference / np.maximum(error, _NO_DIFFERENCE**2)
    return PairedTest(difference, error, 2 * stdtr(folds - 1, -np.abs(t)))


def win_tie_loss(
    comparison: Comparison, name: str, rival: str, level: float = 0.05
) -> WinTieLoss:
    """How often a learner beats, ties with and loses to a rival, by paired t-tests.

    There is one test for each number of labels that both reach after the start. The tests
    share their folds, so the counts describe the curves: they are not separate evidence.

    Args:
        comparison: The result of `compare`, on two or more folds.
        name: The learner whose wins are counted.
        rival: The other learner.
        level: The significance level of each two-sided test.
    """
    ours, theirs = comparison.at_equal_labels(name, rival)
    if ours.size == 0:
        raise ValueError(
            f"After the start, {name} and {rival} never hold the same number of labels. "
            "Give them the same budget, of at least one label."
        )
    return paired_t_test(ours, theirs).win_tie_loss(level)


def _leads(first: ArrayLike, second: ArrayLike) -> Floats:
    one, other = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if one.shape != other.shape or one.ndim not in (1, 2) or len(one) < 2:
        raise ValueError(
            "A paired test needs the same two or more folds for both learners, but the "
            f"shapes are {one.shape} and {other.shape}. Pass (folds, steps) arrays."
        )
    if not (np.isfinite(one).all() and np.isfinite(other).all()):
        raise ValueError(
            "The values hold NaN or infinity. Give one for every fold and step."
        )
    return one - other
