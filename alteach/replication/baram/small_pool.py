"""The same SVM, several times faster for long runs on a small pool.

It keeps, for every row of the pool, the effect of moving it into or out of the support set
(see `svm_moves`). A move updates that table by one outer product, so nothing is ever
factorised. The price is a pool × pool matrix, and rounding that depends on the fits that
came before: an undone or reloaded session might break a near-tie in another way. So only
the replication uses it, where every run goes straight from start to end.
"""

import numpy as np
from scipy.linalg import blas

from alteach.arrays import Floats, Labels, Rows, frozen
from alteach.core.fit import Fit, Trainer, probabilities
from alteach.core.pool import Pool
from alteach.models.svm import KernelSVM, SvmFit, SvmTrainer, TunedSVM
from alteach.models.svm_moves import Mask, after_moves, settle
from alteach.models.svm_solver import MAX_ROUNDS, SLACK

MAX_POOL = 1000  # 8 MB
MIN_CORRECTION = 0.1  # below this, the updates would lose too many digits


class SmallPoolSVM(TunedSVM):
    """KernelSVM, with the faster trainer wherever that applies."""

    def _trainer(self, pool: Pool) -> Trainer:
        stable = self.kernel == "rbf" and self.correction >= MIN_CORRECTION * (
            1 + self.bias
        )
        suits = stable and len(pool) <= MAX_POOL
        return (SmallPoolTrainer if suits else SvmTrainer)(self, pool)


class SmallPoolTrainer(SvmTrainer):
    """Refits by moving rows, one at a time, in a table of effects."""

    def __init__(self, estimator: KernelSVM, pool: Pool) -> None:
        super().__init__(estimator, pool)
        self._support = np.zeros(len(pool), dtype=bool)
        self._effects = self.space.kernel(pool.numbers, pool.numbers).copy()
        self._effects.ravel()[:: len(pool) + 1] += estimator.correction

    def effects(self, support: Mask) -> Floats:
        """The table for this support set. It is valid until the next call."""
        table = self._effects
        for row in (support != self._support).nonzero()[0].tolist():
            pivot = table[row, row]
            across, down = table[row] / pivot, table[:, row].copy()
            blas.dger(-1.0, across, down, a=table.T, overwrite_a=1)
            table[row], table[:, row] = across, down / -pivot
            table[row, row] = 1 / pivot
        self._support = support
        return table

    def train(self, rows: Rows, y: Labels, classes: Labels, start: Fit | None) -> Fit:
        signs = np.zeros(len(self.pool))
        signs[rows] = np.where(y == classes[1], 1.0, -1.0)
        support = labelled = signs != 0
        if len(classes) > 2 or np.count_nonzero(labelled) < len(rows):  # a row is repeated
            return super().train(rows, y, classes, start)
        if isinstance(start, SmallPoolFit):
            support = labelled & (signs * start.f < 1)
        for _ in range(MAX_ROUNDS):
            solution = (signs * support) @ self.effects(support)  # c, or else f
            wrong = labelled & (signs * solution - ~support < -SLACK)
            if not wrong.any():
                return SmallPoolFit(self, rows, y, classes, signs, support, solution)
            support = support ^ wrong
        return super().train(rows, y, classes, start)


class SmallPoolFit(SvmFit):
    """A two-class SVM that reads its neighbours off the trainer's table."""

    trainer: SmallPoolTrainer

    def __init__(
        self,
        trainer: SmallPoolTrainer,
        rows: Rows,
        y: Labels,
        classes: Labels,
        signs: Floats,
        support: Mask,
        solution: Floats,
    ) -> None:
        super().__init__(trainer, rows, y, classes)
        self.coef = frozen((solution * support)[None, rows])
        self._signs, self._support = signs, support
        self._values = solution - signs * ~support
        self._kept["_decide"] = self.f = frozen(
            self._decision(self._values, signs, support)
        )

    def look_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        if self._signs[candidates].any():
            return super().look_ahead(candidates, rows)
        table, own = self.trainer.effects(self._support), candidates.repeat(2)
        problems = np.arange(len(own))
        told, at = 2.0 * (problems % 2) - 1, (problems, own)
        values, signs = _copies(self._values, len(own)), _copies(self._signs, len(own))
        gap = self._values[own] - told
        values[at], signs[at] = gap, told

        # The first move is known: a candidate enters if it lies inside the margin.
        enters = told * gap < -SLACK
        amount = -gap * enters / table[own, own]
        trial = table[own]
        trial *= amount[:, None]
        trial += values
        moved = np.zeros(values.shape, dtype=bool)
        trial[at], moved[at] = np.where(enters, amount, gap), enters
        if len(settle(table.__getitem__, values, signs, moved, trial)):
            return super().look_ahead(candidates, rows)

        if not self._signs[rows].any():  # then a value is f, but for the candidate's own
            trial[at] = self._decision(trial[at], told, moved[at])
        else:
            trial = self._decision(trial, signs, self._support ^ moved)
        return probabilities(trial.take(rows, axis=1).reshape(-1, 2, len(rows)), 2)

    def predict_held_out(self, part_of: Rows) -> Labels:
        parts = np.arange(part_of.max() + 1)
        out = np.zeros((len(parts), len(self._signs)), dtype=bool)
        out[part_of, self.rows] = True
        signs, moved = self._signs * ~out, self._support & out
        if (signs.max(axis=1) - signs.min(axis=1) < 2).any():  # one class is left
            return super().predict_held_out(part_of)
        effects = self.trainer.effects(self._support).__getitem__
        values = _copies(self._values, len(parts))
        trial = after_moves(effects, values, moved)
        if len(settle(effects, values, signs, moved, trial)):
            return super().predict_held_out(part_of)
        return self._label(trial[part_of, self.rows] + self._signs[self.rows])

    def _decision(self, values: Floats, signs: Floats, support: Mask) -> Floats:
        return signs + np.where(
            support, -self.trainer.estimator.correction * values, values
        )


def _copies(row: Floats, count: int) -> Floats:
    return row[None].repeat(count, axis=0)
