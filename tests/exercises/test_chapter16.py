from collections import Counter

import numpy as np
import pytest

from alteach import Learner, Session
from alteach.exercises import check, watch
from alteach.models import KernelSVM
from alteach.plain.svm import rbf, solve
from alteach.strategies import Simple


def stopping(rule, rows=lambda state: state.unlabelled):
    return lambda state: rule(state.model.decision(rows(state)))


def clear(f):
    return (abs(f) >= 1).all()


def scoring(column, sign=1):
    return lambda state: sign * state.model.proba(state.unlabelled)[:, column(state.y)]


def from_proba(rule):
    return lambda state: rule(state.model.proba(state.unlabelled))


def counts(y):
    return np.unique(y, return_counts=True)[1]


def least_predicted(proba):
    return proba[:, np.bincount(proba.argmax(axis=1), minlength=proba.shape[1]).argmin()]


def by_counter(state):
    rare = Counter(state.model.y).most_common()[-1][0]
    column = list(state.model.classes).index(rare)
    return [row[column] for row in state.model.proba(state.unlabelled)]


@pytest.mark.parametrize(
    ("exercise", "right"),
    [
        ("16.2", stopping(clear)),
        ("16.2", stopping(lambda f: not any(-1 < value < 1 for value in f))),
        ("16.2", stopping(lambda f: len(f) == 0 or min(f**2) >= 1)),
        ("16.2", stopping(lambda f: abs(f).min(initial=np.inf) > 1)),
        ("16.3", scoring(lambda y: counts(y).argmin())),
        ("16.3", by_counter),
    ],
)
def test_accepts_the_right_answers(exercise, right, capsys):
    check(exercise, right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("exercise", "wrong", "hint"),
    [
        ("16.2", stopping(lambda f: (f >= 1).all()), r"use \|f"),
        ("16.2", stopping(lambda f: (abs(f) >= 1).any()), "should be False"),
        ("16.2", stopping(lambda f: (abs(f) >= 0.5).all()), "should be False"),
        ("16.2", stopping(lambda f: (abs(f) >= 0.9).all()), "False.*ends at 1"),
        ("16.2", stopping(lambda f: (abs(f) >= 1.1).all()), "True.*ends at 1"),
        ("16.2", stopping(lambda f: abs(f).min() >= 1), "no unlabelled row is left"),
        ("16.2", stopping(lambda f: np.sort(abs(f))[0] >= 1), "no unlabelled row is left"),
        ("16.2", stopping(lambda f: abs(f) >= 1), "one True or False"),
        (
            "16.2",
            stopping(clear, lambda s: np.r_[s.labelled, s.unlabelled]),
            "do not count",
        ),
        ("16.2", lambda state: None, "returns nothing"),
        ("16.3", scoring(lambda y: counts(y).argmax()), "5 is rarest"),
        ("16.3", scoring(lambda y: 1), "'a' is rarest"),
        ("16.3", scoring(lambda y: np.unique(y)[counts(y).argmin()]), "not a column"),
        ("16.3", scoring(lambda y: np.bincount(y).argmin()), "not a column"),
        ("16.3", scoring(lambda y: counts(y).argmin(), sign=-1), "no minus sign"),
        ("16.3", from_proba(lambda p: p[:, p.mean(axis=0).argmin()]), r"state\.y"),
        ("16.3", from_proba(least_predicted), r"state\.y"),
        ("16.3", from_proba(lambda p: p.min(axis=1)), "5 is rarest"),
        ("16.3", lambda state: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(exercise, wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check(exercise, wrong)


@pytest.mark.parametrize(
    ("exercise", "broken", "error"),
    [
        ("16.2", stopping(lambda f: bool(abs(f) >= 1)), ValueError),
        ("16.3", lambda state: state.model.proba[state.unlabelled], TypeError),
        ("16.3", lambda state: state.model.proba(), TypeError),
    ],
)
def test_an_unrelated_error_keeps_its_own_traceback(exercise, broken, error):
    with pytest.raises(error):
        check(exercise, broken)


def job(
    start=lambda rng, U: rng.choice(U),
    score=np.abs,
    edge=1,
    correction=0.1,
    extra=0,
    width=None,
    finish=lambda y, f, stale: np.where(y == 0, np.sign(f), y),
):
    def label_pool(X, gamma, teacher, budget, rng):
        K, y, f = rbf(X, X, width or gamma), np.zeros(len(X)), np.ones(len(X))
        while True:
            L, U, stale = np.flatnonzero(y), np.flatnonzero(y == 0), f
            both, f = len(set(y[L])) == 2, np.full(len(X), y.sum() or 1)
            if both:
                f = K[:, L] @ solve(K[L][:, L], y[L], correction)
            if (both and all(abs(f[U]) >= edge)) or len(L) in (budget + extra, len(X)):
                return finish(y, f, stale)
            row = U[score(f[U]).argmin()] if both else start(rng, U)
            y[row] = teacher(row)

    return label_pool


def with_a_session(X, gamma, teacher, budget, rng):
    learner = Learner(KernelSVM(gamma, correction=0.1), Simple())
    session = Session(X, learner, seed=int(rng.integers(1000)))
    while len(session.labels) < min(budget, len(X)):
        if len(set(session.labels.values())) == 2 and stopping(clear)(session.state):
            break
        row = session.ask()[0]
        session.tell(row, teacher(row))
    known = list(session.labels.values())
    guesses = session.predict(X) if len(set(known)) == 2 else known[:1] * len(X)
    return [session.labels.get(row, guess) for row, guess in enumerate(guesses)]


@pytest.mark.filterwarnings("ignore:.*gamma")
@pytest.mark.parametrize("right", [job(), with_a_session])
def test_accepts_a_job_by_hand_and_the_packages_own(right, capsys):
    check("16.5", right)
    assert "correct" in capsys.readouterr().out


def never_refits(X, gamma, teacher, budget, rng):
    K, y, order = rbf(X, X, gamma), np.zeros(len(X)), list(rng.permutation(len(X)))
    for _ in range(min(budget, len(X))):
        both, row = {-1, 1} <= set(y), order.pop(0)
        y[row] = teacher(row)
        if not both and {-1, 1} <= set(y):
            L = np.flatnonzero(y)
            order.sort(key=abs(K[:, L] @ solve(K[L][:, L], y[L], 0.1)).__getitem__)
    return np.where(y, y, 1)


def asking(*rows):
    def label_pool(X, gamma, teacher, budget, rng):
        for row in rows:
            teacher(row)
        return np.ones(len(X))

    return label_pool


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (job(start=lambda rng, U: U[0]), "at random"),
        (job(score=lambda f: f), r"^You ask the row with the least f"),
        (job(score=lambda f: -abs(f)), "greatest"),
        (job(score=lambda f: abs(f - 0.5)), "nearer the boundary.*Print your own f"),
        (never_refits, "Fit again"),
        (job(finish=lambda y, f, stale: np.where(y, y, -np.sign(f))), "Print your own f"),
        (job(correction=2), "correction 0.1"),
        (job(width=1), "argument `gamma`"),
        (job(edge=np.inf), "margin is empty"),
        (job(edge=0.5), "inside the margin"),
        (job(extra=1), "one more row"),
        (job(extra=-1), "labels left to spend|all of one class"),
        (job(finish=lambda y, f, stale: f), "not labels"),
        (job(finish=lambda y, f, stale: np.where(f > 0, 1, -1)), "overrule"),
        (job(finish=lambda y, f, stale: np.where(y, y, np.sign(stale))), "last one too"),
        (job(finish=lambda y, f, stale: y[y != 0]), "shape"),
        (asking(), "never call"),
        (asking(0), "all of one class"),
        (asking(3, 3), "row 3 twice"),
        (asking([0, 1]), "one row"),
        (asking(-1), "one row"),
        (lambda *_: None, "returns nothing"),
        (lambda *_: "done", "should be numbers"),
    ],
)
def test_says_what_is_wrong_with_a_job(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("16.5", wrong)


def test_the_picture_follows_the_job():
    assert "6 stopped with an empty margin" in watch("16.5", job()).sentence
    for wrong, bought in [(job(edge=0), "bought 2"), (asking(0), "bought 1 ")]:
        picture = watch("16.5", wrong)
        assert "0 stopped with an empty margin" in picture.sentence
        assert bought in picture.sentence
        assert len(picture.parts()["panels"]) == 2


def test_the_picture_says_whether_the_jobs_agree():
    def same_draws(seed):
        return lambda *given: job()(*given[:-1], np.random.default_rng(seed))

    assert "The worst bought" in watch("16.5", job()).sentence
    said = [watch("16.5", same_draws(seed)).sentence for seed in range(6)]
    assert all("end much alike" in each and "worst" not in each for each in said)
    assert any("with 96% of" in each for each in said)  # all six succeed
    assert any("with 72% of" in each for each in said)  # all six lose a cluster


def test_a_right_job_that_shuffles_can_see_all_six_succeed():
    def shuffling(X, gamma, teacher, budget, rng):
        pool = list(range(len(X)))

        def start(rng, U):
            rng.shuffle(pool)
            return pool.pop()

        return job(start=start)(X, gamma, teacher, budget, rng)

    check("16.5", shuffling)
    assert "end much alike, with 96%" in watch("16.5", shuffling).sentence
