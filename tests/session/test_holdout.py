"""The test sample is random, is never asked, and sways nothing."""

import numpy as np
import pytest
from scipy.stats import chisquare

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic
from alteach.strategies import Albl, Comb, CoverFirst, Simple

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(40, 2))
Y = np.where(X[:, 0] > X[:, 1] ** 2 - 1, "in", "out")
LEARNER = Learner(Logistic())


@pytest.mark.parametrize("buffer", [0, 2])
@pytest.mark.parametrize("strategy", [CoverFirst(), Simple(), Comb(), Albl()], ids=type)
def test_the_queries_are_the_same_whatever_the_test_rows_are_told(strategy, buffer):
    learner = Learner(KernelSVM(), strategy, batch_size=3, buffer=buffer)
    plain, misled = (Session(X, learner, holdout=12) for _ in range(2))
    tests = iter(misled.holdout)
    misled.skip(next(tests))
    while len(rows := plain.ask()):
        assert misled.ask().tolist() == rows.tolist()
        for session in (plain, misled):
            session.tell(rows[0], Y[rows[0]])
        if (row := next(tests, None)) is not None:
            misled.tell(row, "nonsense")
    assert set(plain.labels) == set(range(40)) - set(plain.holdout)
    assert len(misled.labels) == 39
    assert misled.state.labelled.tolist() == list(plain.labels)
    assert (misled.predict(X) == plain.predict(X)).all()


def test_every_row_without_a_label_is_equally_likely_even_to_come_first():
    drawn = np.array(
        [
            Session(X, LEARNER, {0: "a", 1: "b"}, seed, holdout=5).holdout
            for seed in range(400)
        ]
    )
    assert drawn.min() == 2
    for rows in (drawn.ravel(), drawn[:, 0]):
        assert chisquare(np.bincount(rows, minlength=40)[2:]).pvalue > 0.001


def test_rows_can_be_named_and_may_come_with_labels():
    session = Session(X, LEARNER, {0: "a", 1: "b", 2: "c"}, holdout=[2, 30])
    assert session.holdout.tolist() == [2, 30]
    assert session.model.classes.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("holdout", "message"),
    [(0.2, "whole number"), (-1, "whole"), (40, "only 40"), ([40], "no row 40")],
)
def test_a_bad_holdout_is_refused(holdout, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        Session(X, LEARNER, holdout=holdout, autosave=tmp_path / "s.json")
    assert not list(tmp_path.iterdir())


def test_it_is_saved_and_can_change_only_until_the_first_answer(tmp_path):
    def opened(holdout):
        return Session(X, LEARNER, autosave=tmp_path / "s.json", holdout=holdout)

    opened(None).ask()
    session = opened(10)
    session.tell(row := session.ask()[0], Y[row])
    aside = session.holdout.tolist()
    assert len(aside) == 10
    for again in (opened(10), opened(None), opened(sorted(aside))):
        assert again.holdout.tolist() == aside
    assert Session.load(tmp_path / "s.json", X, LEARNER).holdout.tolist() == aside
    for other in (0, 11, aside[1:]):
        with pytest.raises(ValueError, match=r"begun with 10 rows.*Leave holdout out"):
            opened(other)
