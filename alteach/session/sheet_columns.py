"""What a sheet shows of the pool: the same for writing it and for checking it."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from alteach.arrays import Rows
from alteach.core.pool import take
from alteach.grids.likeness import letters
from alteach.session.export import own_ids

MAX_DATA_COLUMNS = 100
_MAX_NAME = 250  # characters, which leaves room to tell equal names apart


class Column(NamedTuple):
    """A column of the sheet, with a value for each of the rows asked for."""

    name: str
    values: list[Any]
    is_id: bool


def shown_columns(data: Any, rows: Rows) -> list[Column]:
    """The table's own id, and then the data. No two names differ only in their case."""
    ids = [(name, level[rows], True) for name, level in own_ids(data)]
    features = [(name, column, False) for name, column in _features(take(data, rows))]
    columns, taken = [], {"", "row", "label"}
    for given, values, is_id in ids + features:
        name = given[:_MAX_NAME]
        while letters(name) in taken:
            name += "_"
        taken.add(letters(name))
        columns.append(Column(name, _cells(pd.Series(values)), is_id))
    return columns


def shown_names(data: Any) -> set[str]:
    """The `letters` of those columns' names, by which a returned sheet has them."""
    return {letters(column.name) for column in shown_columns(data, np.arange(1))}


def columns_left_out(data: Any) -> int:
    """How many of the pool's columns find no room."""
    width = 1 if sparse.issparse(data) else int(np.prod(data.shape[1:]))
    return max(width - MAX_DATA_COLUMNS, 0)


def _features(part: Any) -> list[tuple[str, Any]]:
    if sparse.issparse(part):
        return [("values", [_entries(part[[at]]) for at in range(part.shape[0])])]
    if part.ndim == 1:
        name = getattr(part, "name", None)
        return [("text" if name is None else str(name), part)]
    if not hasattr(part, "iloc"):
        flat = part.reshape(len(part), -1)[:, :MAX_DATA_COLUMNS]
        return [(f"x{at}", column) for at, column in enumerate(flat.T)]
    # Beside an embedding, it is the words that a person can read.
    words_first = np.argsort([dtype.kind in "iuf" for dtype in part.dtypes], kind="stable")
    kept = part.iloc[:, np.sort(words_first[:MAX_DATA_COLUMNS])]
    return [
        (" ".join(map(str, name)) if isinstance(name, tuple) else str(name), column)
        for name, column in kept.items()
    ]


def _entries(row: Any) -> str:
    """A sparse row's first values that are not zero, each after its column."""
    pairs = [f"x{at}={value:.6g}" for at, value in zip(row.indices, row.data, strict=True)]
    return " ".join(pairs[:MAX_DATA_COLUMNS]) + " …" * (len(pairs) > MAX_DATA_COLUMNS)


def _cells(column: pd.Series) -> list[Any]:
    if column.dtype == np.float32:  # 0.1, and not 0.10000000149
        column = pd.Series(column.to_numpy().astype(str).astype(float))
    values = column.astype(object).where(column.notna(), None).tolist()
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)
    return [v if isinstance(v, int | float | datetime | None) else str(v) for v in plain]
