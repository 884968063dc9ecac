"""Classification entropy."""

import numpy as np

from alteach.arrays import Labels
from alteach.plain.self_conf import entropy

__book__ = ["split_entropy"]


def split_entropy(predicted: Labels, classes: Labels) -> float:
    """The entropy, in bits, of the shares in which predictions fall into the classes.

    Section 6 of Baram, El-Yaniv and Luz (2004), "Online choice of active learning
    algorithms", JMLR 5.
    """
    counts = np.array([np.count_nonzero(predicted == label) for label in classes])
    return abs(float(entropy(counts / max(len(predicted), 1))))
