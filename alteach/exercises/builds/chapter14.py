"""Build the count of wins, ties and losses, and find how many wins luck can give."""

from collections.abc import Callable
from functools import cache, partial
from math import comb
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, frozen
from alteach.exercises.builds.halves import halves
from alteach.exercises.builds.slips import require_no_slip
from alteach.exercises.checking import (
    cases,
    matches,
    require,
    require_match,
    require_numbers,
)
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.logistic import newton_fit

_FOLDS, _BATCHES, _SIZE, _TRIALS = 20, 20, 5, 200
_LIMIT, _FALSE_WINS = 2.093, 0.025  # Student's t for 20 folds, and its chance in one tail


def exercise_4(duel: Callable[..., Any]) -> None:
    problems = [_problem(count, rng) for count, rng in enumerate(cases(fixed=4, fresh=4))]
    answers = [_run(duel, *problem) for problem in problems]
    wanted = [_duel(*problem) for problem in problems]
    if all(map(_agree, answers, wanted)):
        return
    # Counts often agree by chance, so a hint must explain every case.
    require_no_slip(
        [
            hint
            for hint, mistaken in _MISTAKES.items()
            if all(map(_agree, answers, (mistaken(*each) for each in problems)))
        ]
    )
    first, second, _, swaps = problems[-1]
    lax, strict = (_run(duel, first, second, limit, swaps)[0] for limit in (0.01, 1000))
    require(
        not matches(lax, strict),
        "Your verdicts are the same with limit = 0.01 as with limit = 1000. They must depend "
        "on the argument `limit`.",
    )
    # A wrong test spoils the counts too, so every verdict comes before any count.
    for problem, (got, _), (verdicts, _) in zip(problems, answers, wanted, strict=True):
        (first, second, limit, _), step = problem, np.argmax(got != verdicts)
        leads = np.round(first - second, 4)[:, step].tolist()
        case = f"For the verdict on the leads {leads}, with limit = {limit},"
        require_match(got[step], int(verdicts[step]), case)
    for (_, got), (_, lucky) in zip(answers, wanted, strict=True):
        case = (
            f"Your verdicts on the real results agree with ours in all {len(problems)} cases, "
            "but your counts do not. A count rests on the swaps, on the test and on the "
            f"counting. For the wins in {len(lucky)} swapped experiments,"
        )
        require_match(got, lucky, case)


def watch_4(duel: Callable[..., Any]) -> Picture:
    unsure, random = _accuracies()
    swaps = np.random.default_rng(0).random((_TRIALS, _FOLDS)) < 0.5
    verdicts, lucky = _run(duel, unsure, random, _LIMIT, swaps)
    lead, labels = 100 * (unsure - random), 2 + _SIZE * np.arange(1, _BATCHES + 1)
    leads = Panel(
        "Uncertainty against Random",
        "Uncertainty's mean lead on australian, with your wins and losses marked.",
        "labels",
        "lead, in points of accuracy",
    )
    leads.level("No lead", 0).curve("Mean lead", lead, labels, "#0072B2")
    points = np.c_[labels, lead.mean(axis=0)]
    leads.queries(points[verdicts == 1], "Your wins", numbered=False)
    if (verdicts == -1).any():
        leads.dots("Your losses", points[verdicts == -1], "#D55E00")

    counts = np.arange(1, 11)
    yours = 100 * (lucky[:, None] >= counts).mean(axis=0)
    separate = 100 * np.array([_at_least(count) for count in counts.tolist()])
    luck = Panel(
        "How many wins luck gives",
        "The share of swapped experiments with at least so many wins, beside the share "
        "if the tests were independent.",
        "wins, at least",
        "% of swapped experiments",
    )
    luck.curve("Independent tests", separate, counts, "#666666").curve(
        "Yours", yours, counts
    )
    wins, ties, losses = ((verdicts == verdict).sum() for verdict in (1, 0, -1))
    return Picture(
        [leads, luck],
        f"Your wins, ties and losses are {wins}/{ties}/{losses}. Of your {_TRIALS} swapped "
        f"experiments, {(lucky >= wins).sum()} have as many wins or more. Five or more come "
        f"up in {yours[4]:.1f}% of them; independent tests would give {separate[4]:.2f}%.",
    )


def _verdicts(lead: Floats, limit: float, error: Floats | None = None) -> Floats:
    """1, 0 or −1 at each step. The folds are the last axis but one."""
    mean = lead.mean(axis=-2)
    if error is None:
        error = lead.std(axis=-2, ddof=1) / np.sqrt(lead.shape[-2])
    return np.sign(mean) * (np.abs(mean) > limit * error)


def _duel(
    first: Floats, second: Floats, limit: float, swaps: Any, counted: Any = (1,)
) -> tuple[Floats, Floats]:
    swapped = np.where(swaps[:, :, None], second - first, first - second)
    lucky = np.isin(_verdicts(swapped, limit), counted).sum(axis=1)
    return _verdicts(first - second, limit), lucky


def _unpaired(first: Floats, second: Floats, limit: float, _: Any) -> tuple[Floats]:
    spread = first.var(axis=0, ddof=1) + second.var(axis=0, ddof=1)
    return (_verdicts(first - second, limit, np.sqrt(spread / len(first))),)


