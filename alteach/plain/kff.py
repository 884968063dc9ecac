"""Kernel farthest-first, or the core-set method.

Section 4.3 of Baram, El-Yaniv and Luz (2004), "Online choice of active learning
algorithms", JMLR 5.
"""

import numpy as np

from alteach.arrays import Floats

__book__ = ["kernel_distance", "squared_gaps"]


def squared_gaps(X: Floats, labelled: Floats) -> Floats:
    """The squared distance from each row of X to the nearest of the labelled points."""
    gaps = np.full(len(X), np.inf)
    for x in labelled:
        gaps = np.minimum(gaps, ((X - x) ** 2).sum(axis=1))
    return gaps


def kernel_distance(squared: Floats, gamma: float | None) -> Floats:
    """The distance in the RBF kernel's space. Without a gamma, the ordinary one."""
    if gamma is None:
        return np.sqrt(squared)
    t = gamma * squared
    distance = np.sqrt(-2 * np.expm1(-t))
    if t.max(initial=0) > 15:  # far rows would all round to √2: keep them in order
        distance += 1e-6 * np.log(np.maximum(t / 15, 1))
    return distance
