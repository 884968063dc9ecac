"""Build BALD's greedy batch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.checking import NotYet, cases, require, require_rows
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.bald import information, laplace
from alteach.plain.logistic import slope
from alteach.plain.svm import rbf

_TIE = 1e-4  # bits; it leaves room for another way of taking the integral
_MU = 0.1


def exercise_3(greedy_bald: Callable[..., Any]) -> None:
    """Each choice is judged by the rows before it, so any way of breaking ties passes."""
    for rng in cases():
        width, size = int(rng.integers(2, 5)), int(rng.integers(5, 9))
        X, w = 2 * rng.normal(size=(rng.integers(20, 40), width)), rng.normal(size=width)
        root = rng.normal(size=(width, width))
        _judge(greedy_bald, X, w / 2, root @ root.T / 2 + 0.3 * np.eye(width), size)
    # The first row stays the best after it is taken, and its copy ties with it.
    X = np.array([[4.0, 0], [4, 0], [0, 0.3], [0.1, 0.1]])
    _judge(greedy_bald, X, np.array([0.1, 0.2]), np.eye(2), len(X))


def watch_3(greedy_bald: Callable[..., Any]) -> Picture:
    xor, size, labelled = datasets.load("xor"), 8, 10
    points, y = xor.X[:130], xor.y[:130]
    grid = np.linspace(-2, 2, 5)
    bumps = rbf(points, np.array([[a, b] for a in grid for b in grid]), 1, bias=0)
    w, A = _fit(bumps[:labelled], y[:labelled])
    X, spots = bumps[labelled:], points[labelled:]
    before = _ignorance(X, w, A, [])
    batches = {
        "The top rows": np.argsort(-before)[:size],
        "Your batch": _choose(greedy_bald, X, w, A, size),
    }
    panels, left = [], []
    for name, rows in batches.items():
        left.append(_ignorance(X, w, A, rows).mean())
        panel = Panel(name, f"{name} on XOR's pool, numbered in order, with its labels.")
        panel.pool(points, y).queries(points[:labelled], "Labelled", numbered=False)
        panels.append(panel.queries(spots[rows], "Batch"))
    return Picture(
        panels,
        f"After {labelled} labels on XOR, the candidates' mean ignorance is "
        f"{before.mean():.3f} bits. If the weights stay put, the top {size} rows leave "
        f"{left[0]:.3f}, and your {size} leave {left[1]:.3f}.",
    )


def _choose(
    greedy_bald: Callable[..., Any], X: Floats, w: Floats, A: Floats, size: int
) -> Rows:
    batch = greedy_bald(X.copy(), w.copy(), A.copy(), size)
    case = f"With {len(X)} candidates and a size of {size}"
    return require_rows(batch, size, len(X), case, distinct=False)


def _judge(
    greedy_bald: Callable[..., Any], X: Floats, w: Floats, A: Floats, size: int
) -> None:
    batch = _choose(greedy_bald, X, w, A, size)
    require(len(set(batch)) == size, f"{batch} has a row twice. Rule out those taken.")
    top = np.argsort(-_ignorance(X, w, A, []))[:size]
    for step, row in enumerate(batch):
        bits = _ignorance(X, w, A, batch[:step])
        bits[batch[:step]] = -np.inf
        if bits[row] > bits.max() - _TIE:
            continue
        found = (
            f"row {row}, with {bits[row]:.4f} bits, but row {bits.argmax()} has "
            f"{bits.max():.4f}."
        )
        require(
            step > 0,
            f"You begin with {found} Eq. (17.3) has the inverse of A, and `information` "
            "takes the variance, not its square root. The highest score wins.",
        )
        require(
            set(batch) != set(top),
            "These are the top rows. After each choice, update A and score the rows again.",
        )
        raise NotYet(
            f"After the rows {batch[:step]} you chose {found} Every chosen row adds D·xxᵀ to "
            "A, which is a matrix and stays there. Its weight is D = slope(x @ w)."
        )


def _ignorance(X: Floats, w: Floats, A: Floats, taken: Rows | list[int]) -> Floats:
    """Each row's bits once the rows taken have entered A."""
    A = A + X[taken].T * slope(X[taken] @ w) @ X[taken]
    return information(X @ w, (X * np.linalg.solve(A, X.T).T).sum(axis=1))


def _fit(X: Floats, y: Labels) -> tuple[Floats, Floats]:
    """Logistic regression's weights, and their information matrix."""
    # A weight is the decision value of a unit vector, so `laplace` gives its posterior.
    rows = np.vstack([X, np.eye(X.shape[1])])
    mean, C = laplace(rows @ rows.T / _MU, np.arange(len(X)), y)
    return mean[len(X) :], np.linalg.inv(C[len(X) :, len(X) :]).astype(float)
