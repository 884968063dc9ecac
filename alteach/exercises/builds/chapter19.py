"""Build an active test: draw rows unevenly, and keep LURE's estimate up to date."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats
from alteach.exercises.builds.slips import require_no_slip
from alteach.exercises.checking import NotYet, cases, matches, require, require_numbers
from alteach.exercises.paid_labels import PaidLabels
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.lure import lure
from alteach.plain.svm import rbf, solve

_DRAWS = 200
_ERRORS = 5.5  # standard errors; right draws stray so far about once in a million checks
_REPEATS = 50


def exercise_5(running_lure: Callable[..., Any]) -> None:
    """The estimates are judged on the rows that were drawn, and the draws by their counts."""
    # The draws come first: right weights for wrong chances would look like wrong weights.
    _judge_draws(running_lure)
    for rng in cases():
        n = int(rng.integers(5, 10))
        _judge(running_lure, rng, n, int(rng.integers(3, n)))
    _judge(running_lure, np.random.default_rng(0), 4, 4)


def watch_5(running_lure: Callable[..., Any]) -> Picture:
    xor, budget, beta = datasets.load("xor"), 20, 4
    known, X, y = xor.X[:40], xor.X[-200:], xor.y[-200:]
    c = solve(rbf(known, known, 1), xor.y[:40])
    f = rbf(X, known, 1) @ c
    losses, appeal = 1.0 * (f * y < 0), np.exp(-beta * np.abs(f))
    rng = np.random.default_rng(0)
    runs = [_run(running_lure, losses, appeal, budget, rng) for _ in range(_REPEATS)]
    counts = np.arange(1, budget + 1)
    yours = 100 * np.array([estimates for _, estimates in runs])
    require(np.isfinite(yours).all(), "Some of your estimates are not finite numbers.")
    plain = 100 * np.array([losses[rows].cumsum() / counts for rows, _ in runs])
    where = Panel(
        "The rows of your first test",
        "XOR's pool, with the frozen SVM's boundary and the rows that you drew.",
    )
    where.pool(X, y).boundary("The frozen SVM", lambda at: rbf(at, known, 1) @ c)
    curves = Panel(
        f"The mean of {_REPEATS} tests",
        "Your estimate and the plain mean of the same losses, beside the true risk.",
        "labels",
        "estimated risk (%)",
    )
    curves.curve("Plain mean", plain, counts, "#8C510A").curve("Yours", yours, counts)
    error = yours[:, -1].std(ddof=1) / np.sqrt(_REPEATS)
    return Picture(
        [
            where.queries(X[runs[0][0]], "Drawn", numbered=False),
            curves.level("True risk", 100 * losses.mean()),
        ],
        f"The SVM gets {losses.mean():.1%} of these {len(X)} rows wrong. After {budget} "
        f"labels your estimate is {yours[:, -1].mean():.1f}%, on average over {_REPEATS} "
        f"tests, with a standard error of {error:.1f}. The plain mean of the same losses "
        f"is {plain[:, -1].mean():.1f}%.",
    )


def _run(
    running_lure: Callable[..., Any],
    losses: Floats,
    appeal: Floats,
    budget: int,
    rng: np.random.Generator,
) -> tuple[list[int], Floats]:
    """The rows that a test draws, and its estimates."""
    loss_of = PaidLabels("loss_of", losses, budget)
    case = f"With {len(losses)} rows and a budget of {budget}"
    got = require_numbers(
        running_lure(loss_of, appeal.copy(), budget, rng), (budget,), case
    )
    if len(loss_of.asked) < budget:
        raise NotYet(f"{case} you buy only {len(loss_of.asked)} losses from `loss_of`.")
    return loss_of.asked, got


def _judge(
    running_lure: Callable[..., Any], rng: np.random.Generator, n: int, budget: int
) -> None:
    losses, appeal = rng.integers(1, 10, n) / 10, rng.permutation(n).astype(float) + 1
    case = f"With the appeals {appeal.astype(int).tolist()}"
    try:
        with np.errstate(invalid="ignore", divide="ignore"):
            rows, got = _run(running_lure, losses, appeal, budget, rng)
    except ZeroDivisionError:
        if budget < n:
            raise
        rows, got = [], np.full(budget, np.nan)
    require(
        budget < n or np.isfinite(got[-1]),
        "When the whole pool is drawn, you divide by 0, or your last estimate is not finite. "
        "Two things can do that: the last weight has 0/0 in it, and no appeal is left "
        "afterwards. With T = n there is nothing to correct, so every weight is 1.",
    )
    L, drawn = losses[rows], appeal[rows]
    chances = drawn / (appeal.sum() - drawn.cumsum() + drawn)
    counts = np.arange(1, budget + 1)
    wanted = [lure(L[:T], chances[:T], n) for T in counts]
    if matches(got, wanted):
        return
    slips = _slips(L, chances, drawn / appeal.sum(), n)
    require_no_slip([hint for hint, result in slips.items() if matches(got, result)])
    T = next(T for T in counts if not matches(got[T - 1], wanted[T - 1]))
    weights = _weights(n, T, counts[:T], chances[:T])
    raise NotYet(
        f"{case} you drew the rows {rows[:T]}, whose losses are {L[:T].tolist()}. The "
        f"estimate should then be {wanted[T - 1]:.4f}, but yours is {got[T - 1]:.4f}. Print "
        f"your chances and weights, and compare: they should be {chances[:T].round(4)} and "
        f"{weights.round(4)}."
    )


def _weights(n: int, T: Any, t: Any, chances: Floats) -> Floats:
    """The v of Eq. (19.2), from parts that a slip may change."""
    return 1 + (n - T) / np.maximum(n - t, 1) * (1 / ((n - t + 1) * chances) - 1)


def _slips(L: Floats, chances: Floats, shares: Floats, n: int) -> dict[str, Floats]:
    """Each hint, with the estimates that such an answer would give."""
    t = np.arange(1, len(L) + 1)
    T = t[:, None]

    def estimates(weights: Any) -> Floats:
        """From weights with a line for each T, or one line for all."""
        return ((t <= T) * weights * L).sum(axis=1) / t

    return {
        "That is the plain mean of the losses. Either you do not multiply them by their "
        "weights, or your weights all come out as 1.": estimates(1),
        "Your chances are shares of the whole pool's appeal. A row's chance is its share of "
        "the appeal that was left when it was drawn.": estimates(_weights(n, T, t, shares)),
        "Each of your weights stays as it was when its row was drawn. T is the number of "
        "labels so far, so a new label changes the weights of all the earlier ones.": (
            estimates(_weights(n, t, t, chances))
        ),
        "Your weights take T to be the budget. In each estimate, T is the number of labels "
        "so far.": estimates(_weights(n, len(L), t, chances)),
        "Your t counts from 0. In Eq. (19.2), it counts from 1.": (
            estimates(_weights(n, T, t - 1, chances))
        ),
        "Your t and T count from 0. In Eq. (19.2), each counts from 1.": (
            estimates(_weights(n, T - 1, t - 1, chances))
        ),
        "You sum the weighted losses. Eq. (19.2) divides that sum by T.": (
            t * estimates(_weights(n, T, t, chances))
        ),
    }


def _judge_draws(running_lure: Callable[..., Any]) -> None:
    rng, appeal = np.random.default_rng(0), np.array([1.0, 12, 1, 5, 1])
    runs = [_run(running_lure, np.ones(5), appeal, 2, rng)[0] for _ in range(_DRAWS)]
    first = appeal / appeal.sum()
    second = first @ ((1 - np.eye(5)) * appeal / (appeal.sum() - appeal)[:, None])
    for name, rows, wanted in zip(
        ("first", "second"), np.transpose(runs), (first, second), strict=True
    ):
        shares = np.bincount(rows, minlength=5) / _DRAWS
        error = np.sqrt(np.maximum(wanted * (1 - wanted), 0.1) / _DRAWS)
        require(
            np.all(np.abs(shares - wanted) < _ERRORS * error),
            f"With the appeals {appeal.astype(int).tolist()}, the rows should come {name} "
            f"with the chances {wanted.round(2)}, but yours are {shares.round(2)}. Draw with "
            "`rng`, in proportion to the appeal that is left.",
        )
