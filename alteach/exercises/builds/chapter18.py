"""Build MaxHerding, for a pool that may have labels already."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.builds.greedy_picks import Attempt, require_batch, require_greedy
from alteach.exercises.checking import cases, require_rows
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.max_herding import (
    coverage_gains,
    max_herding,
    pool_kernel,
    squared_distances,
)

_TIE = 1e-7
_CLASS_SIZES = [28, 24, 20, 16, 12, 10, 6, 4]


@dataclass(frozen=True)
class Pool:
    """The rows X, of which some are labelled, and the kernel's γ."""

    X: Floats
    gamma: float
    labelled: list[int]

    @property
    def K(self) -> Floats:
        return pool_kernel(self.X, self.gamma)

    def gains(self, taken: list[int], K: Floats | None = None) -> Floats:
        """Eq. (18.2). A mistake may replace the likenesses."""
        K = self.K if K is None else K
        return coverage_gains(K, K[self.labelled + taken].max(axis=0, initial=0))


def _with_exponent(
    exponent: Callable[[float, Floats], Floats],
) -> Callable[[Pool, list[int]], Floats]:
    """The gains if the likeness has this function of γ and the squared distance in it."""
    return lambda p, taken: p.gains(
        taken, np.exp(exponent(p.gamma, squared_distances(p.X)))
    )


_MISTAKES: dict[str, Callable[[Pool, list[int]], Floats]] = {
    "Your likeness has the distance in its exponent. It takes the squared distance.": (
        _with_exponent(lambda gamma, squares: -gamma * np.sqrt(squares))
    ),
    "Your likeness leaves out γ, as if it were 1. Use the argument `gamma`.": (
        _with_exponent(lambda gamma, squares: -squares)
    ),
    "Your likeness has only the distance in its exponent. Square it, and multiply by γ.": (
        _with_exponent(lambda gamma, squares: -np.sqrt(squares))
    ),
    "Your likeness divides the squared distance by γ. Multiply it by γ.": (
        _with_exponent(lambda gamma, squares: -squares / gamma)
    ),
    "Your likeness squares γ too. Square only the distance.": (
        _with_exponent(lambda gamma, squares: -(gamma**2) * squares)
    ),
    "Your likeness grows with distance. Its exponent needs a minus sign.": (
        _with_exponent(lambda gamma, squares: gamma * squares)
    ),
    "Your covers leave out the labelled rows. They cover the pool before the batch begins, "
    "by Eq. (18.1).": lambda p, taken: replace(p, labelled=[]).gains(taken),
    "Those are the largest gains at the start, so they overlap. After each pick, raise the "
    "covers and score the rows again.": lambda p, _: p.gains([]),
    "Your covers add up likenesses. A row's cover is its greatest likeness to any row taken "
    "so far.": lambda p, taken: coverage_gains(p.K, p.K[p.labelled + taken].sum(axis=0)),
    "Your covers come from the latest row alone. They must never fall.": (
        lambda p, taken: replace(p, labelled=[]).gains((p.labelled + taken)[-1:])
    ),
    # Without the floor at 0, the covers take the same amount from every gain.
    "Your batches go by mean likeness alone. Either your covers stay at 0, or you let a "
    "cover that would not rise lower the gain; in Eq. (18.2) it adds 0.": (
        lambda p, _: p.K.mean(axis=1)
    ),
}


def exercise_6(next_batch: Callable[..., Any]) -> None:
    """Each choice is judged by the rows before it, so any way of breaking ties passes."""
    attempts = []
    for rng in cases():
        X = rng.normal(size=(rng.integers(15, 25), rng.integers(2, 5)))
        gamma = round(rng.uniform(0.2, 1.5), 2)
        for count in (0, rng.integers(2, 5)):
            pool = Pool(X, gamma, rng.permutation(len(X))[:count].tolist())
            attempts.append(_attempt(next_batch, pool, int(rng.integers(3, 7))))
    # Copies leave every gain at 0, so that only a rule against repeats tells rows apart.
    copies = Pool(np.array([[0.0, 0], [3, 0]] * 3), 1.0, [0, 5])
    attempts.append(_attempt(next_batch, copies, 4, "copies of two rows, which gain 0"))
    require_greedy(attempts, _MISTAKES, _TIE)


def watch_6(next_batch: Callable[..., Any]) -> Picture:
    rng, gamma, size, rounds = np.random.default_rng(0), 1.0, 4, 3
    (X, y), (X_test, y_test) = _clusters(rng, 1), _clusters(rng, 5)
    yours: list[int] = []
    for _ in range(rounds):
        yours += _choose(next_batch, X, gamma, yours, size).tolist()
    to_pool = np.linalg.norm(X_test[:, None] - X, axis=2)
    counts = np.arange(1, len(yours) + 1)

    def accuracy(order: Rows | list[int]) -> Floats:
        """After each label, if a new row takes the class of the nearest labelled one."""
        apart, classes = to_pool[:, order], y[order]
        guesses = [classes[apart[:, :count].argmin(axis=1)] for count in counts]
        return 100 * (np.array(guesses) == y_test).mean(axis=1)

    draws = [rng.permutation(len(X))[: len(yours)] for _ in range(40)]
    mine, random = accuracy(yours), np.array([accuracy(order) for order in draws])
    reference = max_herding(pool_kernel(X, gamma), np.array([], np.intp), len(yours))
    where = Panel(
        f"Your {rounds} batches of {size}, in order",
        "A made-up pool of eight clusters of falling size, with your queries numbered.",
    )
    curves = Panel(
        "Accuracy from the first label",
        "Test accuracy against labels, for your queries, MaxHerding's and random ones.",
        "labels",
        "test accuracy (%)",
    )
    curves.curve("Reference", accuracy(reference), counts).curve("Random", random, counts)
    k = len(_CLASS_SIZES)
    return Picture(
        [where.pool(X, y).queries(X[yours]), curves.curve("Yours", mine, counts)],
        f"On this made-up pool, your first {k} labels meet {len(set(y[yours[:k]]))} of the "
        f"{k} classes, and get {mine[k - 1]:.0f}% of new rows right. Random ones meet "
        f"{np.mean([len(set(y[order[:k]])) for order in draws]):.1f} and get "
        f"{random[:, k - 1].mean():.0f}%, on average over {len(draws)} draws.",
    )


def _clusters(rng: np.random.Generator, times: int) -> tuple[Floats, Labels]:
    """A cluster for each class, at eight of the nine points of a square grid."""
    y = rng.permutation(np.repeat(range(len(_CLASS_SIZES)), times * np.array(_CLASS_SIZES)))
    return rng.normal(2.0 * np.column_stack([y % 3, -(y // 3)]), 0.4), y


def _choose(
    next_batch: Callable[..., Any], X: Floats, gamma: float, labelled: list[int], size: int
) -> Rows:
    batch = next_batch(X.copy(), gamma, list(labelled), size)
    case = f"With {len(labelled)} rows labelled and {size} new ones to choose,"
    return require_rows(batch, size, len(X), case, distinct=False)


def _attempt(
    next_batch: Callable[..., Any], p: Pool, size: int, rows: str = "rows"
) -> Attempt:
    got = next_batch(p.X.copy(), p.gamma, p.labelled.copy(), size)
    case = (
        f"With {len(p.X)} {rows}, γ = {p.gamma}, labelled = {p.labelled} and size = {size},"
    )
    return Attempt(p, case, require_batch(got, size, len(p.X), p.labelled, case).tolist())
