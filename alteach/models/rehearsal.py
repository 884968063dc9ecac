"""Finding out, before any label is spent, whether a Pipeline can read the whole pool."""

import warnings
from bisect import bisect_left
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alteach.arrays import Rows
from alteach.core.pool import Pool, as_numbers
from alteach.models.unwrap import Parts

_READING_ERRORS = (ValueError, TypeError, AttributeError, LookupError)


def rehearse(parts: Parts, pool: Pool, labelled: Rows) -> None:
    """Fit the steps to the fewest rows that they accept, and have them read every row."""
    if not parts.steps:
        return
    first = parts.steps[0]
    if pool.data.ndim == 2 and hasattr(first, "build_analyzer"):
        raise ValueError(
            f"{type(first).__name__} reads one column of texts, but X is a table. Pass the "
            'column itself, as in X["text"], or name it in the model: '
            f'make_column_transformer(({type(first).__name__}(), "text")).'
        )
    order = np.concatenate([labelled, np.delete(np.arange(len(pool)), labelled)])
    with warnings.catch_warnings(action="ignore"):
        for count in (2, 20, 200, len(pool)):
            rows = order[: max(count, len(labelled))]
            try:
                fitted = parts.with_steps_fitted(pool.take(rows), np.arange(len(rows)) % 2)
                break
            except _READING_ERRORS as error:
                failure = error
        else:
            gaps = np.flatnonzero(_has_gap(pool))
            raise _explained(failure, pool, gaps[0] if len(gaps) else None) from failure
        if problem := _error_on(fitted, pool, len(pool)):
            row = bisect_left(
                range(len(pool)), True, key=lambda r: bool(_error_on(fitted, pool, r + 1))
            )
            raise _explained(_error_on(fitted, pool, row + 1), pool, row) from problem


def _error_on(fitted: Parts, pool: Pool, count: int) -> Exception | None:
    try:
        features = fitted.transform(pool.take(np.arange(count)))
        if fitted.reads_only_numbers:
            as_numbers(features)
    except _READING_ERRORS as error:
        return error
    return None


def _has_gap(pool: Pool) -> Any:
    if sparse.issparse(pool.data):
        return np.isnan(pool.data @ np.ones(pool.data.shape[1]))
    return np.asarray(pd.isna(pool.data)).reshape(len(pool), -1).any(axis=1)


def _explained(error: Exception | None, pool: Pool, row: int | None) -> ValueError:
    cure = "Correct the data, or the steps of the Pipeline."
    if "unknown categor" in str(error):
        cure = 'A category may come before its first label: use handle_unknown="ignore".'
    elif row is not None and _has_gap(pool)[row]:
        cure = 'That row has an empty cell. Fill it: for text, with X.fillna("").'
    where = "the pool" if row is None else f"row {row}"
    return ValueError(f"The model cannot read {where} ({str(error).rstrip('.')}). {cure}")
