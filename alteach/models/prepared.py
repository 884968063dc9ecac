"""A classifier behind a preparation that needs no labels."""

from typing import Any, Self

from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from alteach.arrays import Floats, Labels
from alteach.core.pool import Pool


def _classifier_has(method: str) -> Any:
    return available_if(
        lambda self: hasattr(getattr(self, "classifier_", self.classifier), method)
    )


class TableModel(ClassifierMixin, BaseEstimator):
    """A classifier that reads raw rows. `alteach.table_model` makes one.

    It works like a Pipeline of two steps, except in a session. There the preparation is
    fitted once, to the whole pool, and only the classifier is fitted to the labels.

    Attributes:
        preparation_: After `fit`, the transformer from rows to features.
        classifier_: The classifier of those features.
    """

    def __init__(self, preparation: Any, classifier: Any) -> None:
        self.preparation = preparation
        self.classifier = classifier

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows X and their labels y."""
        self.preparation_ = clone(self.preparation)
        self.classifier_ = clone(self.classifier).fit(self.preparation_.fit_transform(X), y)
        return self

    @property
    def classes_(self) -> Labels:
        """The labels, sorted."""
        return self.classifier_.classes_

    def predict(self, X: Any) -> Labels:
        """The label of each row."""
        return self._ask("predict", X)

    @_classifier_has("predict_proba")
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`, for each row."""
        return self._ask("predict_proba", X)

    @_classifier_has("decision_function")
    def decision_function(self, X: Any) -> Floats:
        """The classifier's decision values."""
        return self._ask("decision_function", X)

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"TableModel({self.preparation!r}, {self.classifier!r})"

    def _ask(self, method: str, X: Any) -> Any:
        check_is_fitted(self, "classifier_")
        return getattr(self.classifier_, method)(self.preparation_.transform(X))


class PreparedPool(Pool):
    """The features of a pool, with the means to make those of new rows.

    Attributes:
        raw: The pool as it was given.
        preparation: The transformer, fitted to all of it.
    """

    def __init__(self, raw: Pool, preparation: Any) -> None:
        self.raw, self.preparation = raw, clone(preparation)
        super().__init__(self.preparation.fit_transform(raw.data))

    def read(self, X: Any) -> Any:
        return self.preparation.transform(X)
