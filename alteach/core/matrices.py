"""Operations on rows that keep sparse data sparse, and the limits on their size."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from alteach.arrays import Floats, Matrix

MAX_CELLS = 100_000_000  # 800 MB of floats
MAX_CONDITION = 1e14  # beyond this, adding μ to ‖z‖² changes too few digits
# Up to here, taking differences is about as fast as a matrix product, and more accurate.
_FEW_FEATURES = 64


def dense(R: Matrix) -> Floats:
    """A small matrix as an array."""
    return R.toarray() if sparse.issparse(R) else R


def stack(top: Matrix, bottom: Matrix) -> Matrix:
    """The rows of one matrix above those of another."""
    if sparse.issparse(top) or sparse.issparse(bottom):
        return sparse.vstack([sparse.csr_array(top), sparse.csr_array(bottom)], "csr")
    return np.vstack([top, bottom])


def scale_rows(R: Matrix, factors: Floats) -> Matrix:
    """Each row times its own factor."""
    return sparse.diags_array(factors) @ R if sparse.issparse(R) else R * factors[:, None]


def squared_norms(R: Matrix) -> Floats:
    """‖r‖² for each row r."""
    if sparse.issparse(R):
        return np.asarray(R.power(2).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", R, R)


def with_constant(R: Matrix, value: float) -> Matrix:
    """The rows with one more feature, the same in all."""
    column = np.full((R.shape[0], 1), value)
    if sparse.issparse(R):
        return sparse.hstack([R, sparse.csr_array(column)], format="csr")
    return np.concatenate([R, column], axis=1)


def inner_products(A: Matrix, B: Matrix) -> Floats:
    """Every row of A times every row of B, as a dense array."""
    products = (B @ A.T).T if sparse.issparse(B) else A @ B.T
    return products.toarray(order="C") if sparse.issparse(products) else products


def squared_distances(A: Matrix, B: Matrix) -> Floats:
    """The squared Euclidean distance from every row of A to every row of B."""
    if isinstance(A, np.ndarray) and isinstance(B, np.ndarray):
        if A.shape[1] <= _FEW_FEATURES or len(A) == 1:
            return cdist(A, B, "sqeuclidean")
        centre = A[:1].sum(axis=0)  # a large common offset would cancel badly below
        A, B = A - centre, B - centre
    squares = squared_norms(A)[:, None] + squared_norms(B) - 2 * inner_products(A, B)
    return np.maximum(squares, 0, out=squares)


def check_cells(job: str, rows: int, columns: int, cure: str) -> None:
    """Refuse a job that needs too large a matrix, before it is allocated."""
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"{job} needs a {rows:,} × {columns:,} matrix, and the limit is "
            f"{MAX_CELLS:,} cells. {cure}"
        )


def check_scale(squares: Floats, mu: float) -> None:
    """Refuse rows whose squared norms would drown the regulariser in rounding."""
    if squares.max(initial=0) > MAX_CONDITION * mu:
        raise ValueError(
            f"A row has a squared norm of {squares.max():.3g}, beside which mu={mu:g} is "
            "lost in rounding. Scale the features, or raise mu."
        )
