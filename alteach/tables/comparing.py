"""A comparison of strategies on a user's table, with every setting chosen for it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from alteach.checks import check_count
from alteach.core import State, Strategy
from alteach.core.strategy import as_strategy
from alteach.evaluation.experiment import run_folds
from alteach.evaluation.folds import Fold, Folds
from alteach.models.svm import MAX_LABELS
from alteach.phrases import counted, listed
from alteach.session import Learner
from alteach.strategies import KFF, BoundaryVariance, Comb, Random, SelfConf, Simple
from alteach.tables.model import MAX_CATEGORIES, encoded, suitable_svm
from alteach.tables.report import TableComparison
from alteach.tables.table import Table

MAX_CLASSES = 30
MIN_LABELS = 20
MAX_POOL = MAX_LABELS  # the ceiling needs a KernelSVM trained on the whole pool
MAX_TEST = 2_000

# SELF-CONF's cost grows with candidates × pool × classes. To stay within about a minute:
# up to this many classes, (the pool's size, SELF-CONF's candidates).
_AFFORDABLE = {
    2: (1_000, 100),
    3: (500, 100),
    6: (500, 10),
    10: (300, 10),
    MAX_CLASSES: (1_000, 0),
}

Strategies: TypeAlias = Sequence[Strategy | Callable[[State], Any]]


def compare_table(
    table: Table,
    strategies: Strategies | None = None,
    *,
    folds: int = 10,
    budget: int = 100,
    pool_size: int | None = None,
    batch_size: int = 1,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> TableComparison:
    """Compare strategies with random sampling on the labelled rows of a table.

    Each fold encodes and scales the features and chooses a KernelSVM's width, without its
    test rows. The defaults take about a minute at most on a few thousand rows.

    Args:
        table: From `datasets.read_table`.
        strategies: Strategies or scoring functions. By default Boundary Variance, SIMPLE
            and KFF, and for up to ten classes SELF-CONF and COMB. Random is always added.
        folds: The number of random splits.
        budget: How many labels each run buys.
        pool_size: The rows in each pool; by default half of them, and at most 1,000. Up
            to 2,000 others are the test set.
        batch_size: How many rows to ask at a time.
        seed: Another seed gives other folds.
        n_jobs: The number of joblib workers; −1 for all cores. It never changes the result.
        progress: Whether to show a progress bar.
    """
    if not isinstance(table, Table):
        raise TypeError(
            f"Got a {type(table).__name__}. Pass datasets.read_table(source, label)."
        )
    check_count("seed", seed, least=0)
    check_count("batch_size", batch_size)
    check_count("budget", budget)
    check_count("folds", folds, least=2)
    y, counts = _classes(table)
    usual_pool, candidates = next(v for k, v in _AFFORDABLE.items() if len(counts) <= k)
    named = _by_name(_usual(candidates) if strategies is None else strategies, len(counts))
    pool_size = min(len(y) // 2, usual_pool) if pool_size is None else pool_size
    _check_pool_size(pool_size, len(y), len(counts))
    budget = min(budget, pool_size - len(counts))
    kept = _sample(y, pool_size + MAX_TEST, seed)
    X, encoder = encoded(table, np.array(list(table.labels))[kept])
    splits = Folds(X, y[kept], folds, pool_size=pool_size, preprocess=encoder, seed=seed)
    learners = partial(_learners, named, batch_size)
    comparison = run_folds(splits, learners, budget, {}, n_jobs, progress)
    settings = {
        "Folds": f"{folds} random splits of {'all' if len(kept) == len(y) else 'a random'} "
        f"{len(kept):,} labelled rows into a pool of {pool_size:,} and a test set of "
        f"{len(kept) - pool_size:,}.",
        "Runs": f"Each starts from one label of every class, and buys {budget:,} more, "
        f"{batch_size} at a time.",
        "Features": _describe_features(table),
        "Model": "KernelSVM. In each fold, cross-validation on rows of the pool chooses one "
        "kernel width for all strategies. Those labels are not counted in the budget.",
    }
    if strategies is None and candidates < SelfConf().candidates:
        saving = (
            f"scores only {candidates} rows a round"
            if candidates
            else "and COMB are left out"
        )
        settings["To save time"] = (
            f"With {len(counts)} classes, SELF-CONF {saving}. Choose the strategies "
            "yourself to run them in full."
        )
    if rare := [label for label, count in counts.items() if count < 5]:
        settings["Rare classes"] = (
            f"{listed(rare)}: under five rows each. Check the spelling."
        )
    return TableComparison(comparison, settings, max(counts.values()) / len(y))


def _classes(table: Table) -> tuple[Any, dict[Any, int]]:
    """Each label's class number, and the size of each class."""
    labels = list(table.labels.values())
    # Numbered in order of appearance, so that the spelling of a label changes no run.
    number = {label: i for i, label in enumerate(dict.fromkeys(labels))}
    if not 2 <= len(number) <= MAX_CLASSES:
        raise ValueError(
            f"{table.label!r} has {counted(len(number), 'class')} ({listed(list(number))}), "
            f"and a comparison needs 2 to {MAX_CLASSES}. Check that it is the label column; "
            "if it is a measurement, group its values into classes first."
        )
    if len(labels) < (least := max(MIN_LABELS, 4 * len(number))):
        raise ValueError(
            f"Only {len(labels)} rows have a label, and a comparison of {len(number)} classes "
            f"needs {least}. Label more rows first."
        )
    y = np.array([number[label] for label in labels])
    return y, dict(zip(number, np.bincount(y).tolist(), strict=True))


