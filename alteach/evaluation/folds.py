"""Random splits of a labelled table into a pool and a test set."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import MinMaxScaler

from alteach.arrays import Labels, Rows
from alteach.checks import as_labels, check_count
from alteach.core.pool import Pool, take

TO_UNIT_BOX = MinMaxScaler((-1, 1))


@dataclass(frozen=True, eq=False)
class Fold:
    """One problem for a simulated run.

    Attributes:
        X: The pool.
        y: Its labels, which only the simulated teacher sees.
        X_test: Rows that are never asked.
        y_test: Their labels.
        start: The pool rows whose labels every learner gets for free.
        seed: The seed of the sessions on this fold.
        X_tune: Rows set aside for choosing a model's settings, if any.
        y_tune: Their labels.
    """

    X: Any = field(repr=False)
    y: Any = field(repr=False)
    X_test: Any = field(repr=False)
    y_test: Any = field(repr=False)
    start: Any = ()
    seed: int = 0
    X_tune: Any = field(default=None, repr=False)
    y_tune: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        check_same_length(self.X, self.y)
        check_same_length(self.X_test, self.y_test)


class Folds:
    """Seeded random splits, by default each starting from one random label of each class.

    Fold i is `folds[i]`. It is made when needed, and is the same whatever `count` is. Every
    pool holds every class, and has the same rows whatever `start_size` is.

    Args:
        X: The features.
        y: The labels.
        count: The number of folds.
        pool_size: The rows in each pool; by default half. The rest are the test set.
        tune_size: Rows kept out of both, for choosing a model's settings.
        start_size: How many labels a run starts with, on pool rows drawn uniformly at
            random. With 0 it starts with none; with None, with one of each class.
        stratify: Whether to give each class the same share of the pool as of the test set,
            and a test row unless it has only one row. Use it if a class is rare.
        preprocess: A scikit-learn transformer, fitted on each fold's rows outside the test
            set. The default scales each feature to [−1, 1]; None leaves X alone.
        seed: Another seed gives other folds.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        count: int = 20,
        *,
        pool_size: int | None = None,
        tune_size: int = 0,
        start_size: int | None = None,
        stratify: bool = False,
        preprocess: Any = TO_UNIT_BOX,
        seed: int = 0,
    ) -> None:
        self._X = Pool(X).data
        self._y: Labels = as_labels(y)
        check_same_length(self._X, self._y)
        self._pool_size = len(self._y) // 2 if pool_size is None else pool_size
        n_classes = len(np.unique(self._y))
        if n_classes < 2:
            raise ValueError("y holds only one class. Give labels of at least two classes.")
        check_count("count", count)
        check_count("pool_size", self._pool_size, least=n_classes + 1)
        check_count("tune_size", tune_size, least=0)
        check_count("seed", seed, least=0)
        if self._pool_size + tune_size >= len(self._y):
            raise ValueError(
                f"The pool and the tuning rows take {self._pool_size + tune_size} of "
                f"{len(self._y)} rows, which leaves no test set. Make them smaller."
            )
        if stratify and (left := len(self._y) - self._pool_size - tune_size) < n_classes:
            raise ValueError(
                f"A test set of {left} cannot hold a row of each of {n_classes} classes. "
                "Make the pool smaller."
            )
        if start_size is not None:
            check_count("start_size", start_size, least=0)
            if start_size > self._pool_size:
                raise ValueError(
                    f"start_size is {start_size}, but a pool has only {self._pool_size} rows. "
                    "Start with fewer labels, or raise pool_size."
                )
        self._count, self._tune_size, self._start_size = count, tune_size, start_size
        self._stratify, self._preprocess, self._seed = stratify, preprocess, seed

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Fold]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Fold:
        if not -len(self) <= index < len(self):
            raise IndexError(f"There is no fold {index}: there are {len(self)}, from 0.")
        rng = np.random.default_rng([self._seed, index % len(self)])
        order = rng.permutation(len(self._y))
        firsts = np.unique(self._y[order], return_index=True)[1]
        order = np.concatenate([order[firsts], np.delete(order, firsts)])
        seed = int(rng.integers(2**31))
        n_pool, n_seen = self._pool_size, self._pool_size + self._tune_size
        if self._stratify:
            order = order[evenly_spread(self._y[order], rng)]
            rng.shuffle(order[len(firsts) : n_pool])  # or its order would hint at labels
        if self._start_size is not None:
            # Or the first rows would be one of each class, and give their labels away.
            rng.shuffle(order[:n_pool])
        X, y = take(self._X, order), self._y[order]
        if self._preprocess is not None:
            try:
                X = clone(self._preprocess).fit(take(X, slice(n_seen))).transform(X)
            except (ValueError, TypeError) as error:
                error.add_note(
                    "Folds could not prepare X. For text or sparse data, pass as preprocess "
                    "a transformer that reads it, or None."
                )
                raise
        pool, tune, test = slice(n_pool), slice(n_pool, n_seen), slice(n_seen, None)
        return Fold(
            X=take(X, pool),
            y=y[pool],
            X_test=take(X, test),
            y_test=y[test],
            start=np.arange(len(firsts) if self._start_size is None else self._start_size),
            seed=seed,
            X_tune=take(X, tune),
            y_tune=y[tune],
        )


def evenly_spread(y: Labels, rng: np.random.Generator) -> Rows:
    """An order in which every stretch has the classes in about their shares of the whole.

    It begins with the first row of each class, and ends with the last of each that has two.
    """
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(codes, kind="stable")) - (sizes.cumsum() - sizes)[codes]
    place = (rank + rng.random(len(y))) / sizes[codes]
    place[rank == sizes[codes] - 1] = 2
    place[rank == 0] = -1
    return np.argsort(place, kind="stable")


def check_same_length(X: Any, y: Any) -> None:
    """Refuse rows and labels that cannot belong together."""
    count = X.shape[0] if hasattr(X, "shape") else len(X)
    if count != len(y) or count == 0:
        raise ValueError(
            f"There are {count} rows and {len(y)} labels. Give at least one row, and one "
            "label for each."
        )
