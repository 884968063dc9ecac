"""Machines that are solved together, against the same machines solved one at a time."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from alteach.core import newton_together
from alteach.core.newton import MatrixFree, Problem
from alteach.datasets import banking
from alteach.models import Logistic, Ridge

DATA = banking.group(0)


def both_ways(model, X, monkeypatch):
    """The two sets of outputs, and how many Hessians were factorised for the first."""
    y, exact, factorised = DATA.y[: len(X)], Problem._solve, []
    monkeypatch.setattr(Problem, "_solve", lambda *a: factorised.append(1) or exact(*a))
    together, count = model.fit(X, y).decision_function(X), len(factorised)
    monkeypatch.setattr(newton_together, "LEAST_WIDTH", 10**6)
    return together, model.fit(X, y).decision_function(X), count


@pytest.mark.parametrize("shape", [(150, 384), (200, 120)], ids=["span", "features"])
@pytest.mark.parametrize(("mu", "needs_factors"), [(0.1, False), (5e-4, True)])
def test_together_they_reach_the_same_solution(shape, mu, needs_factors, monkeypatch):
    X = DATA.X[: shape[0], : shape[1]].copy()
    X[1] = X[0]  # which makes the inner products singular
    together, apart, factorised = both_ways(Logistic(mu), X, monkeypatch)
    assert together == pytest.approx(apart, abs=1e-9)
    assert (factorised > 0) == needs_factors


@pytest.mark.parametrize(("model", "scale"), [(Logistic(), 1e6), (Ridge(), 1)], ids=repr)
def test_an_unscaled_column_or_a_single_step_is_solved_exactly(model, scale, monkeypatch):
    X = DATA.X[:130, :110] * np.append(scale, np.ones(109))
    together, apart, _ = both_ways(model, X, monkeypatch)
    assert (together == apart).all()


def test_many_sparse_rows_are_solved_together_too(monkeypatch):
    X = TfidfVectorizer(ngram_range=(1, 2), min_df=2).fit_transform(DATA.texts)
    with monkeypatch.context() as patch:
        patch.setattr(MatrixFree, "solve", lambda *_: pytest.fail("solved alone"))
        together = Logistic().fit(X, DATA.y).decision_function(X)
    monkeypatch.setattr(newton_together, "LEAST_WIDTH", 10**6)
    assert together == pytest.approx(
        Logistic().fit(X, DATA.y).decision_function(X), abs=1e-9
    )
