"""Labels that come with a pandas index, whose ids need not be the rows' positions."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from alteach.arrays import Rows
from alteach.core.pool import Pool
from alteach.phrases import listed


def by_position(labels: Any, pool: Pool) -> Mapping[int, Any]:
    """Starting labels as {position: label}. A Series goes by its index, without its gaps."""
    if not isinstance(labels, pd.Series):
        return labels or {}
    ids, known = _ids(pool), labels.dropna().convert_dtypes()  # a gap makes 1 into 1.0
    if labels.name in getattr(pool.data, "columns", ()):
        warnings.warn(
            f"X still has the column {labels.name!r}. A model that reads it is given the "
            f"answers. Pass X.drop(columns={labels.name!r}), to table_model too.",
            stacklevel=3,
        )
    if labels.index.equals(ids):
        rows = np.flatnonzero(labels.notna())
    elif not (ids.is_unique and known.index.is_unique):
        raise ValueError(
            "An id is repeated in the index of X or of labels, so they cannot be matched. "
            "Pass a dict from row positions to labels."
        )
    elif ((rows := ids.get_indexer(known.index)) < 0).any():
        raise ValueError(
            f"labels has ids that X lacks: {listed(known.index[rows < 0].tolist())}. Give "
            "the Series the index of X, or pass a dict from row positions to labels."
        )
    return dict(zip(rows.tolist(), known.tolist(), strict=True))


def in_order_of(rows: Rows, labels: Any, pool: Pool) -> Any:
    """A Series that is indexed by just these rows' ids, put in their order."""
    if not isinstance(labels, pd.Series) or len(labels) != len(rows):
        return labels
    index, ids = labels.index, _ids(pool)[rows]
    # Such an index only counts the labels, or repeats the positions.
    if index.equals(pd.RangeIndex(len(rows))) or index.equals(pd.Index(rows)):
        return labels
    return labels.loc[ids] if ids.is_unique and set(index) == set(ids) else labels


def _ids(pool: Pool) -> pd.Index:
    return pool.data.index if hasattr(pool.data, "iloc") else pd.RangeIndex(len(pool))
