"""A⁻¹ for A = μI + Σ z zᵀ, without a features × features matrix unless that is small."""

from copy import copy
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from alteach.arrays import Floats, Matrix
from alteach.core.matrices import check_cells, dense, inner_products

_FEW_FEATURES = 100  # up to here the plain inverse is as quick, and more accurate
_CURE = "Use fewer features, or Simple()."


def is_wide(Z: Matrix) -> bool:
    """Whether Z has so many features that Woodbury's identity is the better way."""
    return bool(Z.shape[1] > max(Z.shape[0], _FEW_FEATURES))


class Inverse:
    """The inverse of μI + ZᵀZ. Multiply columns by it with `@`."""

    def __init__(self, Z: Matrix, mu: float) -> None:
        self._Z, self._mu = Z, mu
        self.wide = is_wide(Z)
        size = Z.shape[0 if self.wide else 1]
        check_cells("The trace criterion", size, size, _CURE)
        identity = np.eye(size)
        if not self.wide:
            self._core = np.linalg.inv(dense(Z.T @ Z) + mu * identity)
        else:  # a factor of (μI + ZZᵀ)⁻¹, which loses half as many digits as the whole
            root = np.linalg.cholesky(inner_products(Z, Z) + mu * identity)
            self._core = solve_triangular(root, identity, lower=True) if size else root
        self._terms, self._weights = np.empty((0, Z.shape[1])), np.empty((0, 1))

    def __matmul__(self, R: Floats) -> Floats:
        Z, core = self._Z, self._core
        product = (
            (R - Z.T @ (core.T @ (core @ (Z @ R)))) / self._mu if self.wide else core @ R
        )
        if self.corrections:
            product -= self._terms.T @ (self._weights * (self._terms @ R))
        return product

    def explained(self, R: Matrix) -> Floats:
        """A row c for each row r, with rᵀA⁻¹r′ = (r·r′ − c·c′) / μ. For a fresh, wide A."""
        check_cells("The trace criterion", R.shape[0], len(self._core), _CURE)
        return inner_products(R, self._Z) @ self._core.T

    @property
    def corrections(self) -> int:
        """How many terms have been subtracted since the matrix was inverted."""
        return len(self._terms)

    def minus(self, weight: float, p: Floats) -> Self:
        """This matrix less weight · p pᵀ, for a column p."""
        new = copy(self)
        new._terms = np.concatenate([self._terms, p.T])
        new._weights = np.concatenate([self._weights, [[weight]]])
        return new
