"""The plain SVM's probabilities, now and after one more label."""

import numpy as np

from alteach.arrays import Floats, Labels, Rows
from alteach.plain.svm import solve


def probabilities(K: Floats, labelled: Rows, y: Labels) -> Floats:
    """Each pool row's chances of −1 and of +1, from the pool's kernel and the labels y."""
    f = K[:, labelled] @ solve(K[np.ix_(labelled, labelled)], y)
    return 1 / (1 + np.exp(np.outer(f, [1, -1])))


def futures(K: Floats, labelled: Rows, y: Labels, candidates: Rows) -> Floats:
    """The same after each refit, shaped (candidates, supposed answer, rows, classes)."""
    return np.array(
        [
            [
                probabilities(K, np.append(labelled, row), np.append(y, answer))
                for answer in (-1, 1)
            ]
            for row in candidates
        ]
    )
