"""The small-pool SVM against the plain one, which is tested against outside solvers."""

import numpy as np
import pytest

from alteach import Learner
from alteach.core import Fit
from alteach.core.pool import Pool
from alteach.evaluation import simulate
from alteach.models import KernelSVM, svm_moves
from alteach.models.adapter import trainer_for
from alteach.replication import baram_folds
from alteach.replication.baram import small_pool
from alteach.replication.baram.small_pool import SmallPoolFit, SmallPoolSVM
from alteach.strategies import KFF, Comb, SelfConf, Simple

CASES = [("banana", 5), ("titanic", 0.5), ("thyroid", 1), ("heart", 0.01)]


def both_fits(name, gamma, count, correction=2.0):
    fold, rows = baram_folds(name, 1)[0], np.arange(count)
    models = (kind(gamma, correction) for kind in (SmallPoolSVM, KernelSVM))
    return [trainer_for(m, Pool(fold.X), 0).fit(rows, fold.y[rows]) for m in models]


@pytest.mark.parametrize(("name", "gamma"), CASES)
@pytest.mark.parametrize("count", [2, 40])
@pytest.mark.parametrize("rows", [np.arange(40, 70), np.arange(70)], ids=["free", "all"])
def test_look_ahead_equals_refitting(name, gamma, count, rows):
    fast, plain = both_fits(name, gamma, count, correction=0.3)
    assert isinstance(fast, SmallPoolFit)
    candidates = np.arange(45, 60)
    expected = Fit.look_ahead(plain, candidates, rows)
    assert fast.look_ahead(candidates, rows) == pytest.approx(expected, abs=1e-10)
    assert plain.look_ahead(candidates, rows) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(("name", "gamma"), CASES)
@pytest.mark.parametrize(("count", "parts"), [(2, 2), (4, 4), (19, 19), (65, 10)])
def test_held_out_predictions_equal_refitting(name, gamma, count, parts):
    fast, plain = both_fits(name, gamma, count)
    part_of = np.random.default_rng(0).permutation(count) % parts
    assert (fast.predict_held_out(part_of) == plain.predict_held_out(part_of)).all()


@pytest.mark.parametrize("strategy", [Simple(), KFF(), SelfConf(), Comb(reward="cv")])
def test_a_whole_run_asks_the_same_rows(strategy):
    fold = baram_folds("heart", 1)[0]
    fast, plain = (
        simulate(fold, Learner(kind(0.5), strategy, buffer=3))
        for kind in (SmallPoolSVM, KernelSVM)
    )
    assert fast.queries.tolist() == plain.queries.tolist()
    assert fast.accuracy.tolist() == plain.accuracy.tolist()


def test_thousands_of_moves_leave_no_drift():
    fast, plain = both_fits("banana", 5, 100)
    y, rng = baram_folds("banana", 1)[0].y, np.random.default_rng(0)
    for _ in range(60):
        rows = rng.permutation(200)[:150]
        fast = fast.refit(rows, y[rows])
    plain = plain.refit(rows, y[rows])
    assert fast.coef == pytest.approx(plain.coef, abs=1e-11)
    assert fast.decision(np.arange(200)) == pytest.approx(
        plain.decision(np.arange(200)), abs=1e-11
    )


def test_unsettled_problems_go_to_the_plain_solver(monkeypatch):
    fast, plain = both_fits("banana", 5, 60, correction=0.3)
    candidates, rows, part_of = np.arange(60, 70), np.arange(60, 90), np.arange(60) % 5
    expected = Fit.look_ahead(plain, candidates, rows)
    monkeypatch.setattr(svm_moves, "MAX_ROUNDS", 0)
    monkeypatch.setattr(small_pool, "MAX_ROUNDS", 0)
    for fit in (fast, plain):
        assert fit.look_ahead(candidates, rows) == pytest.approx(expected, abs=1e-10)
    assert (fast.predict_held_out(part_of) == plain.predict_held_out(part_of)).all()


@pytest.mark.parametrize(
    ("size", "classes", "settings"),
    [
        (1001, 2, {}),
        (30, 3, {}),
        (30, 2, {"correction": 1e-4}),
        (30, 2, {"kernel": "linear"}),
    ],
)
def test_other_problems_get_the_plain_fit(size, classes, settings):
    X, rows = np.random.default_rng(0).normal(size=(size, 2)), np.arange(12)
    fast, plain = (
        trainer_for(kind(**settings), Pool(X), 0).fit(rows, rows % classes)
        for kind in (SmallPoolSVM, KernelSVM)
    )
    assert not isinstance(fast, SmallPoolFit)
    assert np.array_equal(fast.coef, plain.coef)
