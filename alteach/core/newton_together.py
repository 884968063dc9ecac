"""Newton's method for many machines on the same rows, with no Hessian formed.

A machine's Hessian costs a product of two matrices and a factorisation. Conjugate gradients
only multiply by the rows, which all the machines share, so one product serves them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from alteach.arrays import Floats, Rows
from alteach.core.matrices import squared_norms
from alteach.core.newton import InSpan, Loss, Problem, minimise

LEAST_WIDTH = 100  # below this a Hessian is as cheap
_MOST_CELLS = 8_000_000  # machines × features: several such arrays are held at once
_MOST_ROUNDS = 250
# The next Newton step mends what one leaves. The worse the conditioning, the less of the
# error shows in the residual, so past this bound on it the steps are solved exactly.
_TOLERANCE, _WORST_CONDITION = 1e-4, 1e6


def minimise_each(problem: Problem, loss: Loss, signs: Floats, start: Floats) -> Floats:
    """What `minimise` gives for each row of `signs`."""
    Z, mu = problem.Z, problem.mu
    is_worth_it = len(signs) > 1 and Z.shape[1] >= LEAST_WIDTH and start.size <= _MOST_CELLS
    if is_worth_it and not loss.quadratic:
        in_span = isinstance(problem, InSpan)
        trace = np.trace(Z) if in_span else squared_norms(Z).sum()
        if trace < _WORST_CONDITION * mu:
            shared = (
                _TogetherInSpan(Z, mu) if in_span else _TogetherInFeatures(Z, mu, problem)
            )
            return minimise(shared, loss, signs, start)
    pairs = zip(signs, start, strict=True)
    return np.array([minimise(problem, loss, y, theta) for y, theta in pairs])


@dataclass
class _TogetherInFeatures(Problem):
    alone: Problem  # the same problem, for one machine

    def outputs(self, theta: Floats) -> Floats:
        return theta @ self.Z.T

    def gradient(self, theta: Floats, slope: Floats) -> Floats:
        return self.mu * theta + slope @ self.Z

    def solve(self, curvature: Floats, r: Floats) -> Floats:
        def hessian(v: Floats, at: Rows) -> Floats:
            return self.mu * v + (curvature[at] * (v @ self.Z.T)) @ self.Z

        step, unsolved = _conjugate_gradients(hessian, r, _TOLERANCE * _longest(r))
        for at in unsolved:
            step[at] = self.alone.solve(curvature[at], r[at])
        return step


class _TogetherInSpan(InSpan):
    def outputs(self, theta: Floats) -> Floats:
        return theta @ self.Z

    def solve(self, curvature: Floats, r: Floats) -> Floats:
        # μI + D²Z is not symmetric. Its solution is (r − Du)/μ, where (μI + DZD)u = DZr.
        D = np.sqrt(curvature)

        def symmetric(v: Floats, at: Rows) -> Floats:
            return self.mu * v + D[at] * ((D[at] * v) @ self.Z)

        enough = _TOLERANCE * self.mu * _longest(r)
        u, unsolved = _conjugate_gradients(symmetric, D * (r @ self.Z), enough)
        step = (r - D * u) / self.mu
        for at in unsolved:
            step[at] = super().solve(curvature[at], r[at])
        return step


def _conjugate_gradients(
    times: Callable[[Floats, Rows], Floats], b: Floats, enough: float
) -> tuple[Floats, Rows]:
    """Solve a system for each row of b, and list those left that are better solved alone."""
    x, at = np.zeros_like(b), np.arange(len(b))
    residual, direction, squares = b, b, _dots(b, b)
    for _ in range(min(b.shape[1] // 4, _MOST_ROUNDS)):
        going = squares > enough**2
        at, squares = at[going], squares[going]
        residual, direction = residual[going], direction[going]
        if len(at) == 0:
            break
        image = times(direction, at)
        length = (squares / _dots(direction, image))[:, None]
        x[at] += length * direction
        residual = residual - length * image
        squares, former = _dots(residual, residual), squares
        direction = residual + (squares / former)[:, None] * direction
    return x, at[squares > enough**2]


def _dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)


def _longest(rows: Floats) -> float:
    return float(np.sqrt(_dots(rows, rows).max()))