def _usual(candidates: int) -> Strategies:
    if candidates == 0:
        return [BoundaryVariance(), Simple(), KFF()]
    experts = [Simple(), SelfConf(candidates), KFF()]
    return [BoundaryVariance(), *experts, Comb(experts=experts)]


def _by_name(strategies: Strategies, n_classes: int) -> dict[str, Strategy]:
    if not isinstance(strategies, list | tuple):
        raise TypeError("Pass the strategies as a list, such as [Simple(), my_function].")
    named: dict[str, Strategy] = {Random().name: Random()}
    for strategy in map(as_strategy, strategies):
        if strategy.binary_only and n_classes > 2:
            raise ValueError(
                f"{strategy.name} handles two classes, but the table has {n_classes}. Leave "
                "it out, or merge classes."
            )
        if type(strategy) is not Random:
            twins = sum(name.partition(" #")[0] == strategy.name for name in named)
            named[f"{strategy.name} #{twins + 1}" if twins else strategy.name] = strategy
    return named


def _check_pool_size(pool_size: int, rows: int, n_classes: int) -> None:
    check_count("pool_size", pool_size, least=n_classes + 1)
    if pool_size > (most := min(MAX_POOL, rows - 1)):
        raise ValueError(
            f"The pool can hold at most {most:,} rows, not {pool_size:,}: the limit is "
            f"{MAX_POOL:,}, and some of the {rows:,} labelled rows must be left for testing."
        )


def _sample(y: Any, most: int, seed: int) -> Any:
    """At most `most` positions, which include every class."""
    order = np.random.default_rng(seed).permutation(len(y))
    firsts = np.unique(y[order], return_index=True)[1]
    return np.sort(np.concatenate([order[firsts], np.delete(order, firsts)])[:most])


def _learners(
    named: dict[str, Strategy], batch_size: int, fold: Fold
) -> dict[str, Learner]:
    model = suitable_svm(fold)
    return {name: Learner(model, strategy, batch_size) for name, strategy in named.items()}


def _describe_features(table: Table) -> str:
    numbers = "Numbers are standardised, and missing ones take the median. "
    categories = f"Each category is a 0/1 feature, up to {MAX_CATEGORIES} a column. "
    steps = numbers * bool(table.numeric) + categories * bool(table.categorical)
    steps += "Each word of a text is a feature, weighted by TF-IDF. " * bool(table.text)
    return (
        steps or "Each is divided by its largest size. "
    ) + "Test rows have no say in it."
