"""Our runs of the benchmark of Lu et al. (2023), beside their published figures."""

import json
from importlib import resources
from typing import Any

import numpy as np
import pandas as pd

from alteach.evaluation import Estimate
from alteach.plain.deficiency import mean_of
from alteach.replication.beyond import frame
from alteach.replication.experiment import Study
from alteach.replication.lu.runs import LuRun
from alteach.replication.printed import beside
from alteach.replication.results import Results
from alteach.strategies import KFF, Albl, Committee, CoverFirst, Random, Simple

__book__ = [
    "LARGE",
    "SETS",
    "SMALL",
    "area",
    "lead",
    "lead_table",
    "split_table",
    "their_area",
    "their_lead",
]

STRATEGIES = (Random(), Simple(), KFF(), Committee(), Albl(), CoverFirst())

SMALL = ("sonar", "heart", "wdbc", "australian", "diabetis", "german", "splice")
LARGE = ("banana", "ringnorm", "twonorm")
SETS = SMALL + LARGE
# These refit for each member or each answer, so they run on the three smallest sets.
COSTLY = ("Committee", "ALBL")
THEIR_NAMES = {
    "Random": "Uniform",
    "SIMPLE": "US-C",
    "KFF": "Core-Set",
    "Committee": "QBC",
    "ALBL": "ALBL",
}
SINGLY = "SIMPLE singly"  # one label at a time, exactly as they ran it

LEGEND = """\
Ours is the mean ± its standard error, over 20 splits (3 on banana, ringnorm and twonorm).
In brackets is the figure that Lu et al. publish, over 100 splits (10 on those three).
They ask one row at a time. Our batches are 5% of the labels so far (10% on those three).
Their committee has four kinds of model, where ours has ten bagged SVMs.
Their ALBL's experts are two logistic regressions and HintSVM; ours are SIMPLE and KFF.
Our splice, ringnorm and twonorm have other rows than theirs, and our german may too."""


def _published(part: str) -> dict[str, Any]:
    file = resources.files("alteach.replication.lu") / "published.json"
    return json.loads(file.read_text("utf-8"))[part]


RUNS = [
    LuRun(data, s.name, 3, s, 0.1) if data in LARGE else LuRun(data, s.name, 20, s, 0.05)
    for data in SETS
    for s in STRATEGIES
    if s.name not in COSTLY or data in SMALL[:3]
]
SINGLE_RUNS = [
    LuRun(data, SINGLY, len(areas), Simple(), 0)
    for data, areas in _published("splits").items()
]


def area(results: Results, data: str, name: str) -> Estimate:
    """Our mean area under the budget curve."""
    return mean_of(results.values("area", data, [name], "lu")[0])


def lead(results: Results, data: str, name: str, rival: str = "Random") -> Estimate:
    """A strategy's area less its rival's, with the paired error."""
    own, other = results.values("area", data, [name, rival], "lu")
    return mean_of(own - other)


def their_area(data: str, name: str) -> Estimate:
    """Their published mean for the counterpart of a strategy, with its standard error."""
    mean, deviation = _published("areas")[data][THEIR_NAMES[name]]
    return Estimate(mean, deviation / (10 if data in LARGE else 100) ** 0.5)


def their_lead(data: str, name: str) -> float:
    """The same, less their figure for random sampling."""
    return their_area(data, name).value - their_area(data, "Random").value


def lead_table(results: Results) -> pd.DataFrame:
    """In points: the area of random sampling, and each strategy's lead over it."""
    table: dict[str, dict[str, str]] = {data: {} for data in SETS}
    for run in RUNS:
        data, name = run.data, run.name
        if name == "Random":
            ours, theirs = area(results, data, name), their_area(data, name).value
        else:
            ours = lead(results, data, name)
            theirs = their_lead(data, name) if name in THEIR_NAMES else np.nan
        cell = format(Estimate(100 * ours.value, 100 * ours.error))
        table[data][name] = (
            cell if np.isnan(theirs) else beside(cell, f"{100 * theirs:.2f}")
        )
    return frame(table)[[s.name for s in STRATEGIES]].fillna("not run")


def split_table(results: Results) -> pd.DataFrame:
    """SIMPLE's area on single splits: theirs, ours one row at a time, and ours in batches."""
    table = {}
    for data, theirs in _published("splits").items():
        singly, batched = results.values("area", data, [SINGLY, "SIMPLE"], "lu")
        for seed, ours in enumerate(zip(singly, batched, strict=True)):
            cells = zip(
                ("Theirs", "Ours", "In batches"), (theirs[seed], *ours), strict=True
            )
            table[f"{data} {seed}"] = dict(cells)
    return frame(table).round(5)


def _report(results: Results) -> str:
    return (
        "The area under random sampling's curve, and each strategy's lead over it, in "
        f"points:\n{lead_table(results).to_string()}\n{LEGEND}\n\n"
        f"SIMPLE's area on some of their own splits:\n{split_table(results).to_string()}"
    )


STUDIES = [
    Study("lu", "Lu et al.'s benchmark, on the sets we share", RUNS + SINGLE_RUNS, _report)
]
