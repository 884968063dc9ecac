"""What a scoring function sees in a race: `State`, `Fit` and `Space`, in NumPy alone.

Each member means what it does in `alteach.core`, for a `KernelSVM` and labels of ±1.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from alteach.arrays import Floats, Labels, Rows, frozen
from alteach.plain.kff import kernel_distance
from alteach.plain.self_conf import pool_doubt
from alteach.plain.svm import rbf, solve


class _Partial:
    """Stands in for one of the package's classes, and owns up to what it lacks."""

    _called: str

    if not TYPE_CHECKING:  # or a misspelt member would pass the type checker

        def __getattr__(self, name: str) -> Any:
            members = ", ".join(each for each in dir(self) if not each.startswith("_"))
            raise AttributeError(
                f"In the race, {self._called} has no {name!r}. It has: {members}."
            )


@dataclass(frozen=True)
class Kernel(_Partial):
    """The RBF kernel, plus a constant."""

    gamma: float
    bias: float = 1.0

    _called = "state.model.space.kernel"

    def __call__(self, A: Floats, B: Floats) -> Floats:
        """K(x, x′) for every row x of A and every row x′ of B."""
        if np.ndim(A) != 2 or np.ndim(B) != 2:
            raise ValueError(
                "The kernel takes two tables of features, as in kernel(X[rows], X), but "
                f"got the shapes {np.shape(A)} and {np.shape(B)}. One row is X[[row]]."
            )
        return rbf(np.asarray(A), np.asarray(B), self.gamma, self.bias)

    def distance(self, squared: ArrayLike) -> Floats:
        """The distance in the kernel's space, from the ordinary squared distance."""
        return kernel_distance(np.asarray(squared), self.gamma)


class Space(_Partial):
    """The pool's rows as points. A row is measured against the pool once, when first used."""

    _called = "state.model.space"

    def __init__(self, features: Floats, kernel: Kernel) -> None:
        self.features, self.kernel = features, kernel
        self._columns = features.T.copy()  # sums down long rows are quicker
        self._squares, self._values = np.empty((2, len(features), len(features)))
        self._measured: set[int] = set()

    def squared_gaps(self, rows: ArrayLike) -> Floats:
        """The squared Euclidean distance from each pool row to the nearest of `rows`."""
        return frozen(self._squares[self._measure(rows)].min(axis=0, initial=np.inf))

    def _kernel_rows(self, rows: Rows) -> Floats:
        return self._values[self._measure(rows)]

    def _measure(self, rows: Any) -> Rows:
        rows = np.asarray(rows, None if len(rows) else np.intp)
        if rows.dtype.kind not in "iu" or rows.ndim != 1:
            raise ValueError(
                "Rows are given by their positions in the pool, such as state.labelled, "
                f"but these are {rows.dtype} values of shape {rows.shape}."
            )
        for row in set(rows.tolist()) - self._measured:
            # Differences, and not products, so that copies of a row tie exactly.
            steps = self._columns - self._columns[:, row, None]
            self._squares[row] = squares = (steps * steps).sum(axis=0)
            self._values[row] = np.exp(-self.kernel.gamma * squares) + self.kernel.bias
            self._measured.add(row)
        return rows


class Fit(_Partial):
    """The SVM, fitted to some rows of a pool. Its methods take positions in the pool."""

    _called = "state.model"

    def __init__(self, space: Space, rows: Rows, y: Labels) -> None:
        self.space, self.rows, self.y = space, frozen(rows), frozen(y)
        self.classes = frozen(np.array(sorted(set(y.tolist())), y.dtype))
        self.trained = len(self.classes) == 2

    def decision(self, rows: Any) -> Floats:
        """The value f(x) of each row."""
        try:
            return self._f[rows]
        except IndexError as error:
            raise IndexError(
                "The model takes positions in the pool, such as state.unlabelled, and "
                f"not features ({error})."
            ) from None

    def proba(self, rows: Any) -> Floats:
        """The probability of each class, with the shape (rows, 2)."""
        p = 1 / (1 + np.exp(-self.decision(rows)))
        return np.stack([1 - p, p], axis=-1)

    def predict(self, rows: Any) -> Labels:
        """The predicted label of each row."""
        if len(self.classes) == 1:
            return self.classes.repeat(len(rows))
        return self.classes[(self.decision(rows) > 0).astype(np.intp)]

    def refit(self, rows: ArrayLike, y: ArrayLike) -> Self:
        """The same model, fitted to other rows or labels."""
        rows, y = np.array(rows), np.array(y)
        size = len(self.space.features)
        if rows.ndim != 1 or rows.shape != y.shape:
            fault = f"it got the shapes {rows.shape} and {y.shape}"
        elif not set(y.tolist()) <= {-1, 1}:
            fault = f"it got the labels {np.unique(y)}"
        elif len(rows) and rows.dtype.kind not in "iu":
            fault = f"its rows are {rows.dtype} values"
        elif strays := [row for row in rows.tolist() if not 0 <= row < size]:
            fault = f"it got the row {strays[0]}"
        else:
            return type(self)(self.space, rows, y)
        raise ValueError(
            f"refit takes positions in the pool, from 0 to {size - 1}, and one label for "
            f"each, −1 or +1, but {fault}. On an array, + adds to every entry. To suppose "
            "one more label, pass np.append(state.labelled, row) and np.append(state.y, 1)."
        )

    def look_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        """What `proba(rows)` would be after one more label, for each candidate and class.

        The shape is (candidates, supposed class, rows, classes).
        """
        supposed = [np.append(self.y, label) for label in self.classes]
        longer = (np.append(self.rows, row) for row in candidates)
        return np.array(
            [[self.refit(at, y).proba(rows) for y in supposed] for at in longer]
        )

    def doubt_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        """The mean entropy of `look_ahead`, with the shape (candidates, supposed class)."""
        return pool_doubt(self.look_ahead(candidates, rows))

    @cached_property
    def _coef(self) -> Floats:
        if not self.trained:
            raise ValueError(
                f"This model is not trained: its {len(self.y)} labels are not of two "
                "classes. After a refit, look at its `trained` before you use it."
            )
        K = self.space._kernel_rows(self.rows)[:, self.rows]
        return solve(K, np.where(self.y == self.classes[1], 1.0, -1.0))

    @cached_property
    def _f(self) -> Floats:
        return frozen(self._coef @ self.space._kernel_rows(self.rows))


@dataclass(frozen=True, eq=False)
class State(_Partial):
    """All that a strategy knows when it chooses. It holds no hidden label."""

    X: Floats
    labelled: Rows
    y: Labels
    unlabelled: Rows
    model: Fit
    batch_size: int
    round: int
    seed: int
    skipped: Rows = field(default_factory=lambda: np.empty(0, np.intp))

    _called = "state"

    @cached_property
    def rng(self) -> np.random.Generator:
        """The random numbers of this round."""
        return np.random.default_rng([self.seed, self.round])
