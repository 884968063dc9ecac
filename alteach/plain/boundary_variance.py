"""Boundary Variance, the package's default. Chapter 15 of the book derives it."""

import numpy as np

from alteach.arrays import Floats, Rows
from alteach.plain.simple import closeness

__book__ = ["covariance", "doubts", "gains"]

NOISE = 2.0  # the variance of a label about f; KernelSVM's default correction


def doubts(proba: Floats, reach: float) -> Floats:
    """How much each row matters: 1 nearest the boundary, and less farther from it."""
    margin = -closeness(proba)
    margin -= margin.min()  # the boundary may not pass through the pool yet
    return np.exp(-margin / (reach * (margin.mean() or 1)))


def covariance(K_rows: Floats, K_across: Floats, K_known: Floats) -> Floats:
    """How f at some rows can still vary, and vary together, given noisy labels.

    The kernel is given among the rows, as (labelled, rows), and among the labelled rows.
    """
    noisy = K_known + NOISE * np.eye(len(K_known))
    return K_rows - K_across.T @ np.linalg.solve(noisy, K_across)


def gains(C: Floats, doubt: Floats) -> Floats:
    """How much weighted variance each row's label would remove; the most counts as 1."""
    removed: Floats = doubt @ C**2 / (C.diagonal() + NOISE)
    removed /= removed.max() or 1
    return removed.round(9)  # so that duplicates tie


def after_label(C: Floats, row: int) -> Floats:
    """The covariance once a row is labelled, whatever its label will be."""
    return C - np.outer(C[row], C[row] / (C[row, row] + NOISE))


def draw(weights: Floats, count: int, rng: np.random.Generator) -> tuple[Rows, Floats]:
    """Up to `count` positions, heavy ones more likely, with weights that stand for all.

    This is priority sampling: a weighted sum over the sample is, on average, the whole sum.
    """
    if len(weights) <= count:
        return np.arange(len(weights)), weights
    priority = weights / (1 - rng.random(len(weights)))
    order = np.argpartition(-priority, count)
    drawn = np.sort(order[:count])
    return drawn, np.maximum(weights[drawn], priority[order[count]])
