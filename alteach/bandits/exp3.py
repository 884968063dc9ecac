"""EXP3: exponential weights for exploration and exploitation."""

from typing import Self

from alteach.arrays import Floats
from alteach.bandits.checks import check_play
from alteach.bandits.weights import ExponentialWeights
from alteach.checks import check_count
from alteach.plain import exp3


class Exp3(ExponentialWeights):
    """Play arms almost as well as the best one, whatever their rewards turn out to be.

    Draw an arm from `probabilities()`, play it, and go on with `update(arm, reward)`.

    Args:
        arms: The number of arms.
        eta: The share of probability spent on exploring, above 0 and at most 1. By
            default guess-and-double sets it, and halves it as the rewards add up.
    """

    def __init__(self, arms: int, eta: float | None = None) -> None:
        check_count("arms", arms)
        super().__init__(arms, eta, first_epoch=0)

    def probabilities(self) -> Floats:
        """The chance of playing each arm: mostly its weight, partly an even share."""
        return exp3.probabilities(self.weights, self.eta)

    def update(self, arm: int, reward: float) -> Self:
        """The bandit to use after playing `arm` and receiving a reward from 0 to 1."""
        p = self.probabilities()
        check_play(arm, reward, len(p))
        return self.credit(exp3.estimates(p, arm, reward), arms=len(p))
