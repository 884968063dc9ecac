"""Newton's method for (μ/2)‖w‖² + Σ loss(yᵢ, wᵀxᵢ), in three forms that give the same w."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from alteach.arrays import BLOCK_CELLS, Floats, Matrix
from alteach.core.matrices import dense

_MAX_STEPS = 500
# Each step squares the error, so one this short leaves only rounding behind.
_LAST_STEP = 1e-7


class Loss(NamedTuple):
    """A convex loss of the outputs f, given the ±1 targets y."""

    value: Callable[[Floats, Floats], Floats]
    derivatives: Callable[[Floats, Floats], tuple[Floats, Floats]]  # first and second
    quadratic: bool = False

    def weighted(self, weights: Floats) -> "Loss":
        """The same loss, in which each row counts this much."""

        def derivatives(y: Floats, f: Floats) -> tuple[Floats, Floats]:
            slope, curvature = self.derivatives(y, f)
            return weights * slope, weights * curvature

        return Loss(lambda y, f: weights * self.value(y, f), derivatives, self.quadratic)


@dataclass
class Problem(ABC):
    """The objective as a function of coefficients θ, with the outputs f = Zθ.

    With a dense Z, leading axes of Z, θ and y hold separate problems, solved together.
    """

    Z: Matrix
    mu: float

    def outputs(self, theta: Floats) -> Floats:
        """f on the training rows."""
        return self.Z @ theta if theta.ndim == 1 else (self.Z @ theta[..., None])[..., 0]

    def penalty(self, theta: Floats, f: Floats) -> Floats:
        """(μ/2)‖w‖²."""
        return self.mu / 2 * (theta * theta).sum(axis=-1)

    def gradient(self, theta: Floats, slope: Floats) -> Floats:
        """The objective's derivative, given the slope of each row's loss."""
        along = (
            slope @ self.Z if slope.ndim == 1 else (slope[..., None, :] @ self.Z)[..., 0, :]
        )
        return self.mu * theta + along

    @abstractmethod
    def solve(self, curvature: Floats, r: Floats) -> Floats:
        """H⁻¹r, for the Hessian H that the curvature of each row's loss gives."""

    def _solve(self, matrix: Floats, r: Floats) -> Floats:
        np.einsum("...ii->...i", matrix)[...] += self.mu
        return np.asarray(np.linalg.solve(matrix, r[..., None])[..., 0], dtype=float)


class InFeatures(Problem):
    """θ is w, and Z holds the rows. For fewer features than rows."""

    def solve(self, curvature: Floats, r: Floats) -> Floats:
        return self._solve(self.Z.mT @ (curvature[..., None] * self.Z), r)


class InSpan(Problem):
    """w = Σ θᵢxᵢ, and Z holds the rows' inner products. For fewer rows than features.

    The gradient and the Hessian both leave out a factor Z, which cancels in a step.
    """

    def penalty(self, theta: Floats, f: Floats) -> Floats:
        return self.mu / 2 * (theta * f).sum(axis=-1)

    def gradient(self, theta: Floats, slope: Floats) -> Floats:
        return self.mu * theta + slope

    def solve(self, curvature: Floats, r: Floats) -> Floats:
        return self._solve(curvature[..., None] * self.Z, r)


class MatrixFree(Problem):
    """Like InFeatures, by conjugate gradients. For many rows and many features."""

    def solve(self, curvature: Floats, r: Floats) -> Floats:
        Z, ZT, shape = self.Z, self.Z.T, (len(r), len(r))
        diagonal = self.mu + (
            ZT.power(2) @ curvature
            if sparse.issparse(Z)
            else np.einsum("ij,ij,i->j", Z, Z, curvature)
        )
        hessian = LinearOperator(
            shape, lambda v: self.mu * v + ZT @ (curvature * (Z @ v)), dtype=float
        )
        return cg(hessian, r, rtol=1e-6, M=sparse.diags_array(1 / diagonal))[0]


def in_features(Z: Matrix, mu: float, widest: int) -> Problem:
    """The problem in w, with a Hessian unless Z is wider than `widest`, or long and sparse."""
    count, width = Z.shape
    if width > widest or (sparse.issparse(Z) and count * width > BLOCK_CELLS):
        return MatrixFree(Z, mu)
    return InFeatures(dense(Z), mu)


def minimise(problem: Problem, loss: Loss, y: Floats, theta: Floats) -> Floats:
    """The coefficients that minimise the objective, starting from `theta`."""
    f, previous = problem.outputs(theta), np.inf
    for _ in range(_MAX_STEPS):
        slope, curvature = loss.derivatives(y, f)
        step = problem.solve(curvature, problem.gradient(theta, slope))
        if loss.quadratic and not isinstance(problem, MatrixFree):
            return theta - step
        change = problem.outputs(step)
        size = (np.abs(change) / (1 + np.abs(f))).max()
        if size < _LAST_STEP or previous <= size < 1e-4:  # or rounding allows no better
            return theta - step
        if np.abs(change).max() > 1:
            step = step * _safe_share(problem, loss, y, theta, step)[..., None]
        theta = theta - step
        f, previous = problem.outputs(theta), size
    raise ValueError(
        "The fit did not converge: the features are too large for so small a mu. Scale "
        "them, for instance with StandardScaler, or raise mu."
    )


def _safe_share(
    problem: Problem, loss: Loss, y: Floats, theta: Floats, step: Floats
) -> Floats:
    def objective(theta: Floats, f: Floats) -> Floats:
        return problem.penalty(theta, f) + loss.value(y, f).sum(axis=-1)

    f, change = problem.outputs(theta), problem.outputs(step)
    now, reach = objective(theta, f), np.abs(change).max(axis=-1)
    share = np.ones_like(reach)
    while True:
        part = share[..., None]
        # A step that moves no output by more than 1 always descends, as |σ″| ≤ σ′.
        worse = (share * reach > 1) & (
            objective(theta - part * step, f - part * change) > now
        )
        if not worse.any():
            return share
        share = np.where(worse, share / 2, share)
