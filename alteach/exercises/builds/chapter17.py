"""Build BALD's greedy batch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.builds.greedy_picks import Attempt, require_greedy
from alteach.exercises.checking import cases, require, require_rows
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.bald import information, laplace
from alteach.plain.logistic import sigma, slope
from alteach.plain.svm import rbf

_TIE = 1e-4  # bits; it leaves room for another way of taking the integral
_MU = 0.1


@dataclass(frozen=True)
class Candidates:
    """The rows X, with the fitted weights and their information matrix."""

    X: Floats
    w: Floats
    A: Floats
    labelled: list[int] = field(default_factory=list)  # no candidate has a label

    @property
    def means(self) -> Floats:
        return self.X @ self.w

    def matrix(self, taken: Rows | list[int], D: Floats | None = None) -> Floats:
        """A, once the rows taken have entered it. A mistake may replace the weights D."""
        D = slope(self.means) if D is None else D
        return self.A + self.X[taken].T * D[taken] @ self.X[taken]

    def variances(self, A: Floats) -> Floats:
        return (self.X * np.linalg.solve(A, self.X.T).T).sum(axis=1)

    def bits(self, A: Floats, means: Floats | None = None, power: float = 1) -> Floats:
        means = self.means if means is None else means
        return information(means, self.variances(A) ** power)

    def gains(self, taken: Rows | list[int]) -> Floats:
        """Each row's ignorance once the rows taken have entered A."""
        return self.bits(self.matrix(taken))


_MISTAKES: dict[str, Callable[[Candidates, list[int]], Floats]] = {
    "These are the top rows at the start. After each choice, update A and score the rows "
    "again.": lambda c, _: c.gains([]),
    "You give `information` the standard deviations. It takes the variances, with no "
    "square root.": lambda c, taken: c.bits(c.matrix(taken), power=0.5),
    "You give `information` probabilities as the means. It takes the decision values, "
    "before σ.": lambda c, taken: c.bits(c.matrix(taken), sigma(c.means)),
    "Your means are probabilities, in `information` and in `slope`. Both take the decision "
    "values, before σ.": lambda c, taken: c.bits(
        c.matrix(taken, slope(sigma(c.means))), sigma(c.means)
    ),
    "You rank by the variance alone, as if every mean were 0. Ignorance depends on the mean "
    "too: give `information` both.": lambda c, taken: c.variances(c.matrix(taken)),
    "Your variances use A itself. Eq. (17.3) has the inverse of A.": (
        lambda c, taken: c.bits(np.linalg.inv(c.matrix(taken)).astype(float))
    ),
    "You take the row with the least ignorance. The highest score wins.": (
        lambda c, taken: -c.gains(taken)
    ),
    "Each chosen row enters your A in full. Its weight is D = slope(x @ w).": (
        lambda c, taken: c.bits(c.matrix(taken, np.ones(len(c.X))))
    ),
    "You weight each chosen row by its probability. Its weight is D = slope(x @ w).": (
        lambda c, taken: c.bits(c.matrix(taken, sigma(c.means)))
    ),
    "You add the number D·xᵀx to every entry of A. The update D·xxᵀ is a matrix.": (
        lambda c, taken: c.bits(c.A + np.trace(c.matrix(taken) - c.A))
    ),
    "Your A holds only the latest choice. Each update must build on the one before.": (
        lambda c, taken: c.gains(taken[-1:])
    ),
}


def exercise_3(greedy_bald: Callable[..., Any]) -> None:
    """Each choice is judged by the rows before it, so any way of breaking ties passes."""
    attempts = []
    for rng in cases():
        width, size = int(rng.integers(2, 5)), int(rng.integers(5, 9))
        X, w = 2 * rng.normal(size=(rng.integers(20, 40), width)), rng.normal(size=width)
        root = rng.normal(size=(width, width))
        A = root @ root.T / 2 + 0.3 * np.eye(width)
        attempts.append(_attempt(greedy_bald, Candidates(X, w / 2, A), size))
    # The first row stays the best after it is taken, and its copy ties with it.
    X = np.array([[4.0, 0], [4, 0], [0, 0.3], [0.1, 0.1]])
    copies = Candidates(X, np.array([0.1, 0.2]), np.eye(2))
    require_greedy([*attempts, _attempt(greedy_bald, copies, len(X))], _MISTAKES, _TIE)


def watch_3(greedy_bald: Callable[..., Any]) -> Picture:
    xor, size, labelled = datasets.load("xor"), 8, 10
    points, y = xor.X[:130], xor.y[:130]
    grid = np.linspace(-2, 2, 5)
    bumps = rbf(points, np.array([[a, b] for a in grid for b in grid]), 1, bias=0)
    candidates = Candidates(bumps[labelled:], *_fit(bumps[:labelled], y[:labelled]))
    spots, before = points[labelled:], candidates.gains([])
    batches = {
        "The top rows": np.argsort(-before)[:size],
        "Your batch": _choose(greedy_bald, candidates, size),
    }
    panels, left = [], []
    for name, rows in batches.items():
        left.append(candidates.gains(rows).mean())
        panel = Panel(name, f"{name} on XOR's pool, numbered in order, with its labels.")
        panel.pool(points, y).queries(points[:labelled], "Labelled", numbered=False)
        panels.append(panel.queries(spots[rows], "Batch"))
    return Picture(
        panels,
        f"After {labelled} labels on XOR, the candidates' mean ignorance is "
        f"{before.mean():.3f} bits. If the weights stay put, the top {size} rows leave "
        f"{left[0]:.3f}, and your {size} leave {left[1]:.3f}.",
    )


def _choose(greedy_bald: Callable[..., Any], c: Candidates, size: int) -> Rows:
    batch = greedy_bald(c.X.copy(), c.w.copy(), c.A.copy(), size)
    case = f"With {len(c.X)} candidates and a size of {size}"
    return require_rows(batch, size, len(c.X), case, distinct=False)


def _attempt(greedy_bald: Callable[..., Any], c: Candidates, size: int) -> Attempt:
    batch = _choose(greedy_bald, c, size).tolist()
    require(
        len(set(batch)) == size,
        f"{batch} has a row twice. Either those taken are not ruled out, or your numbers are "
        "not positions in the whole of X.",
    )
    case = f"Call a row's ignorance, in bits, its gain. With {len(c.X)} candidates,"
    return Attempt(c, case, batch)


def _fit(X: Floats, y: Labels) -> tuple[Floats, Floats]:
    """Logistic regression's weights, and their information matrix."""
    # A weight is the decision value of a unit vector, so `laplace` gives its posterior.
    rows = np.vstack([X, np.eye(X.shape[1])])
    mean, C = laplace(rows @ rows.T / _MU, np.arange(len(X)), y)
    return mean[len(X) :], np.linalg.inv(C[len(X) :, len(X) :]).astype(float)
