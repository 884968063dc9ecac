"""Build TED's greedy batch, for any validation rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats
from alteach.exercises.builds.greedy_picks import Attempt, require_batch, require_greedy
from alteach.exercises.builds.halves import halves
from alteach.exercises.checking import cases
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain import design


@dataclass(frozen=True)
class Design:
    """The rows X, of which some are labelled, and the validation rows V."""

    X: Floats
    V: Floats
    labelled: list[int]
    mu: float

    def inverse(self, taken: Iterable[int]) -> Floats:
        return design.inverse_information(self.mu, self.X[[*self.labelled, *taken]])

    def gains(self, taken: list[int]) -> Floats:
        return design.gains(self.X, self.V, self.inverse(taken))

    def numerators(self, taken: list[int]) -> Floats:
        variances = (self.X @ self.inverse(taken) * self.X).sum(axis=1)
        return self.gains(taken) * (1 + variances)

    def unlabelled(self) -> Any:
        return np.delete(np.arange(len(self.X)), self.labelled)

    def greedy(self, b: int) -> Any:
        free, told = self.unlabelled(), self.X[self.labelled]
        return free[design.greedy_design(self.X[free], self.V, self.mu, told, b)]

    def curve(self, batch: Any) -> Floats:
        """J before the batch, and after each of its rows."""
        inverses = (self.inverse(batch[:size]) for size in range(len(batch) + 1))
        return np.array([design.criterion(self.V, P) for P in inverses])

    def random_curves(self, b: int, draws: int = 10) -> Floats:
        rng, free = np.random.default_rng(0), self.unlabelled()
        return np.array([self.curve(rng.permutation(free)[:b]) for _ in range(draws)])


_MISTAKES: dict[str, Callable[[Design, list[int]], Floats]] = {
    "Those are the b largest gains at the start, so they overlap. After each pick, update "
    "A⁻¹ and score the rows again.": lambda d, _: d.gains([]),
    "You sum over the pool. The sum in Eq. (11.8) is over the rows of V.": (
        lambda d, taken: replace(d, V=d.X).gains(taken)
    ),
    "Your A leaves out the labelled rows. They are in it from the start.": (
        lambda d, taken: replace(d, labelled=[]).gains(taken)
    ),
    "You rank by the numerator of Eq. (11.8). Divide it by 1 + xᵀA⁻¹x.": Design.numerators,
    "Your A holds only the latest pick. Each update must build on the one before.": (
        lambda d, taken: d.gains(taken[-1:])
    ),
}


def exercise_5(ted: Callable[..., Any]) -> None:
    attempts = []
    for count, rng in enumerate(cases(fixed=6, fresh=6)):
        rows, features = 8 + 3 * count + int(rng.integers(3)), int(rng.integers(2, 6))
        X = rng.normal(size=(rows, features)) * rng.uniform(0.3, 1.5, features)
        X[1], X[2] = X[0], 3 * X[2]  # a tie, and a row that is worth taking twice
        V = rng.normal(size=(rng.integers(2, 9), features))
        labelled = rng.permutation(rows)[: (count + 2) % 4].tolist()
        problem = Design(X, V, labelled, round(10 ** rng.uniform(-1, 1), 2))
        attempts.append(_attempt(ted, problem, b=min(3 + count, 8)))
    require_greedy(attempts, _MISTAKES)


def watch_5(ted: Callable[..., Any]) -> Picture:
    rng, b = np.random.default_rng(3), 10
    cloud = rng.normal(size=(120, 2)) @ [[0.85, 0.6], [-0.3, 0.42]]
    patch = rng.normal([-0.35, 0.45], 0.07, size=(12, 2))
    picks = _attempt(ted, Design(cloud, patch, [], 1.0), 4).batch
    where = Panel(
        "Four picks for one small patch",
        "A stretched pool, a patch of validation rows near its middle, and your picks.",
    )
    where.pool(cloud).dots("Validation rows", patch, "#009E73").queries(cloud[picks])

    heart = halves(datasets.load("heart"), seed=0)
    problem = Design(heart.X, heart.X_test, [], 0.1)
    yours = problem.curve(_attempt(ted, problem, b).batch)
    top = problem.curve(np.argsort(-problem.gains([]))[:b])
    random = problem.random_curves(b)
    falls = Panel(
        "J on the heart data",
        "J against the size of the batch: yours, the top first gains, and random rows.",
        "rows in the batch",
        "J",
    )
    falls.curve("Reference", problem.curve(problem.greedy(b))).curve("Random", random)
    falls.curve("Top gains", top, colour="#0072B2").curve("Yours", yours)
    return Picture(
        [where, falls],
        f"On the heart data, your {b} rows take J from {yours[0]:.0f} to {yours[-1]:.0f}. "
        f"The {b} with the top gains at the start leave {top[-1]:.0f}, and random rows "
        f"leave {random[:, -1].mean():.0f}, on average over {len(random)} draws.",
    )


def _attempt(ted: Callable[..., Any], d: Design, b: int) -> Attempt:
    got = ted(d.X.copy(), d.V.copy(), d.labelled.copy(), d.mu, b)
    case = f"With {len(d.X)} rows, labelled = {d.labelled}, mu = {d.mu} and b = {b},"
    return Attempt(d, case, require_batch(got, b, len(d.X), d.labelled, case).tolist())
