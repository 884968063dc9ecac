"""From a table's cells to features, with no help from the labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    OneHotEncoder,
    StandardScaler,
)
from sklearn.utils.validation import check_is_fitted

from alteach.arrays import Floats, Matrix
from alteach.phrases import listed
from alteach.tables import raw
from alteach.tables.embedding import embed_texts
from alteach.tables.reader import read_features
from alteach.tables.sentence_model import model_name
from alteach.tables.table import Spelling, Table, printable
from alteach.tables.words import tf_idf

MAX_CATEGORIES = 20  # of one column; the rarer ones share a feature
MAX_DEVIATIONS = 5  # a wild value must not set the kernel's width
# The length of a text's vector, beside numbers with a deviation of 1. Alone it is long, so
# that probabilities are not flat. Among many columns it must not drown the others.
TEXT_ALONE, TEXT_AMONG_MANY = 15, 5


def preparation(X: Any, embed: Any = None) -> Any:
    """An unfitted transformer for a Table, a DataFrame, or a list of texts."""
    data = X.X if isinstance(X, Table) else X
    table = None if sparse.issparse(data) else _as_read(X)
    if embed and not (table and table.text):
        raise ValueError(
            "There is no column of free text to embed. Leave the embedding out, or name "
            "the column as text when the table is read."
        )
    if table is None:
        return MaxAbsScaler()
    categories = {
        name: tuple(filter(None, dict.fromkeys(raw.texts_in(table.X[name], ()))))
        for name in table.categorical
    }
    return Preparation(
        table.numeric,
        categories,
        table.text,
        model_name(embed) if embed else None,
        table.spelling,
        table.left_out,
    )


def embed_ahead(table: Table, embed: Any, progress: bool = True) -> None:
    """Fill the cache with a table's texts, so that no fold has to embed any."""
    for name in table.text:
        embed_texts(raw.texts_in(table.X[name], table.spelling.missing), embed, progress)


def _as_read(X: Any) -> Table:
    if isinstance(X, Table):
        return X
    frame = raw.as_frame(X)
    if raw.is_one_column(X):
        return read_features(frame, pd.api.types.infer_dtype(frame.iloc[:, 0]) == "string")
    # Fractions need no reading cell by cell, and there may be hundreds of such columns.
    plain = [name for name, column in frame.items() if _has_fractions(column)][1:]
    table = read_features(frame.drop(columns=plain))
    numeric = {*table.numeric, *plain}
    return replace(table, numeric=[name for name in frame.columns if name in numeric])


def _has_fractions(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and column.nunique() > 1 and (column % 1).any()


class Preparation(TransformerMixin, BaseEstimator):
    """Turns named columns into features: numbers first, then categories, then texts.

    Args:
        numeric: The columns to standardise. A gap takes the median.
        categorical: For each column to turn into 0/1 features, the categories seen so far.
            They fix only the order of the features. A gap is a category too.
        text: The columns of free text.
        embed: The sentence model that reads them, or None for TF-IDF.
        spelling: How the table writes its numbers and gaps.
        left_out: The reason for each column that is not read.
    """

    def __init__(
        self,
        numeric: Sequence[str],
        categorical: Mapping[str, Sequence[str]],
        text: Sequence[str],
        embed: str | None,
        spelling: Spelling,
        left_out: Mapping[str, str],
    ) -> None:
        self.numeric = numeric
        self.categorical = categorical
        self.text = text
        self.embed = embed
        self.spelling = spelling
        self.left_out = left_out

    @property
    def columns(self) -> dict[str, str]:
        """What is done with each column."""
        words = f"text, embedded by {self.embed}" if self.embed else "text, as TF-IDF"
        return {
            **dict.fromkeys(self.text, words),
            **dict.fromkeys(self.numeric, "numbers, standardised"),
            **dict.fromkeys(self.categorical, "categories, one-hot"),
            **{name: f"left out ({why})" for name, why in self.left_out.items()},
        }

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the medians, scales, categories and words of these rows."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        """Fit, and return the features of the same rows."""
        frame, missing = self._frame(X), self.spelling.missing
        self.categories_ = {
            name: raw.Categories(known, missing) for name, known in self.categorical.items()
        }
        for name, categories in self.categories_.items():
            categories.learn(frame[name])
        self.scaler_ = make_pipeline(
            SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
        )
        self.encoder_ = OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            max_categories=MAX_CATEGORIES,
            sparse_output=False,
        )
        self.readers_ = {name: self._reader() for name in self.text}
        return self._features(frame, "fit_transform")

    def transform(self, X: Any) -> Matrix:
        """The features of some rows: sparse if they hold TF-IDF."""
        check_is_fitted(self, "readers_")
        return self._features(self._frame(X), "transform")

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        names: dict[str, list[str]] = {}
        for name, use in self.columns.items():
            names.setdefault(use, []).append(printable(name))
        uses = "".join(f"\n    {listed(own)}: {use}" for use, own in names.items())
        return f"Preparation({uses}\n)"

    def _reader(self) -> Any:
        if self.embed:
            return FunctionTransformer(embed_texts, kw_args={"model": self.embed})
        return tf_idf()

    def _frame(self, X: Any) -> pd.DataFrame:
        return raw.columns_named(X, [*self.numeric, *self.categorical, *self.text])

    def _features(self, frame: pd.DataFrame, method: str) -> Matrix:
        blocks = []
        if self.numeric:
            scaled = getattr(self.scaler_, method)(self._numbers(frame))
            blocks.append(np.clip(scaled, -MAX_DEVIATIONS, MAX_DEVIATIONS))
        if self.categorical:
            codes = [known.codes(frame[name]) for name, known in self.categories_.items()]
            blocks.append(getattr(self.encoder_, method)(np.column_stack(codes)))
        length = max(TEXT_ALONE / np.sqrt(frame.shape[1]), TEXT_AMONG_MANY)
        for name, reader in self.readers_.items():
            texts = raw.texts_in(frame[name], self.spelling.missing)
            blocks.append(length * getattr(reader, method)(texts))
        if any(map(sparse.issparse, blocks)):
            return sparse.hstack(list(map(sparse.csr_array, blocks)), format="csr")
        return np.hstack(blocks)

    def _numbers(self, frame: pd.DataFrame) -> Floats:
        marks, missing = self.spelling.marks, self.spelling.missing
        columns = [raw.numbers_in(frame[n], marks.get(n), missing) for n in self.numeric]
        return np.array(columns).T
