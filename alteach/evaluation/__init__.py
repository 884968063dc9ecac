"""Judging learners: simulated runs, paired folds, deficiency and t-tests."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alteach.evaluation.experiment import Comparison, compare
from alteach.evaluation.folds import Fold, Folds
from alteach.evaluation.simulation import simulate
from alteach.evaluation.statistics import (
    PairedTest,
    WinTieLoss,
    paired_t_test,
    win_tie_loss,
)
from alteach.plain.deficiency import Estimate, deficiency, deficiency_error

if TYPE_CHECKING:
    from alteach.tables.comparing import TableComparison, compare_table

__all__ = [
    "Comparison",
    "Estimate",
    "Fold",
    "Folds",
    "PairedTest",
    "TableComparison",
    "WinTieLoss",
    "compare",
    "compare_table",
    "deficiency",
    "deficiency_error",
    "paired_t_test",
    "simulate",
    "win_tie_loss",
]


def __getattr__(name: str) -> Any:
    # These two are built on this package, so they can only be fetched once it is loaded.
    if name not in ("TableComparison", "compare_table"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("alteach.tables.comparing"), name)
