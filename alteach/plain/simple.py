"""SIMPLE, or margin sampling."""

import numpy as np

from alteach.arrays import Floats

__book__ = ["closeness"]


def closeness(f: Floats) -> Floats:
    """The nearer a decision value is to the boundary, the higher it scores.

    Tong and Koller (2001), "Support vector machine active learning with applications to
    text classification", JMLR 2, as cited in section 4.1 of Baram, El-Yaniv and Luz (2004),
    "Online choice of active learning algorithms", JMLR 5.
    """
    if f.ndim == 1:
        return -np.abs(f)
    runner_up, winner = np.sort(f, axis=1)[:, -2:].T  # three or more classes
    return runner_up - winner
