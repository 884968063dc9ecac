"""Kernel farthest-first: section 4.3 of Baram, El-Yaniv and Luz (2004)."""

from dataclasses import dataclass, replace

import numpy as np

from alteach.arrays import Floats
from alteach.core import Choice, State, Strategy
from alteach.core.strategy import choose_greedily
from alteach.plain.kff import kernel_distance


@dataclass(frozen=True)
class KFF(Strategy):
    """Ask the row farthest, in the model's kernel space, from every labelled row.

    Within a batch, each row chosen counts as labelled when the next is chosen. It needs no
    trained model, and with no labels at all it starts from a random row.
    """

    needs_model = False

    def score(self, state: State) -> Floats:
        """The kernel distance from each row to the nearest labelled row."""
        space = state.model.space
        gaps = space.squared_gaps(state.labelled)[state.unlabelled]
        return kernel_distance(gaps, space.kernel.gamma)

    def select(self, state: State) -> Choice:
        """Take the next steps of the farthest-first traversal."""

        def cover(known: State, at: int) -> State:
            return replace(known, labelled=np.append(known.labelled, known.unlabelled[at]))

        batch, scores = choose_greedily(state, self.score, cover, state)
        return Choice(state.unlabelled[batch], scores)
