"""The pool as a model sees it: features, a kernel, and the distances they give."""

from dataclasses import dataclass

import numpy as np

from alteach.arrays import Floats, Matrix, Rows, blocks, frozen
from alteach.core.matrices import inner_products, squared_distances, with_constant
from alteach.plain.kff import kernel_distance


@dataclass(frozen=True)
class Kernel:
    """The RBF kernel of width `gamma`, or the linear one if that is None, plus `bias`."""

    gamma: float | None = None
    bias: float = 0.0

    def __call__(self, A: Matrix, B: Matrix) -> Floats:
        """K(x, x′) for every row x of A and every row x′ of B."""
        if self.gamma is None:
            return inner_products(A, B) + self.bias
        values = squared_distances(A, B)
        values *= -self.gamma  # in place: fresh memory costs more than the arithmetic
        return np.add(np.exp(values, out=values), self.bias, out=values)

    def distance(self, squared: Floats) -> Floats:
        """√(K(x, x) + K(x′, x′) − 2K(x, x′)), from the squared distance of x and x′."""
        return kernel_distance(np.asarray(squared), self.gamma)


class Space:
    """The pool's rows as points.

    Attributes:
        features: One row of numbers for each row of the pool, dense or sparse.
        kernel: The model's kernel. Call it with two sets of features.
    """

    def __init__(self, features: Matrix, kernel: Kernel) -> None:
        self.features = features
        self.kernel = kernel
        self._no_rows = (np.empty(0, np.intp), frozen(np.full(features.shape[0], np.inf)))
        self._last_gaps = self._no_rows

    def linear_rows(self, rows: Rows) -> Matrix:
        """Some rows as a linear model reads them: with its constant, if it has one."""
        return self.with_bias(self.features[rows])

    def with_bias(self, X: Matrix) -> Matrix:
        """Any features, with the constant whose square is the kernel's bias."""
        return with_constant(X, np.sqrt(self.kernel.bias)) if self.kernel.bias else X

    def squared_gaps(self, rows: Rows) -> Floats:
        """The squared Euclidean distance from each pool row to the nearest of `rows`.

        Asking about one more row than last time costs one pass over the pool.
        """
        known, gaps = self._last_gaps
        if not np.array_equal(known, rows[: len(known)]):
            known, gaps = self._no_rows
        new = rows[len(known) :]
        for block in blocks(len(new), len(gaps)):
            squares = squared_distances(self.features[new[block]], self.features)
            gaps = frozen(np.minimum(gaps, squares.min(axis=0)))
        self._last_gaps = (np.array(rows), gaps)
        return gaps
