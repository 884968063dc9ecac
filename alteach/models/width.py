"""The width of an RBF kernel: one that suits the data, and a warning when one does not."""

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from alteach.arrays import Matrix
from alteach.core.matrices import squared_distances
from alteach.core.space import Space

_SAMPLE = 64  # about as many labels as a short job buys
# Past these, 50 labels typically score 20 points less than with "scale", on our data sets.
_TOO_NARROW = 3  # γ‖x − x′‖² between neighbours, whose kernel value is then below 0.05
_TOO_WIDE = 0.01  # the same between any two rows


def scale_gamma(X: Matrix) -> float:
    """1 / the sum of the features' variances. Typical rows then have a kernel of e⁻²."""
    variances = mean_variance_axis(X, axis=0)[1] if sparse.issparse(X) else X.var(axis=0)
    return 1 / float(variances.sum() or 1)


def doubt_about(space: Space) -> str | None:
    """A warning, if the kernel cannot tell near rows of this pool from far ones."""
    X, gamma = space.features, space.kernel.gamma
    if gamma is None or X.shape[0] < 10:
        return None
    sample = X[:: -(-X.shape[0] // _SAMPLE)]
    squares = gamma * squared_distances(sample, sample)
    to_nearest = np.sort(np.sort(squares, axis=1)[:, 1])
    if to_nearest[len(to_nearest) // 2] > _TOO_NARROW:
        fault = "too large for this pool: the kernel is near 0 even between neighbours"
    elif 0 < squares.mean() < _TOO_WIDE:
        fault = "too small for this pool: the kernel is near 1 between all rows"
    else:
        return None
    return (
        f"gamma={gamma:g} is {fault}, so the model will learn little. Use "
        f'gamma="scale", which is about {scale_gamma(X):.2g} here.'
    )
