"""Whether ALBL's bandit learns. The design was fixed before any run.

The protocol is that of Baram, El-Yaniv and Luz (2004), with no buffer and fewer folds. The
experts are SIMPLE, KFF and random sampling, and ALBL is told that the whole pool is its budget.

1. ALBL is compared with a constant reward, and with the same experts taking turns.
2. A bad expert joins them. A bandit that learns must give it less weight than SIMPLE, and
   less than a constant reward gives it. A third reward, for finding the model's mistakes,
   tests whether the bandit could do so in runs of this length.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from alteach.arrays import Floats
from alteach.core import Answer, State, Step, Strategy
from alteach.evaluation.experiment import run_fold
from alteach.plain.deficiency import mean_of
from alteach.replication import beyond
from alteach.replication.baram.runs import SETS, BaramRun, fold_count, folds_of
from alteach.replication.beyond import ConstantReward, frame, mean_row, unbuffered
from alteach.replication.experiment import Record, Study
from alteach.replication.results import Results
from alteach.session import Learner
from alteach.strategies import KFF, Albl, Random, Simple, TakeTurns

__book__ = [
    "EXPERTS",
    "PLAINER",
    "PROGRESS",
    "REWARDS",
    "ablation_table",
    "bad_expert_table",
    "weight_table",
    "weights",
]

PROGRESS = np.linspace(0, 1, 11)  # the shares of a run at which the weights are kept
PLAINER = {"Constant reward": "ALBL constant", "Taking turns": "ALBL's experts in turn"}
REWARDS = {
    "ALBL": "ALBL with Surest",
    "Constant reward": "ALBL constant with Surest",
    "Mistakes": "ALBL mistakes with Surest",
}
EXPERTS = ("SIMPLE", "KFF", "Surest", "Random")


@dataclass(frozen=True)
class Surest(Strategy):
    """A plainly bad expert: ask the row that is farthest from the boundary."""

    def score(self, state: State) -> Floats:
        """The opposite of SIMPLE's."""
        return -Simple().score(state)


@dataclass(frozen=True)
class MistakeReward:
    """A reward that plainly depends on the row asked."""

    def __call__(self, answer: Answer) -> float:
        """1 if the model had the row wrong before it was told, and else 0."""
        return float(answer.before.predict(np.array([answer.row]))[0] != answer.after.y[-1])


@dataclass(frozen=True)
class WeighedRun(BaramRun):
    """A run of ALBL that also keeps each expert's weight, at each share in `PROGRESS`."""

    def run(self, index: int, given: Record) -> Record:
        assert isinstance(self.strategy, Albl)
        names = [*(expert.name for expert in self.strategy.panel), "Random"]
        measures = {f"weight {name}": partial(_weight, j) for j, name in enumerate(names)}
        fold = folds_of(self.data, self.folds)[index]
        learner = Learner(self.svm(given), self.strategy, buffer=self.buffer)
        trace = run_fold(fold, {self.name: learner}, self.budget, measures)[self.name]
        steps = np.rint(PROGRESS * (len(trace.accuracy) - 1)).astype(int)
        kept = {name: v[steps].round(3).tolist() for name, v in trace.measures.items()}
        area = round(float(trace.accuracy[1:].mean()), 8)
        return {"seed": fold.seed, "area": area, **kept}


def runs(data: str) -> list[BaramRun]:
    """Every run on one set. The second question gets half as many folds as the first."""
    folds, budget = fold_count(data) * 2 // 5, len(folds_of(data, 1)[0].y) - 2
    albl = Albl(budget=budget)
    burdened = replace(albl, experts=(Simple(), KFF(), Surest()))
    plan = [
        ("Random", Random(), folds),
        ("SIMPLE", Simple(), folds),
        ("ALBL", albl, folds),
        (PLAINER["Constant reward"], replace(albl, reward=ConstantReward()), folds),
        (PLAINER["Taking turns"], TakeTurns((Simple(), KFF(), Random())), folds),
        ("Surest", Surest(), folds // 2),
    ]
    for name, reward in zip(
        REWARDS, (None, ConstantReward(), MistakeReward()), strict=True
    ):
        plan.append((REWARDS[name], replace(burdened, reward=reward), folds // 2))
    return [
        (WeighedRun if isinstance(strategy, Albl) else BaramRun)(
            data, unbuffered(name), count, strategy, buffer=0
        )
        for name, strategy, count in plan
    ]


def ablation_table(results: Results) -> pd.DataFrame:
    """ALBL's deficiency, and how much each plainer rule adds to it."""
    return _against(results, "ALBL", PLAINER | {"SIMPLE": "SIMPLE"})


def bad_expert_table(results: Results) -> pd.DataFrame:
    """The same with the bad expert, for the other rewards and for that expert alone."""
    others = {name: run for name, run in REWARDS.items() if name != "ALBL"}
    return _against(results, REWARDS["ALBL"], others | {"Surest": "Surest"})


def weights(results: Results, reward: str, expert: str) -> Floats:
    """An expert's mean weight in the runs with the bad one, as (sets, `PROGRESS`)."""
    name = unbuffered(REWARDS[reward])
    return np.array(
        [results.values(f"weight {expert}", d, [name])[0].mean(0) for d in SETS]
    )


def weight_table(results: Results) -> pd.DataFrame:
    """Each expert's last weight under each reward. The errors are those between sets."""
    return frame(
        {r: {e: mean_of(weights(results, r, e)[:, -1]) for e in EXPERTS} for r in REWARDS}
    )


def _weight(expert: int, step: Step) -> float:
    assert isinstance(step.strategy, Albl)
    return float(step.strategy.weights[expert])


def _against(results: Results, albl: str, rivals: dict[str, str]) -> pd.DataFrame:
    table = {
        data: {"ALBL": beyond.deficiency(results, data, albl)}
        | {
            f"{name} less ALBL": beyond.difference(results, data, run, albl)
            for name, run in rivals.items()
        }
        for data in SETS
    }
    return frame(table | {"mean": mean_row(table, SETS)})


def _report(results: Results) -> str:
    tables = {
        "Deficiency, with SIMPLE, KFF and random sampling as the experts": ablation_table,
        "Deficiency, when they are joined by Surest, a bad expert": bad_expert_table,
        "The four experts' weights at the end, under each reward": weight_table,
    }
    return "\n\n".join(
        f"{title}:\n{table(results).map(format).to_string()}"
        for title, table in tables.items()
    )


STUDIES = [
    Study(
        "albl",
        "Whether ALBL's bandit learns",
        [run for data in SETS for run in runs(data)],
        _report,
    )
]
