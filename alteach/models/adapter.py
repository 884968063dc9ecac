"""Any scikit-learn classifier or Pipeline as the model of a session."""

import warnings
from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

from alteach.arrays import Floats, Labels, Matrix, Rows
from alteach.core.fit import Fit, Guess, Trainer, Untrained
from alteach.core.pool import Pool, as_numbers, take
from alteach.core.space import Space
from alteach.models import softmax_bag
from alteach.models.base import Model
from alteach.models.outputs import decision_of, gives_probabilities
from alteach.models.prepared import PreparedPool, TableModel
from alteach.models.rehearsal import rehearse
from alteach.models.svm import KernelSVM
from alteach.models.unwrap import Parts, unwrap
from alteach.models.width import doubt_about, scale_gamma

# A classifier that still fails with this many rows is not just short of labels.
ENOUGH_ROWS = 200


def check_model(model: Any) -> None:
    """Refuse what cannot serve as a classifier."""
    if isinstance(model, type):
        name = model.__name__
        raise TypeError(f"The model is the class {name}. Make one by calling it: {name}().")
    if not (isinstance(model, BaseEstimator) and is_classifier(model)):
        raise TypeError(
            f"{model!r} is not a classifier. Pass one such as KernelSVM(), or any "
            "scikit-learn classifier, or a Pipeline that ends in one."
        )
    if isinstance(model, Model):
        model._check_settings()
    if isinstance(model, TableModel):
        check_model(model.classifier)


def trainer_for(model: Any, pool: Pool, seed: int) -> Trainer:
    """A private copy of the model, tied to a pool."""
    if isinstance(model, TableModel):
        raw = pool.raw if isinstance(pool, PreparedPool) else pool
        return trainer_for(model.classifier, PreparedPool(raw, model.preparation), seed)
    if isinstance(model, Model):  # its trainer only reads settings, and clone is slow
        trainer = copy(model)._trainer(pool)
    else:
        trainer = Adapter(clone(model), pool, seed)
    trainer.maker = trainer_for
    return trainer


class Adapter(Trainer):
    """Trains a fresh clone each time, on the data in the form in which it was given."""

    def __init__(self, estimator: Any, pool: Pool, seed: int) -> None:
        super().__init__(estimator, pool)
        for name, value in estimator.get_params().items():
            if name.endswith("random_state") and value is None:
                estimator.set_params(**{name: seed % 2**32})
            if name.endswith("decision_function_shape"):
                estimator.set_params(**{name: "ovr"})  # one column a class, not a pair
        self.parts = unwrap(estimator)
        self.mu = self.parts.mu
        self._has_warned = False
        if not self.parts.steps and self.parts.reads_only_numbers:
            as_numbers(pool.data)

    @cached_property
    def space(self) -> Space:  # type: ignore[override]
        """The steps are fitted to the whole pool, which they may do without labels."""
        try:
            return space_of(self.parts.with_steps_fitted(self.pool.data), self.pool)
        except Exception as error:  # a step that needs labels may fail in any way
            raise Untrained(
                f"The model has no features before it is trained: {error}"
            ) from None

    def rehearse(self, rows: Rows) -> None:
        rehearse(self.parts, self.pool, rows)

    def misgiving(self) -> str | None:
        try:
            return doubt_about(self.space) if self.parts.has_set_width else None
        except Untrained:
            return None

    def train(self, rows: Rows, y: Labels, classes: Labels, start: Fit | None) -> Fit:
        try:
            return self._fitted(rows, y, classes)
        except Exception as error:
            self.rehearse(rows)  # if the data is at fault, this names the row
            if not (isinstance(error, ValueError) and self._needs_more(len(rows), classes)):
                raise
            if not self._has_warned:
                warnings.warn(
                    f"{type(self.estimator).__name__} cannot learn from {len(rows)} labels "
                    f"({error}). Until it can, it has no say in the queries.",
                    stacklevel=2,
                )
            self._has_warned = True
            return Guess(self, rows, y, classes)

    def _fitted(self, rows: Rows, y: Labels, classes: Labels) -> "AdapterFit":
        # In pool order, so that the order of the answers does not sway the solver.
        order = np.argsort(rows)
        X, told = self.pool.take(rows[order]), y[order]
        try:
            fitted = self._clone_fitted(X, told)
            # A frozen classifier keeps its own classes, whatever it is told.
            same = fitted.classes_.tolist() == classes.tolist()
            classes = classes if same else fitted.classes_
        except ValueError:
            # XGBoost, for one, takes only the codes 0, 1, … Settings by label would not fit.
            if any(
                isinstance(value, dict) for value in self.parts.last.get_params().values()
            ):
                raise
            fitted = self._clone_fitted(X, np.searchsorted(classes, told))
        fitted.predict(take(X, [0]))  # nearest neighbours miss their labels only here
        return AdapterFit(self, rows, y, classes, fitted)

    def _clone_fitted(self, X: Any, y: Labels) -> Any:
        estimator = clone(self.estimator)
        parts = unwrap(estimator)
        if isinstance(parts.last, KernelSVM) and parts.last.gamma == "scale":
            features = parts.with_steps_fitted(X, y).transform(self.pool.data)
            parts.last.gamma = scale_gamma(as_numbers(features))  # as it is when bare
        with warnings.catch_warnings():
            # With few labels, classes are small. That is no sign of a mistake.
            warnings.filterwarnings(
                "ignore", "The (number of unique|least populated) class"
            )
            return estimator.fit(X, y)

    def _needs_more(self, count: int, classes: Labels) -> bool:
        """Whether the classifier would train on more rows, with made-up labels."""
        rows = np.arange(min(len(self.pool), ENOUGH_ROWS))
        if count >= len(rows):
            return False
        try:
            self._fitted(rows, np.resize(classes, len(rows)), classes)
        except ValueError:
            return False
        return True


