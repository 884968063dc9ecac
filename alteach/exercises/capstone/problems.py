"""The race's problems, and their folds."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, frozen

__book__ = ["BUDGET", "FURTHER", "PRACTICE"]

BUDGET = 30  # queries, after the two free labels
TEST_ROWS = 1000  # at most


@dataclass(frozen=True)
class Problem:
    """A data set, with the settings under which everyone races on it.

    Attributes:
        name: Its name in `datasets.load`.
        title: Its name in a picture.
        gamma: The setting of `KernelSVM`.
        pool_size: The rows in each pool.
        count: The number of folds.
    """

    name: str
    title: str
    gamma: float | Literal["scale"]
    pool_size: int = 400
    count: int = 10


# All were fixed when only Random had been run. The first four have the playground's
# settings. The real ones are those reported as CC BY on which 30 random labels gain most
# over guessing the commoner class: two that can fill a pool of 400, and one of the rest.
PRACTICE = (
    Problem("xor", "XOR", 5.0),
    Problem("ring", "Ring", 5.0),
    Problem("satellites", "Satellites", 5.0),
    Problem("concentric_rings", "Concentric Rings", 5.0),
    Problem("australian", "Australian", "scale"),
    Problem("image", "Image", "scale"),
)
FURTHER = Problem("heart", "Heart", "scale", pool_size=170, count=20)


@dataclass(frozen=True, eq=False)
class Split:
    """A pool, whose first two rows are one of each class, and a test set. Labels are ±1."""

    X: Floats
    y: Labels
    X_test: Floats
    y_test: Labels
    seed: int


@cache
def splits_of(problem: Problem, seed: int) -> tuple[Split, ...]:
    """The very folds that `Folds` draws, which itself needs scikit-learn."""
    data = datasets.load(problem.name)
    rngs = (np.random.default_rng([seed, index]) for index in range(problem.count))
    return tuple(_split(data, problem.pool_size, rng) for rng in rngs)


def _split(data: datasets.Dataset, size: int, rng: np.random.Generator) -> Split:
    order = rng.permutation(len(data.y))
    firsts = np.unique(data.y[order], return_index=True)[1]
    order = np.append(order[firsts], np.delete(order, firsts))[: size + TEST_ROWS]
    X, y = data.X[order], frozen(data.y[order])
    # Each of the pool's features runs from −1 to 1, rounded just as MinMaxScaler rounds.
    low, span = X[:size].min(axis=0), np.ptp(X[:size], axis=0)
    scale = 2 / np.where(span > 0, span, 1)
    X = frozen(X * scale + (-1 - low * scale))
    return Split(X[:size], y[:size], X[size:], y[size:], int(rng.integers(2**31)))
