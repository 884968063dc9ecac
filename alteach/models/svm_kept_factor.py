"""With thousands of labels: one Cholesky factor, kept, for many nearby support sets.

A row that has entered or left the support set since the factor was made adds one row and
column to the system. Eliminating the factored block leaves a system in those rows alone.
"""

import numpy as np
from scipy.linalg import lapack

from alteach.arrays import Floats, Rows
from alteach.models.svm_solver import corrected_cholesky

MAX_MOVES = 300  # beyond this, a fresh factor pays for itself


class KeptFactor:
    """Stands in for `interpolate`, while rows are only ever added at the end of K."""

    def __init__(self) -> None:
        self._base: Rows = np.empty(0, np.intp)  # the support set that was factored

    def __call__(self, K: Floats, y: Floats, correction: float, support: Rows) -> Floats:
        if len(support) == 0:
            return np.zeros(len(y))
        moved = np.setxor1d(support, self._base, assume_unique=True)
        if not len(self._base) or len(self._borders.keys() | set(moved)) > MAX_MOVES:
            self._base, self._factor = support, corrected_cholesky(K, correction, support)
            self._borders: dict[int, Floats] = {}
            moved = moved[:0]
        base, entered = self._base, ~np.isin(moved, self._base)

        # A row that entered brings its kernel values; one that left, the condition c = 0.
        new = [row for row in moved.tolist() if row not in self._borders]
        columns = [row == base if row in base else K[row, base] for row in new]
        target, *solved = self._solve(np.array([y[base], *columns]).T).T
        self._borders.update(zip(new, solved, strict=True))
        W = np.array([self._borders[int(row)] for row in moved]).reshape(-1, len(base))
        corner = K[np.ix_(moved, moved)] + correction * np.eye(len(moved))
        corner *= np.outer(entered, entered)
        amounts = np.linalg.solve(corner - W @ W.T, entered * y[moved] - W @ target)

        c = np.zeros(len(y))
        c[base] = self._solve(target - amounts @ W, transposed=True)
        c[moved] = entered * amounts
        return c

    def _solve(self, columns: Floats, transposed: bool = False) -> Floats:
        return lapack.dtrtrs(self._factor, columns, lower=1, trans=transposed)[0]
