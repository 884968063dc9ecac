"""A small session on which checks try a student's strategy."""

import numpy as np

from alteach import datasets
from alteach.core import State
from alteach.models import KernelSVM
from alteach.session import Learner, Session


def sample_state(rng: np.random.Generator) -> State:
    """30 to 50 random rows of XOR, of which the first 12 are labelled, six of each class."""
    xor = datasets.load("xor")
    order = rng.permutation(len(xor.y))
    start = np.concatenate([order[xor.y[order] == label][:6] for label in (-1, 1)])
    rows = np.r_[start, order[~np.isin(order, start)][: rng.integers(18, 39)]]
    labels = dict(enumerate(xor.y[start]))
    return Session(xor.X[rows], Learner(KernelSVM()), labels).state
