"""Pool-based active learning that reads like the papers and runs fast."""

from importlib import import_module, util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alteach import datasets, models, strategies
    from alteach.evaluation import Folds, compare, compare_table, deficiency, simulate
    from alteach.session import Learner, Session
    from alteach.tables.classifiers import table_model

__all__ = [
    "Folds",
    "Learner",
    "Session",
    "compare",
    "compare_table",
    "datasets",
    "deficiency",
    "models",
    "simulate",
    "strategies",
    "table_model",
]

_HOMES = {"Learner": "session", "Session": "session", "table_model": "tables.classifiers"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that alteach.plain needs nothing but NumPy.
    if name.isidentifier() and util.find_spec(f"alteach.{name}"):
        return import_module(f"alteach.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'alteach' has no attribute {name!r}")
    home = _HOMES.get(name, "evaluation")
    return getattr(import_module(f"alteach.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
