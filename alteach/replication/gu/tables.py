"""Table 1 and Figures 1 and 2 of Gu, Zhang and Han (2014), from our runs."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from alteach.evaluation import Comparison, WinTieLoss, win_tie_loss
from alteach.plain.deficiency import mean_of
from alteach.replication.experiment import Study
from alteach.replication.gu.protocol import TABLES, TEXTS
from alteach.replication.gu.runs import GuRun
from alteach.replication.printed import beside, printed
from alteach.replication.results import Results
from alteach.strategies import (
    TED,
    Disc,
    Fisher,
    LogisticBound,
    Quire,
    Random,
    Simple,
    SvmBmal,
)

__book__ = [
    "AS_PRINTED",
    "BATCH_SIZES",
    "FIGURE_2_SETS",
    "OURS",
    "RIVALS",
    "SETS",
    "by_batch_size",
    "gu_comparison",
    "wins",
    "wins_table",
]

SETS = TABLES + TEXTS
RUNS = 20
REGULARISERS = {"cv": None, "fixed": 0.1}
OURS, AS_PRINTED = "Logistic Bound", "Algorithm 1"
METHODS = {
    OURS: (LogisticBound(), "logistic"),
    AS_PRINTED: (LogisticBound(optimiser="gradient", count_labelled=False), "logistic"),
    "Random": (Random(), "logistic"),
    "QUIRE": (Quire(), "ridge"),
    "TED": (TED(), "ridge"),
    "SVM BMAL": (SvmBmal(), "svm"),
    "Disc": (Disc(), "logistic"),
    "Fisher": (Fisher(), "logistic"),
    "Uncertainty": (Simple(), "logistic"),
}
RIVALS = [name for name in METHODS if name not in (OURS, AS_PRINTED)]

FIGURE_2_SETS = ("sonar", "heart", "text1")
FIGURE_2_METHODS = (OURS, "SVM BMAL", "Disc", "Fisher", "Uncertainty")
BATCH_SIZES = (1, 5, 10, 20, 30, 60)
FIGURE_2_BUDGET = 60


def gu_comparison(
    results: Results,
    data: str,
    regulariser: str,
    methods: Iterable[str] = METHODS,
    batch_size: int = 5,
) -> Comparison:
    """The curves of Figure 1 on one set, with the regulariser "cv" or "fixed"."""
    names = {method: _name(method, regulariser, batch_size) for method in methods}
    found = results.comparison(data, list(names.values()), "gu")
    return replace(
        found,
        n_labels={method: found.n_labels[name] for method, name in names.items()},
        accuracy={method: found.accuracy[name] for method, name in names.items()},
    )


def wins(results: Results, regulariser: str, method: str = OURS) -> pd.DataFrame:
    """Table 1: a method's wins, ties and losses against each rival, a line a set."""
    found = {data: gu_comparison(results, data, regulariser) for data in SETS}
    lines = [
        [win_tie_loss(found[data], method, rival) for rival in RIVALS] for data in SETS
    ]
    return pd.DataFrame(lines, index=list(SETS), columns=RIVALS)


def wins_table(results: Results, regulariser: str, method: str = OURS) -> pd.DataFrame:
    """Table 1 with totals, and the paper's counts in brackets."""
    ours, theirs = wins(results, regulariser, method), pd.DataFrame(printed("gu-table1")).T
    table = {}
    for rival in RIVALS:
        cells = _with_total(ours[rival])
        if rival in theirs:
            cells = list(map(beside, cells, _with_total(theirs[rival].loc[list(SETS)])))
        table[rival] = cells
    return pd.DataFrame(table, index=[*SETS, "total"])


def by_batch_size(results: Results, data: str, regulariser: str) -> dict[str, np.ndarray]:
    """Figure 2: each method's accuracy after 60 queries, as (folds, batch sizes)."""
    table = {}
    for method in FIGURE_2_METHODS:
        columns = [
            gu_comparison(results, data, regulariser, [method], size).accuracy[method][
                :, : FIGURE_2_BUDGET // size + 1
            ][:, -1]
            for size in BATCH_SIZES
        ]
        table[method] = np.array(list(zip(*columns, strict=False)))  # the folds all have
    return table


def _with_total(counts: Iterable[Iterable[int]]) -> list[str]:
    table = np.array(list(counts))
    return [repr(WinTieLoss(*line)) for line in [*table.tolist(), table.sum(0).tolist()]]


def _name(method: str, regulariser: str, batch_size: int) -> str:
    return f"{method} {regulariser}" + ("" if batch_size == 5 else f" batch {batch_size}")


def _runs(sets: Iterable[str], methods: Iterable[str], sizes: Iterable[int]) -> list[GuRun]:
    return [
        GuRun(
            data,
            _name(method, regulariser, size),
            RUNS,
            *METHODS[method],
            mu,
            batch_size=size,
            budget=100 if size == 5 else FIGURE_2_BUDGET,
            sequential=method == "QUIRE",
        )
        for data in sets
        for regulariser, mu in REGULARISERS.items()
        for method in methods
        for size in sizes
    ]


def _table_1(results: Results) -> str:
    return "\n\n".join(
        f"{method}, regulariser {regulariser}: wins/ties/losses, with the paper's in "
        f"brackets.\n{wins_table(results, regulariser, method).to_string()}"
        for method in (AS_PRINTED, OURS)
        for regulariser in REGULARISERS
    )


def _curves(results: Results) -> dict[str, Comparison]:
    return {
        f"{data}, {regulariser}": gu_comparison(results, data, regulariser)
        for data in SETS
        for regulariser in REGULARISERS
    }


def _figure_1(results: Results) -> str:
    table = {
        title: {
            n: f"{100 * curves[:, 1:].mean():.1f}" for n, curves in found.accuracy.items()
        }
        for title, found in _curves(results).items()
    }
    return f"Mean accuracy (%) along the curve.\n{pd.DataFrame(table).T.to_string()}"


def _figure_2(results: Results) -> str:
    table = {
        (data, regulariser, method): [f"{mean_of(100 * runs):.1f}" for runs in accuracy.T]
        for data in FIGURE_2_SETS
        for regulariser in REGULARISERS
        for method, accuracy in by_batch_size(results, data, regulariser).items()
    }
    text = pd.DataFrame(table, index=list(BATCH_SIZES)).T.to_string()
    return f"Accuracy (%) after {FIGURE_2_BUDGET} queries, by batch size.\n{text}"


_MAIN_RUNS = _runs(SETS, METHODS, [5])

STUDIES = [
    Study("gu-table1", "The Logistic Bound against its rivals", _MAIN_RUNS, _table_1),
    Study("gu-figure1", "Their learning curves", _MAIN_RUNS, _figure_1, _curves),
    Study(
        "gu-figure2",
        "The effect of the batch size",
        _runs(FIGURE_2_SETS, FIGURE_2_METHODS, BATCH_SIZES),
        _figure_2,
    ),
]
