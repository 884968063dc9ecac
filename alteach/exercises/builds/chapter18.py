"""Build MaxHerding, for a pool that may have labels already."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.checking import NotYet, cases, require, require_rows
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.max_herding import coverage_gains, max_herding, pool_kernel

_TIE = 1e-7
_CLASS_SIZES = [28, 24, 20, 16, 12, 10, 6, 4]


def exercise_6(next_batch: Callable[..., Any]) -> None:
    """Each choice is judged by the rows before it, so any way of breaking ties passes."""
    for rng in cases():
        X = rng.normal(size=(rng.integers(15, 25), rng.integers(2, 5)))
        gamma = round(rng.uniform(0.2, 1.5), 2)
        for count in (0, rng.integers(2, 5)):
            labelled = rng.permutation(len(X))[:count].tolist()
            _judge(next_batch, X, gamma, labelled, int(rng.integers(3, 7)))
    # Copies leave every gain at 0, so that only a rule against repeats tells rows apart.
    copies = np.array([[0.0, 0], [3, 0], [0, 0], [3, 0], [0, 0], [3, 0]])
    _judge(next_batch, copies, 1.0, [0, 5], 4)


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


def _judge(
    next_batch: Callable[..., Any], X: Floats, gamma: float, labelled: list[int], size: int
) -> None:
    batch, K = _choose(next_batch, X, gamma, labelled, size).tolist(), pool_kernel(X, gamma)
    case = f"With {len(X)} rows, γ = {gamma} and the labelled rows {labelled},"
    for step, row in enumerate(batch):
        taken = labelled + batch[:step]
        gains = coverage_gains(K, K[taken].max(axis=0, initial=0))
        if gains[row] < gains.max() - _TIE:
            raise NotYet(
                f"{case} your batch begins {batch[: step + 1]}. Row {row} gains "
                f"{gains[row]:.4f} there, but row {gains.argmax()} gains {gains.max():.4f}. "
                + _likely_cause(labelled, step)
            )
        require(
            row not in taken,
            f"{case} your batch is {batch}, so row {row} is asked twice. Even when nothing "
            "is left to gain, rule out the labelled rows and those in the batch.",
        )


def _likely_cause(labelled: list[int], step: int) -> str:
    # The cases with no labels come first, so a later failure is about the labels.
    if labelled:
        return "The labelled rows cover the pool before the batch begins, by Eq. (18.1)."
    if step == 0:
        return "Look at the likeness: it has −γ times the squared distance in its exponent."
    return (
        "A row's cover is its greatest likeness to any row taken so far, and a cover "
        "that would not rise adds 0 to the gain."
    )
