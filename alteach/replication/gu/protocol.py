"""The protocol of Gu, Zhang and Han (2014): section 5."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from alteach import datasets
from alteach.arrays import Floats, Matrix
from alteach.core.matrices import inner_products
from alteach.evaluation import Folds

TABLES = ("wdbc", "wpbc", "sonar", "heart", "australian", "diabetis", "splice")
TEXTS = ("text1", "text2")
SPLICE_ROWS = 1000


def gu_folds(name: str, count: int = 20) -> Folds:
    """Seeded splits of one of the paper's nine data sets into equal halves.

    A table's features are standardised. Word counts are projected on the principal
    components that hold 95% of their variance. Then every row is scaled to length 1.
    All of this is fitted on the pool alone. Of splice, a fixed 1000 rows are used.
    """
    data = datasets.load(name)
    X, y = data.X, data.y
    if data.name not in TABLES + TEXTS:
        raise ValueError(
            f"Gu et al. did not use {name!r}. Choose from: {', '.join(TABLES + TEXTS)}; "
            "or split it yourself with Folds."
        )
    if data.name == "splice":
        rows = np.random.default_rng(0).choice(len(y), SPLICE_ROWS, replace=False)
        X, y = X[rows], y[rows]
    if data.name in TEXTS:
        steps = make_pipeline(WidePCA(0.95), Normalizer())
        return Folds(sparse.csr_array(X), y, count, preprocess=steps)
    return Folds(X, y, count, preprocess=make_pipeline(StandardScaler(), Normalizer()))


class WidePCA(TransformerMixin, BaseEstimator):
    """PCA through the rows' inner products: quick for few rows and many sparse columns.

    Args:
        share: How much of the variance the components must hold.
    """

    def __init__(self, share: float) -> None:
        self.share = share

    def fit(self, X: Matrix, y: Any = None) -> Self:
        """Find the components, each as a combination of the centred rows of X."""
        gram = inner_products(X, X)
        means = gram.mean(axis=0)
        variances, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
        variances, vectors = variances[::-1], vectors[:, ::-1]
        kept = np.searchsorted(variances.cumsum(), self.share * variances.sum()) + 1
        self.rows_ = X
        self.mix_ = vectors[:, :kept] / np.sqrt(variances[:kept])
        self.centre_ = means @ self.mix_
        return self

    def transform(self, X: Matrix) -> Floats:
        """The coordinates of each row along the components."""
        return inner_products(X, self.rows_) @ self.mix_ - self.centre_
