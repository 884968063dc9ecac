"""A model fitted to some rows of a pool: all that a strategy may know of a classifier."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from scipy.special import log_expit, softmax

from alteach.arrays import Floats, Labels, Matrix, Rows, frozen
from alteach.core.pool import Pool
from alteach.core.space import Space
from alteach.plain.self_conf import pool_doubt

_LARGE_POOL = 5_000


class Untrained(ValueError):
    """The answer needs a model, and there are too few labels to train one."""


class Trainer(ABC):
    """A model tied to one pool. It owns the caches that its fits share.

    Attributes:
        space: The pool as the model sees it before any label is known.
        mu: The strength of the model's regulariser, if it has one like `Logistic`'s.
        maker: Makes the trainer of any classifier, given that, a pool and a seed.
    """

    space: Space
    maker: Callable[[Any, Pool, int], Trainer]
    mu: float | None = None

    def __init__(self, estimator: Any, pool: Pool) -> None:
        self.estimator = estimator
        self.pool = pool

    def rehearse(self, rows: Rows) -> None:
        """Raise a ValueError if a model trained on these rows could not read the pool."""
        return

    def misgiving(self) -> str | None:
        """Why the model's settings do not suit this pool, if they plainly do not."""
        return None

    def fit(self, rows: Rows, y: Labels, start: Fit | None = None) -> Fit:
        """Learn from these rows. `start` may speed that up, and never changes it."""
        classes = np.array(sorted(set(y.tolist())), y.dtype)  # quicker than np.unique
        if len(classes) < 2:
            return Guess(self, rows, y, classes)
        return self.train(rows, y, classes, start)

    @abstractmethod
    def train(self, rows: Rows, y: Labels, classes: Labels, start: Fit | None) -> Fit:
        """Learn from rows of at least two classes."""


class Fit(ABC):
    """A fitted model that never changes. Its methods take positions in the pool.

    Attributes:
        rows: The rows that it learned from.
        y: Their labels.
        classes: The distinct labels, sorted. Of two classes, the second counts as +1.
        trained: False while there are too few labels, and the model only guesses.
        has_margin: Whether it is an SVM whose decision values put the margin at ±1.
    """

    trained = True
    has_margin = False
    _looks_ahead_quickly = False

    def __init__(self, trainer: Trainer, rows: Rows, y: Labels, classes: Labels) -> None:
        self.trainer = trainer
        self.rows = rows
        self.y = y
        self.classes = classes
        self._kept: dict[str, Any] = {}

    @property
    def pool(self) -> Pool:
        """The rows that the positions refer to. Its `data` is what the classifier reads."""
        return self.trainer.pool

    @property
    def space(self) -> Space:
        """The pool's features and the kernel, as this model sees them. It needs no label."""
        return self.trainer.space

    @property
    def mu(self) -> float | None:
        """The strength of the regulariser, if the model is a logistic or ridge regression."""
        return self.trainer.mu

    def features_new(self, X: Any) -> Matrix:
        """Like `space.features`, for data from outside the pool."""
        return self.pool.numbers_like(X)

    @abstractmethod
    def decision_new(self, X: Any) -> Floats:
        """Like `decision`, for data from outside the pool."""

    def decision(self, rows: Rows) -> Floats:
        """The value f(x) of each row; with three or more classes, one column a class."""
        return self._of_rows(self._decide, rows)

    def proba(self, rows: Rows) -> Floats:
        """The probability of each class, with the shape (rows, classes)."""
        return probabilities(self.decision(rows), len(self.classes))

    def predict(self, rows: Rows) -> Labels:
        """The predicted label of each row."""
        return self._label(self.decision(rows))

    def predict_new(self, X: Any) -> Labels:
        """Like `predict`, for data from outside the pool."""
        return self._label(self.decision_new(X))

    def refit(self, rows: Rows, y: Labels) -> Fit:
        """The same model, fitted to other rows or labels."""
        return self.trainer.fit(np.array(rows), np.array(y), self)

    def bagged(self, samples: Rows) -> Iterator[Fit]:
        """The classifier, refitted to each sample: a row of positions in `self.rows`."""
        return (self.refit(self.rows[sample], self.y[sample]) for sample in samples)

    def rival(self, classifier: Any, seed: int) -> Fit:
        """Another classifier, fitted to the same rows and labels."""
        return self.trainer.maker(classifier, self.pool, seed).fit(self.rows, self.y)

    def look_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        """What `proba(rows)` would be after one more label, for each candidate and class.

        The shape is (candidates, supposed class, rows, classes).
        """
        after = [
            [
                self.refit(np.append(self.rows, x), np.append(self.y, y)).proba(rows)
                for y in self.classes
            ]
            for x in candidates
        ]
        return np.array(after)

    def doubt_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        """The mean entropy of `look_ahead`, with the shape (candidates, supposed class)."""
        return pool_doubt(self.look_ahead(candidates, rows))

    def predict_held_out(self, part_of: Rows) -> Labels:
        """The label of each of `self.rows` from a refit without its part (0, 1, …)."""
        predicted = np.empty_like(self.y)
        for part in np.unique(part_of):
            out = part_of == part
            without = self.refit(self.rows[~out], self.y[~out])
            predicted[out] = without.predict(self.rows[out])
        return predicted

    def _predict_with_each(self, fits: Sequence[Any], X: Any) -> list[Labels]:
        """`predict_new` for several fits of this kind, which may share work."""
        return [fit.predict_new(X) for fit in fits]

    def _decide(self, rows: Rows | None) -> Floats:
        """`decision`, worked out. None stands for the whole pool."""
        return self.decision_new(self.pool.data if rows is None else self.pool.take(rows))

    def _of_rows(self, compute: Callable[[Rows | None], Any], rows: Rows) -> Any:
        """Look up the whole pool's values, unless a sample is all that has been wanted."""
        name = compute.__name__
        if name not in self._kept and len(self.pool) > _LARGE_POOL:
            self._kept[name] = None
            if np.ndim(rows) == 1 and 0 < 2 * len(rows) < len(self.pool):
                return compute(np.asarray(rows))
        if self._kept.get(name) is None:
            self._kept[name] = frozen(compute(None))
        return self._kept[name][rows]

    def _label(self, decision: Floats) -> Labels:
        return self.classes[winners(decision)]


