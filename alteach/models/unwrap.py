"""The one place that looks inside Pipelines and other wrappers."""

from typing import Any, NamedTuple

from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, LinearSVC, NuSVC
from sklearn.utils import get_tags

from alteach.arrays import Matrix, Rows
from alteach.core.pool import take
from alteach.core.space import Kernel
from alteach.models.base import Model
from alteach.models.prepared import TableModel
from alteach.models.svm import KernelSVM

_WRAPPERS = (
    CalibratedClassifierCV,
    FixedThresholdClassifier,
    TunedThresholdClassifierCV,
)


class Parts(NamedTuple):
    """An estimator laid bare: the steps that prepare the data, then the classifier."""

    steps: tuple[Any, ...]
    last: Any

    def transform(self, X: Any) -> Any:
        """The data as the classifier gets it."""
        for step in self.steps:
            X = step.transform(X)
        return X

    def with_steps_fitted(self, X: Any, y: Any = None) -> "Parts":
        """The same classifier, behind copies of the steps that are fitted to X."""
        steps = tuple(map(clone, self.steps))
        for step in steps:
            X = step.fit(X, y).transform(X)
        return Parts(steps, self.last)

    def kernel(self, features: Matrix, training: Rows | slice) -> Kernel:
        """The kernel of ours, or of an RBF machine. Any other counts as linear."""
        last = self.last
        if isinstance(last, Model):
            return last._kernel(features)
        if not self.is_svc or last.kernel != "rbf":
            return Kernel()
        if last.gamma == "auto":
            return Kernel(1 / features.shape[1])
        if last.gamma == "scale":
            seen = take(features, training)
            variance = (seen.power(2) if sparse.issparse(seen) else seen**2).mean()
            variance -= seen.mean() ** 2
            return Kernel(1 / (features.shape[1] * variance) if variance > 0 else 1.0)
        return Kernel(last.gamma)

    @property
    def is_svc(self) -> bool:
        return isinstance(self.last, SVC | NuSVC)

    @property
    def has_set_width(self) -> bool:
        """Whether the user gave an RBF kernel its gamma, as a number."""
        is_machine = self.is_svc or isinstance(self.last, KernelSVM)
        return is_machine and self.last.kernel == "rbf" and type(self.last.gamma) is not str

    @property
    def reads_only_numbers(self) -> bool:
        """Whether the classifier refuses text and missing cells."""
        nested = self.last.get_params().values()  # an ensemble may hold Pipelines
        accepts = get_tags(self.last).input_tags
        prepares = any(isinstance(member, Pipeline) for member in nested)
        return not (prepares or accepts.allow_nan or accepts.string)

    @property
    def mu(self) -> float | None:
        """The regulariser of a logistic or ridge regression."""
        if not isinstance(self.last, LogisticRegression | RidgeClassifier):
            return getattr(self.last, "mu", None)
        # From scikit-learn 1.10 on, alpha stands for 1 / C, and an unset C is a string.
        C = getattr(self.last, "C", "")
        return getattr(self.last, "alpha", None) if isinstance(C, str) else 1 / C

    def has_margin(self, classes: int) -> bool:
        """Whether the classifier's decision values put a margin at ±1."""
        if self.is_svc:  # with more classes, its values are votes
            return classes == 2
        return isinstance(self.last, KernelSVM | LinearSVC)


def unwrap(estimator: Any) -> Parts:
    """The parts of an estimator, fitted or not. They are its own objects, not copies."""
    if isinstance(estimator, Pipeline):
        *steps, last = (step for _, step in estimator.steps)
        inner = unwrap(last)
        used = [step for step in steps if hasattr(step, "transform")]  # not "passthrough"
        return Parts((*used, *inner.steps), inner.last)
    if isinstance(estimator, TableModel):
        inner = unwrap(getattr(estimator, "classifier_", estimator.classifier))
        first = getattr(estimator, "preparation_", estimator.preparation)
        return Parts((first, *inner.steps), inner.last)
    if isinstance(estimator, FrozenEstimator):
        inner = unwrap(estimator.estimator)
        return Parts(tuple(map(FrozenEstimator, inner.steps)), inner.last)
    is_search = hasattr(estimator, "refit") and hasattr(estimator, "estimator")
    if not (is_search or isinstance(estimator, _WRAPPERS)):
        return Parts((), estimator)
    fitted = vars(estimator)
    holder = fitted.get("calibrated_classifiers_", [estimator])[0]
    inner = fitted.get("best_estimator_", fitted.get("estimator_", holder.estimator))
    return Parts((), estimator) if inner is None else unwrap(inner)
