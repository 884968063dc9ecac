"""A digest of the pool's values, by which a saved session knows its own data."""

import hashlib
import json
from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_MAX_SPELLINGS = 64


def fingerprint(data: Any) -> str:
    """The digest to save. It is the same however pandas spells a gap or counts time."""
    if sparse.issparse(data):
        return _digest(data)
    cells = np.asarray(data)
    if cells.dtype.kind in "mM":
        return _digest(_in_unit(cells, "ns"))
    return _digest(
        np.where(pd.isna(cells), np.nan, cells) if cells.dtype == object else cells
    )


def was_of(digest: str, data: Any) -> bool:
    """Whether a digest is that of the data as it is, or as another pandas would hold it."""
    return not sparse.issparse(data) and digest in map(
        _digest, _spellings(np.asarray(data))
    )


def _spellings(cells: np.ndarray) -> Iterator[np.ndarray]:
    yield cells
    if cells.dtype.kind in "mM":
        yield from (_in_unit(cells, unit) for unit in ("us", "ms", "s", "D"))
    if cells.dtype != object:
        return
    # pandas 2 keeps a None in a column of texts, where pandas 3 puts NaN.
    table = cells.reshape(len(cells), -1)
    gaps = np.vectorize(lambda cell: cell is None or cell is np.nan, otypes=[bool])(table)
    columns = np.flatnonzero(gaps.any(axis=0))
    counts = (len(columns), *range(len(columns)))
    choices = (chosen for count in counts for chosen in combinations(columns, count))
    for chosen in islice(choices, _MAX_SPELLINGS):
        spelt = np.where(gaps, np.nan, table)
        spelt[gaps & np.isin(np.arange(table.shape[1]), chosen)] = None
        yield spelt.reshape(cells.shape)


def _in_unit(times: np.ndarray, unit: str) -> np.ndarray:
    return times.astype(f"{times.dtype.kind}8[{unit}]")


def _digest(cells: Any) -> str:
    # Saved sessions hold the digest of these bytes, so they must never change.
    digest = hashlib.sha256(repr(cells.shape).encode())
    if sparse.issparse(cells):
        for part in (cells.indptr, cells.indices):
            digest.update(part.astype("<i8").tobytes())
        digest.update(cells.data.astype("<f8").tobytes())
        return digest.hexdigest()
    try:
        numbers = cells.astype("<f8") + 0.0  # -0.0 becomes 0.0
        digest.update(np.where(np.isnan(numbers), np.nan, numbers).astype("<f8").tobytes())
    except (TypeError, ValueError):
        digest.update(json.dumps(cells.tolist(), default=str).encode())
    return digest.hexdigest()
