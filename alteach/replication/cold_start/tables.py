"""The default's results against each goal of the plan. Leads are in points, not shares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from alteach.arrays import Floats
from alteach.core import Strategy
from alteach.evaluation import Comparison, Estimate
from alteach.plain.deficiency import mean_of
from alteach.replication import beyond
from alteach.replication.cold_start import plan
from alteach.replication.cold_start.plan import Problem
from alteach.replication.cold_start.runs import ColdRun, run_name
from alteach.replication.experiment import Study
from alteach.replication.results import Results
from alteach.strategies import (
    KFF,
    Badge,
    BoundaryVariance,
    CoverFirst,
    MaxHerding,
    ProbCover,
    Random,
    Simple,
    TypiClust,
)

__book__ = [
    "comparison",
    "embedded_table",
    "papers_table",
    "rare_table",
    "tables_by_model",
    "tables_by_set",
]

DEFAULT, FORMER = CoverFirst.name, BoundaryVariance.name
ON_TABLES: tuple[Strategy, ...] = (Random(), Simple(), BoundaryVariance(), CoverFirst())
ON_RARE = (MaxHerding(), *ON_TABLES)
ON_EMBEDDED = (KFF(), Badge(), ProbCover(), TypiClust(), *ON_RARE)
SHOWN = (*plan.EMBEDDED, plan.DIGITS)


def curves(results: Results, problem: Problem, names: Sequence[str]) -> Floats:
    """The metric after each batch, as (strategies, folds, batches)."""
    runs = [run_name(problem, name) for name in names]
    return results.values("curve", problem.data, runs, ColdRun.protocol)


def comparison(results: Results, problem: Problem, names: Sequence[str]) -> Comparison:
    """Some strategies' learning curves, from the first batch on."""
    values = dict(zip(names, curves(results, problem, names), strict=True))
    counts = problem.batch_size * np.arange(1, 1 + values[names[0]].shape[1])
    return Comparison(dict.fromkeys(names, counts), values, {}, {}, problem.metric)


def lead(
    results: Results, problem: Problem, name: str, rival: str, batches: slice = slice(None)
) -> Estimate:
    """One strategy's mean lead over another, on paired folds."""
    ours, theirs = curves(results, problem, [name, rival])
    return mean_of(100 * (ours - theirs)[:, batches].mean(axis=1))


def embedded_table(results: Results, batches: slice = slice(None)) -> pd.DataFrame:
    """The default's lead over each rival, with a column for each embedded set."""
    rivals = [strategy.name for strategy in ON_EMBEDDED if strategy.name != DEFAULT]
    return beyond.frame(
        {r: {p.data: lead(results, p, DEFAULT, r, batches) for p in SHOWN} for r in rivals}
    )


def rare_table(results: Results) -> pd.DataFrame:
    """Each strategy's mean F1 along its curve, and the default's lead over SIMPLE."""
    names, table = [strategy.name for strategy in ON_RARE], {}
    for problem in plan.RARE:
        means = 100 * curves(results, problem, names).mean(axis=2)
        table[problem.data] = dict(zip(names, map(mean_of, means), strict=True)) | {
            "lead over SIMPLE": lead(results, problem, DEFAULT, "SIMPLE")
        }
    return _with_mean(table)


def tables_by_set(results: Results) -> pd.DataFrame:
    """The gain over random sampling on each fresh table, averaged over the models."""
    return _with_mean({data: _gains(results, data) for data in plan.FRESH_TABLES})


def tables_by_model(results: Results) -> pd.DataFrame:
    """The same gains for each model, averaged over the tables."""
    table = {}
    for model in plan.TABLE_MODELS:
        sets = {data: _gains(results, data, [model]) for data in plan.FRESH_TABLES}
        table[model] = beyond.mean_row(sets, plan.FRESH_TABLES)
    return beyond.frame(table)


def papers_table(results: Results) -> pd.DataFrame:
    """Deficiencies on the sets of Baram et al., under chapter 15's protocol."""
    return _with_mean(
        {
            data: {
                name: beyond.deficiency(results, data, name) for name in (FORMER, DEFAULT)
            }
            | {"change": beyond.difference(results, data, DEFAULT, FORMER)}
            for data in sorted(beyond.SETS)
        }
    )


def _gains(
    results: Results, data: str, models: Sequence[str] = plan.TABLE_MODELS
) -> dict[str, Estimate]:
    """The models share their folds, so they are averaged before the error is taken."""
    names = [strategy.name for strategy in ON_TABLES]
    problems = [p for p in plan.TABLES if p.data == data and p.model in models]
    random, *others = np.mean([curves(results, p, names) for p in problems], axis=(0, 3))
    pairs = zip(names[1:], others, strict=True)
    return {name: mean_of(100 * (values - random)) for name, values in pairs}


def _with_mean(table: beyond.Table) -> pd.DataFrame:
    return beyond.frame(table | {"mean": beyond.mean_row(table, list(table))})


def _report(results: Results) -> str:
    parts = {
        "The default's lead after one batch": embedded_table(results, slice(1)),
        "Its lead over the whole curve": embedded_table(results),
        "Mean F1 with a rare class, in points": rare_table(results),
        "Gain over random sampling on fresh tables": tables_by_set(results),
        "The same, by model": tables_by_model(results),
        "Deficiency on the sets of Baram et al.": papers_table(results),
    }
    return "\n\n".join(f"{t}\n{part.map(format).to_string()}" for t, part in parts.items())


_RIVALS = [(SHOWN, ON_EMBEDDED), (plan.RARE, ON_RARE), (plan.TABLES, ON_TABLES)]
_ON_PAPERS = (Random(), BoundaryVariance(), CoverFirst())

STUDIES = [
    Study(
        "cold-start",
        "The default strategy, from no labels, against its goals",
        [
            *(ColdRun.of(p, s) for group, rivals in _RIVALS for p in group for s in rivals),
            *(beyond.unbuffered_run(d, s, s.name) for d in beyond.SETS for s in _ON_PAPERS),
        ],
        _report,
    )
]
