"""Checks for the chapter on committees and doubt."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from alteach.arrays import Labels, Rows
from alteach.exercises.checking import cases, matches, require, require_match
from alteach.plain.committee import mean_kl


def exercise_2(disagreement: Callable[..., Any]) -> None:
    """The mean KL divergence of members that may lack a class."""
    for rng in cases(fixed=1):
        count = int(rng.integers(3, 6))
        classes = np.sort(rng.choice(list("abcdefgh"), count, replace=False))
        every = np.tile(np.arange(count), (int(rng.integers(2, 5)), 1))
        _judge(
            disagreement, rng, classes, list(every), "When every member knows every class,"
        )
        lacking = [every[0], every[0, 1:], np.delete(every[0], rng.integers(1, count))]
        _judge(disagreement, rng, classes, lacking, "When two members each lack a class,")


def _judge(
    disagreement: Callable[..., Any],
    rng: np.random.Generator,
    classes: Labels,
    seen: list[Rows],
    case: str,
) -> None:
    """`seen` lists, for each member, the positions of the classes that it is trained on."""
    X, centres = (
        rng.normal(size=(rng.integers(3, 7), 2)),
        rng.normal(size=(len(classes), 2)),
    )
    members, proba = [], np.zeros((len(seen), len(X), len(classes)))
    for at, own in enumerate(seen):
        y = np.repeat(own, 3)
        members.append(LogisticRegression().fit(rng.normal(2 * centres[y]), classes[y]))
        proba[at][:, own] = members[-1].predict_proba(X)
    got, wanted = disagreement(members, X.copy(), classes.copy()), mean_kl(proba)
    if not matches(got, wanted):
        require(not matches(got, wanted * np.log(2)), "Use bits: logarithms to base 2.")
        require_match(got, wanted, case)
