"""What the stopping rule saves and costs, on every kind of set that we have.

Run `python -m benchmarks.stopping [FOLDER]`, which takes about seven minutes. A folder
keeps the runs, so that other settings can be tried at once. The settings were chosen on
the tuning half alone. A cost is in points of accuracy, or of F1 for a 2% class, against
labelling the whole pool. A rule that never fires saves nothing and costs nothing.
"""

import pickle
import sys
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from alteach.session.stopping import LEAST_LABELS, THRESHOLD, WINDOW, agreement
from benchmarks.stopping_runs import Case, Run, cases, record


class Trial:
    """A recorded run, on which a rule can be tried."""

    def __init__(self, case: Case, model: str, folder: Path) -> None:
        path = folder / f"{case.kind} {case.name} {model}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(record(case, model)))
        run: Run = pickle.loads(path.read_bytes())
        self.case, self.model, self.run, checks = case, model, run, []
        for (_, before), (count, after) in pairwise(run.predicted.items()):
            classes, told = np.unique(run.told[:count], return_counts=True)
            fewest = told.min() if np.isin(classes, after).all() else 0
            checks.append((count, agreement(before, after, classes), fewest))
        self.checks = pd.DataFrame(checks, columns=["labels", "agreement", "fewest"])

    def outcome(self, threshold: float, window: int, least: int) -> dict[str, Any]:
        """Where the rule first fires, and what comes of stopping there."""
        run, checks, size = self.run, self.checks, len(self.run.told)
        is_steady = checks.agreement.rolling(window).mean() >= threshold
        stop = min(checks.labels[is_steady & (checks.fewest >= least)], default=size)
        return {
            "kind": self.case.kind,
            "name": self.case.name,
            "model": self.model,
            "pool": size,
            "stop": stop,
            "never": stop == size,
            "saved": 100 * (1 - stop / size),
            "cost": 100 * (run.score[size] - run.score[stop]),
            "margin_stop": run.margin_empty or size,
            "margin_never": run.margin_empty is None,
            "margin_saved": 100 * (1 - (run.margin_empty or size) / size),
        }


def outcomes(trials: list[Trial], *settings: Any) -> pd.DataFrame:
    """One row a run."""
    return pd.DataFrame(trial.outcome(*settings) for trial in trials)


def summary(runs: pd.DataFrame) -> dict[str, float]:
    """The figures by which a rule is judged."""
    return {
        "runs": len(runs),
        "never": runs.never.sum(),
        "median stop": runs.stop.median(),
        "% saved": runs.saved.mean(),
        "cost": runs.cost.mean(),
        "cost if fired": runs.cost[~runs.never].mean(),
        "worst": runs.cost.max(),
        "over 2": (runs.cost > 2).sum(),
    }


def show(title: str, table: pd.DataFrame) -> None:
    """Print a table whole."""
    print(f"\n{title}\n{table.round(1).to_string()}")


def main(folder: Path) -> None:
    """Try the settings on one half, and report ours on both."""
    trials = [Trial(case, model, folder) for case in cases() for model in case.models]
    tuning = [trial for trial in trials if trial.case.for_tuning]
    settings = product((0.95, 0.97, 0.98, 0.985, 0.99, 0.995), (3, 4, 5), (0, 5, 10, 20))
    tried = {str(each): summary(outcomes(tuning, *each)) for each in settings}
    show("Tuning half, by (threshold, window, labels a class)", pd.DataFrame(tried).T)
    for half, part in ("Tuning", tuning), ("Other", [t for t in trials if t not in tuning]):
        runs = outcomes(part, THRESHOLD, WINDOW, LEAST_LABELS)
        groups = [*runs.groupby("kind"), *runs.groupby("model"), ("all", runs)]
        groups.append(("all, at 0.99 over 3 with no least", outcomes(part, 0.99, 3, 0)))
        show(f"{half} half", pd.DataFrame({name: summary(g) for name, g in groups}).T)
        svm = runs[runs.model == "svm"].groupby("kind")
        margin = svm.agg({"name": "size", "never": "sum", "margin_never": "sum"})
        margin = margin.join(svm[["saved", "margin_saved"]].mean())
        show("Its SVMs, against the margin rule", margin.rename(columns={"name": "runs"}))
        show("Its runs", runs.drop(columns=["never", "margin_never", "margin_saved"]))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if len(sys.argv) > 1 else scratch)
        kept.mkdir(exist_ok=True)
        main(kept)
