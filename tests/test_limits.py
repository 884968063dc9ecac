"""The limits of docs/limits.md: a quick refusal, before the memory is taken."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from alteach import Learner, Session, strategies
from alteach.models import KernelSVM, Logistic

X = np.random.default_rng(0).normal(size=(20_000, 2))
Y = (X[:, 0] > 0).astype(int)


@pytest.fixture(autouse=True)
def _far_less_memory_than_pool_by_pool():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 * 8 / 10


def start(model, strategy, known=10):
    return Session(X, Learner(model, strategy), dict(enumerate(Y[:known])))


@pytest.mark.parametrize("name", sorted(set(strategies.__all__) - {"Fisher"}))
def test_a_large_pool_needs_no_pool_by_pool_matrix(name):
    assert start(KernelSVM(), getattr(strategies, name)()).ask()[0] >= 10


@pytest.mark.parametrize(
    "strategy",
    [strategies.Fisher(), strategies.Comb(experts=[strategies.Fisher()])],
    ids=["alone", "as an expert"],
)
def test_fisher_refuses_it_at_the_start_and_names_an_alternative(strategy):
    with pytest.raises(ValueError, match=r"20,000 × 20,000.*LogisticBound"):
        start(Logistic(), strategy)


def test_quire_refuses_too_many_labels_for_its_pool():
    with pytest.raises(ValueError, match=r"QUIRE needs.*Simple"):
        start(Logistic(), strategies.Quire(), known=10_500).ask()


def test_the_svm_refuses_too_many_labels():
    with pytest.raises(ValueError, match=r"at most 10,000 rows.*linear model"):
        start(KernelSVM(), strategies.Simple(), known=10_001).ask()


def test_self_conf_refuses_thousands_of_refits_a_query():
    learner = Learner(Logistic(), strategies.Comb())
    with pytest.raises(ValueError, match=r"7,700 times a query.*KernelSVM"):
        Session(X, learner, {row: row for row in range(77)}).ask()


def test_self_conf_on_the_svm_takes_many_classes():
    learner = Learner(KernelSVM(), strategies.SelfConf(10))
    assert Session(X, learner, {row: row for row in range(77)}).ask()[0] >= 77


def test_the_logistic_bound_refuses_many_labels_on_wide_data():
    wide = sparse.random_array(
        (20_000, 50_000), density=2e-4, random_state=np.random.default_rng(0)
    )
    learner = Learner(Logistic(), strategies.LogisticBound())
    with pytest.raises(ValueError, match=r"too long.*6,000 known rows.*Simple"):
        Session(wide, learner, dict(enumerate(Y[:6000]))).ask()
