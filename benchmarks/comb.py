"""COMB against its three experts' scoring, and the bandits over a million trials."""

import time
from collections import Counter
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from alteach import Folds, Learner, Session, datasets
from alteach.arrays import Floats
from alteach.bandits import Exp3, Exp4
from alteach.core import State, Strategy
from alteach.models import KernelSVM
from alteach.strategies import KFF, Comb, SelfConf, Simple

TARGET = 1.3
QUERIES = 80
TRIALS = 1_000_000


@dataclass(frozen=True)
class Timed(Strategy):
    """An expert that adds its scoring time to a shared clock."""

    expert: Strategy
    clock: Counter[str]

    def score(self, state: State) -> Floats:
        start = time.process_time_ns()
        scores = self.expert.score(state)
        self.clock["scoring"] += time.process_time_ns() - start
        return scores


def overhead(name: str, pool_size: int) -> None:
    """Time a whole COMB session, refits included, and the experts' share of it."""
    data = datasets.load(name)
    fold = Folds(data.X, data.y, pool_size=pool_size)[0]
    clock: Counter[str] = Counter()
    comb = Comb(experts=[Timed(e, clock) for e in (Simple(), SelfConf(), KFF())])
    session = Session(fold.X, Learner(KernelSVM(), comb), dict(enumerate(fold.y[:2])))
    start = time.process_time_ns()
    for _ in range(QUERIES):
        rows = session.ask()
        session.tell(rows, fold.y[rows])
    total = time.process_time_ns() - start
    ratio = total / clock["scoring"]
    print(
        f"COMB on {name}, pool {pool_size}: {total / QUERIES / 1e6:.1f} ms a query, "
        f"{ratio:.2f}× its experts' scoring "
        f"(target {TARGET}×: {'met' if ratio <= TARGET else 'MISSED'})"
    )


def endurance() -> None:
    """Play a game in which plain weights would overflow within a few thousand trials."""
    three, four = Exp3(2, eta=0.5), Exp4(2)
    advice, rewards = np.array([[1, 0], [0.5, 0.5]]), (0.9, 0.2)
    for chance in np.random.default_rng(0).random(TRIALS):
        arm = int(chance < three.probabilities()[1])
        three = three.update(arm, rewards[arm])
        arm = int(chance < four.mix(advice)[1])
        four = four.update(advice, arm, rewards[arm])
    print(f"After {TRIALS:,} trials: {three}, estimating {three.gains / TRIALS} a trial")
    print(f"After {TRIALS:,} trials: {four}, estimating {four.gains / TRIALS} a trial")


def main() -> None:
    with threadpool_limits(1):
        for name, pool_size in [("banana", 200), ("image", 1000), ("twonorm", 5000)]:
            overhead(name, pool_size)
        endurance()


if __name__ == "__main__":
    main()
