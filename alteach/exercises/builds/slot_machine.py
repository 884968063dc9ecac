"""The other side of a bandit game, which records what a student's player really pulls."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import require

# A fair draw lets a rival explanation become this much likelier in at most one game of
# as many, however long the game is (Ville's inequality). A check has under 20 rivals.
_ODDS = 1e9


class SlotMachine:
    """Pays from a table with one row of rewards for each trial, until `purse` is spent.

    A purse lets a player's weights move so far and no further, whatever its luck.
    """

    def __init__(self, rewards: Iterable[Floats], purse: float = math.inf) -> None:
        self.rewards, self.purse = list(rewards), purse
        self.arms: list[int] = []
        self.won: list[float] = []

    def pull(self, arm: Any) -> float:
        """Play one trial, and return that arm's reward."""
        self._require_one_pull_a_trial(len(self.arms) < len(self.rewards), "more often")
        paying, number = self.rewards[len(self.arms)], np.asarray(arm)
        require(
            number.size == 1
            and number.dtype.kind in "iuf"
            and number.item() in range(len(paying)),
            f"In trial {len(self.arms) + 1}, pull takes the number of one arm, from 0 to "
            f"{len(paying) - 1}, but you gave it {arm!r:.80}.",
        )
        self.arms.append(int(number.item()))
        self.won.append(min(float(paying[self.arms[-1]]), self.purse))
        self.purse -= self.won[-1]
        return self.won[-1]

    def require_finished(self) -> None:
        """Reject a player that stopped early."""
        pulls = len(self.arms)
        self._require_one_pull_a_trial(pulls == len(self.rewards), f"only {pulls} times")

    def require_fair_draws(
        self, p: Floats, eta: float, slips: Iterable[tuple[Floats, str]] = ()
    ) -> None:
        """Reject pulls that some other rule explains far better than draws from p.

        Each slip is a table like p, and its words. No row may depend on its own trial's
        pull, or a later one.
        """
        pulled, m = (np.arange(len(p)), self.arms), p.shape[1]
        on_top = np.isclose(p, p.max(axis=1, keepdims=True))
        greedy = on_top / on_top.sum(axis=1, keepdims=True), np.eye(m)[p.argmax(axis=1)]
        rivals = [
            *((each, "you always pull the most probable arm") for each in greedy),
            (np.full(p.shape, 1 / m), "you pull all the arms about equally often"),
            ((p - eta / m) / (1 - eta), "you pull the unlikely arms too seldom"),
            *slips,
            (self._habits(p), "your pulls do not follow them"),
        ]
        evidence = [
            np.log(np.maximum(chances[pulled], 1e-300) / p[pulled]).sum()
            for chances, _ in rivals
        ]
        require(
            max(evidence) < np.log(_ODDS),
            f"Your numbers are right, but {rivals[np.argmax(evidence)][1]}. Draw each arm "
            "at random, with the same probabilities p that you use in the update.",
        )

    def _habits(self, p: Floats) -> Floats:
        """A rival for slips with no name: how often each rank in p was pulled before."""
        ranks = p.argsort(axis=1).argsort(axis=1)
        pulls = np.eye(p.shape[1])[ranks[np.arange(len(p)), self.arms]]
        earlier = pulls.cumsum(axis=0) - pulls + 0.5
        return np.take_along_axis(earlier / earlier.sum(axis=1, keepdims=True), ranks, 1)

    def _require_one_pull_a_trial(self, condition: bool, how_often: str) -> None:
        require(
            condition,
            f"The game has {len(self.rewards)} trials, but you call pull {how_often}. Call "
            "it once in each trial, and keep the reward if you need it again.",
        )
