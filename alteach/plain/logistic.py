"""What the methods built on logistic regression share."""

import numpy as np

from alteach.arrays import Floats

__book__ = ["slope"]


def slope(a: Floats) -> Floats:
    """σ′(a) = p(1 − p), the variance of a coin with the probability p = σ(a)."""
    odds = np.exp(-np.abs(a))
    return odds / (1 + odds) ** 2


def log_likelihoods(f: Floats) -> Floats:
    """ln P(y | x) for y = −1 and y = +1, with the shape (rows, 2)."""
    return -np.logaddexp(0, f[:, None] * [1, -1])
