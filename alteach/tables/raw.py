"""Finding and reading known columns in rows as the user has them."""

from collections.abc import Callable, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alteach.arrays import Floats
from alteach.core.pool import as_table
from alteach.grids.cells import MISSING, NO_NUMBER, Cell, key, readings, tidy
from alteach.phrases import listed
from alteach.tables.columns import distinct_names
from alteach.tables.table import Table

GAP = -1  # the code of a missing category


def as_frame(X: Any, lone_name: str = "") -> pd.DataFrame:
    """Rows as a DataFrame, with its columns named as `read_table` names them."""
    X = X.X if isinstance(X, Table) else as_table(X)
    is_rows = pd.api.types.is_list_like(X, allow_sets=False) and isinstance(X, Sized)
    if not is_rows or sparse.issparse(X) or isinstance(X, dict):
        raise TypeError(
            f"Got a {type(X).__name__}. Pass a DataFrame or a list of texts, even for one "
            "row. To read a file, use datasets.read_table."
        )
    if is_one_column(X):
        own = getattr(X, "name", None)
        return pd.DataFrame({lone_name or str(tidy(own)) or "text": pd.Series(list(X))})
    frame = pd.DataFrame(X)
    return frame.set_axis(distinct_names([str(tidy(n)) for n in frame.columns]), axis=1)


def is_one_column(X: Any) -> bool:
    """Whether X is a Series or a list of cells, and not of rows."""
    if hasattr(X, "ndim"):
        return X.ndim == 1
    return not hasattr(X, "columns") and not any(map(pd.api.types.is_list_like, X))


def columns_named(X: Any, names: Sequence[str]) -> pd.DataFrame:
    """These columns of X, whatever their order and the case of their names."""
    frame = as_frame(X, names[0] if len(names) == 1 else "")
    if len(frame) == 0:
        raise ValueError("There are no rows to read. Pass at least one.")
    spelt = {key(name): name for name in frame.columns}
    found = [name if name in frame.columns else spelt.get(key(name)) for name in names]
    if lacking := [repr(n) for n, own in zip(names, found, strict=True) if own is None]:
        present = listed([repr(name) for name in frame.columns])
        raise ValueError(
            f"The rows lack {listed(lacking)}, which the model reads. They have {present}. "
            "Pass a DataFrame with every such column; its cells may be empty."
        )
    return frame[found].set_axis(names, axis=1)


def numbers_in(column: pd.Series, mark: str | None, missing: Sequence[str]) -> Floats:
    """A column of numbers, however they are written, with NaN for the gaps."""

    def number(cell: Cell) -> float:
        if key(cell) in MISSING or key(cell) in NO_NUMBER or key(cell) in missing:
            return np.nan
        read = readings(cell)
        if mark in read or len(set(read.values())) == 1:
            return read[mark] if mark in read else next(iter(read.values()))
        fault = "has two readings" if read else "is no number"
        row = [tidy(value) for value in column].index(cell)
        raise ValueError(
            f"The column {column.name!r} holds numbers, but row {row} has {cell!r}, which "
            f"{fault}. Write it as a plain number, or leave the cell empty."
        )

    if column.dtype.kind in "biuf" and not missing:
        values = column.to_numpy(float, na_value=np.nan)
        if not np.isinf(values).any():
            return values
    return _each(column, number, np.nan).astype(float)


def texts_in(column: pd.Series, missing: Sequence[str]) -> list[str]:
    """A column of texts, with an empty one for each gap."""
    return _each(
        column, lambda cell: "" if _is_gap(cell, missing) else str(cell), ""
    ).tolist()


class Categories:
    """The categories of one column, numbered in order of appearance."""

    def __init__(self, known: Sequence[str], missing: Sequence[str]) -> None:
        self._missing, self._exact = missing, {name: at for at, name in enumerate(known)}
        self._loose = {_loosely(name): at for name, at in reversed(self._exact.items())}

    def learn(self, column: pd.Series) -> None:
        """Number the categories that are new."""
        for text in dict.fromkeys(texts_in(column, self._missing)):
            if text and _loosely(text) not in self._loose:
                self._loose[_loosely(text)] = self._exact[text] = len(self._exact)

    def codes(self, column: pd.Series) -> Any:
        """Each cell's number. All unknown categories share the next free one."""
        return _each(column, self._code, GAP).astype(int)

    def _code(self, cell: Cell) -> int:
        if _is_gap(cell, self._missing):
            return GAP
        text = str(cell)
        return self._exact.get(text, self._loose.get(_loosely(text), len(self._exact)))


def _loosely(text: str) -> Any:
    """What stays of a category when pandas reads 01 as 1, or someone types it again."""
    is_short_number = len(text) < 16 and text.replace(".", "", 1).isdecimal()
    return float(text) if is_short_number else key(text).removesuffix(".")


def _is_gap(cell: Cell, missing: Sequence[str]) -> bool:
    return key(cell) in MISSING or key(cell) in missing


def _each(column: pd.Series, read: Callable[[Cell], Any], gap: Any) -> Any:
    """Read each distinct cell once."""
    codes, cells = pd.factorize(column.to_numpy(object))
    return np.array([*(read(tidy(cell)) for cell in cells), gap], dtype=object)[codes]
