"""The hard-margin SVM on a corrected kernel, with the defaults of `KernelSVM`.

As used by Baram, El-Yaniv and Luz (2004), "Online choice of active learning
algorithms", JMLR 5.
"""

from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from alteach.arrays import Floats

__book__ = ["rbf", "solve"]

PATIENCE = 30  # rounds in which every misplaced row may move at once


def rbf(A: ArrayLike, B: ArrayLike, gamma: float, bias: float = 1.0) -> Floats:
    """exp(−γ‖a − b‖²) + bias, for every row a of A and every row b of B."""
    A, B = np.asarray(A, float), np.asarray(B, float)
    if A.ndim != 2 or B.ndim != 2 or A.shape[1] != B.shape[1]:
        raise ValueError(
            "rbf takes two tables with the same features as columns, but got the shapes "
            f"{A.shape} and {B.shape}. One row of X is X[[row]]."
        )
    squared = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T
    return np.exp(-gamma * np.maximum(squared, 0)) + bias


def solve(K: ArrayLike, y: ArrayLike, correction: float = 2.0) -> Floats:
    """The coefficients c of f = Kc, from the kernel among rows whose labels are ±1."""
    K, y = np.asarray(K, float), np.asarray(y, float)
    if y.ndim != 1 or K.shape != (len(y), len(y)):
        raise ValueError(
            "solve takes a row and a column of K for each label, but got the shapes "
            f"{K.shape} and {y.shape}. The kernel among some rows is K[rows][:, rows]."
        )
    if not set(y.tolist()) <= {-1, 1}:
        raise ValueError(
            f"solve takes labels of −1 or +1, but got {np.unique(y)}. To add one more "
            "label to an array, use np.append: + adds to every entry."
        )
    support, rounds = np.ones(len(y), bool), count()
    while True:
        c, rows = np.zeros(len(y)), np.flatnonzero(support)
        corrected = K[rows][:, rows] + correction * np.eye(len(rows))
        c[rows] = np.linalg.solve(corrected, y[rows])
        misplaced = np.flatnonzero(np.where(support, y * c < 0, y * (K @ c) < 1 - 1e-12))
        if len(misplaced) == 0:
            return c
        # Moving them all can go round in a circle. Moving only the first cannot.
        support[misplaced if next(rounds) < PATIENCE else misplaced[0]] ^= True