class AdapterFit(Fit):
    """A fitted scikit-learn classifier, which is kept as `estimator`."""

    def __init__(
        self, trainer: Trainer, rows: Rows, y: Labels, classes: Labels, estimator: Any
    ) -> None:
        super().__init__(trainer, rows, y, classes)
        self.estimator, self._parts = estimator, unwrap(estimator)
        decides = hasattr(estimator, "decision_function")
        self.has_margin = decides and self._parts.has_margin(len(classes))

    @cached_property
    def space(self) -> Space:
        space = space_of(
            self._parts, self.pool, self.rows if len(self.rows) else slice(None)
        )
        is_shared = not self._parts.steps and space.kernel == self.trainer.space.kernel
        return self.trainer.space if is_shared else space  # it remembers its distances

    @property
    def mu(self) -> float | None:
        return self._parts.mu

    def features_new(self, X: Any) -> Matrix:
        return as_numbers(self._parts.transform(self.pool.read(X)))

    def decision_new(self, X: Any) -> Floats:
        return self._decision_on(self.pool.read(X))

    def _decision_on(self, X: Any) -> Floats:
        return decision_of(self.estimator, X)

    def proba(self, rows: Rows) -> Floats:
        if not gives_probabilities(self.estimator):
            return super().proba(rows)
        return self._of_rows(self._weigh, rows)

    def predict(self, rows: Rows) -> Labels:
        return self._of_rows(self._classify, rows)

    def predict_new(self, X: Any) -> Labels:
        return self._labels_on(self.pool.read(X))

    def _labels_on(self, X: Any) -> Labels:
        predicted = self.estimator.predict(X)
        return self.classes[np.searchsorted(self.estimator.classes_, predicted)]

    def bagged(self, samples: Rows) -> Iterator[Fit]:
        """Steps and searches are not run again, since a sample may lack what they need."""
        last = self._parts.last
        if self.mu and softmax_bag.suits(last, len(self.rows)):
            members = softmax_bag.bag(self, samples, last.tol)
            if members is not None:
                return members
        trainer = self.trainer
        if last is not self.estimator:
            trainer = trainer_for(last, Pool(self._parts.transform(self.pool.data)), 0)
        return (trainer.fit(self.rows[sample], self.y[sample]) for sample in samples)

    def _decide(self, rows: Rows | None) -> Floats:
        return self._read(self._decision_on, rows)

    def _weigh(self, rows: Rows | None) -> Floats:
        return self._read(self.estimator.predict_proba, rows)

    def _classify(self, rows: Rows | None) -> Labels:
        return self._read(self._labels_on, rows)

    def _read(self, method: Callable[[Any], Any], rows: Rows | None) -> Any:
        try:
            return method(self.pool.data if rows is None else self.pool.take(rows))
        except Exception:
            self.trainer.rehearse(self.rows)  # if the data is at fault, this names the row
            raise


def space_of(parts: Parts, pool: Pool, training: Rows | slice = slice(None)) -> Space:
    """The pool as the classifier behind some fitted steps sees it."""
    features = as_numbers(parts.transform(pool.data)) if parts.steps else pool.numbers
    return Space(features, parts.kernel(features, training))
