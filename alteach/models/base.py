"""What our models share: one two-class machine, or one a class."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from scipy.special import log_expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from alteach.arrays import Floats, Labels, Matrix, Rows
from alteach.core.fit import Fit, Trainer, probabilities, winners
from alteach.core.pool import Pool, as_numbers
from alteach.core.space import Kernel


def signs_of(y: Labels, classes: Labels) -> Floats:
    """The ±1 targets, with one row for each two-class machine.

    Two classes need one machine. More need one a class, against all the rest.
    """
    positive = classes[1:, None] if len(classes) == 2 else classes[:, None]
    return np.where(y == positive, 1.0, -1.0)


def as_decision(outputs: Floats) -> Floats:
    """The machines' outputs, (machines, rows), in scikit-learn's shape."""
    return outputs[0] if len(outputs) == 1 else outputs.T


class Model(ClassifierMixin, BaseEstimator, ABC):
    """A classifier that can also be tied to a pool, where it refits quickly."""

    @abstractmethod
    def _check_settings(self) -> None:
        """Refuse settings that make no sense."""

    @abstractmethod
    def _kernel(self, X: Matrix) -> Kernel:
        """The kernel that the model has on this data."""

    @abstractmethod
    def _learn(self, X: Matrix, signs: Floats) -> None:
        """Fit one machine to each row of `signs`."""

    @abstractmethod
    def _outputs(self, X: Matrix) -> Floats:
        """Each machine's f(x), with the shape (machines, rows)."""

    @abstractmethod
    def _trainer(self, pool: Pool) -> Trainer:
        """This model, tied to a pool."""

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows X and their labels y."""
        self._check_settings()
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=float)
        check_classification_targets(y)
        classes = np.unique(y)
        if len(classes) < 2:
            raise ValueError("y holds only one class. Give labels of at least two classes.")
        self._learn(as_numbers(X), signs_of(y, classes))
        self.classes_ = classes
        return self

    def decision_function(self, X: Any) -> Floats:
        """f(x) for each row; with three or more classes, one column a class."""
        check_is_fitted(self, "classes_")
        X = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        return as_decision(self._outputs(as_numbers(X)))

    def predict(self, X: Any) -> Labels:
        """The label of each row."""
        chosen = winners(self.decision_function(X))
        return self.classes_[chosen]

    def predict_proba(self, X: Any) -> Floats:
        """σ(f(x)) for each row and class, scaled to sum to 1."""
        proba = probabilities(self.decision_function(X), len(self.classes_))
        return np.ascontiguousarray(proba)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class MachinesFit(Fit):
    """A fit of ours. A label tells one machine +1 and the others −1, whatever its class."""

    @abstractmethod
    def _outputs_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        """f after one more label, as (machines, candidates, told −1 or +1, rows)."""

    def look_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        f = self._outputs_ahead(candidates, rows)
        if len(f) == 1:
            return probabilities(f[0], 2)
        told = np.eye(len(f), dtype=int)
        by_class = [outputs[:, signs] for outputs, signs in zip(f, told, strict=True)]
        return probabilities(np.moveaxis(np.array(by_class), 0, -1), len(f))

    def doubt_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        if len(self.classes) == 2:
            return super().doubt_ahead(candidates, rows)
        # With s = σ(f), the entropy is ln Σs − Σ s ln s / Σs. A class changes one term of
        # each sum, so the cost is linear in the classes, not quadratic.
        logs = np.maximum(log_expit(self._outputs_ahead(candidates, rows)), -700)
        s = np.exp(logs)
        total, weighted = (_others(a[:, :, 0]) + a[:, :, 1] for a in (s, s * logs))
        return (np.log(total) - weighted / total).mean(axis=-1).T / np.log(2)


def _others(terms: Floats) -> Floats:
    """For each term, the sum of the others. Subtracting it from the total would cancel."""
    sums = np.zeros_like(terms)
    sums[1:] = np.cumsum(terms[:-1], axis=0)
    sums[:-1] += np.cumsum(terms[:0:-1], axis=0)[::-1]
    return sums
