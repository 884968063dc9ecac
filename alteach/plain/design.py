"""Greedy search on the trace criterion, for TED and for the Logistic Bound.

Yu, Bi and Tresp (2006), "Active learning via transductive experimental design", ICML, as
cited by Gu, Zhang and Han (2014), "Batch-mode active learning via error bound
minimization", UAI. The Logistic Bound first multiplies each row by √σ′(f(x)).
"""

from functools import partial

import numpy as np

from alteach.arrays import Floats, Rows
from alteach.plain.greedy import greedy_batch

__book__ = ["add_row", "gains", "greedy_design"]


def gains(Z: Floats, V: Floats, P: Floats) -> Floats:
    """How far each row of Z would lower J = Σ vᵀPv, where P is A⁻¹."""
    return ((Z @ P @ V.T) ** 2).sum(axis=1) / (1 + (Z @ P * Z).sum(axis=1))


def add_row(P: Floats, z: Floats) -> Floats:
    """The inverse of A + z zᵀ, by the Sherman–Morrison formula."""
    return P - np.outer(P @ z, P @ z) / (1 + z @ P @ z)


def greedy_design(Z: Floats, V: Floats, mu: float, told: Floats, size: int) -> Rows:
    """The `size` rows of Z that, taken in turn, each lower J most."""
    P = np.linalg.inv(mu * np.eye(Z.shape[1]) + told.T @ told).astype(float)
    return greedy_batch(P, partial(gains, Z, V), lambda P, i: add_row(P, Z[i]), size)[0]
