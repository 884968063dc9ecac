"""The pool: the user's data as it was given, with rows that keep their positions."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alteach.arrays import Matrix, Rows, frozen


class Pool:
    """A private copy of an array, a DataFrame, a sparse matrix or a list of texts."""

    def __init__(self, X: Any) -> None:
        if hasattr(X, "left_out"):
            raise ValueError(
                "X is a table from read_table. Pass table.X, and table.labels as the labels."
            )
        self.data = _private_copy(as_table(X))
        shape = self.data.shape
        if len(shape) == 0 or 0 in shape:
            raise ValueError(
                "X must be a table with at least one row and one column, but it is a "
                f"{type(X).__name__} of shape {shape}. Pass an array or a DataFrame."
            )
        if len(shape) == 1 and self.data.dtype.kind in "biuf":
            raise _wrong_shape(shape)

    def __len__(self) -> int:
        return self.data.shape[0]

    def take(self, rows: Rows) -> Any:
        """Some rows, in the form in which the data was given."""
        return take(self.data, rows)

    def read(self, X: Any) -> Any:
        """New data, in the form of `data`."""
        return as_table(X)

    @cached_property
    def numbers(self) -> Matrix:
        """The data as a matrix of finite floats, sparse if it was given so."""
        return as_numbers(self.data)

    def numbers_like(self, X: Any) -> Matrix:
        """New data as numbers, refused unless it has the pool's columns."""
        numbers, width = as_numbers(self.read(X)), self.numbers.shape[1]
        if numbers.shape[1] != width:
            raise ValueError(
                f"X has {numbers.shape[1]} features, but the pool has {width}. "
                "Give new rows the same columns as the pool."
            )
        named = hasattr(X, "columns") and hasattr(self.data, "columns")
        if named and list(X.columns) != list(self.data.columns):
            raise ValueError(
                f"X has the columns {list(X.columns)}, but the pool has "
                f"{list(self.data.columns)}. Give the same columns, in the same order."
            )
        return numbers


def as_table(X: Any) -> Any:
    """A polars frame as a pandas one, and a masked array with its hidden cells missing."""
    if isinstance(X, np.ma.MaskedArray):
        if not np.ma.is_masked(X):
            return X.data
        return np.ma.filled(X.astype(float if X.dtype.kind in "biuf" else object), np.nan)
    if hasattr(X, "get_columns"):
        return pd.DataFrame({column.name: column.to_numpy() for column in X.get_columns()})
    return X


def take(X: Any, rows: Any) -> Any:
    """Rows of an array, a sparse matrix or a DataFrame, by position."""
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def as_numbers(X: Any, *, allow_nan: bool = False) -> Matrix:
    """Read data as a 2-D matrix of finite floats, without making sparse data dense."""
    X = as_table(X)
    if np.iscomplexobj(X):
        raise ValueError("X holds complex numbers. Give each part a column of its own.")
    try:
        matrix = (
            sparse.csr_array(X, dtype=float)
            if sparse.issparse(X)
            else frozen(np.asarray(X, dtype=float, order="C").view())
        )
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"X must hold numbers only ({error}). For text, categories or missing cells, use "
            "a scikit-learn Pipeline that encodes them as the model."
        ) from error
    if matrix.ndim != 2:
        raise _wrong_shape(matrix.shape)
    _refuse_gaps(matrix, allow_nan)
    return matrix


def _refuse_gaps(matrix: Any, allow_nan: bool) -> None:
    values = matrix.data if sparse.issparse(matrix) else matrix.ravel()
    bad = np.isinf(values) if allow_nan else ~np.isfinite(values)
    if not bad.any():
        return
    first = int(bad.argmax())
    if sparse.issparse(matrix):
        row, column = (axis[first] for axis in matrix.tocoo().coords)
    else:
        row, column = divmod(first, matrix.shape[1])
    raise ValueError(
        f"X has {'NaN' if np.isnan(values[first]) else 'an infinite value'} in row {row}, "
        f"column {column} ({bad.sum()} such cells in all). Fill or drop them, or use a "
        "scikit-learn Pipeline that starts with an imputer as the model."
    )


def _wrong_shape(shape: tuple[int, ...]) -> ValueError:
    cure = (
        "X.reshape(len(X), -1) to lay out each image as one row"
        if len(shape) > 2
        else "X.reshape(-1, 1) for a single feature, or X.reshape(1, -1) for a single row"
    )
    return ValueError(
        f"X must be 2-D, with the shape (rows, features), but its shape is {shape}. "
        f"Use {cure}."
    )


def _private_copy(X: Any) -> Any:
    if sparse.issparse(X):
        matrix = X.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix
    if hasattr(X, "iloc"):
        return X.copy()
    # Fixed-width strings would pad every document to the longest.
    texts = isinstance(X, list | tuple) and any(isinstance(item, str) for item in X)
    try:
        array = np.array(X, dtype=object if texts else None)
    except ValueError as error:
        raise ValueError(
            "The rows of X differ in length. Give every row the same features."
        ) from error
    mixed = array.dtype.kind == "U" and not isinstance(X, np.ndarray)
    return frozen(np.array(X, dtype=object) if mixed else array)
