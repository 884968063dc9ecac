"""The other side of a bandit game, which records what a student's player really pulls."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import require

# A fair draw lets a rival explanation become this much likelier in at most one game of
# as many, however long the game is (Ville's inequality).
_ODDS = 1e9


class SlotMachine:
    """Pays from a table with one row of rewards for each trial."""

    def __init__(self, rewards: Iterable[Floats]) -> None:
        self.rewards = list(rewards)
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
        self.won.append(float(paying[self.arms[-1]]))
        return self.won[-1]

    def require_finished(self) -> None:
        """Reject a player that stopped early."""
        pulls = len(self.arms)
        self._require_one_pull_a_trial(pulls == len(self.rewards), f"only {pulls} times")

    def require_fair_draws(self, p: Floats, eta: float) -> None:
        """Reject pulls that some other rule explains far better than draws from p."""
        played, m = p[np.arange(len(p)), self.arms], p.shape[1]
        on_top = np.isclose(p, p.max(axis=1, keepdims=True))
        greedy = np.isclose(played, p.max(axis=1)) / on_top.sum(axis=1)
        for chances, problem in [
            (greedy, "you always pull the most probable arm"),
            (np.full(len(p), 1 / m), "you pull all the arms about equally often"),
            ((played - eta / m) / (1 - eta), "you pull the unlikely arms too seldom"),
        ]:
            evidence = np.log(np.maximum(chances, 1e-300) / played).sum()
            require(
                evidence < np.log(_ODDS),
                f"Your numbers are right, but {problem}. Draw each arm at random, with "
                "the probabilities p.",
            )

    def _require_one_pull_a_trial(self, condition: bool, how_often: str) -> None:
        require(
            condition,
            f"The game has {len(self.rewards)} trials, but you call pull {how_often}. Call "
            "it once in each trial, and keep the reward if you need it again.",
        )
