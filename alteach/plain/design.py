"""Greedy search on the trace criterion, for TED and for the Logistic Bound.

Yu, Bi and Tresp (2006), "Active learning via transductive experimental design", ICML, as
cited by Gu, Zhang and Han (2014), "Batch-mode active learning via error bound
minimization", UAI. The Logistic Bound first multiplies each row by √σ′(f(x)).
"""

import numpy as np

from alteach.arrays import Floats, Rows


def inverse_information(mu: float, told: Floats) -> Floats:
    """A⁻¹, where A = μI + Σ z zᵀ over the rows `told`."""
    return np.linalg.inv(mu * np.eye(told.shape[1]) + told.T @ told).astype(float)


def criterion(V: Floats, P: Floats) -> float:
    """J = Σ vᵀA⁻¹v over the rows of V, given P = A⁻¹."""
    return float((V @ P * V).sum())


def gains(Z: Floats, V: Floats, P: Floats) -> Floats:
    """How far each row of Z, added to A alone, would lower J."""
    solved = Z @ P
    return (solved @ (V.T @ V) * solved).sum(axis=1) / (1 + (solved * Z).sum(axis=1))


def greedy_design(Z: Floats, V: Floats, mu: float, told: Floats, size: int) -> Rows:
    """The `size` rows of Z that, taken in turn, each most lower J = Σ vᵀA⁻¹v.

    A starts as μI + Σ z zᵀ over the rows `told`.
    """
    P = inverse_information(mu, told)
    batch: list[int] = []
    for _ in range(size):
        gain = gains(Z, V, P)
        gain[batch] = -np.inf
        batch.append(int(gain.argmax()))
        z = Z[batch[-1]]
        P = P - np.outer(P @ z, P @ z) / (1 + z @ P @ z)  # Sherman–Morrison
    return np.array(batch)
