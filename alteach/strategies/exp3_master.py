"""The simpler master in section 5 of Baram, El-Yaniv and Luz (2004)."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from alteach.bandits import Exp3
from alteach.core import Answer, Choice, State
from alteach.plain.exp3 import estimates
from alteach.strategies.master import PAPERS_EXPERTS, Experts, Master
from alteach.strategies.rewards import Reward, check_reward, earned


class Draw(NamedTuple):
    """Which expert chose a batch, with what chance, and its own memo."""

    expert: int
    p: float
    memo: Any


@dataclass(frozen=True, eq=False)
class Exp3Master(Master):
    """Let EXP3 draw one expert for each query, and credit that expert with the reward.

    Each step of a simulated run has the `notes` "expert" (its position), "probabilities"
    (one an expert), "eta", "weights" and "last_reward". The expert drawn chooses a whole
    batch, and is credited for each answer.

    Args:
        experts: Any strategies or scoring functions.
        eta: The share of probability spent on exploring; by default guess-and-double
            sets it. With 1 the experts are drawn evenly, whatever they earn.
        reward: As for `Comb`.
    """

    experts: Experts = PAPERS_EXPERTS
    eta: float | None = None
    reward: Reward = "cem"

    name = "EXP3"

    def __post_init__(self) -> None:
        check_reward(self.reward)
        super().__post_init__()
        self._start(Exp3(len(self.panel), self.eta))

    def select(self, state: State) -> Choice:
        """Draw an expert, and ask what it would ask."""
        p = self.bandit.probabilities()
        j = int(state.rng.choice(len(p), p=p))
        choice = self.panel[j].select(state)
        notes = {"expert": j, "probabilities": p, **self._bandit_notes()}
        return replace(choice, notes=notes, memo=Draw(j, float(p[j]), choice.memo))

    def learn(self, answer: Answer) -> Self:
        """Credit the expert that chose the row."""
        (j, p, its_memo), experts = answer.memo, list(self.panel)
        reward = earned(self.reward, answer)
        credit = estimates(np.full(len(experts), p), j, reward)
        experts[j] = experts[j].learn(replace(answer, memo=its_memo))
        return self._successor(
            self.bandit.credit(credit, len(experts)), tuple(experts), reward
        )

    def recall_memo(self, memo: Any) -> Draw:
        """The draw behind a half-answered batch."""
        j, p, its_memo = memo
        return Draw(j, p, self.panel[j].recall_memo(its_memo))
