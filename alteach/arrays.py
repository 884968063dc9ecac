"""Names for the kinds of array, and helpers for arrays that are shared or large."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]
Labels: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a 2-D float array, or a SciPy CSR matrix

BLOCK_CELLS = 2_000_000  # 16 MB of floats
TIE = 1e-12  # scores this close, relatively, differ by rounding alone


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array read-only, so that it is safe to share."""
    array.setflags(write=False)
    return array


def blocks(count: int, width: int) -> Iterator[slice]:
    """Cut `count` rows of `width` cells into slices that take little memory."""
    step = max(1, BLOCK_CELLS // max(1, width))
    return (slice(start, start + step) for start in range(0, count, step))
