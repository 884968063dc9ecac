"""A pool, a test set and an SVM with NumPy alone, for the pictures of chapters 8 to 10."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alteach.arrays import Floats, Labels, Rows
from alteach.datasets import Dataset
from alteach.plain.kff import kernel_distance, squared_gaps
from alteach.plain.simple import closeness
from alteach.plain.svm import rbf, solve


def decision(known: Floats, y: Labels, gamma: float, points: Floats) -> Floats:
    """The decision values, at some points, of the SVM that is fitted to the known rows."""
    return rbf(points, known, gamma) @ solve(rbf(known, known, gamma), y)


@dataclass(frozen=True, eq=False)
class SmallFold:
    """A shuffled pool, whose rows 0 and 1 are one of each class, and a test set."""

    X: Floats
    y: Labels
    X_test: Floats
    y_test: Labels

    @classmethod
    def of(cls, data: Dataset, seed: int, size: int) -> Self:
        """`size` rows for each of the two parts, scaled so that the pool spans [−1, 1]."""
        order = np.random.default_rng(seed).permutation(len(data.y))
        firsts = np.unique(data.y[order], return_index=True)[1]
        order = np.r_[order[firsts], np.delete(order, firsts)][: 2 * size]
        X, y = data.X[order], data.y[order]
        X = 2 * (X - X[:size].min(axis=0)) / np.ptp(X[:size], axis=0) - 1
        return cls(X[:size], y[:size], X[size:], y[size:])

    def predict(self, rows: Rows, gamma: float) -> Labels:
        """The class of every pool row, by the SVM that is fitted to these rows."""
        return np.where(decision(self.X[rows], self.y[rows], gamma, self.X) > 0, 1, -1)

    def accuracy(self, rows: Rows, gamma: float) -> float:
        """That SVM's accuracy on the test set."""
        f = decision(self.X[rows], self.y[rows], gamma, self.X_test)
        return float(np.mean(np.where(f > 0, 1, -1) == self.y_test))

    def scores(self, strategy: str, rows: Rows, gamma: float) -> Floats:
        """SIMPLE's or KFF's score for every pool row, once these rows are labelled."""
        if strategy == "KFF":
            return kernel_distance(squared_gaps(self.X, self.X[rows]), gamma)
        return closeness(decision(self.X[rows], self.y[rows], gamma, self.X))

    def run(self, strategy: str, budget: int, gamma: float) -> Rows:
        """The first two rows, and then the queries of "SIMPLE", "KFF" or "Random"."""
        rows = np.arange(2 + budget)  # the pool is shuffled, so these are Random's
        if strategy != "Random":
            for count in range(2, 2 + budget):
                scores = self.scores(strategy, rows[:count], gamma)
                scores[rows[:count]] = -np.inf
                rows[count] = scores.argmax()
        return rows
