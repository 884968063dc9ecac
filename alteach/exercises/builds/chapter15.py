"""Build Boundary Variance's batch."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial, reduce
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, frozen
from alteach.exercises.builds.greedy_picks import Attempt, require_batch, require_greedy
from alteach.exercises.checking import cases
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.boundary_variance import NOISE, after_label, covariance, doubts, gains
from alteach.plain.deficiency import mean_of
from alteach.plain.greedy import greedy_batch
from alteach.plain.logistic import sigma
from alteach.plain.svm import rbf, solve

_FOLDS, _POOL, _ROUNDS, _SIZE = 8, 100, 4, 5


@dataclass(frozen=True)
class Round:
    """The kernel among a pool's rows, and the probability of +1 at the unlabelled ones."""

    K: Floats
    labelled: list[int]
    p: Floats
    reach: float = 1 / 3

    @cached_property
    def free(self) -> Any:
        return np.delete(np.arange(len(self.K)), self.labelled)

    def doubt(self) -> Floats:
        return doubts(np.c_[1 - self.p, self.p], self.reach)

    def covariance(self, told: list[int]) -> Floats:
        K, U = self.K, self.free
        return covariance(K[U][:, U], K[told][:, U], K[told][:, told])

    def gains(
        self,
        taken: list[int],
        doubt: Floats | None = None,
        C: Floats | None = None,
        divide: bool = True,
    ) -> Floats:
        """Eq. (15.5), unscaled as a student has it. A mistake may replace its parts."""
        doubt = self.doubt() if doubt is None else doubt
        C = self.covariance(self.labelled + taken) if C is None else C
        gain = np.zeros(len(self.K))
        gain[self.free] = doubt @ C**2 / (C.diagonal() + NOISE if divide else 1)
        return gain


def _without_noise(r: Round, taken: list[int]) -> Floats:
    def update(C: Floats, i: int) -> Floats:
        return C - np.outer(C[i], C[i]) / (C[i, i] or 1)

    C = reduce(update, r.free.searchsorted(taken).tolist(), r.covariance(r.labelled))
    return r.gains(taken, C=C)


def _from_gaps(r: Round, taken: list[int]) -> Floats:
    gap = np.abs(2 * r.p - 1)
    return r.gains(taken, np.exp(-gap / (r.reach * gap.mean())))


_MISTAKES: dict[str, Callable[[Round, list[int]], Floats]] = {
    "Those are the b largest gains at the start, so they overlap. After each pick, update "
    "C and score the rows again.": lambda r, _: r.gains([]),
    "You count every row alike. Weight each row of the sum by its doubt.": (
        lambda r, taken: r.gains(taken, np.ones(len(r.p)))
    ),
    "You weight the row that is asked by its doubt. The doubt belongs to each row v of the "
    "sum.": lambda r, taken: (
        r.gains(taken, np.ones(len(r.p))) * np.bincount(r.free, r.doubt(), len(r.K))
    ),
    "Your C starts as the kernel. Eq. (15.3) subtracts what the labels have taught.": (
        lambda r, taken: r.gains(taken, C=r.covariance(taken))
    ),
    "You rank by the numerator of Eq. (15.5). Divide it by C(x, x) + λ.": (
        lambda r, taken: r.gains(taken, divide=False)
    ),
    "Your update of C treats a label as free of noise. Its variance is C(x, x) + λ.": (
        _without_noise
    ),
    # These two slips differ by a factor common to all the doubts, so their batches agree.
    "Your doubts divide by the mean gap, where Eq. (15.4) has the mean margin. Either you "
    "never subtract the smallest gap, or you do, but still take the mean of the gaps.": (
        _from_gaps
    ),
    "You use a reach of 1/3. Use the argument `reach`.": (
        lambda r, taken: replace(r, reach=1 / 3).gains(taken)
    ),
    "You drop each pick from the sum. It stays there, with the doubt that it had.": (
        lambda r, taken: r.gains(taken, r.doubt() * ~np.isin(r.free, taken))
    ),
}


