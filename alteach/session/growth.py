"""More rows for a pool, joined as their owner would join them."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alteach.core.pool import Pool, take
from alteach.phrases import listed
from alteach.session.fingerprint import fingerprint


def joined(old: Any, more: Any) -> Any:
    """The pool's data, and then the new rows."""
    if isinstance(more, str):
        raise TypeError("Pass the new texts as a list, even if there is only one.")
    new = Pool(more).data
    if _kind(old) != _kind(new):
        raise TypeError(
            f"The pool is {_kind(old)}, but the new rows are {_kind(new)}. Give them in the "
            "same form."
        )
    is_table = hasattr(old, "iloc")
    both = _joined_tables(old, new) if is_table else _joined_arrays(old, new)
    if not (is_table and _has_ids(old) and both.index.is_unique):
        _check_not_again(both, old.shape[0])
    return both


def _check_not_again(both: Any, size: int) -> None:
    """Rows cannot be removed, so a cell that is run twice must not add them twice."""

    def same(first: int, second: int, count: int) -> bool:
        blocks = (take(both, np.arange(at, at + count)) for at in (first, second))
        return count > 1 and len(set(map(fingerprint, blocks))) == 1

    added = both.shape[0] - size
    if added <= size and same(size - added, size, added):
        raise ValueError(
            f"The pool already ends with these {added:,} rows, so they were not added again. "
            "If you do want copies, add the first by itself, and then the rest."
        )
    if added > size and same(0, size, size):
        raise ValueError(
            f"The new rows begin with the whole pool. Add only the rest: X[{size}:]."
        )


def _joined_arrays(old: Any, new: Any) -> Any:
    if old.shape[1:] != new.shape[1:]:
        raise ValueError(
            f"The new rows have the shape {new.shape}, and the pool has {old.shape}. Give "
            "them the same columns."
        )
    return sparse.vstack([old, new]) if sparse.issparse(old) else np.concatenate([old, new])


def _kind(data: Any) -> str:
    if hasattr(data, "iloc"):
        return "a DataFrame" if hasattr(data, "columns") else "a Series"
    if sparse.issparse(data):
        return "a sparse matrix"
    return (
        "an array of numbers" if data.dtype.kind in "biuf" else "a list or array of objects"
    )


def _joined_tables(old: Any, new: Any) -> Any:
    if hasattr(old, "columns") and set(old.columns) != set(new.columns):
        raise ValueError(
            "The new rows need the pool's columns. Lacking: "
            f"{listed([c for c in old.columns if c not in new.columns])}. Extra: "
            f"{listed([c for c in new.columns if c not in old.columns])}."
        )
    if not _has_ids(old):
        return pd.concat([old, new], ignore_index=_only_counts(old) and _only_counts(new))
    if new.index.nlevels != old.index.nlevels or not _has_ids(new):
        raise ValueError(
            f"The pool's rows have ids, such as {old.index[:1].tolist()[0]!r}, and the new rows "
            "lack them. Give the new rows the same kind of index, with set_index."
        )
    if old.index.is_unique and len(again := new.index.intersection(old.index)):
        raise ValueError(
            f"The pool already has the id {listed(again.tolist())}. Add only rows that are "
            "new, or give them ids of their own."
        )
    return pd.concat([old, new.rename_axis(index=old.index.names)])


def _has_ids(table: Any) -> bool:
    return table.index.names != [None] or table.index.dtype.kind not in "iu"


def _only_counts(table: Any) -> bool:
    return not _has_ids(table) and table.index.equals(pd.RangeIndex(len(table)))
