"""Features and a kernel width for a table about which nothing is known."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    OneHotEncoder,
    StandardScaler,
)

from alteach.arrays import Rows
from alteach.core.matrices import squared_distances
from alteach.core.pool import Pool
from alteach.criteria import cross_validation
from alteach.evaluation.folds import Fold
from alteach.models.adapter import trainer_for
from alteach.models.svm import TunedSVM
from alteach.tables.table import Table

MAX_CATEGORIES = 20  # of one column; the rarer ones share a feature
MAX_DEVIATIONS = 5  # a wild value must not set the kernel's width
TUNING_ROWS = 250
# As multiples of 1 / (the mean squared distance between rows).
GAMMAS = (0.5, 1, 2, 4, 8, 16)


def encoded(table: Table, rows: Rows) -> tuple[Any, Any]:
    """Some rows of the table, and an unfitted transformer that turns them into features."""
    if sparse.issparse(table.X):
        X = table.X[rows]
        used, columns = np.unique(X.indices, return_inverse=True)  # most may be empty
        shape = (len(rows), max(len(used), 1))
        X = sparse.csr_array((X.data, columns, X.indptr), shape=shape)
        return (X.toarray() if 4 * X.nnz > shape[0] * shape[1] else X), MaxAbsScaler()
    X = table.X.iloc[rows].copy()
    for name in table.categorical:
        X[name] = X[name].factorize()[0]  # a missing cell is a category too
    numbers = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True),
        StandardScaler(),
        FunctionTransformer(_clipped),
    )
    categories = OneHotEncoder(
        handle_unknown="infrequent_if_exist",
        max_categories=MAX_CATEGORIES,
        sparse_output=False,
    )
    texts = [(TfidfVectorizer(), name) for name in table.text]
    return X, make_column_transformer(
        (numbers, table.numeric), (categories, table.categorical), *texts
    )


def suitable_svm(fold: Fold) -> TunedSVM:
    """The smoothest SVM that comes within a point of the best in cross-validation."""
    X, y = fold.X[:TUNING_ROWS], fold.y[:TUNING_ROWS]  # already shuffled
    spread = squared_distances(X, X).mean() or 1.0
    models = [TunedSVM(gamma / spread) for gamma in GAMMAS]
    fits = (trainer_for(m, Pool(X), fold.seed).fit(np.arange(len(y)), y) for m in models)
    scores = np.array(
        [cross_validation(fit, np.random.default_rng(fold.seed), folds=5) for fit in fits]
    )
    return models[int(np.argmax(scores >= scores.max() - 0.01))]


def _clipped(X: Any) -> Any:
    return np.clip(X, -MAX_DEVIATIONS, MAX_DEVIATIONS)
