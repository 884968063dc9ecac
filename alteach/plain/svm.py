"""The hard-margin SVM on a corrected kernel, with the defaults of `KernelSVM`.

As used by Baram, El-Yaniv and Luz (2004), "Online choice of active learning
algorithms", JMLR 5.
"""

from itertools import count

import numpy as np

from alteach.arrays import Floats, Labels

__book__ = ["rbf", "solve"]

PATIENCE = 30  # rounds in which every misplaced row may move at once


def rbf(A: Floats, B: Floats, gamma: float, bias: float = 1.0) -> Floats:
    """exp(−γ‖a − b‖²) + bias, for every row a of A and every row b of B."""
    squared = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T
    return np.exp(-gamma * np.maximum(squared, 0)) + bias


def solve(K: Floats, y: Labels, correction: float = 2.0) -> Floats:
    """The coefficients c of f = Kc, from the kernel among rows whose labels are ±1."""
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
