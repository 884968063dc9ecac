"""Ways to judge a classifier without a test set."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from alteach.arrays import Rows
from alteach.checks import check_count
from alteach.core.fit import Fit
from alteach.plain.cem import split_entropy

__all__ = ["best_fit", "cem", "cross_validation", "leave_one_out"]
__book__ = ["held_out_accuracy"]


def cem(model: Fit, rows: Rows) -> float:
    """The entropy, in bits, of the model's split of `rows` into classes.

    It is 0 if they all fall in one class, or if there are none. No label is needed.
    """
    return split_entropy(model.predict(rows), model.classes)


def leave_one_out(model: Fit) -> float:
    """The share of the labelled rows that a refit without each gets right.

    A refit that is left with one class predicts that class.
    """
    return held_out_accuracy(model, np.arange(len(model.rows)))


def cross_validation(model: Fit, rng: np.random.Generator, folds: int = 10) -> float:
    """Like `leave_one_out`, but leaving out one of `folds` random parts at a time.

    The parts' sizes differ by one at most. With no more labels than `folds`, each label
    is a part of its own.
    """
    check_count("folds", folds, least=2)
    return held_out_accuracy(model, rng.permutation(len(model.rows)) % folds)


def held_out_accuracy(model: Fit, part_of: Rows) -> float:
    """The share of labels predicted rightly by a refit without their part (0, 1, …)."""
    rows, y = model.rows, model.y
    if len(rows) < 2:
        raise ValueError(
            f"Holding labels out needs two or more, but the model has {len(rows)}. "
            "Label more rows first."
        )
    return int(np.count_nonzero(model.predict_held_out(part_of) == y)) / len(rows)


def best_fit(fits: Iterable[Fit], by: Literal["cem", "leave_one_out"] = "cem") -> Fit:
    """The candidate that scores highest: Appendix B of Baram, El-Yaniv and Luz (2004).

    Args:
        fits: Models fitted to the same labels of one pool, such as SVMs of several kernel
            widths. A tie goes to the first, so list the simplest first.
        by: "cem", taken on the rows that have no label, or "leave_one_out".
    """
    criteria = {"cem": _cem_of_unlabelled, "leave_one_out": leave_one_out}
    if by not in criteria:
        raise ValueError(f'by must be "cem" or "leave_one_out", not {by!r}.')
    fits = list(fits)
    if not fits:
        raise ValueError("There is nothing to choose from. Pass at least one fitted model.")
    return max(fits, key=criteria[by])


def _cem_of_unlabelled(model: Fit) -> float:
    unlabelled = np.delete(np.arange(len(model.pool)), model.rows)
    if len(unlabelled) == 0:
        raise ValueError(
            "CEM needs unlabelled rows, but the whole pool is labelled. "
            'Choose with by="leave_one_out".'
        )
    return cem(model, unlabelled)