class Guess(Fit):
    """Stands in for a model that cannot be trained yet: the commonest label, always."""

    trained = False

    def decision_new(self, X: Any) -> Floats:
        raise self._untrained()

    def predict(self, rows: Rows) -> Labels:
        if len(self.y) == 0:
            raise self._untrained()
        commonest = np.unique(self.y, return_counts=True)[1].argmax()
        return self.classes[np.full(len(rows), commonest)]

    def predict_new(self, X: Any) -> Labels:
        return self.predict(np.arange(len(Pool(X))))

    def _untrained(self) -> Untrained:
        return Untrained(
            f"The model is not trained yet: it has {len(self.y)} labels of "
            f"{len(self.classes)} classes. Tell it more labels, of at least two classes."
        )


def winners(decision: Floats) -> Rows:
    """The position, among the sorted classes, of the class that each row is given."""
    return (decision > 0).astype(np.intp) if decision.ndim == 1 else decision.argmax(axis=1)


def probabilities(decision: Floats, n_classes: int) -> Floats:
    """σ(f) for each class, along a last axis, scaled to sum to 1."""
    if n_classes > 2:
        return softmax(log_expit(decision), axis=-1)
    both = np.empty((2, *decision.shape))
    # SciPy's expit takes twice as long. The cap only keeps exp from overflowing.
    odds = np.minimum(np.negative(decision, out=both[0]), 709, out=both[0])
    np.divide(1, np.add(np.exp(odds, out=odds), 1, out=odds), out=both[1])
    np.subtract(1, both[1], out=both[0])
    # Stored class by class, which makes sums over the classes fast.
    return both.transpose(*range(1, both.ndim), 0)


def predict_with_each(fits: Sequence[Fit], X: Any) -> list[Labels]:
    """The predictions on X of several fits from one session."""
    alike = [list(run) for _, run in groupby(fits, type)]
    return [labels for run in alike for labels in run[0]._predict_with_each(run, X)]
