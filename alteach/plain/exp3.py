"""EXP3, and guess-and-double.

Auer, Cesa-Bianchi, Freund and Schapire (2002), "The nonstochastic multiarmed bandit
problem", SIAM Journal on Computing 32(1), as cited in section 5 of Baram, El-Yaniv and Luz
(2004), "Online choice of active learning algorithms", JMLR 5.
"""

import math

import numpy as np

from alteach.arrays import Floats

__book__ = ["epoch_for", "estimates", "probabilities", "reweigh"]


def probabilities(weights: Floats, eta: float) -> Floats:
    """The chance of playing each arm, from weights that sum to 1."""
    return (1 - eta) * weights + eta / len(weights)


def estimates(p: Floats, arm: int, reward: float) -> Floats:
    """Every arm's estimated reward: importance-weighted if it was played, and else 0."""
    return np.where(np.arange(len(p)) == arm, reward / p[arm], 0)


def reweigh(log_weights: Floats, estimates: Floats, eta: float, arms: int) -> Floats:
    """Multiply each weight by exp(η · estimate / arms), by adding to its logarithm."""
    return log_weights + eta * estimates / arms


def epoch_for(gain: float, epoch: int, arms: int, rivals: int) -> int:
    """The first epoch r, from `epoch` on, whose guess one more trial cannot overrun.

    Args:
        gain: The largest estimated gain so far.
        epoch: The current epoch.
        arms: The number of arms.
        rivals: The number of weights: arms for EXP3, experts for EXP4.
    """
    first_guess = arms * math.log(max(rivals, 2)) / (math.e - 1)  # ln 1 would never grow
    while gain > first_guess * 4**epoch - arms * 2**epoch:  # Γ_r − m / η_r
        epoch += 1
    return epoch
