"""The stopping rule follows from the labels alone, and is not easily fooled."""

import gc
import weakref
from itertools import pairwise

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import cohen_kappa_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from alteach import Learner, Session
from alteach.datasets import banking
from alteach.models import KernelSVM, Logistic
from alteach.session.stopping import agreement

RNG = np.random.default_rng(0)
Y = np.arange(600) % 3
HARD = RNG.normal(size=(600, 3)) + 1.5 * np.eye(3)[Y]
EASY = HARD + 20 * np.eye(3)[Y]


def told(count, model=None, X=HARD, y=Y, **settings):
    learner = Learner(model or Logistic())
    return Session(X, learner, dict(enumerate(y[:count])), **settings)


def mean_kappa(before, after):
    return np.mean([cohen_kappa_score(before == k, after == k) for k in range(3)])


@pytest.mark.parametrize("model", [Logistic(), KernelSVM(gamma=0.3), GaussianNB()])
def test_agreements_are_those_of_plain_refits(model):
    found = told(175, model).stability()
    predicted = {
        n: model.fit(HARD[:n], Y[:n]).predict(HARD) for n in (110, 120, 130, 140, 150, 170)
    }
    expected = {b: mean_kappa(predicted[a], predicted[b]) for a, b in pairwise(predicted)}
    assert found.agreements == pytest.approx(expected)
    assert found.agreement == pytest.approx(np.mean(list(expected.values())))
    assert found.next_check == 190


def test_a_rare_class_counts_as_much_as_a_common_one():
    before = np.repeat([0, 1, 2], [495, 495, 10])
    after = np.repeat([0, 1, 2, 1], [495, 495, 5, 5])
    assert cohen_kappa_score(before, after) > 0.99
    assert agreement(before, after, np.arange(3)) < 0.9


@pytest.mark.parametrize("count", [0, 1, 10, 59])
def test_with_few_labels_it_says_so(count):
    found = told(count, X=EASY).stability()
    assert not found
    assert "too early to tell" in str(found)


def test_it_settles_and_the_threshold_decides():
    assert told(60, X=EASY).stability().settled is True
    assert "you could stop" in str(told(60, X=EASY).stability())
    session = told(60)
    assert "still changing" in str(session.stability())
    assert session.stability(threshold=0.5)
    for threshold in 0, 98, "0.9", np.nan:
        with pytest.raises(ValueError, match="threshold"):
            session.stability(threshold)


def test_a_model_of_one_class_never_settles():
    constant = DummyClassifier(strategy="constant", constant=0)
    found = told(100, constant, y=Y % 2).stability()
    assert (found.settled, found.agreement) == (False, 0)
    assert "never predicts 1" in str(found)
    assert not told(100, y=0 * Y).stability()


def test_it_waits_for_a_class_with_few_labels_or_none():
    rows = (Y < 2) | (np.arange(600) < 9)
    found = told(100, X=EASY[rows], y=Y[rows]).stability()
    assert found.agreement == 1
    assert not found
    assert "2 has only 3 labels" in str(found)
    assert told(100, X=EASY, classes=[0, 1, 2, 3]).stability().scarce == {3: 0}


def test_only_the_labels_in_order_count(tmp_path):
    path, learner = tmp_path / "job.json", Learner(Logistic())
    session = told(0)
    for row in range(80):
        session.tell(row, Y[row])
        before = session.stability()
    assert before.agreements == told(80).stability().agreements

    changed = np.where(np.arange(600) < 6, (Y + 1) % 3, Y)
    session.relabel(range(6), changed[:6])
    after = session.stability().agreements
    assert after == told(80, y=changed).stability().agreements != before.agreements
    session.save(path)
    assert Session.load(path, HARD, learner).stability().agreements == after
    session.undo()
    assert session.stability() == before
    session.add_rows(-HARD)
    grown = told(80, X=np.vstack([HARD, -HARD]))
    assert (
        session.stability().agreements == grown.stability().agreements != before.agreements
    )


def test_the_test_sample_plays_no_part():
    session = told(0, holdout=range(500, 600))
    session.tell(session.holdout, RNG.integers(4, size=100))
    session.tell(range(70), Y[:70])
    assert session.stability() == told(70, X=HARD[:500]).stability()


@pytest.mark.parametrize("model", [Logistic(), KernelSVM(gamma=0.3)])
def test_looking_changes_no_query(model):
    def asked(look):
        session = Session(HARD, Learner(model, batch_size=5, buffer=2))
        for _ in range(14):
            session.tell(rows := session.ask(), Y[rows])
            look(session)
        return list(session.labels)

    assert asked(Session.stability) == asked(repr)


def test_only_the_first_check_needs_a_refit_while_labels_come_one_at_a_time():
    sizes = []

    class Counting(GaussianNB):
        def fit(self, X, y):
            sizes.append(len(y))
            return super().fit(X, y)

    session = told(5, Counting())
    for row in range(5, 70):
        session.tell(row, Y[row])
        assert session.model.trained
        session.stability()
    assert sorted(sizes) == sorted([10, *range(6, 71)])


def test_early_models_that_cannot_be_trained_raise_no_warning(recwarn):
    found = told(60, KNeighborsClassifier(25), X=EASY).stability()
    assert found.agreements[20] == 0
    assert not recwarn


def test_a_finished_session_is_let_go():
    session = told(60)
    session.stability()
    trainer = weakref.ref(session.model.trainer)
    del session
    gc.collect()
    assert trainer() is None


def test_it_fires_with_fifteen_classes_near_the_whole_pools_accuracy():
    questions, model = banking.group(2), KernelSVM(gamma="scale")
    (X, X_test), (y, y_test) = (np.split(a, [750]) for a in (questions.X, questions.y))
    session = Session(X, Learner(model))
    while not (found := session.stability()) and len(session.labels) < 450:
        session.tell(rows := session.ask(found.next_check - len(session.labels)), y[rows])
    assert found
    whole = model.fit(X, y).score(X_test, y_test)
    assert np.mean(session.predict(X_test) == y_test) > whole - 0.02
