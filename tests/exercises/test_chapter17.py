import re

import numpy as np
import pytest
from scipy.special import rel_entr

from alteach import Learner, Session
from alteach.exercises import check, watch
from alteach.exercises.builds import chapter17
from alteach.models import Logistic
from alteach.plain.bald import bald_batch, information
from alteach.plain.logistic import sigma, slope
from alteach.strategies import Bald


def by_label(member, classes):
    return np.searchsorted(classes, member.classes_)


def kl(columns=by_label, unit=2):
    def disagreement(members, X, classes):
        P = np.zeros((len(members), len(X), len(classes)))
        for own, member in zip(P, members, strict=True):
            own[:, columns(member, classes)] = member.predict_proba(X)
        return rel_entr(P, P.mean(axis=0)).sum(axis=2).mean(axis=0) / np.log(unit)

    return disagreement


def greedy(
    weight=slope, taken=-np.inf, invert=np.linalg.inv, product=np.outer, score=information
):
    def greedy_bald(X, w, A, size):
        batch = []
        for _ in range(size):
            scores = score(X @ w, (X @ invert(A) * X).sum(axis=1))
            scores[batch] += taken
            batch.append(scores.argmax())
            x = X[batch[-1]]
            A = A + weight(x @ w) * product(x, x)
        return batch

    return greedy_bald


def of_probabilities(means, variances):
    return information(sigma(means), variances)


def by_covariance(X, w, A, size):
    """The same batch from the rows' own covariance, with ties going to the last row."""
    X = X[::-1]
    return len(X) - 1 - bald_batch(X @ w, X @ np.linalg.solve(A, X.T), size)


@pytest.mark.parametrize(
    ("number", "answer"), [("17.2", kl()), ("17.3", greedy()), ("17.3", by_covariance)]
)
def test_accepts_the_right_answer(number, answer, capsys):
    check(number, answer)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("number", "answer", "problem"),
    [
        ("17.2", kl(unit=np.e), "Use bits"),
        ("17.2", kl(lambda member, _: range(len(member.classes_))), "lack a class"),
        ("17.2", lambda *_: None, "returns nothing"),
        ("17.3", greedy(weight=lambda f: 0), "top rows"),
        ("17.3", greedy(weight=lambda f: 1), "D = slope"),
        ("17.3", greedy(weight=sigma), "by its probability"),
        (
            "17.3",
            greedy(score=lambda m, v: information(m, np.sqrt(v))),
            "^You give.*deviations",
        ),
        ("17.3", greedy(score=of_probabilities), "probabilities as the means"),
        (
            "17.3",
            greedy(weight=lambda f: slope(sigma(f)), score=of_probabilities),
            "in `information` and in `slope`",
        ),
        ("17.3", greedy(score=lambda m, v: v), "variance alone"),
        ("17.3", greedy(score=lambda m, v: -information(m, v)), "least ignorance"),
        ("17.3", greedy(score=lambda m, v: information(m, v**2)), r"would gain [\d.]+$"),
        ("17.3", greedy(taken=0), "a row twice"),
        ("17.3", greedy(invert=lambda A: A), "inverse of A"),
        ("17.3", greedy(product=np.dot), "is a matrix"),
        ("17.3", lambda *_: None, "returns nothing"),
        ("17.3", lambda X, w, A, size: X[:size], "shape"),
        ("17.3", lambda X, w, A, size: [np.nan] * size, "positions"),
    ],
)
def test_says_what_is_wrong(number, answer, problem):
    with pytest.raises(AssertionError, match=problem):
        check(number, answer)


def test_the_pictures_model_and_the_batch_are_the_packages():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 3)), np.resize([1, -1], 10)
    Z = np.c_[X, np.ones(40)]  # `Bald` always has an intercept
    w, A = chapter17._fit(Z[:10], y)
    asked = Session(X, Learner(Logistic(mu=0.1), Bald(), 5), dict(enumerate(y))).ask()
    fitted = Logistic(mu=0.1, intercept=False).fit(Z[:10], y)
    assert np.allclose(w, fitted.coef_[0], atol=1e-5)
    assert np.array_equal(asked - 10, greedy()(Z[10:], w, A, 5))


def test_the_picture_follows_the_batch():
    def left(answer):
        picture = watch("17.3", answer)
        assert len(picture.parts()["panels"]) == 2
        return [float(bits) for bits in re.findall(r"leave (0\.\d+)", picture.sentence)]

    top, right = left(greedy())
    assert right < top
    assert left(greedy(weight=lambda f: 0)) == [top, top]
