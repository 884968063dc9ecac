"""The plain functions need nothing but NumPy, and the strategies agree with them."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from alteach import Learner, Session, datasets
from alteach.design import Design, greedy
from alteach.models import KernelSVM
from alteach.plain import boundary_variance, design, kff, svm
from alteach.plain.greedy import greedy_batch
from alteach.strategies import KFF, Comb, SelfConf, Simple
from alteach.strategies.boundary_variance import Memory

X = np.random.default_rng(0).normal(size=(150, 3))
Y = (X[:, 0] > 0).astype(int)


def start(strategy, size=1, X=X, y=Y, count=8):
    return Session(X, Learner(KernelSVM(), strategy, size), dict(enumerate(y[:count])))


def test_they_load_nothing_but_numpy():
    code = """
import importlib, pkgutil, sys
import numpy.random
before = set(sys.modules)
import alteach.bandits, alteach.datasets, alteach.plain
alteach.datasets.load("heart")
for module in pkgutil.iter_modules(alteach.plain.__path__, "alteach.plain."):
    importlib.import_module(module.name)
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) - {"numpy"} == {"alteach"}


def test_the_greedy_loop_takes_no_row_twice():
    batch, first = greedy_batch(np.array([1.0, 3, 2]), lambda s: s, lambda s, _: s, 3)
    assert (batch.tolist(), first.tolist()) == ([1, 2, 0], [1, 3, 2])


@pytest.mark.parametrize("patience", [0, svm.PATIENCE])
@pytest.mark.parametrize("correction", [2.0, 0.01])
def test_the_plain_svm_is_the_packages(monkeypatch, patience, correction):
    monkeypatch.setattr(svm, "PATIENCE", patience)
    y = np.where(X[:60, 0] + X[60:120, 1] / 3 > 0, 1, -1)
    model = KernelSVM(0.3, correction).fit(X[:60], y)
    assert 0 < len(model.support_) < 60
    c = svm.solve(svm.rbf(X[:60], X[:60], 0.3), y, correction)
    assert svm.rbf(X, X[:60], 0.3) @ c == pytest.approx(model.decision_function(X))


def test_the_plain_svm_takes_lists():
    K = svm.rbf([[0], [1]], [[0], [1]], gamma=np.log(2))
    assert K.ravel() == pytest.approx([2, 1.5, 1.5, 2])
    assert svm.solve(K.tolist(), [1, -1]) == pytest.approx([0.4, -0.4])


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: svm.rbf(X[0], X, 1), "two tables"),
        (lambda: svm.rbf(X[:, :2], X, 1), "same features"),
        (lambda: svm.solve(np.eye(3), [1, -1]), "for each label"),
        (lambda: svm.solve(np.eye(2), [0, 2]), "np.append"),
    ],
)
def test_the_plain_svm_explains_a_misuse(use, message):
    with pytest.raises(ValueError, match=message):
        use()


def test_kffs_kept_distances_are_the_plain_ones():
    plain = kff.kernel_distance(kff.squared_gaps(X[8:], X[:8]), 1.0)
    assert KFF().score(start(KFF()).state) == pytest.approx(plain)


@pytest.mark.filterwarnings("ignore:gamma=1 is too large")
@pytest.mark.parametrize(
    "strategy", [KFF(), Comb(experts=[KFF()])], ids=["alone", "in COMB"]
)
def test_kff_keeps_its_order_where_the_kernel_is_flat(strategy):
    splice = datasets.load("splice")
    session = start(strategy, X=splice.X[:500], y=Y)
    gaps = kff.squared_gaps(splice.X[8:500], splice.X[:8])
    assert gaps[session.ask()[0] - 8] == gaps.max()
    assert len(set(KFF().score(session.state))) == len(set(gaps))


def test_the_fast_greedy_design_is_the_plain_one():
    plain = design.greedy_design(X[8:], X, 0.5, X[:8], 10)
    assert greedy(Design(X[8:], X, 0.5, X[:8]), 10).tolist() == plain.tolist()


def test_the_defaults_growing_factor_gives_the_plain_covariance():
    space, rows = start(Simple()).model.space, np.arange(100, 150)
    memory, K = Memory(space, np.arange(8)), space.kernel
    for known in (8, 20, 45):
        plain = boundary_variance.covariance(
            K(X[rows], X[rows]), K(X[:known], X[rows]), K(X[:known], X[:known])
        )
        assert memory.covariance(rows) == pytest.approx(plain)
        memory.add(np.arange(known, {8: 20, 20: 45, 45: 50}[known]))


@pytest.mark.parametrize(("strategy", "size"), [(SelfConf(10), 10), (SelfConf(), 100)])
def test_self_conf_scores_more_rows_than_its_batch(strategy, size):
    session = start(strategy, size, X=np.tile(X, (8, 1)))
    session.ask()
    assert np.isfinite(session.choice.scores).sum() == 10 * size


def test_replacing_a_setting_of_comb_keeps_what_it_learned():
    session = start(Comb())
    for _ in range(8):
        session.tell(rows := session.ask(), Y[rows])
    comb = session.strategy
    assert np.ptp(comb.weights) > 0
    assert replace(comb, beta=10).memory == comb.memory
    assert replace(comb, experts=[Simple(), KFF()]).weights.tolist() == [0.5, 0.5]
