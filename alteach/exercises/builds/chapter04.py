"""Build SELF-CONF's look-ahead, with a refit for each future."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.builds.svm_runs import first_of_each_class, in_unit_box
from alteach.exercises.builds.whole_numbers import require_fractions
from alteach.exercises.checking import (
    cases,
    matches,
    require,
    require_match,
    require_numbers,
)
from alteach.exercises.panel import REFERENCE, Panel
from alteach.exercises.picture import Picture
from alteach.plain.look_ahead import futures, probabilities
from alteach.plain.self_conf import entropy, expected_loss, pool_doubt
from alteach.plain.svm import rbf, solve

_TOLERANCE = 1e-6  # so that a small number added inside a logarithm does no harm


def exercise_4(expected_losses: Callable[..., Any]) -> None:
    line = np.array([[0.0], [1], [2], [4], [7]])
    case = (
        "With one feature, rows at 0, 1, 2, 4 and 7, γ = 0.5, labelled = [0, 3], y = [-1, 1] "
        "and candidates = [1, 2],"
    )
    small = np.array([0, 3]), np.array([-1, 1]), np.array([1, 2])
    _judge(expected_losses, rbf(line, line, 0.5), *small, case)
    for rng in cases():
        X = rng.normal(size=(rng.integers(20, 35), rng.integers(2, 4)))
        order, known, count = (
            rng.permutation(len(X)),
            rng.integers(3, 13),
            rng.integers(3, 7),
        )
        labelled, candidates = order[:known], order[known : known + count]
        y = np.where(X[labelled, 0] > np.median(X[labelled, 0]), 1, -1)
        case = f"With {len(X)} rows, {known} labels and {count} candidates,"
        _judge(
            expected_losses, rbf(X, X, rng.uniform(0.1, 1)), labelled, y, candidates, case
        )


def watch_4(expected_losses: Callable[..., Any]) -> Picture:
    xor, size, budget, sample = datasets.load("xor"), 120, 12, 15
    X, y, rng = in_unit_box(xor.X[:size]), xor.y[:size], np.random.default_rng(0)
    K, known = rbf(X, X, gamma=1), np.array(first_of_each_class(y, np.arange(size)))
    hoped, reference, found = np.zeros((3, budget))
    for step in range(budget):
        unlabelled = np.setdiff1d(np.arange(size), known)
        candidates = rng.permutation(unlabelled)[:sample]
        losses = _losses(expected_losses, K, known, y[known], candidates, "On XOR,")
        query = candidates[[losses.argmin()]]
        doubt = pool_doubt(futures(K, known, y[known], query)[:, :, unlabelled])
        hoped[step], found[step] = losses.min(), doubt[0, int(y[query[0]] > 0)]
        reference[step] = expected_loss(probabilities(K, known, y[known])[query], doubt)[0]
        known = np.r_[known, query]
    where = Panel("Your queries, in order", "XOR's pool, with your queries numbered.")
    where.pool(X, y).boundary("Boundary", lambda at: _decision(at, X[known], y[known]))
    where.dots("Start", X[known[:2]], "#000").queries(X[known[2:]])
    doubts = Panel(
        "The doubt that you expected",
        "Each query's expected loss, yours over the reference, and the doubt that it left.",
        "query",
        "mean entropy (bits)",
    )
    steps = np.arange(1, budget + 1)
    doubts.curve(REFERENCE, reference, steps).curve("Yours", hoped, steps)
    doubts.dots("After the real answer", np.c_[steps, found], "#000")
    right = np.mean(np.sign(_decision(X, X[known], y[known])) == y)
    return Picture(
        [where, doubts],
        f"Each query was your best of {sample} random candidates. For {np.sum(found > hoped)} "
        f"of the {budget}, the real answer left more doubt than you expected. In the end the "
        f"SVM gets {right:.0%} of the pool right.",
    )


def _decision(points: Floats, X: Floats, y: Labels) -> Floats:
    return rbf(points, X, gamma=1) @ solve(rbf(X, X, gamma=1), y)


def _losses(
    expected_losses: Callable[..., Any],
    K: Floats,
    labelled: Rows,
    y: Labels,
    candidates: Rows,
    case: str,
) -> Floats:
    got = expected_losses(K.copy(), labelled.tolist(), y.tolist(), candidates.tolist())
    losses = require_numbers(got, candidates.shape, f"{case} each candidate has one loss:")
    require(np.isfinite(losses).all(), f"{case} your losses hold NaN or infinity.")
    return losses


def _judge(
    expected_losses: Callable[..., Any],
    K: Floats,
    labelled: Rows,
    y: Labels,
    candidates: Rows,
    case: str,
) -> None:
    got = _losses(expected_losses, K, labelled, y, candidates, case)
    unlabelled = np.setdiff1d(np.arange(len(K)), labelled)
    now, after = probabilities(K, labelled, y), futures(K, labelled, y, candidates)
    chance, doubt = now[candidates], pool_doubt(after[:, :, unlabelled])
    wanted, count = expected_loss(chance, doubt), len(unlabelled)
    if matches(got, wanted, _TOLERANCE):
        return
    require_fractions(got, "losses", like="candidates")
    itself = after[
        np.arange(len(candidates)), :, candidates
    ]  # each candidate, in its futures
    slips = {
        "Those are in nats. Take logarithms to the base 2.": wanted * np.log(2),
        "Return the losses themselves, which are positive.": -wanted,
        "Average over the unlabelled rows; do not add them up.": wanted * count,
        "An entropy has a term for both labels. See Eq. (4.2).": (
            expected_loss(chance, pool_doubt(after[:, :, unlabelled, 1:]))
        ),
        "The two answers are not equally likely. Weight them by the present model.": (
            doubt.mean(axis=1)
        ),
        "Weight each future by the chance of its answer.": doubt.sum(axis=1),
        "Each future has the other answer's chance. See Eq. (4.1).": (
            expected_loss(1 - chance, doubt)
        ),
        "Take the answers' chances from the present model, and not the refitted one.": (
            expected_loss(itself.diagonal(axis1=1, axis2=2), doubt)
        ),
        "Average over the unlabelled rows alone.": expected_loss(chance, pool_doubt(after)),
        "Average over all the unlabelled rows, and not only the candidates.": (
            expected_loss(chance, pool_doubt(after[:, :, candidates]))
        ),
        "In Eq. (4.3), the candidate still counts among the unlabelled rows.": (
            (wanted * count - expected_loss(chance, entropy(itself))) / (count - 1)
        ),
        "That is the present doubt. Refit with the candidate and its supposed answer.": (
            np.full(len(candidates), pool_doubt(now[unlabelled]))
        ),
    }
    for hint, slip in slips.items():
        require(not matches(got, slip, _TOLERANCE), hint)
    require_match(got, wanted, case, _TOLERANCE)
