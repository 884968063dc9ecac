"""The exact SVM after one more label, for many candidates at once."""

import numpy as np
from scipy.linalg import lapack

from alteach.arrays import Floats, Rows
from alteach.models.svm_moves import settle
from alteach.models.svm_solver import corrected_cholesky, solve_dual


def after_one_more(
    K: Floats, y: Floats, c: Floats, correction: float
) -> tuple[Floats, Floats]:
    """Refit with each candidate labelled −1, then +1.

    Args:
        K: The kernel matrix of the labelled rows, followed by the candidates.
        y: The labelled rows' signs.
        c: Their coefficients now.
        correction: What training adds to the diagonal.

    Returns:
        For each of the 2·candidates problems: the labelled rows' new coefficients, and
        the candidate's own.
    """
    known = len(y)
    problems = np.arange(2 * (len(K) - known))
    own = known + problems // 2
    signs = np.zeros((len(own), len(K)))  # 0 keeps the other candidates out of a problem
    signs[:, :known] = y
    signs[problems, own] = 2.0 * (problems % 2) - 1
    c = np.concatenate([c, np.zeros(len(K) - known)])
    support = c != 0

    values = np.where(support, c, K @ c - signs)
    moved, trial = np.zeros(values.shape, dtype=bool), values.copy()
    unsolved = settle(_Effects(K, c, correction), values, signs, moved, trial)
    result = np.where(support ^ moved, trial, 0)
    for problem in unsolved:
        rows = np.append(np.arange(known), own[problem])
        result[problem, rows] = solve_dual(
            K[np.ix_(rows, rows)], signs[problem, rows], correction, c[rows]
        )
    return result[:, :known], result[problems, own]


class _Effects:
    """How moving a row into or out of the support set changes every row's value."""

    def __init__(self, K: Floats, c: Floats, correction: float) -> None:
        self.K = K
        self.correction = correction
        self.support = c != 0
        self._inside = np.flatnonzero(self.support)
        self._outside = np.flatnonzero(~self.support)
        self._factor = corrected_cholesky(K, correction, self._inside)
        self._across = K.take(self._outside, axis=0).take(self._inside, axis=1)
        self._effects = np.empty_like(K)
        self._ready = np.zeros(len(K), dtype=bool)

    def __call__(self, rows: Rows) -> Floats:
        self._prepare(rows[~self._ready[rows]])
        return self._effects[rows]

    def _prepare(self, rows: Rows) -> None:
        if len(rows) == 0:
            return
        entering = ~self.support[rows]
        kernel = self.K[rows] * entering[:, None]
        pushes = np.where(rows[:, None] == self._inside, 1, -kernel[:, self._inside])
        shifts = lapack.dpotrs(self._factor, pushes.T, lower=1)[0]
        effects = np.empty((len(rows), len(self.K)))
        effects[:, self._inside] = shifts.T
        effects[:, self._outside] = (self._across @ shifts).T + kernel[:, self._outside]
        effects[entering, rows[entering]] += self.correction
        self._effects[rows] = effects
        self._ready[rows] = True
