"""The sizes and strategies of a comparison, chosen so that it takes a minute or two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from alteach.checks import check_count
from alteach.core import State, Strategy
from alteach.core.strategy import as_strategy
from alteach.models import KernelSVM
from alteach.models.base import Model
from alteach.models.svm import MAX_LABELS
from alteach.strategies import (
    KFF,
    BoundaryVariance,
    Comb,
    CoverFirst,
    Random,
    SelfConf,
    Simple,
)
from alteach.tables.judging import FEW_CLASSES

Strategies: TypeAlias = Sequence[Strategy | Callable[[State], Any]]

MAX_POOL = MAX_LABELS  # the ceiling needs a KernelSVM trained on the whole pool
MAX_TEST = 2_000
_USUAL_POOL = 1_000

# SELF-CONF's cost grows with candidates × pool × classes. To stay within about a minute:
# up to this many classes, (the pool's size, SELF-CONF's candidates).
_AFFORDABLE = {2: (1_000, 100), 3: (500, 100), 6: (500, 10), 10: (300, 10)}

# With many classes, or a model that is slow to refit:
_FEWER_FOLDS, _ROUNDS = 5, 10
_LABELS_PER_CLASS, _LARGEST_BUDGET = 10, 800
_POOL_PER_LABEL = 4  # or the strategies would have little to choose from


class Usual(int):
    """A default that gives way when it does not suit the table, as a given number does not."""


FOLDS, BUDGET, BATCH_SIZE = Usual(10), Usual(100), Usual(1)


@dataclass(frozen=True)
class Plan:
    """What to run. `savings` says in words what was cut to save time."""

    strategies: dict[str, Strategy]
    folds: int
    budget: int
    pool_size: int
    batch_size: int
    savings: str


def plan_for(
    rows: int,
    classes: int,
    has_text: bool,
    classifier: Any,
    strategies: Strategies | None,
    folds: int,
    budget: int,
    pool_size: int | None,
    batch_size: int,
) -> Plan:
    """Check what was given, and choose the rest. No classifier stands for a tuned SVM."""
    check_count("batch_size", batch_size)
    check_count("budget", budget)
    check_count("folds", folds, least=2)
    are_many = classes > (max(_AFFORDABLE) if has_text else FEW_CLASSES)
    is_slow = not isinstance(classifier, Model | None)
    usual_pool, candidates = _USUAL_POOL, 0
    if not has_text and isinstance(classifier, KernelSVM | None):
        sizes = (size for most, size in _AFFORDABLE.items() if classes <= most)
        usual_pool, candidates = next(sizes, (_USUAL_POOL, 0))
    if are_many:
        if isinstance(budget, Usual):
            budget = min(_LABELS_PER_CLASS * classes, _LARGEST_BUDGET)
        usual_pool = min(max(usual_pool, _POOL_PER_LABEL * budget), MAX_POOL)
    pool_size = min(rows // 2, usual_pool) if pool_size is None else pool_size
    _check_pool_size(pool_size, rows, classes)
    budget = min(budget, pool_size - classes)
    if isinstance(batch_size, Usual) and (are_many or is_slow):
        batch_size = -(-budget // _ROUNDS)
    if isinstance(folds, Usual) and classes > FEW_CLASSES:
        folds = _FEWER_FOLDS
    named = _by_name(_usual(candidates) if strategies is None else strategies, classes)
    savings = _savings(candidates, classes) if strategies is None else ""
    return Plan(named, int(folds), int(budget), pool_size, int(batch_size), savings)


def _usual(candidates: int) -> Strategies:
    if candidates == 0:
        return [CoverFirst(), BoundaryVariance(), Simple(), KFF()]
    experts = [Simple(), SelfConf(candidates), KFF()]
    return [CoverFirst(), BoundaryVariance(), *experts, Comb(experts=experts)]


def _savings(candidates: int, classes: int) -> str:
    if candidates == 0:
        return "SELF-CONF and COMB are left out unless you name them."
    if candidates < SelfConf().candidates:
        return (
            f"With {classes} classes, SELF-CONF scores only {candidates} rows a round. "
            "Choose the strategies yourself to run them in full."
        )
    return ""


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
