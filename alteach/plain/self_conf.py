"""SELF-CONF, or expected error reduction."""

import numpy as np

from alteach.arrays import Floats

__book__ = ["entropy", "expected_loss", "pool_doubt"]


def entropy(proba: Floats) -> Floats:
    """The entropy, in bits, of each distribution along the last axis."""
    return -(proba * np.log2(np.maximum(proba, 1e-300))).sum(axis=-1)


def pool_doubt(proba: Floats) -> Floats:
    """The mean entropy of the pool, from probabilities shaped (..., rows, classes)."""
    return entropy(proba).mean(axis=-1)


def expected_loss(proba: Floats, doubt_after: Floats) -> Floats:
    """The pool's doubt after each answer, weighted by the chance of that answer.

    Both arrays have the shape (candidates, classes). Roy and McCallum (2001), "Toward
    optimal active learning through sampling estimation of error reduction", ICML, as cited
    in section 4.2 of Baram, El-Yaniv and Luz (2004), "Online choice of active learning
    algorithms", JMLR 5.
    """
    return (proba * doubt_after).sum(axis=-1)
