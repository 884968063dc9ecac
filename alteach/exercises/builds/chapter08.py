"""Build both ways to choose a kernel width without a test set."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.builds.small_fold import SmallFold, decision
from alteach.exercises.chapter08 import SHARE, bits_of_mean
from alteach.exercises.checking import cases, matches, require, require_numbers
from alteach.exercises.mistakes import require_right
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.cem import split_entropy

_GAMMAS = (0.01, 0.05, 0.1, 0.5, 1, 5)  # the widths of the chapter's contest
_FOLDS, _LABELS = 3, 20
_CLASSES = np.array([-1, 1])


def exercise_5(rate_widths: Callable[..., Any]) -> None:
    for number, rng in enumerate(cases(fresh=2)):
        X, rows, y, gammas = _clear_case(rng, winner={1: -1, 2: 1}.get(number))
        left_out, bits = _rate(rate_widths, X, rows, y, gammas)
        on_pool = [decision(X[rows], y, gamma, X) for gamma in gammas]
        held = np.array([_held_out(X[rows], y, gamma) for gamma in gammas])
        wanted = np.mean(y * held > 0, axis=1)
        case = f"With {len(X)} rows, {len(rows)} labels and the γ values {gammas}, for"
        require(
            matches(left_out, wanted) or not matches(bits, wanted),
            "Return the leave-one-out estimates first, and the CEM scores second.",
        )
        slips = [
            (
                [np.mean(y * f[rows] > 0) for f in on_pool],
                "That is the accuracy on the training labels. Refit the SVM without each "
                "row before you predict it.",
            ),
            (1 - wanted, "Leave-one-out counts the right predictions, and not the wrong."),
            (wanted * len(y), "Leave-one-out is a share: divide by the number of labels."),
        ]
        require_right(left_out, wanted, f"{case} leave-one-out", slips)
        _require_cem(bits, on_pool, rows, f"{case} CEM")


def watch_5(rate_widths: Callable[..., Any]) -> Picture:
    panels, sentences = [], []
    for strategy, whose in [("Random", "random labels"), ("SIMPLE", "SIMPLE's labels")]:
        samples, accuracy = _samples(strategy)
        rated = [_rate(rate_widths, f.X, rows, f.y[rows], _GAMMAS) for f, rows in samples]
        left_out, bits = np.swapaxes(rated, 0, 1)
        panel = Panel(
            f"With {whose}",
            f"Your two scores and the test accuracy against the kernel's γ, with {whose}.",
            "log₁₀ γ",
            "score",
            ylim=(0, 1.02),
        )
        at = np.log10(_GAMMAS)
        panel.curve("Test accuracy", accuracy, at, "#000000")
        panel.curve("Leave-one-out", left_out, at, "#CC6677")
        panels.append(panel.curve("CEM", bits, at, "#3399BB"))
        by_left_out, by_cem = (
            accuracy[np.arange(_FOLDS), each.argmax(axis=1)].mean()
            for each in (left_out, bits)
        )
        sentences.append(
            f"With {whose}, your leave-one-out averages {left_out.mean():.0%} where the "
            f"truth is {accuracy.mean():.0%}. Its choice of width is {by_left_out:.0%} right, "
            f"and your CEM's is {by_cem:.0%} right."
        )
    setting = f"Means of {_FOLDS} folds of ringnorm, each with {_LABELS} labels."
    return Picture(panels, " ".join([setting, *sentences]))


@cache
def _samples(strategy: str) -> tuple[list[tuple[SmallFold, Rows]], Floats]:
    """Each fold with its labelled rows, and the test accuracy by fold and width."""
    ringnorm = datasets.load("ringnorm")
    folds = [SmallFold.of(ringnorm, seed, 400) for seed in range(_FOLDS)]
    samples = [(fold, fold.run(strategy, _LABELS - 2, gamma=1)) for fold in folds]
    return samples, np.array(
        [[f.accuracy(rows, g) for g in _GAMMAS] for f, rows in samples]
    )


def _rate(
    rate_widths: Callable[..., Any],
    X: Floats,
    rows: Rows,
    y: Labels,
    gammas: Sequence[float],
) -> Floats:
    with np.errstate(all="ignore"):
        got = rate_widths(X.copy(), rows.copy(), y.copy(), list(gammas))
    case = f"Return two lists, each with one score for each γ. With {len(gammas)} of them,"
    scores = require_numbers(got, (2, len(gammas)), case)
    require(
        np.isfinite(scores).all(),
        "Some of your scores are NaN or infinite. A model may put every row in one class: "
        f"count 0 · log 0 as 0, both at q = 0 and at q = 1. Also, {SHARE}",
    )
    return scores


def _require_cem(got: Floats, on_pool: Sequence[Floats], rows: Rows, case: str) -> None:
    def bits_on(these: Any) -> Floats:
        return np.array([split_entropy(np.sign(f[these]), _CLASSES) for f in on_pool])

    free = np.delete(np.arange(len(on_pool[0])), rows)
    wanted = bits_on(free)
    slips = [
        (bits_on(slice(None)), "Take CEM on the unlabelled rows, and not the whole pool."),
        (bits_on(rows), "Take CEM on the unlabelled rows, and not the labelled ones."),
        (wanted * np.log(2), "Your CEM is in nats. Use np.log2 for bits."),
        (-wanted, "Your CEM has the wrong sign: entropy is never negative."),
    ]
    signs = [np.sign(f[free]) for f in on_pool]
    # Some answers give 0 wherever the mean is no share, and others keep one term.
    slips += [
        (np.array([bits_of_mean(each) for each in signs]), SHARE),
        (np.array([bits_of_mean(each) * (each.mean() > 0) for each in signs]), SHARE),
    ]
    require_right(got, wanted, case, slips)


def _held_out(known: Floats, y: Labels, gamma: float) -> Floats:
    """Each row's decision value, from the SVM that is fitted to the others."""
    others = ~np.eye(len(y), dtype=bool)
    return np.concatenate(
        [decision(known[keep], y[keep], gamma, known[~keep]) for keep in others]
    )


def _clear_case(
    rng: np.random.Generator, winner: int | None
) -> tuple[Floats, Rows, Labels, list[float]]:
    """A case with no row so near a boundary that rounding could decide its class.

    Given a `winner`, every label but one is of that class, and the first width gives it
    every row.
    """
    while True:
        X = rng.uniform(-1, 1, (rng.integers(25, 45), rng.integers(2, 4)))
        rows = rng.permutation(len(X))[: rng.integers(7, 12)]
        y = np.where(X[rows, 0] + rng.normal(0, 0.4, len(rows)) > 0, 1, -1)
        gammas = np.sort(rng.uniform(0.5, 6, rng.integers(3, 5))).round(1).tolist()
        if winner:
            y[:], gammas[0] = winner, 0.01
        y[:2] = -1, 1
        values = [
            np.r_[decision(X[rows], y, g, X), _held_out(X[rows], y, g)] for g in gammas
        ]
        if np.abs(values).min() > 1e-6:
            return X, rows, y, gammas
