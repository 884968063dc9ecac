"""Discriminative batch mode."""

import numpy as np

from alteach.arrays import Floats
from alteach.plain.logistic import log_likelihoods

__book__ = ["optimism"]


def doubts(logs: Floats) -> Floats:
    """Each row's entropy, in natural logarithms, from its two log-likelihoods."""
    return -(np.exp(logs) * logs).sum(axis=1)


def optimism(f: Floats, counts: Floats, entropy_weight: float) -> float:
    """How well the outputs f explain the labels, less their doubt about the other rows.

    `counts` has the share of each row's label −1 and +1, known or guessed. Guo and
    Schuurmans (2007), "Discriminative batch mode active learning", NIPS, as cited by Gu,
    Zhang and Han (2014).
    """
    logs, left_out = log_likelihoods(f), 1 - counts.sum(axis=1)
    return float(np.vdot(counts, logs) - entropy_weight * left_out @ doubts(logs))
