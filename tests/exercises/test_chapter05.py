import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from alteach import Learner, Session, datasets
from alteach.exercises import check, watch
from alteach.models import KernelSVM
from alteach.strategies import KFF


def answer(distance=lambda apart: apart.min(axis=0), metric="euclidean"):
    def farthest_first(X, first, count):
        chosen = [first]
        while len(chosen) < count:
            chosen.append(distance(cdist(X[chosen], X, metric)).argmax())
        return chosen

    return farthest_first


def with_plain_loops(X, first, count):
    """It changes X, and returns an array."""
    X *= 2
    chosen = [first]
    for _ in range(count - 1):
        gaps = [min(math.dist(row, X[centre]) for centre in chosen) for row in X]
        chosen.append(max(range(len(X)), key=lambda row: (gaps[row], row)))
    return np.array(chosen)


def by_the_package(X, first, count):
    session = Session(X, Learner(KernelSVM(), KFF()), {first: 1})
    for step in range(count - 1):
        session.tell(session.ask(), [(-1) ** (step + 1)])
    return list(session.labels)


RIGHT = [answer(), with_plain_loops]


@pytest.mark.parametrize("right", [*RIGHT, by_the_package])
def test_accepts_any_right_traversal(right, capsys):
    check("5.2", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (answer(lambda apart: apart[-1]), "rows at 0, 1, 3.*nearest centre"),
        (answer(lambda apart: apart.sum(0)), "nearest centre"),
        (answer(metric="cityblock"), "ordinary distance"),
        (lambda X, first, count: answer()(X, 0, count), "must begin with"),
        (lambda X, first, count: answer()(X, first, count + 1), "shape"),
        (lambda X, first, count: answer()(X[:, :2], first, count), "is farthest"),
        (
            lambda X, first, count: [first, 4, 3, 2, 0, 5, 6, 7, 8, 9, 10][:count],
            "farthest",
        ),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("5.2", wrong)


@pytest.mark.parametrize("traversal", [answer(), answer(lambda apart: apart[-1])])
def test_the_picture_gives_the_answers_own_radius(traversal):
    X = datasets.load("xor").X[:250]
    radius = cdist(X, X[traversal(X, 0, 12)]).min(axis=1).max()
    assert f"radius {radius:.2f}." in watch("5.2", traversal).parts()["sentence"]
