"""Tables 1 to 8 and Figure 5 of Baram, El-Yaniv and Luz (2004), from our runs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from alteach import datasets
from alteach.core import Strategy
from alteach.evaluation import Comparison, Estimate
from alteach.plain.deficiency import mean_of
from alteach.replication.baram.cem_runs import ExampleRun, Selection
from alteach.replication.baram.runs import SETS, baram_runs, fold_count
from alteach.replication.experiment import Study
from alteach.replication.printed import beside, printed
from alteach.replication.results import Results
from alteach.strategies import KFF, Comb, Random, SelfConf, Simple

__book__ = [
    "cem_leads",
    "data_table",
    "deficiencies",
    "deficiency_table",
    "example_table",
    "selection_table",
]

EXPERTS = {"SIMPLE": Simple(), "KFF": KFF(), "SELF-CONF": SelfConf()}
FIGURE_5 = ("waveform", "xor", "image", "flare_solar")
EXAMPLE_TABLES = {"ring": "table6", "satellites": "table7"}
_PAIR = {"Random": Random(), "COMB": Comb()}


def data_table(results: Results) -> pd.DataFrame:
    """Table 1. "Labels" is how many the slowest expert needs to reach the ceiling."""
    table = {}
    for name, theirs in printed("table1").items():
        data, runs = datasets.load(name), results.comparison(name, ["Random", *EXPERTS])
        ceiling = runs.ceiling["Random"].mean()
        reached = [runs.accuracy[e].mean(axis=0) >= ceiling - 1e-6 for e in EXPERTS]
        slowest = max(steps.argmax() if steps.any() else np.inf for steps in reached)
        ours = {
            "rows": len(data.y),
            "features": data.X.shape[1],
            "majority": f"{0.5 + abs(data.y.mean()) / 2:.3f}",
            "accuracy": f"{100 * ceiling:.2f}",
            "labels": 2 + slowest if np.isfinite(slowest) else "more",
            "support": f"{100 * results.values('support', name, ['tuning']).mean():.1f}",
        }
        table[name] = {column: beside(ours[column], theirs[column]) for column in ours}
    return pd.DataFrame(table).T


def deficiencies(results: Results, table: str) -> pd.DataFrame:
    """Table 2, 3, 4 or 5, as numbers: a line for each set and learner."""
    lines = [
        (
            data,
            name,
            len(results.gaps(data, [name])[0]),
            *results.deficiency(data, name),
            *cell,
        )
        for data, row in printed(table).items()
        for name, cell in row.items()
    ]
    columns = ["set", "learner", "folds", "ours", "error", "paper", "paper_error"]
    return pd.DataFrame(lines, columns=columns)


def deficiency_table(results: Results, table: str) -> pd.DataFrame:
    """Table 2, 3, 4 or 5, laid out like the paper's."""
    rows: dict[str, dict[str, Any]] = {}
    for cell in deficiencies(results, table).itertuples():
        row = rows.setdefault(cell.set, {"folds": cell.folds})
        row["folds"] = min(row["folds"], cell.folds)
        row[cell.learner] = beside(Estimate(cell.ours, cell.error), f"{cell.paper:.2f}")
    return pd.DataFrame(rows).T


def example_table(results: Results, data: str) -> pd.DataFrame:
    """Table 6, for "ring", or Table 7, for "satellites"."""
    table = {
        measure: {
            name: beside(
                mean_of(results.values(measure, data, [name], "examples")[0]),
                f"{theirs[0]:.2f}",
            )
            for name, theirs in row.items()
        }
        for measure, row in printed(EXAMPLE_TABLES[data]).items()
    }
    return pd.DataFrame(table).T


def selection_table(results: Results) -> pd.DataFrame:
    """Table 8."""
    table = {
        data: {
            column: beside(
                f"{mean_of(results.values(column, data, ['widths'], 'selection')[0]):.1f}",
                f"{theirs:.1f}",
            )
            for column, (theirs, _) in row.items()
        }
        for data, row in printed("table8").items()
    }
    return pd.DataFrame(table).T


def cem_leads(results: Results, run: str = "widths") -> dict[str, Estimate]:
    """CEM's lead over leave-one-out in points: of Table 8, or for the run "widths 40"."""
    leads = {}
    for data in printed("table8"):
        cem, loo = (
            results.values(by, data, [run], "selection")[0] for by in ("CEM", "LOO")
        )
        leads[data] = mean_of(cem - loo)
    return leads


def _text(table: pd.DataFrame) -> str:
    return f"Ours, with the paper's in brackets.\n{table.to_string()}"


def _deficiency_report(table: str, results: Results) -> str:
    cells = deficiencies(results, table).dropna(subset="ours")
    return (
        f"{_text(deficiency_table(results, table))}\n"
        f"Over {len(cells)} cells: rank correlation "
        f"{spearmanr(cells.ours, cells.paper).statistic:.2f}, median absolute difference "
        f"{(cells.ours - cells.paper).abs().median():.2f}."
    )


def _figure_5(results: Results) -> dict[str, Comparison]:
    return {data: results.comparison(data) for data in FIGURE_5}


def _variants(table: str, title: str, variants: Mapping[str, Strategy]) -> Study:
    sets = list(printed(table))
    runs = baram_runs(_PAIR, sets, curves=True) + baram_runs(variants, sets)
    return Study(table, title, runs, partial(_deficiency_report, table))


def _example(data: str) -> Study:
    table = EXAMPLE_TABLES[data]
    runs = [ExampleRun(data, name, 100) for name in printed(table)["CEM"]]
    title = f"Four learners after 30 queries on the {data} example"
    return Study(table, title, runs, lambda results: _text(example_table(results, data)))


STUDIES = [
    Study(
        "table1",
        "The data sets, and the SVM on a whole pool",
        baram_runs({"Random": Random()} | EXPERTS, curves=True),
        lambda results: _text(data_table(results)),
    ),
    Study(
        "table2",
        "The deficiency of COMB and its experts",
        baram_runs(_PAIR | EXPERTS, curves=True),
        partial(_deficiency_report, "table2"),
    ),
    Study(
        "figure5",
        "Learning curves of COMB and its experts",
        baram_runs(_PAIR | EXPERTS, FIGURE_5, curves=True),
        lambda results: pd.DataFrame(
            {
                data: {
                    name: f"{results.deficiency(data, name)}" for name in [*EXPERTS, "COMB"]
                }
                for data in FIGURE_5
            }
        ).T.to_string(),
        _figure_5,
    ),
    _variants(
        "table3", "COMB rewarded by cross-validation", {"COMB cv": Comb(reward="cv")}
    ),
    _variants(
        "table4",
        "COMB with other values of alpha",
        {f"COMB alpha {alpha}": Comb(alpha=alpha) for alpha in (0.01, 0.1)},
    ),
    _variants(
        "table5",
        "COMB with other values of beta",
        {f"COMB beta {beta}": Comb(beta=beta) for beta in (10, 1000)},
    ),
    _example("ring"),
    _example("satellites"),
    Study(
        "table8",
        "Choosing the kernel width by CEM or by leave-one-out",
        [Selection(data, "widths", fold_count(data)) for data in SETS if data != "xor"],
        lambda results: _text(selection_table(results)),
    ),
    Study(
        "table8-forty",
        "The same from 40 labels: CEM's lead in points",
        [
            Selection(data, "widths 40", fold_count(data), 40)
            for data in SETS
            if data != "xor"
        ],
        lambda results: pd.Series(cem_leads(results, "widths 40")).map(format).to_string(),
    ),
]
