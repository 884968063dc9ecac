from bisect import bisect

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from alteach import datasets
from alteach.exercises import check, watch


def test_accepts_the_right_answer(capsys):
    check("1.2", lambda n, test: bisect(range(n), 0, key=test))
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (lambda n, test: sum(test(row) < 0 for row in range(n)), "need at most 3 tests"),
        (lambda n, test: bisect(range(n - 1), 0, key=test), "should be 1"),
        (lambda n, test: bisect(range(n + 1), 0, key=test), "numbered 0 to 0"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("1.2", wrong)


@pytest.mark.parametrize("name", ["1.1", "99.1", "one", 1])
def test_an_exercise_without_a_check_is_named(name):
    with pytest.raises(ValueError, match="has no check"):
        check(name, None)


def test_a_search_fitted_to_the_small_cases_is_rejected():
    with pytest.raises(AssertionError, match="should be"):
        check("1.2", lambda n, test: bisect(range(min(n, 100)), 0, key=test))


def learner(size=np.abs, metric="euclidean", learns=True, skips_labelled=True):
    def choose_queries(X, labels, teacher, budget):
        known, asked = dict(labels), []
        for _ in range(budget):
            sides = [[row for row in known if known[row] == label] for label in (-1, 1)]
            minus, plus = (cdist(X, X[rows], metric).min(axis=1) for rows in sides)
            order = np.argsort(size(minus - plus))
            taken = [*labels, *asked] if skips_labelled else []
            asked.append(next(row for row in order if row not in taken))
            answer = teacher(asked[-1])
            if learns:
                known[asked[-1]] = answer
        return np.array(asked)

    return choose_queries


def with_running_distances(X, labels, teacher, budget):
    """It changes its inputs, and does not pay for a last label that it would not use."""
    nearest, asked = {-1: np.inf, 1: np.inf}, []
    X -= X.mean(axis=0)
    for step in range(budget):
        for row in asked[-1:] or labels:
            to_row = np.sqrt(((X - X[row]) ** 2).sum(axis=1))
            nearest[labels[row]] = np.minimum(nearest[labels[row]], to_row)
        gap = (nearest[1] - nearest[-1]) ** 2
        asked.append(min(set(range(len(X))) - set(labels), key=lambda i: (gap[i], -i)))
        if step < budget - 1:
            labels[asked[-1]] = teacher(asked[-1])
    return asked


RIGHT = [learner(), with_running_distances]


@pytest.mark.parametrize("right", RIGHT)
def test_accepts_any_right_learner(right, capsys):
    check("1.4", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (learner(size=lambda f: f), "on either side"),
        (learner(size=lambda f: -abs(f)), "on either side"),
        (learner(metric="sqeuclidean"), "distances squared"),
        (learner(metric="cityblock"), "But row"),
        (learner(learns=False), "labels that you have bought"),
        (learner(skips_labelled=False), "already have"),
        (
            lambda X, labels, ask, budget: learner()(X, labels, ask, budget + 1),
            "budget of 3",
        ),
        (lambda X, labels, ask, budget: learner()(X, labels, ask, 3), "shape"),
        (
            lambda X, labels, ask, budget: sorted(learner()(X, labels, ask, budget)),
            "you return",
        ),
        (lambda X, labels, ask, budget: ask(X[1]), "one row's position"),
        (lambda *_: [4, 3, 2], "asked the teacher about"),
    ],
)
def test_says_what_is_wrong_with_a_learner(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("1.4", wrong)


def test_the_picture_scores_the_answers_own_queries():
    xor = datasets.load("xor")
    start = {int(np.argmax(xor.y == label)): label for label in (-1, 1)}
    for answer in (learner(), learner(size=lambda f: -abs(f))):
        rows = [*start, *answer(xor.X[:120], start, xor.y.__getitem__, 20)]
        model = KNeighborsClassifier(1).fit(xor.X[rows], xor.y[rows])
        right = model.score(xor.X[120:], xor.y[120:])
        assert (
            f"clusters, the model gets {right:.0%}"
            in watch("1.4", answer).parts()["sentence"]
        )
