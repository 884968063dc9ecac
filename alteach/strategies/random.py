"""Passive learning: the baseline that every strategy must beat."""

from dataclasses import dataclass

import numpy as np

from alteach.arrays import Floats
from alteach.core import State, Strategy


@dataclass(frozen=True)
class Random(Strategy):
    """Ask any unlabelled row, each with the same chance."""

    needs_model = False

    def score(self, state: State) -> Floats:
        """Every row ties, and ties fall at random."""
        return np.zeros(len(state.unlabelled))