def _with_limit(change: Callable[[float, int], float]) -> Callable[..., Any]:
    return lambda a, b, limit, swaps: _duel(a, b, change(limit, len(a)), swaps)


_MISTAKES: dict[str, Callable[..., Any]] = {
    "Your test is not paired. Subtract the learners fold by fold, and take the standard "
    "error of those leads.": _unpaired,
    "Your standard deviation divides by the number of folds. The t-test divides by one "
    "fewer: ddof=1.": _with_limit(lambda limit, n: limit * np.sqrt((n - 1) / n)),
    "You compare the mean with the standard deviation. Its standard error is that, divided "
    "by the root of the number of folds.": _with_limit(lambda limit, n: limit * np.sqrt(n)),
    "Your standard error divides by the root of the number of steps. It takes the number "
    "of folds.": lambda a, b, limit, swaps: _duel(
        a, b, limit * np.sqrt(len(a) / a.shape[1]), swaps
    ),
    "Your standard error divides by the number of folds. It takes the root of that.": (
        _with_limit(lambda limit, n: limit / np.sqrt(n))
    ),
    "You take one from the number of folds twice. With ddof=1, the standard error divides "
    "by √n itself.": _with_limit(lambda limit, n: limit * np.sqrt(n / (n - 1))),
    "Your wins are the second learner's. A lead is first minus second.": (
        lambda a, b, limit, swaps: _duel(b, a, limit, swaps)
    ),
    "In the swapped experiments you count losses too. Count only the wins.": (
        partial(_duel, counted=(1, -1))
    ),
    "You swap the folds marked False, or count the losses. Swap those marked True, and "
    "count the wins.": lambda a, b, limit, swaps: _duel(a, b, limit, ~swaps),
    "Your swaps pile up. Start each experiment from the real results.": (
        lambda a, b, limit, swaps: _duel(a, b, limit, np.logical_xor.accumulate(swaps))
    ),
}


def _agree(answer: tuple[Floats, ...], other: tuple[Floats, ...]) -> bool:
    return all(map(matches, answer, other))


def _problem(count: int, rng: np.random.Generator) -> tuple[Floats, Floats, float, Any]:
    folds, steps = 4 + count + int(rng.integers(2)), 6 + count + int(rng.integers(3))
    # Some folds are easier for both learners, which is what pairing removes.
    second = rng.uniform(0.7, 0.8, (folds, 1)) + rng.normal(0, 0.01, (folds, steps))
    first = second + rng.normal(rng.normal(0, 0.02, steps), 0.02, (folds, steps))
    first[:, 0] = second[:, 0]  # as at the start, when both have the same labels
    swaps = rng.random((8 + count, folds)) < 0.5
    return first, second, round(rng.uniform(1.2, 3), 2), swaps


def _run(
    duel: Callable[..., Any], first: Floats, second: Floats, limit: float, swaps: Any
) -> tuple[Floats, Floats]:
    with np.errstate(invalid="ignore", divide="ignore"):  # a right answer may meet 0 / 0
        got = duel(first.copy(), second.copy(), limit, swaps.copy())
    require(got is not None and got is not Ellipsis, "Your function returns nothing yet.")
    require(
        isinstance(got, tuple | list) and len(got) == 2,
        "Return two things: the verdicts, and the wins in the swapped experiments.",
    )
    folds, steps = first.shape
    case = f"For the verdicts on {folds} folds and {steps} steps,"
    verdicts = require_numbers(got[0], (steps,), case)
    tie = " A step at which the learners agree on every fold is a tie."
    require(
        np.isin(verdicts, (1, 0, -1)).all(),
        f"{case} each should be 1, 0 or −1, but yours are {verdicts}."
        + (tie if np.isnan(verdicts).any() else ""),
    )
    case = f"For the wins in {len(swaps)} swapped experiments,"
    return verdicts.astype(int), require_numbers(got[1], (len(swaps),), case)


def _at_least(wins: int) -> float:
    """The chance of so many false wins, or more, if the tests were independent."""
    return sum(
        comb(_BATCHES, k) * _FALSE_WINS**k * (1 - _FALSE_WINS) ** (_BATCHES - k)
        for k in range(wins, _BATCHES + 1)
    )


@cache
def _accuracies() -> tuple[Floats, Floats]:
    """Uncertainty's and Random's test accuracy on australian, as (folds, batches)."""
    data = datasets.load("australian")
    folds = [halves(data, seed) for seed in range(_FOLDS)]
    X, y, X_test, y_test = map(np.array, zip(*folds, strict=True))
    each = np.arange(_FOLDS)[:, None]

    def run(priority: Callable[[Floats], Floats]) -> Floats:
        labelled, accuracy = np.tile([0, 1], (_FOLDS, 1)), []
        for _ in range(_BATCHES + 1):
            w = newton_fit(X[each, labelled], y[each, labelled], 0.1)[:, :, None]
            accuracy.append((np.sign(X_test @ w)[:, :, 0] == y_test).mean(axis=1))
            scores = priority((X @ w)[:, :, 0])
            scores[each, labelled] = -np.inf
            labelled = np.c_[labelled, np.argsort(-scores, kind="stable")[:, :_SIZE]]
        return frozen(np.transpose(accuracy[1:]))

    # Each pool is shuffled already, so equal scores give a random sample.
    return run(lambda f: -np.abs(f)), run(np.zeros_like)
