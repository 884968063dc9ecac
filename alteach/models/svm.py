"""The kernel SVM of Baram, El-Yaniv and Luz (2004)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from alteach.arrays import Floats, Labels, Matrix, Rows, blocks, frozen
from alteach.checks import check_positive
from alteach.core.fit import Fit, Trainer
from alteach.core.matrices import MAX_CELLS
from alteach.core.pool import Pool
from alteach.core.space import Kernel, Space
from alteach.models.base import MachinesFit, Model, as_decision, signs_of
from alteach.models.kernel_cache import KernelCache
from alteach.models.svm_kept_factor import KeptFactor
from alteach.models.svm_look_ahead import after_one_more
from alteach.models.svm_solver import interpolate, solve_dual, solve_if_all_support
from alteach.models.width import doubt_about, scale_gamma

MAX_LABELS = 10_000  # training holds a few labels × labels matrices of 800 MB each
MANY_LABELS = 500  # from here on, keeping a factor beats factoring afresh


class KernelSVM(Model):
    """A hard-margin SVM on a corrected kernel, solved exactly.

    It predicts with f(x) = Σ cᵢ K(xᵢ, x), where K(x, x′) = exp(−gamma·‖x − x′‖²) + bias.
    Probabilities are σ(f). With three or more classes there is one such machine a class.
    It trains on at most 10,000 rows. Give the features similar ranges first.

    Args:
        gamma: How quickly the kernel falls with distance. "scale" suits most data: it is
            1 / the sum of the features' variances, in a session over the whole pool. The
            default suits a few features between −1 and 1.
        correction: What training adds to the kernel matrix's diagonal, so that any
            labels can be separated. More gives a smoother boundary.
        bias: A constant added to the kernel, in place of an intercept.
        kernel: "rbf", or "linear" for K(x, x′) = x·x′ + bias.

    Attributes:
        gamma_: After `fit`, the number that `gamma` stood for.
        support_: The positions of the training rows that shape f.
        support_vectors_: Those rows.
        dual_coef_: Their coefficients c, with the shape (machines, support vectors).
    """

    def __init__(
        self,
        gamma: float | str = 1.0,
        correction: float = 2.0,
        bias: float = 1.0,
        kernel: str = "rbf",
    ) -> None:
        self.gamma = gamma
        self.correction = correction
        self.bias = bias
        self.kernel = kernel

    def _check_settings(self) -> None:
        if self.gamma != "scale":
            check_positive('gamma, unless it is "scale",', self.gamma)
        check_positive("correction", self.correction)
        check_positive("bias", self.bias, zero=True)
        if self.kernel not in ("rbf", "linear"):
            raise ValueError(f'kernel must be "rbf" or "linear", not {self.kernel!r}.')

    def _kernel(self, X: Matrix) -> Kernel:
        gamma = scale_gamma(X) if isinstance(self.gamma, str) else self.gamma
        return Kernel(gamma if self.kernel == "rbf" else None, self.bias)

    def _learn(self, X: Matrix, signs: Floats) -> None:
        _check_label_count(X.shape[0])
        kernel = self._kernel(X)
        K, self.gamma_ = kernel(X, X), kernel.gamma
        coef = np.array([solve_dual(K, y, self.correction, 0 * y) for y in signs])
        self.support_ = np.flatnonzero(coef.any(axis=0))
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = coef[:, self.support_]

    def _outputs(self, X: Matrix) -> Floats:
        kernel = Kernel(self.gamma_, self.bias)
        return _expand(self.dual_coef_, kernel, self.support_vectors_, X)

    def _trainer(self, pool: Pool) -> Trainer:
        return SvmTrainer(self, pool)


class TunedSVM(KernelSVM):
    """A KernelSVM whose gamma has won a cross-validation, and so needs no warning."""


class SvmTrainer(Trainer):
    """Refits from cached kernel rows, starting at its latest solution."""

    def __init__(self, estimator: KernelSVM, pool: Pool) -> None:
        super().__init__(estimator, pool)
        self.space = Space(pool.numbers, estimator._kernel(pool.numbers))
        self.cache = KernelCache(self.space)
        self._latest = np.zeros((1, len(pool)))  # the coefficients, by pool row
        self._all_supported = True  # as stays usual while rows are asked in the margin
        self._factors: list[KeptFactor] = []
        self._factored: Rows = np.empty(0, np.intp)  # the rows that they refer to

    def misgiving(self) -> str | None:
        is_chosen = self.estimator.gamma == "scale" or isinstance(self.estimator, TunedSVM)
        return None if is_chosen else doubt_about(self.space)

    def train(self, rows: Rows, y: Labels, classes: Labels, start: Fit | None) -> Fit:
        _check_label_count(len(rows))
        return SvmFit(self, rows, y, classes)

    def solve(self, rows: Rows, signs: Floats) -> Floats:
        """The coefficients of these rows, for each machine."""
        K, correction = self.cache.gram(rows), self.estimator.correction
        is_likely = self._all_supported and len(signs) == 1 and len(rows) < MANY_LABELS
        if is_likely and (c := solve_if_all_support(K, signs[0], correction)) is not None:
            return c[None]
        if len(self._latest) != len(signs):
            self._latest = np.zeros((len(signs), len(self.pool)))
        coef = self._latest.take(rows, axis=1)
        for at, solver in enumerate(self._solvers(rows, len(signs))):
            # Against many other classes, a machine rests on few of the rows.
            is_small = len(signs) > 1 and np.count_nonzero(coef[at]) < MANY_LABELS
            solve = interpolate if is_small else solver
            coef[at] = solve_dual(K, signs[at], correction, coef[at], solve)
        self._all_supported = np.count_nonzero(coef) == coef.size
        self._latest.fill(0)
        self._latest[:, rows] = coef
        return coef

    def _solvers(self, rows: Rows, machines: int) -> Sequence[Any]:
        if len(rows) < MANY_LABELS or machines * len(rows) ** 2 > 3 * MAX_CELLS:
            return [interpolate] * machines
        only_added = np.array_equal(self._factored, rows[: len(self._factored)])
        if not only_added or len(self._factors) != machines:
            self._factors = [KeptFactor() for _ in range(machines)]
        self._factored = rows
        return self._factors


class SvmFit(MachinesFit):
    """A fitted SVM."""

    trainer: SvmTrainer
    has_margin = _looks_ahead_quickly = True

    @cached_property
    def coef(self) -> Floats:
        """c for each machine and each of `rows`. KFF and Random never need it solved."""
        return frozen(self.trainer.solve(self.rows, signs_of(self.y, self.classes)))

    def decision_new(self, X: Any) -> Floats:
        return as_decision(self._outputs_new(self.coef, self.rows, X))

    def _outputs_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        features, kernel, cache = self.space.features, self.space.kernel, self.trainer.cache
        tried, count = features[candidates], len(self.rows)
        across = kernel(tried, features[np.concatenate([self.rows, candidates])])
        K = np.block([[cache.gram(self.rows), across[:, :count].T], [across]])
        machines = zip(signs_of(self.y, self.classes), self.coef, strict=True)
        correction = self.trainer.estimator.correction
        coef, own = zip(
            *(after_one_more(K, y, c, correction) for y, c in machines), strict=True
        )
        shape = len(self.coef), len(candidates), 2, -1
        f = cache.combine(np.concatenate(coef), self.rows, rows).reshape(shape)
        f += np.reshape(own, shape) * kernel(tried, features[rows])[:, None]
        return f

    def _decide(self, rows: Rows | None) -> Floats:
        return as_decision(self.trainer.cache.combine(self.coef, self.rows, rows))

    def _predict_with_each(self, fits: Sequence["SvmFit"], X: Any) -> list[Labels]:
        # One matrix product for all the fits, and the kernel computed once.
        rows = np.unique(np.concatenate([fit.rows for fit in fits]))
        ends = np.cumsum([len(fit.coef) for fit in fits])
        coef = np.zeros((ends[-1], len(rows)))
        for fit, end in zip(fits, ends, strict=True):
            own, at = coef[end - len(fit.coef) : end], np.searchsorted(rows, fit.rows)
            np.add.at(own.T, at, fit.coef.T)  # a row may be given twice
        outputs = np.split(self._outputs_new(coef, rows, X), ends[:-1])
        return [fit._label(as_decision(f)) for fit, f in zip(fits, outputs, strict=True)]

    def _outputs_new(self, coef: Floats, rows: Rows, X: Any) -> Floats:
        used = coef.any(axis=0)
        X = self.features_new(X)
        return _expand(coef[:, used], self.space.kernel, self.space.features[rows[used]], X)


def _expand(coef: Floats, kernel: Kernel, centres: Matrix, X: Matrix) -> Floats:
    outputs = np.empty((len(coef), X.shape[0]))
    for block in blocks(X.shape[0], centres.shape[0]):
        outputs[:, block] = coef @ kernel(centres, X[block])
    return outputs


def _check_label_count(count: int) -> None:
    if count > MAX_LABELS:
        raise ValueError(
            f"KernelSVM trains on at most {MAX_LABELS:,} rows, and was given {count:,}. "
            "Use a linear model, such as scikit-learn's LogisticRegression."
        )
