"""What logistic and ridge regression share: everything but the loss."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from alteach.arrays import BLOCK_CELLS, Floats, Labels, Matrix, Rows, blocks, frozen
from alteach.checks import check_flag, check_positive
from alteach.core.fit import Fit, Trainer
from alteach.core.matrices import dense, with_constant
from alteach.core.newton import InSpan, Loss, MatrixFree, Problem, in_features, minimise
from alteach.core.newton_together import minimise_each
from alteach.core.pool import Pool
from alteach.core.space import Kernel, Space
from alteach.models.base import MachinesFit, Model, as_decision, signs_of

_LARGEST_SYSTEM = 1000  # beyond it, conjugate gradients are faster and need no matrix


class LinearModel(Model):
    """A classifier f(x) = wᵀx that minimises (μ/2)‖w‖² + Σ loss(yᵢ, f(xᵢ))."""

    _loss: ClassVar[Loss]

    def __init__(self, mu: float = 0.1, intercept: bool = True) -> None:
        self.mu = mu
        self.intercept = intercept

    def _check_settings(self) -> None:
        check_positive("mu", self.mu)
        check_flag("intercept", self.intercept)

    def _kernel(self, X: Matrix) -> Kernel:
        return Kernel(None, bias=float(self.intercept))

    def _problem(self, X: Matrix) -> Problem:
        if X.shape[0] <= min(X.shape[1], _LARGEST_SYSTEM):
            return InSpan(self._kernel(X)(X, X), self.mu)
        # Without an intercept the constant is 0, which keeps its weight at 0.
        Z = with_constant(X, float(self.intercept))
        return in_features(Z, self.mu, widest=_LARGEST_SYSTEM + 1)

    def _solve(self, problem: Problem, signs: Floats, start: Floats | None) -> Floats:
        if start is None:
            start = np.zeros((len(signs), problem.Z.shape[1]))
        return minimise_each(problem, self._loss, signs, start)

    def _weights_from_span(self, theta: Floats, X: Matrix) -> Floats:
        return np.column_stack([theta @ X, self.intercept * theta.sum(axis=1)])

    def _learn(self, X: Matrix, signs: Floats) -> None:
        problem = self._problem(X)
        theta = self._solve(problem, signs, None)
        weights = (
            self._weights_from_span(theta, X) if isinstance(problem, InSpan) else theta
        )
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]

    def _outputs(self, X: Matrix) -> Floats:
        return (X @ self.coef_.T + self.intercept_).T

    def _trainer(self, pool: Pool) -> Trainer:
        return LinearTrainer(self, pool)

    def __getstate__(self) -> dict[str, Any]:
        # Most words of a large pool are in no labelled text, and so have no weight.
        state = dict(super().__getstate__())
        if "coef_" in state and np.count_nonzero(self.coef_) < self.coef_.size / 2:
            state["coef_"] = sparse.csr_array(self.coef_)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "coef_" in state:
            self.coef_ = dense(state["coef_"])


class LinearTrainer(Trainer):
    """Refits by Newton's method, starting at an earlier solution."""

    estimator: LinearModel

    def __init__(self, estimator: LinearModel, pool: Pool) -> None:
        super().__init__(estimator, pool)
        self.space = Space(pool.numbers, estimator._kernel(pool.numbers))
        self.mu = estimator.mu

    def train(self, rows: Rows, y: Labels, classes: Labels, start: Fit | None) -> Fit:
        problem = self.estimator._problem(self.space.features[rows])
        signs, form, guess = signs_of(y, classes), type(problem), None
        alike = isinstance(start, LinearFit) and len(start.classes) == len(classes)
        if isinstance(start, LinearFit) and alike and start.form is form:
            guess = start.theta
            if form is InSpan:
                by_row = np.zeros((len(signs), len(self.pool)))
                by_row[:, start.rows] = start.theta
                guess = by_row[:, rows]
        theta = self.estimator._solve(problem, signs, guess)
        return LinearFit(self, rows, y, classes, form, frozen(theta))


