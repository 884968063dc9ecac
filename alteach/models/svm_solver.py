"""The exact solution of the hard-margin SVM on a corrected kernel matrix."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.linalg import lapack, solve_triangular
from scipy.optimize import nnls

from alteach.arrays import Floats, Rows

__book__ = ["solve_dual"]

Solver: TypeAlias = Callable[[Floats, Floats, float, Rows], Floats]

MAX_ROUNDS = 30
# A row this close to the margin is on it. Without slack, rounding moves it in and out.
SLACK = 1e-12


def corrected_cholesky(K: Floats, correction: float, rows: Rows) -> Floats:
    """The lower Cholesky factor of K + correction·I on some rows, in rising order."""
    block = K.copy() if len(rows) == len(K) else K.take(rows, axis=0).take(rows, axis=1)
    block.ravel()[:: len(rows) + 1] += correction
    # LAPACK directly: SciPy's wrappers cost more than the work on small matrices.
    factor, failed = lapack.dpotrf(block.T, lower=1, overwrite_a=1, clean=0)
    if failed:
        raise ValueError(
            f"The correction {correction:g} is lost in rounding beside kernel values up to "
            f"{K.max():g}. Scale the features, or raise the correction."
        )
    return factor


def interpolate(K: Floats, y: Floats, correction: float, support: Rows) -> Floats:
    """The coefficients that put exactly these rows on the margin."""
    c = np.zeros(len(y))
    if len(support):
        factor = corrected_cholesky(K, correction, support)
        c[support] = lapack.dpotrs(factor, y[support], lower=1)[0]
    return c


def solve_if_all_support(K: Floats, y: Floats, correction: float) -> Floats | None:
    """What `solve_dual` would give, if every row turns out to be a support vector."""
    c = interpolate(K, y, correction, np.arange(len(y)))
    return c if np.count_nonzero(y * c > 0) == len(y) else None


def solve_dual(
    K: Floats, y: Floats, correction: float, start: Floats, solve: Solver = interpolate
) -> Floats:
    """The coefficients c of f = Kc, for labels y of ±1, from a first guess `start`."""
    support = y * (K @ start) < 1
    for _ in range(MAX_ROUNDS):
        c = solve(K, y, correction, support.nonzero()[0])
        inside_margin = np.where(support, y * c > 0, y * (K @ c) < 1 - SLACK)
        if (inside_margin == support).all():
            return c
        support = inside_margin
    return _solve_without_cycling(K, y, correction)


def _solve_without_cycling(K: Floats, y: Floats, correction: float) -> Floats:
    """The same answer by non-negative least squares: slower, and sure to end."""
    root = np.tril(corrected_cholesky(K, correction, np.arange(len(y))))
    target = solve_triangular(root, y, lower=True)
    weights = nnls(root.T * y, target, maxiter=100 * len(y))[0]
    return interpolate(K, y, correction, np.flatnonzero(weights > 0))
