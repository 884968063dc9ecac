"""Gu et al.'s way of splitting a table, for pictures that have no scikit-learn."""

from typing import NamedTuple

import numpy as np

from alteach.arrays import Floats, Labels
from alteach.datasets import Dataset


class Halves(NamedTuple):
    """A pool and a test set. The pool's first two rows are one of each class."""

    X: Floats
    y: Labels
    X_test: Floats
    y_test: Labels


def halves(data: Dataset, seed: int) -> Halves:
    """Features standardised on the pool, rows of length 1, and then a constant feature."""
    order = np.random.default_rng(seed).permutation(len(data.y))
    start = [np.argmax(data.y[order] == label) for label in (-1, 1)]
    order, size = np.r_[order[start], np.delete(order, start)], len(order) // 2
    X, y = data.X[order], data.y[order]
    X = (X - X[:size].mean(axis=0)) / X[:size].std(axis=0)
    X = np.c_[X / np.linalg.norm(X, axis=1, keepdims=True), np.ones(len(X))]
    return Halves(X[:size], y[:size], X[size:], y[size:])
