"""Build the test of when CEM can be believed, and apply it to the three examples."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels
from alteach.exercises.builds.small_fold import SmallFold
from alteach.exercises.checking import cases, require, require_numbers
from alteach.exercises.mistakes import require_right
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.cem import split_entropy

_EXAMPLES = ("Ring", "Satellites", "Concentric Rings")
_LEARNERS = ("Random", "SIMPLE", "KFF")
_QUERIES = (2, 4, 6, 10, 15, 20, 30)
_FOLDS, _GAMMA = 5, 5
_VERDICTS = {"Right": "#117733", "Minority bias": "#CC6677", "False positives": "#332288"}
_CLASSES = np.array([-1, 1])


def exercise_5(audit: Callable[..., Any]) -> None:
    for name, truth, models in _cases():
        got, wanted = _audit(audit, truth, models), _tally(truth, models)
        slips = [
            (2 * wanted, "You count each pair twice. A against B is B against A."),
            (wanted[[0, 2, 1]], "Count minority bias second, and false positives third."),
            (
                _tally(truth, models, draws_are_right=False),
                "CEM is also right when the two models are equally accurate.",
            ),
            (
                _tally(truth, models, favour=lambda row: np.mean(row == 1)),
                "CEM favours the more even split, which is not always the higher q.",
            ),
            (
                _tally(truth, models, spare_rows=-1),
                "A model with q equal to π is majority-biased.",
            ),
        ]
        plus = np.sum(models == 1, axis=1)
        require(
            got.sum() != len(plus) * (len(plus) - 1) / 2 or got.sum() == wanted.sum(),
            "Skip a pair whose CEM is the same: there CEM has no favourite.",
        )
        case = (
            f"Of {len(truth)} rows, {np.sum(truth == 1)} are truly +1. {name} call "
            f"{plus.tolist()} rows +1, and get {np.sum(models == truth, axis=1).tolist()} "
            "right. For them,"
        )
        require_right(got, wanted, case, slips)


def watch_5(audit: Callable[..., Any]) -> Picture:
    truths, models = _runs()
    counts = np.array(
        [
            [_audit(audit, truth, rivals) for rivals in run]
            for truth, run in zip(truths, models, strict=True)
        ]
    )
    verdicts = Panel(
        "Your verdicts along the runs",
        "The share of contests with each of your three verdicts, against the queries made.",
        "queries",
        "share of contests",
        ylim=(0, 1),
    )
    by_queries = _shares(counts.sum(axis=0))
    for (name, colour), share in zip(_VERDICTS.items(), by_queries.T, strict=True):
        verdicts.curve(name, share, _QUERIES, colour)
    by_example = _shares(counts.reshape(len(_EXAMPLES), -1, 3).sum(axis=1))
    table = [
        [name, *(f"{share:.0%}" for share in shares)]
        for name, shares in zip(_EXAMPLES, by_example, strict=True)
    ]
    return Picture(
        [verdicts, _arch(truths, models)],
        f"Random, SIMPLE and KFF meet in pairs, on {_FOLDS} folds of each example. By your "
        f"count, CEM is right in {by_queries[0, 0]:.0%} of the contests after {_QUERIES[0]} "
        f"queries, and in {by_queries[-1, 0]:.0%} after {_QUERIES[-1]}. In all, minority bias "
        f"fools it {counts[..., 1].sum():.0f} times, and false positives "
        f"{counts[..., 2].sum():.0f} times.",
        [["Example", *_VERDICTS], *table],
    )


def _arch(truths: Labels, models: Labels) -> Panel:
    panel = Panel(
        "The models that you compared",
        "Accuracy against CEM. The majority-biased models lie on a gentle rise. The "
        "minority-biased ones fall away from its top.",
        "CEM (bits)",
        "accuracy",
    )
    truths = truths[:, None, None]
    bits = [split_entropy(row, _CLASSES) for row in models.reshape(-1, models.shape[-1])]
    points = np.c_[bits, np.mean(models == truths, axis=-1).ravel()]
    too_many = (models.sum(axis=-1) > truths.sum(axis=-1)).ravel()
    panel.dots("Majority-biased", points[~too_many], "#666666")
    return panel.dots("Minority-biased", points[too_many], _VERDICTS["Minority bias"])


@cache
def _runs() -> tuple[Labels, Labels]:
    """Each fold's true labels, and predictions shaped (folds, queries, learners, rows)."""
    sets = map(datasets.load, _EXAMPLES)
    folds = [SmallFold.of(data, seed, 400) for data in sets for seed in range(_FOLDS)]
    models = []
    for fold in folds:
        runs = [fold.run(name, _QUERIES[-1], _GAMMA) for name in _LEARNERS]
        models.append([[fold.predict(r[: 2 + t], _GAMMA) for r in runs] for t in _QUERIES])
    return np.array([fold.y for fold in folds]), np.array(models)


def _shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


def _audit(audit: Callable[..., Any], truth: Labels, models: Labels) -> Floats:
    with np.errstate(all="ignore"):
        got = audit(truth.copy(), models.copy())
    counts = require_numbers(got, (3,), "With one count for each verdict,")
    require(
        np.isfinite(counts).all() and (counts >= 0).all() and (counts % 1 == 0).all(),
        f"Return three counts of pairs, which are whole numbers. Yours are {counts}.",
    )
    return counts


def _tally(
    truth: Labels,
    models: Labels,
    favour: Callable[[Labels], Any] = lambda row: -abs(row.sum()),  # in the order of CEM
    draws_are_right: bool = True,
    spare_rows: int = 0,
) -> Floats:
    """The three counts. Changing a default gives those of a likely slip."""
    counts = np.zeros(3, int)
    for loser, favourite in combinations(sorted(models, key=favour), 2):
        if favour(loser) == favour(favourite):
            continue
        lead = np.sum(favourite == truth) - np.sum(loser == truth)
        too_many = np.sum(favourite == 1) > np.sum(truth == 1) + spare_rows
        is_right = lead > 0 or (lead == 0 and draws_are_right)
        counts[0 if is_right else 1 if too_many else 2] += 1
    return counts


def _cases() -> Iterator[tuple[str, Labels, Labels]]:
    called = [[], [4, 5], [4, 5, 12, 13], [4, 5, 6, 7], list(range(4, 14))]
    by_hand = np.array([np.where(np.isin(np.arange(20), rows), 1, -1) for rows in called])
    yield "The models of Figure 9.2", by_hand[2], by_hand
    all_plus = np.insert(by_hand[1:], 2, 1, axis=0)  # q = 1, where the figure has q = 0
    yield "The models", by_hand[2], all_plus
    for rng in cases(fixed=4, fresh=4):
        size, rare = int(rng.integers(24, 50)), int(rng.integers(4, 9))
        truth = rng.permutation(np.where(np.arange(size) < rare, 1, -1))
        # No two splits mirror each other, or rounding would decide between their CEMs.
        plus = [*rng.integers(0, rare + 5, rng.integers(3, 6)), rare]
        plus.append(size - rng.choice(np.setdiff1d(range(size // 2), plus)))
        models = np.full((len(plus), size), -1)
        for model, count in zip(models, rng.permutation(plus), strict=True):
            hunch = rng.uniform(0, 1.5) * truth + rng.normal(size=size)
            model[np.argsort(-hunch)[:count]] = 1
        yield "The models", truth, models
