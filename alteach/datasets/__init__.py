"""The papers' data sets, bundled or generated, and your own tables. Nothing is downloaded."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from alteach.datasets.catalogue import Dataset, load, names

if TYPE_CHECKING:
    from alteach.datasets.tables import Table, read_table

__all__ = ["Dataset", "Table", "load", "names", "read_table"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the bundled sets need nothing but NumPy.
    if name not in ("Table", "read_table", "tables"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    tables = import_module("alteach.datasets.tables")
    return tables if name == "tables" else getattr(tables, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