def exercise_4(boundary_batch: Callable[..., Any]) -> None:
    attempts = []
    for count, rng in enumerate(cases(fixed=6, fresh=6)):
        rows = 9 + 2 * count + int(rng.integers(3))
        X, p = rng.normal(size=(rows, 2)), rng.uniform(0.02, 0.98, rows)
        if count % 2:
            p = 0.7 + 0.3 * p  # the boundary does not pass through the pool
        X[1], p[1] = X[0], p[0]  # a tie
        labelled = rng.permutation(rows)[: 2 + count // 2].tolist()
        K, reach = rbf(X, X, rng.uniform(0.3, 1.5)), round(10 ** rng.uniform(-0.8, 0.3), 2)
        problem = Round(K, labelled, np.delete(p, labelled), reach)
        attempts.append(_attempt(boundary_batch, problem, b=min(3 + count, 8)))
    require_greedy(attempts, _MISTAKES)


def watch_4(boundary_batch: Callable[..., Any]) -> Picture:
    runs = [
        _learn(fold, lambda r: _attempt(boundary_batch, r, _SIZE).batch)
        for fold in range(_FOLDS)
    ]
    X, y, K, *_ = _fold(0)
    asked = runs[0][0]
    c = solve(K[:2, :2], y[:2])
    where = Panel(
        "Your first batch, on one fold",
        "XOR's pool, with the two labels, the SVM's boundary, and your first batch.",
    )
    where.pool(X, y).boundary("Boundary", lambda at: rbf(at, X[:2], 1) @ c)
    where.queries(X[:2], "Labelled", numbered=False).queries(X[asked[2 : 2 + _SIZE]])
    curves = _rivals() | {"Yours": np.array([accuracy for _, accuracy in runs])}
    race = Panel(
        f"Batches of {_SIZE}, on {_FOLDS} folds",
        "Test accuracy against labels: yours, SIMPLE's and random sampling's.",
        "labels",
        "test accuracy (%)",
    )
    labels = 2 + _SIZE * np.arange(_ROUNDS + 1)
    for name, curve in curves.items():
        race.curve(name, curve, labels)
    yours, simple, random = (
        mean_of(curves[n][:, -1]) for n in ("Yours", "SIMPLE", "Random")
    )
    return Picture(
        [where, race],
        f"After {_ROUNDS} batches on XOR, your test accuracy is {yours:.0f}%. SIMPLE's is "
        f"{simple:.0f}%, and random sampling's is {random:.0f}%.",
    )


def _attempt(boundary_batch: Callable[..., Any], r: Round, b: int) -> Attempt:
    got = boundary_batch(
        r.K.copy(), r.labelled.copy(), r.free.tolist(), r.p.copy(), r.reach, b
    )
    case = f"With {len(r.K)} rows, L = {r.labelled}, reach = {r.reach:.2g} and b = {b},"
    return Attempt(r, case, require_batch(got, b, len(r.K), r.labelled, case).tolist())


@cache
def _fold(seed: int) -> tuple[Floats, Labels, Floats, Floats, Labels]:
    """A pool that begins with a row of each class, its kernel, and that of the test rows."""
    xor = datasets.load("xor", seed)
    start = [int(np.argmax(xor.y == label)) for label in (-1, 1)]
    order = np.r_[start, np.delete(np.arange(len(xor.y)), start)]
    X, y = xor.X[order], xor.y[order]
    K = frozen(rbf(X[: 4 * _POOL], X[:_POOL], 1))
    return X[:_POOL], y[:_POOL], K[:_POOL], K[_POOL:], y[_POOL : 4 * _POOL]


def _learn(fold: int, choose: Callable[[Round], Any]) -> tuple[list[int], list[float]]:
    """The rows labelled, in order, and the test accuracy at the start and after each batch."""
    _, y, K, K_test, y_test = _fold(fold)
    L, accuracy = [0, 1], []
    while True:
        c = solve(K[L][:, L], y[L])
        accuracy.append(100 * np.mean(np.sign(K_test[:, L] @ c) == y_test))
        if len(accuracy) > _ROUNDS:
            return L, accuracy
        L = [*L, *map(int, choose(Round(K, L, sigma(np.delete(K[:, L] @ c, L)))))]


@cache
def _rivals() -> dict[str, Floats]:
    def reference(r: Round) -> Any:
        score = partial(gains, doubt=r.doubt())
        return r.free[greedy_batch(r.covariance(r.labelled), score, after_label, _SIZE)[0]]

    rivals: dict[str, Callable[[Round], Any]] = {
        "Reference": reference,
        "Random": lambda r: r.free[:_SIZE],  # the pool is shuffled already
        "SIMPLE": lambda r: r.free[np.argsort(np.abs(r.p - 0.5))[:_SIZE]],
    }
    return {
        name: frozen(np.array([_learn(fold, choose)[1] for fold in range(_FOLDS)]))
        for name, choose in rivals.items()
    }
