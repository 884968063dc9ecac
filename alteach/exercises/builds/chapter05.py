"""Build the farthest-first traversal."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Rows
from alteach.exercises.checking import cases, require, require_rows
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.kff import squared_gaps


def exercise_2(farthest_first: Callable[..., Any]) -> None:
    """Each step is judged by itself, so any way of breaking ties passes."""
    line = np.array([[0.0], [1], [3], [7], [12]])
    for count in (5, 1):
        _judge(
            farthest_first, line, 1, count, "With one feature, and rows at 0, 1, 3, 7, 12,"
        )
    for rng in cases():
        X = rng.normal(size=(rng.integers(20, 40), rng.integers(2, 5)))
        first, count = int(rng.integers(len(X))), int(rng.integers(6, 12))
        _judge(farthest_first, X, first, count, f"With {len(X)} rows,")


def watch_2(farthest_first: Callable[..., Any]) -> Picture:
    xor, count = datasets.load("xor"), 12
    X, rng = xor.X[:250], np.random.default_rng(0)
    chosen = _traverse(farthest_first, X, 0, count)
    yours = _radii(X, chosen)
    random = np.array([_radii(X, rng.permutation(len(X))[:count]) for _ in range(20)])
    where = Panel(
        "Your centres, in order", "XOR's pool, with your centres and their discs."
    )
    where.discs(X[chosen], yours[-1]).pool(X, xor.y[:250]).queries(X[chosen])
    radius = Panel(
        "How fast they cover the pool",
        "The covering radius against the number of centres: yours, and random ones.",
        "centres",
        "covering radius",
    )
    steps = np.arange(1, count + 1)
    radius.curve("Random", random, steps).curve("Yours", yours, steps)
    return Picture(
        [where, radius],
        f"Your {count} centres cover XOR's pool with discs of radius {yours[-1]:.2f}. Random "
        f"centres need {random[:, -1].mean():.2f}, on average over {len(random)} draws.",
    )


def _judge(
    farthest_first: Callable[..., Any], X: Floats, first: int, count: int, case: str
) -> None:
    chosen = _traverse(farthest_first, X, first, count)
    require(
        chosen[0] == first,
        f"The list must begin with `first`, {first}, but begins with {chosen[0]}.",
    )
    for step in range(1, count):
        gaps = squared_gaps(X, X[chosen[:step]])
        require(
            np.isclose(gaps[chosen[step]], gaps.max()),
            f"{case} after the rows {chosen[:step]} you chose {chosen[step]}, but row "
            f"{gaps.argmax()} is farthest. Measure each row's ordinary distance to its "
            "nearest centre, of all so far.",
        )


def _traverse(
    farthest_first: Callable[..., Any], X: Floats, first: int, count: int
) -> Rows:
    chosen = farthest_first(X.copy(), first, count)
    case = f"With {len(X)} rows and a count of {count}"
    return require_rows(chosen, count, len(X), case, distinct=False)


def _radii(X: Floats, centres: Rows) -> Floats:
    """The covering radius after each centre."""
    apart = np.linalg.norm(X[centres, None] - X, axis=2)
    return np.minimum.accumulate(apart).max(axis=1)
