import random
import re
import statistics

import numpy as np
import pytest

from alteach import Learner, Session, datasets, deficiency
from alteach.evaluation import deficiency_error
from alteach.exercises import check, watch
from alteach.exercises.builds.svm_runs import fits, in_unit_box
from alteach.models import KernelSVM
from alteach.plain.svm import rbf
from alteach.strategies import Simple


def answer(spread):
    def error(active, passive):
        kept = ~np.eye(len(active), dtype=bool)
        return spread([deficiency(active[rows], passive[rows]) for rows in kept])

    return error


def test_accepts_the_right_answer(capsys):
    check("2.2", answer(lambda values: np.std(values) * np.sqrt(len(values) - 1)))
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("spread", "hint"),
    [(np.std, "independent runs"), (lambda v: np.var(v) * (len(v) - 1), "square root")],
)
def test_says_what_is_wrong(spread, hint):
    with pytest.raises(AssertionError, match=hint):
        check("2.2", answer(spread))


def test_an_error_fitted_to_one_size_is_rejected():
    with pytest.raises(AssertionError, match="should be"):
        check("2.2", answer(lambda values: np.std(values) * np.sqrt(5)))


def by_the_package(active, passive):
    return deficiency(active, passive), deficiency_error(active, passive)


def experiment(summary=by_the_package, paired=True, fresh=True, leaks=False):
    def measure(active, passive, n, pool_size, count, rng):
        def run(learner, orders):
            tests = [
                order[: n - pool_size] if leaks else order[pool_size:] for order in orders
            ]
            return np.array(list(map(learner, orders[:, :pool_size], tests)))

        orders = np.argsort(rng.random((2, count, n)), axis=2)
        orders = orders if fresh else orders[:, [0] * count]
        return summary(run(active, orders[0]), run(passive, orders[0 if paired else 1]))

    return measure


def with_lists(active, passive, n, pool_size, count, rng):
    """It draws in its own way, and runs the passive learner afterwards and backwards."""
    draw = random.Random(int(rng.integers(2**30)))
    pools = [draw.sample(range(n), pool_size) for _ in range(count)]
    folds = [(pool, [row for row in range(n) if row not in pool]) for pool in pools]
    fast = [active(*fold) for fold in folds]
    slow = [passive(pool[::-1], test) for pool, test in folds[::-1]][::-1]
    top, bottom = (
        [sum(end[-1] - curve) for curve, end in zip(curves, slow, strict=True)]
        for curves in (fast, slow)
    )
    without = [(sum(top) - a) / (sum(bottom) - b) for a, b in zip(top, bottom, strict=True)]
    return [sum(top) / sum(bottom), statistics.pstdev(without) * (count - 1) ** 0.5]


RIGHT = [experiment(), with_lists]


@pytest.mark.parametrize("right", RIGHT)
def test_accepts_any_right_experiment(right, capsys):
    check("2.4", right)
    assert "correct" in capsys.readouterr().out


def mean_ratio(active, passive):
    return np.mean(list(map(deficiency, active, passive))), 0.1


def stale_ceiling(active, passive):
    error = deficiency_error(active, passive, ceiling=passive[:, -1].mean())
    return deficiency(active, passive), error


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (experiment(paired=False), "not paired"),
        (experiment(fresh=False), "fresh split"),
        (experiment(leaks=True), "never be tested"),
        (experiment(mean_ratio), "divide once"),
        (experiment(stale_ceiling), "ceiling again"),
        (experiment(lambda a, p: by_the_package(p, a)), "upside down"),
        (experiment(lambda a, p: (deficiency(a, p, ceiling=1), 0.1)), "and not 1"),
        (experiment(lambda a, p: (deficiency(a, p), answer(np.std)(a, p))), "independent"),
        (experiment(lambda a, p: (0.63, 0.12)), "for the deficiency"),
        (experiment(lambda a, p: (deficiency(a, p), np.nan)), "for the error"),
        (experiment(deficiency), "and its error"),
        (lambda a, p, n, size, count, rng: a(range(size), range(n)), "have the shapes"),
        (lambda *_: (0.63, 0.12), "on 0 different pools"),
    ],
)
def test_says_what_is_wrong_with_an_experiment(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("2.4", wrong)


PEAKS = [
    lambda A, P: P.mean(0).max(),
    lambda A, P: P.max(1).mean(),
    lambda A, P: P.max(),
    lambda A, P: A.mean(0).max(),
    lambda A, P: max(P.mean(0).max(), A.mean(0).max()),
]


def under(ceiling):
    """The deficiency and its error, with the ceiling that this function finds."""

    def summary(A, P):
        kept = ~np.eye(len(A), dtype=bool)
        without = [deficiency(A[k], P[k], ceiling(A[k], P[k])) for k in kept]
        return deficiency(A, P, ceiling(A, P)), np.std(without) * np.sqrt(len(A) - 1)

    return summary


@pytest.mark.parametrize("peak", PEAKS)
def test_a_highest_value_is_not_the_ceiling(peak):
    with pytest.raises(AssertionError, match="not a highest value"):
        check("2.4", experiment(under(peak)))
    with pytest.raises(AssertionError, match="not a highest value"):
        check("2.2", lambda A, P: under(peak)(A, P)[1])


def test_either_learners_last_value_is_the_ceiling():
    summary = under(lambda A, P: A[:, -1].mean())
    check("2.4", experiment(summary))
    check("2.2", lambda A, P: summary(A, P)[1])


def test_a_stale_ceiling_is_named_in_the_jackknife_alone():
    with pytest.raises(AssertionError, match="ceiling again"):
        check("2.2", lambda A, P: stale_ceiling(A, P)[1])


def test_the_picture_sets_the_answers_number_beside_the_true_areas():
    def numbers(answer):
        sentence = watch("2.4", answer).parts()["sentence"]
        return [float(number) for number in re.findall(r"\d+\.\d+", sentence)]

    value, _, above_simple, above_random = numbers(experiment())
    assert value == pytest.approx(above_simple / above_random, abs=0.01)
    wrong = numbers(experiment(lambda a, p: (7, 0.5)))
    assert wrong == [7, 0.5, above_simple, above_random]


@pytest.mark.parametrize("by_simple", [True, False])
def test_the_pictures_runs_are_a_sessions(by_simple):
    heart, pool = datasets.load("heart"), np.arange(30)[::-1]
    X, y = in_unit_box(heart.X)[:30], heart.y[:30]
    K = rbf(X, X, 0.1)
    *_, (rows, c) = fits(K, y, pool, 12, by_simple)
    strategy = Simple() if by_simple else lambda state: state.unlabelled
    session = Session(X, Learner(KernelSVM(0.1), strategy), {r: y[r] for r in rows[:2]})
    for _ in range(12):
        asked = session.ask()
        session.tell(asked, y[asked])
    assert list(session.labels) == rows.tolist()
    assert np.allclose(K[:, rows] @ c, session.model.decision(np.arange(30)))


def test_the_picture_pairs_the_runs_in_whatever_order_they_came():
    def backwards(active, passive, n, pool_size, count, rng):
        folds = [
            np.split(order, [pool_size]) for order in np.argsort(rng.random((count, n)))
        ]
        slow = [passive(*fold) for fold in folds[::-1]][::-1]
        return by_the_package([active(*fold) for fold in folds], slow)

    assert watch("2.4", backwards).parts() == watch("2.4", experiment()).parts()
