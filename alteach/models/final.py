"""A session's model as an estimator that stands alone, with no pool inside it."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from alteach.arrays import Floats, Labels
from alteach.core.fit import Fit, probabilities
from alteach.models.adapter import AdapterFit
from alteach.models.linear import LinearFit
from alteach.models.outputs import decision_of, gives_probabilities
from alteach.models.prepared import PreparedPool, TableModel
from alteach.models.svm import SvmFit


def final_model(fit: Fit) -> Any:
    """A fitted classifier with the predictions and the probabilities of a trained fit."""
    classifier = _borrowed(fit) if isinstance(fit, AdapterFit) else _ours(fit)
    if not isinstance(fit.pool, PreparedPool):
        return classifier
    model = clone(TableModel(fit.pool.preparation, classifier))
    model.preparation_, model.classifier_ = deepcopy(fit.pool.preparation), classifier
    return model


def _ours(fit: Fit) -> Any:
    """The solution is copied, since a refit would take a kernel's width from fewer rows."""
    model = clone(fit.trainer.estimator)
    if isinstance(fit, LinearFit):
        weights = fit.weights
        model.coef_, model.intercept_ = weights[:, :-1].copy(), weights[:, -1].copy()
    elif isinstance(fit, SvmFit):
        model.gamma_ = fit.space.kernel.gamma
        model.support_ = np.flatnonzero(fit.coef.any(axis=0))
        model.support_vectors_ = fit.space.features[fit.rows[model.support_]]
        model.dual_coef_ = fit.coef[:, model.support_]
    else:
        return model.fit(fit.pool.take(fit.rows), fit.y)
    validate_data(
        model, fit.pool.take(fit.rows), skip_check_array=True
    )  # notes the columns
    model.classes_ = fit.classes.copy()
    return model


def _borrowed(fit: AdapterFit) -> Any:
    estimator = deepcopy(fit.estimator)
    if gives_probabilities(estimator) and np.array_equal(estimator.classes_, fit.classes):
        return estimator
    model = Completed(clone(estimator))
    model.estimator_, model.classes_ = estimator, fit.classes.copy()
    return model


class Completed(ClassifierMixin, BaseEstimator):
    """A classifier with what it lacked: probabilities, or labels other than 0, 1, …

    Where it has no probabilities to trust, they are σ(f) of its decision values, as in a
    session. Those rank the rows, but are not calibrated.

    Attributes:
        estimator_: The fitted classifier. Its classes stand for `classes_`, in order.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Learn afresh, from the rows X and their labels y."""
        classes, codes = np.unique(y, return_inverse=True)
        try:
            self.estimator_ = clone(self.estimator).fit(X, y)
        except ValueError:  # XGBoost, for one, takes only the codes
            self.estimator_ = clone(self.estimator).fit(X, codes)
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> Labels:
        """The label of each row."""
        check_is_fitted(self)
        own = self.estimator_.predict(X)
        return self.classes_[np.searchsorted(self.estimator_.classes_, own)]

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`, for each row."""
        check_is_fitted(self)
        if gives_probabilities(self.estimator_):
            return self.estimator_.predict_proba(X)
        proba = probabilities(decision_of(self.estimator_, X), len(self.classes_))
        return np.ascontiguousarray(proba)