class LinearFit(MachinesFit):
    """A fitted linear model. `theta` holds each machine's solution of a `form` problem."""

    trainer: LinearTrainer

    def __init__(
        self,
        trainer: LinearTrainer,
        rows: Rows,
        y: Labels,
        classes: Labels,
        form: type[Problem],
        theta: Floats,
    ) -> None:
        super().__init__(trainer, rows, y, classes)
        self.form = form
        self.theta = theta

    @property
    def weights(self) -> Floats:
        """w for each machine, with the intercept last: (machines, features + 1)."""
        if self.form is not InSpan:
            return self.theta
        # Not kept: a run holds many fits, and text has many features.
        labelled = self.space.features[self.rows]
        return self.trainer.estimator._weights_from_span(self.theta, labelled)

    def decision_new(self, X: Any) -> Floats:
        return as_decision(_outputs(self.weights, self.features_new(X)))

    def predict_held_out(self, part_of: Rows) -> Labels:
        """All the parts at once, as problems in which the rows of one part count 0."""
        kept = part_of != np.unique(part_of)[:, None]
        lacks_a_class = not (kept @ (self.y[:, None] == self.classes)).all()
        problem = self.trainer.estimator._problem(self.space.features[self.rows])
        if (
            self.form is MatrixFree
            or lacks_a_class
            or len(kept) * problem.Z.size > BLOCK_CELLS
        ):
            return super().predict_held_out(part_of)
        loss, signs = (
            self.trainer.estimator._loss.weighted(kept),
            signs_of(self.y, self.classes),
        )
        starts = self.theta[:, None].repeat(len(kept), axis=1)
        f = problem.outputs(minimise(problem, loss, signs[:, None], starts))
        return self._label(as_decision((f * ~kept).sum(axis=1)))

    def _outputs_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        f = np.empty((len(self.theta), len(candidates), 2, len(rows)))
        if self.form is MatrixFree:
            for at, row in enumerate(candidates):
                f[:, at] = self._outputs_after_one(row, rows)
            return f
        cells = 2 * (len(self.rows) + 1) * (self.theta.shape[1] + 1)
        for block in blocks(len(candidates), max(4 * cells, 2 * len(rows))):
            f[:, block] = self._outputs_after(candidates[block], rows)
        return f

    def _outputs_after_one(self, row: int, rows: Rows) -> Floats:
        model, X = self.trainer.estimator, self.space.features
        problem, signs = (
            model._problem(X[np.append(self.rows, row)]),
            signs_of(self.y, self.classes),
        )
        told = (np.pad(signs, [(0, 0), (0, 1)], constant_values=sign) for sign in (-1, 1))
        return np.stack(
            [_outputs(model._solve(problem, y, self.theta), X[rows]) for y in told], axis=1
        )

    def _outputs_after(self, candidates: Rows, rows: Rows) -> Floats:
        """One problem for each candidate and sign, all solved together."""
        model, X, count = self.trainer.estimator, self.space.features, len(self.rows)
        known, asked = X[np.concatenate([self.rows, candidates])], X[rows]
        members = np.tile(np.arange(count + 1), (len(candidates), 1))
        members[:, -1] += np.arange(len(candidates))
        if self.form is InSpan:
            Z = self.space.kernel(known, known)[members[:, :, None], members[:, None, :]]
            starts = np.pad(self.theta, [(0, 0), (0, 1)])
            to_rows = self.space.kernel(known, asked)
        else:
            Z, starts = (
                dense(with_constant(known, float(model.intercept)))[members],
                self.theta,
            )
        problem, outputs = self.form(Z[:, None], model.mu), []
        for signs, start in zip(signs_of(self.y, self.classes), starts, strict=True):
            y = np.column_stack([[signs, signs], [-1, 1]])
            theta = minimise(
                problem, model._loss, y, np.tile(start, (len(candidates), 2, 1))
            )
            if self.form is InSpan:
                f = (
                    theta[..., :-1] @ to_rows[:count]
                    + theta[..., -1:] * to_rows[count:, None]
                )
            else:
                f = _outputs(theta.reshape(-1, len(start)), asked)
            outputs.append(f.reshape(len(candidates), 2, len(rows)))
        return np.array(outputs)

    def _decide(self, rows: Rows | None) -> Floats:
        X = self.space.features
        return as_decision(_outputs(self.weights, X if rows is None else X[rows]))

    def _predict_with_each(self, fits: Sequence["LinearFit"], X: Any) -> list[Labels]:
        numbers = self.features_new(X)
        return [fit._label(as_decision(_outputs(fit.weights, numbers))) for fit in fits]


def _outputs(weights: Floats, X: Matrix) -> Floats:
    return weights[:, :-1] @ X.T + weights[:, -1:]
