"""Kernel values of the labelled rows, each computed once."""

import numpy as np

from alteach.arrays import BLOCK_CELLS, Floats, Matrix, Rows, blocks
from alteach.core.space import Space

# Kernel rows past this budget are computed again each time they are needed.
MAX_CACHED_CELLS = 32_000_000  # 256 MB


class KernelCache:
    """Keeps K(x, pool) for the rows x that a model trains on, in order of first use."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._pool_size = space.features.shape[0]
        self._most_cached = min(self._pool_size, MAX_CACHED_CELLS // self._pool_size)
        self._forget()

    def gram(self, rows: Rows) -> Floats:
        """The kernel matrix of `rows`. It may be a view of the cache: only read it."""
        slots = self._slots(rows)
        if isinstance(slots, slice):
            return self._gram[slots, slots]
        return self._gram.take(slots, axis=0).take(slots, axis=1)

    def combine(self, weights: Floats, rows: Rows, columns: Rows | None = None) -> Floats:
        """weights @ K(rows, columns), where the columns default to the whole pool."""
        slots, spread = self._slots(rows), weights
        if not isinstance(slots, slice):
            spread = np.zeros((len(weights), slots.max() + 1))
            np.add.at(spread.T, slots, weights.T)  # a row may be given twice
        cached = min(spread.shape[1], self._most_cached)
        kept, features = self._to_pool[:cached], self._space.features
        if columns is not None and 2 * len(columns) < self._pool_size:
            kept, features, columns = kept.take(columns, axis=1), features[columns], None
        total = spread[:, :cached] @ kept
        if cached < spread.shape[1]:
            rest = cached + np.flatnonzero(spread[:, cached:].any(axis=0))
            for block in blocks(len(rest), total.shape[1]):
                values = self._compute(self._rows[rest[block]], features)
                total += spread[:, rest[block]] @ values
        return total if columns is None else total.take(columns, axis=1)

    def _compute(self, rows: Rows, features: Matrix) -> Floats:
        return self._space.kernel(self._space.features[rows], features)

    def _forget(self) -> None:
        self._slot_of = np.full(self._pool_size, -1)
        self._rows = np.empty(0, np.intp)
        self._gram = np.empty((0, 0))
        self._to_pool = np.empty((0, self._pool_size))

    def _slots(self, rows: Rows) -> Rows | slice:
        """Where the rows are kept: a slice, if they only ever came in this order."""
        shared = min(len(rows), len(self._rows))
        if rows[:shared].tobytes() == self._rows[:shared].tobytes():
            if shared < len(rows):
                self._add(rows[shared:])
            return slice(len(rows))
        # Trying out many rows in turn must not grow into a pool × pool matrix.
        if len(self._rows) > 2 * len(rows) + 256 and self._slot_of[rows].min() < 0:
            self._forget()
        self._add(rows[self._slot_of[rows] < 0])
        return self._slot_of[rows]

    def _add(self, new: Rows) -> None:
        self._reserve(len(self._rows) + len(new))
        features = self._space.features
        for block in blocks(len(new), self._pool_size):
            start, rows = len(self._rows), np.concatenate([self._rows, new[block]])
            if start < self._most_cached:
                values, kept = (
                    self._compute(new[block], features),
                    self._to_pool[start : len(rows)],
                )
                kept[:], among = values[: len(kept)], values.take(rows, axis=1)
            else:
                among = self._compute(new[block], features[rows])
            self._gram[start : len(rows), : len(rows)] = among
            self._gram[: len(rows), start : len(rows)] = among.T
            self._rows, self._slot_of[new[block]] = rows, np.arange(start, len(rows))

    def _reserve(self, needed: int) -> None:
        if needed <= len(self._gram):
            return
        used = len(self._rows)
        least = min(128, max(32, BLOCK_CELLS // self._pool_size))  # each move costs a copy
        room = max(
            needed, min(self._pool_size, max(used * 3 // 2, needed * 21 // 20, least))
        )
        gram = np.zeros((room, room))
        gram[:used, :used] = self._gram[:used, :used]
        if len(self._to_pool) < self._most_cached:
            to_pool = np.empty((min(room, self._most_cached), self._pool_size))
            to_pool[:used] = self._to_pool[:used]
            self._to_pool = to_pool
        self._gram = gram
