"""Gu et al.'s runs and their cross-validation, against sessions and scikit-learn."""

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from alteach import Learner, simulate
from alteach.replication import gu_folds
from alteach.replication.experiment import unpack_curve
from alteach.replication.gu import runs
from alteach.replication.gu.regulariser import (
    GRID,
    classifier,
    cross_validated,
    held_out_hits,
)
from alteach.replication.gu.runs import GuRun
from alteach.strategies import TED, LogisticBound, Quire, Random, SvmBmal


@pytest.mark.parametrize("kind", ["logistic", "ridge", "svm"])
@pytest.mark.parametrize("name", ["heart", "sonar"])  # fewer features than labels, and more
def test_held_out_hits_match_scikit_learn(kind, name):
    fold, part_of = gu_folds(name)[0], np.arange(32) % 5
    X, y, split = fold.X[:32], fold.y[:32], PredefinedSplit(part_of)
    expected = [
        (cross_val_predict(classifier(kind, mu), X, y, cv=split) == y).sum() for mu in GRID
    ]
    assert held_out_hits(kind, X, y, part_of) == expected
    assert len(set(expected)) > 1


@pytest.mark.parametrize("kind", ["logistic", "ridge", "svm"])
def test_two_labels_tie_and_give_the_smallest(kind):
    X, y = np.eye(2), np.array([-1, 1])
    assert held_out_hits(kind, X, y, np.arange(2)) == [0] * len(GRID)
    assert cross_validated(kind, X, y, np.random.default_rng(0)) == GRID[0]


@pytest.mark.parametrize(
    ("strategy", "kind"),
    [
        (Random(), "logistic"),
        (LogisticBound(), "logistic"),
        (TED(), "ridge"),
        (SvmBmal(), "svm"),
        (Quire(0.1), "ridge"),
    ],
)
def test_a_fixed_regulariser_gives_a_sessions_curve(strategy, kind):
    single = isinstance(strategy, Quire)
    run = GuRun("heart", "", 20, strategy, kind, 0.1, budget=20, sequential=single)
    learner = Learner(classifier(kind, 0.1), strategy, batch_size=1 if single else 5)
    expected = simulate(gu_folds("heart")[3], learner, 20).accuracy[:: 5 if single else 1]
    assert unpack_curve(run.run(3, {})).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("strategy", "kind"), [(LogisticBound(), "logistic"), (Quire(), "ridge")]
)
def test_the_chosen_regulariser_reaches_model_and_strategy(monkeypatch, strategy, kind):
    monkeypatch.setattr(runs, "cross_validated", lambda *_: 0.01)
    record = GuRun("heart", "", 20, strategy, kind, None, budget=20).run(0, {})
    same = Quire(0.01) if isinstance(strategy, Quire) else strategy
    learner = Learner(classifier(kind, 0.01), same, batch_size=5)
    expected = simulate(gu_folds("heart")[0], learner, 20).accuracy
    assert unpack_curve(record).tolist() == expected.tolist()


def test_wpbc_has_room_for_19_batches():
    record = GuRun("wpbc", "", 20, Random(), "logistic", 0.1).run(0, {})
    assert len(record["gains"]) == 1 + 19
