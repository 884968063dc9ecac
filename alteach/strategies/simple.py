"""SIMPLE: section 4.1 of Baram, El-Yaniv and Luz (2004)."""

from dataclasses import dataclass

from alteach.arrays import Floats
from alteach.core import State, Strategy
from alteach.plain.simple import closeness


@dataclass(frozen=True)
class Simple(Strategy):
    """Ask the row nearest the decision boundary: uncertainty, or margin, sampling.

    With three or more classes, that is the row whose two best classes are closest.
    A batch holds the nearest rows, however alike they are.
    """

    name = "SIMPLE"

    def score(self, state: State) -> Floats:
        """The nearer a row is to the boundary, the higher it scores."""
        return closeness(state.model.decision(state.unlabelled))
