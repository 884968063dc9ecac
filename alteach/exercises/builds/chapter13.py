"""Build a round of the Logistic Bound, from raw rows and fitted weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.builds.chapter11 import Design
from alteach.exercises.builds.greedy_picks import Attempt, require_batch, require_greedy
from alteach.exercises.checking import cases
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.logistic import newton_fit, slope, weighted_rows


@dataclass(frozen=True)
class Round:
    """The rows X, of which some are labelled, and the weights fitted so far."""

    X: Floats
    labelled: list[int]
    w: Floats
    mu: float

    def on_rows(self, Z: Floats) -> Design:
        """Eq. (13.1), with Z as the weighted rows."""
        return Design(Z, np.delete(Z, self.labelled, axis=0), self.labelled, self.mu)

    def design(self, **changes: Any) -> Design:
        return replace(self.on_rows(weighted_rows(self.X, self.w)), **changes)

    def gains(self, taken: list[int]) -> Floats:
        return self.design().gains(taken)


_MISTAKES: dict[str, Callable[[Round, list[int]], Floats]] = {
    "Those are the b largest gains at the start, so they overlap. Add each pick to A, and "
    "score the rows again.": lambda r, _: r.gains([]),
    "That is TED's batch: it takes no notice of w. Weight every row by √D first.": (
        lambda r, taken: r.on_rows(r.X).gains(taken)
    ),
    "You multiply each row by D. It takes √D, so that z zᵀ holds D once.": (
        lambda r, taken: r.on_rows(slope(r.X @ r.w)[:, None] * r.X).gains(taken)
    ),
    "Your A₀ leaves out the labelled rows. They are the information that we have.": (
        lambda r, taken: r.design(labelled=[]).gains(taken)
    ),
    "Your M includes the labelled rows. In Eq. (13.1) it has only the candidates.": (
        lambda r, taken: r.design(V=weighted_rows(r.X, r.w)).gains(taken)
    ),
    "Your M is made of raw rows. It takes the weighted ones, as A does.": (
        lambda r, taken: r.design(V=r.on_rows(r.X).V).gains(taken)
    ),
    "You drop each pick from M. Keep M fixed while the batch is filled.": (
        lambda r, taken: r.design(
            V=np.delete(r.design().X, r.labelled + taken, axis=0)
        ).gains(taken)
    ),
    "You rank by the numerator of Eq. (13.2). Divide it by 1 + zᵀA⁻¹z.": (
        lambda r, taken: r.design().numerators(taken)
    ),
}


def exercise_6(logistic_bound: Callable[..., Any]) -> None:
    attempts = []
    for count, rng in enumerate(cases(fixed=6, fresh=6)):
        rows, features = 9 + 3 * count + int(rng.integers(3)), int(rng.integers(3, 6))
        X = np.c_[rng.normal(0, 1.5, size=(rows, features - 1)), np.ones(rows)]
        X[1] = X[0]  # a tie
        labelled = rng.permutation(rows)[: 2 + count].tolist()
        mu = round(10 ** rng.uniform(-1.5, 0.5), 2)
        problem = Round(X, labelled, rng.normal(size=features), mu)
        attempts.append(_attempt(logistic_bound, problem, b=min(3 + count, 8)))
    require_greedy(attempts, _MISTAKES)


def watch_6(logistic_bound: Callable[..., Any]) -> Picture:
    rng, b, labels, mu = np.random.default_rng(0), 6, 10, 0.1
    points = rng.normal(size=(300, 2))  # the pool of Figure 13.1
    y = np.where(points @ [1, 0.4] + 0.3 * rng.normal(size=300) > 0, 1, -1)
    X = np.c_[points, np.ones(len(y))]
    w = newton_fit(X[:labels], y[:labels], mu)
    problem = Round(X, list(range(labels)), w, mu)
    batch, design = _attempt(logistic_bound, problem, b).batch, problem.design()
    where = Panel(
        "Your batch, in order",
        "The pool, the model's boundary and your picks, each ringed, with its number beside.",
    )
    where.pool(points, y).boundary("Boundary", lambda at: at @ w[:2] + w[2])
    where.queries(points[batch], numbered=False).queries(_beside(points[batch]))

    curves = {
        "Reference": design.curve(design.greedy(b)),
        "Random": design.random_curves(b),
        "Uncertainty": design.curve(labels + np.argsort(np.abs(X[labels:] @ w))[:b]),
        "TED": design.curve(Design(X, X, problem.labelled, mu).greedy(b)),
        "Yours": design.curve(batch),
    }
    falls = Panel(
        "J as the batch grows",
        "J against the size of the batch: yours, Uncertainty's, TED's and random rows.",
        "rows in the batch",
        "J",
    )
    for name, curve in curves.items():
        falls.curve(name, curve)
    yours, random = curves["Yours"], curves["Random"]
    return Picture(
        [where, falls],
        f"From {yours[0]:.0f}, your first two rows take J to {yours[2]:.0f}, and all {b} to "
        f"{yours[-1]:.0f}. Uncertainty's {b} leave {curves['Uncertainty'][-1]:.0f}, TED's "
        f"{curves['TED'][-1]:.0f}, and random rows {random[:, -1].mean():.0f}, on average "
        f"over {len(random)} draws.",
    )


def _beside(picks: Floats, distance: float = 0.48) -> Floats:
    """A place for each pick's number, on its emptiest side, lest one hide another."""
    angles = np.arange(8) * np.pi / 4
    used = picks
    for pick in picks:
        places = pick + distance * np.c_[np.cos(angles), np.sin(angles)]
        crowding = (np.linalg.norm(places[:, None] - used, axis=2) + 1e-9) ** -4
        used = np.vstack([used, places[crowding.sum(axis=1).argmin()]])
    return used[len(picks) :]


def _attempt(logistic_bound: Callable[..., Any], r: Round, b: int) -> Attempt:
    got = logistic_bound(r.X.copy(), r.labelled.copy(), r.w.copy(), r.mu, b)
    case = f"With {len(r.X)} rows, labelled = {r.labelled}, mu = {r.mu} and b = {b},"
    return Attempt(r, case, require_batch(got, b, len(r.X), r.labelled, case).tolist())
