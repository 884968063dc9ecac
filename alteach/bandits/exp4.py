"""EXP4: EXP3 with experts' advice."""

from typing import Any, Self

from alteach.arrays import Floats
from alteach.bandits.checks import as_advice, check_play
from alteach.bandits.weights import ExponentialWeights
from alteach.checks import check_count
from alteach.plain import exp4


class Exp4(ExponentialWeights):
    """Play arms almost as well as the best of several experts who advise on them.

    In each trial, the advice is one probability vector over the arms from each expert.
    Draw an arm from `probabilities(advice)`, play it, and go on with
    `update(advice, arm, reward)`. The regret bound needs one expert to advise uniformly.

    Args:
        experts: The number of experts.
        eta: The share of probability spent on exploring, above 0 and at most 1. By
            default guess-and-double sets it, and halves it as the rewards add up.
        first_epoch: The earliest epoch in which guess-and-double may begin.
    """

    def __init__(
        self, experts: int, eta: float | None = None, *, first_epoch: int = 0
    ) -> None:
        check_count("experts", experts)
        super().__init__(experts, eta, first_epoch)

    def probabilities(self, advice: Any) -> Floats:
        """The chance of playing each arm, given advice of the shape (experts, arms)."""
        return self.mix(as_advice(advice, len(self.weights)))

    def mix(self, advice: Floats) -> Floats:
        """Mostly the weighted advice, partly an even share. The advice is not checked."""
        return exp4.probabilities(self.weights, advice, self.eta)

    def update(self, advice: Any, arm: int, reward: float) -> Self:
        """The bandit to use after playing `arm` and receiving a reward from 0 to 1."""
        advice = as_advice(advice, len(self.weights))
        p = self.mix(advice)
        check_play(arm, reward, len(p))
        return self.credit(exp4.estimates(advice[:, arm], p[arm], reward), arms=len(p))
