"""The test sample's score is right, and its interval holds the true score."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from alteach import Learner, Session
from alteach.core.fit import Untrained
from alteach.models import Logistic
from alteach.session.estimate import scored

NAMES = np.array(["ham", "spam", "eggs"])


def job(shares=(0.7, 0.3), holdout=100, told=None):
    """A session with 60 training labels, in which the classes are equally common."""
    rng = np.random.default_rng(0)
    codes = np.append(np.arange(60) % len(shares), rng.choice(len(shares), 340, p=shares))
    X, y = rng.normal(size=(400, 3)) + 2 * np.eye(3)[codes], NAMES[codes]
    session = Session(X, Learner(Logistic()), dict(enumerate(y[:60])), holdout=holdout)
    session.tell(rows := session.holdout[:told], y[rows])
    return session, y[rows], session.predict(X[rows]) if len(rows) else None


def population(shares, recalls):
    rng, count = np.random.default_rng(0), len(shares)
    truth = rng.choice(count, 50_000, p=np.divide(shares, sum(shares)))
    other = (truth + rng.integers(1, count, len(truth))) % count
    return truth, np.where(rng.random(len(truth)) < np.take(recalls, truth), truth, other)


def own_accuracy(truth, predicted):
    return np.mean(truth == predicted)


macro_f1 = partial(metrics.f1_score, average="macro")


@pytest.mark.parametrize(
    ("shares", "metric", "peer"),
    [
        ((0.7, 0.3), "accuracy", metrics.accuracy_score),
        ((0.7, 0.3), "balanced_accuracy", metrics.balanced_accuracy_score),
        ((0.7, 0.3), "f1", partial(metrics.f1_score, pos_label="spam")),
        ((0.3, 0.7), "f1", partial(metrics.f1_score, pos_label="ham")),
        ((0.5, 0.3, 0.2), "f1", macro_f1),
        ((0.5, 0.3, 0.2), own_accuracy, metrics.accuracy_score),
    ],
)
def test_the_value_is_scikit_learns(shares, metric, peer):
    session, truth, predicted = job(shares)
    found = session.estimate(metric)
    assert found.value == pytest.approx(peer(truth, predicted))
    assert 0 < found.low < found.value < found.high < 1
    assert {type(x) for x in (found.value, found.low, found.high)} == {float}
    assert found == session.estimate(metric)


def test_the_rare_class_is_that_of_the_test_rows_and_not_of_the_asked_ones():
    session, _, _ = job()
    unlabelled = session.state.unlabelled[:100]
    session.tell(unlabelled, ["spam"] * 100)
    assert repr(session.estimate("f1")).startswith("F1 of 'spam': ")


@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
@pytest.mark.parametrize("hits", [0, 1, 25, 39, 40])
def test_accuracy_has_the_exact_interval(hits, level):
    truth, predicted = np.ones(40, int), (np.arange(40) < hits).astype(int)
    ends = scored("accuracy", truth, predicted, np.arange(2), level)[2:]
    assert ends == pytest.approx(tuple(binomtest(hits, 40).proportion_ci(level)))


@pytest.mark.parametrize(
    ("shares", "recalls", "size", "metric", "peer", "widest"),
    [
        ([98, 2], [0.999, 0.9], 300, "f1", metrics.f1_score, 0.5),
        (
            [98, 2],
            [0.999, 0.9],
            300,
            "balanced_accuracy",
            metrics.balanced_accuracy_score,
            0.35,
        ),
        (
            [6, 4],
            [0.8, 0.8],
            100,
            "balanced_accuracy",
            metrics.balanced_accuracy_score,
            0.2,
        ),
        ([1] * 15, [0.99] * 15, 100, "f1", macro_f1, 0.17),
        ([1] * 77, [0.7] * 77, 200, "f1", macro_f1, 0.3),
        ([6, 4], [0.99, 0.99], 100, own_accuracy, own_accuracy, 0.09),
    ],
)
def test_intervals_cover_and_are_not_idly_wide(shares, recalls, size, metric, peer, widest):
    truth, predicted = population(shares, recalls)
    count = 100 if len(shares) == 2 and not callable(metric) else 30
    samples = np.random.default_rng(1).integers(len(truth), size=(count, size))
    classes, true = np.unique(truth), peer(truth, predicted)
    low, high = np.transpose(
        [
            scored(metric, truth[rows], predicted[rows], classes, 0.95)[2:]
            for rows in samples
            if len(set(truth[rows])) > 1
        ]
    )
    assert np.mean((low <= true) & (true <= high)) >= 0.9
    assert np.mean(high - low) < widest


def test_a_function_may_be_a_cost_and_never_meets_a_sample_without_the_rare_class():
    def missed(truth, predicted):
        return int(np.sum((truth == 1) & (predicted == 0))) / int(np.sum(truth == 1))

    truth = (np.arange(2000) == 0).astype(int)
    _, value, low, high = scored(missed, truth, truth, np.arange(2), 0.95)
    assert value == low == 0
    assert high > 0.8


def test_a_class_with_no_test_row_may_have_any_recall():
    session, _, _ = job((0.5, 0.5, 0))
    found = session.estimate("balanced_accuracy")
    assert found.high - found.low > 1 / 3
    assert "No test row for 1 of the 3 classes" in repr(found)


def test_it_says_what_the_figure_hides():
    session, truth, _ = job((0.95, 0.05), holdout=200, told=150)
    said, share = repr(session.estimate()), np.mean(truth == "ham")
    assert "on 150 test rows" in said
    assert f"Always answering 'ham' would score {share:.3f}" in said
    assert "No label yet for 50 of the 200 test rows" in said
    assert f"only {np.sum(truth == 'spam')} test rows" in repr(session.estimate("f1"))
    assert job()[0].estimate().notes == ()


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({"holdout": 0}, (), "no test sample.*holdout=200"),
        ({"told": 0}, (), "session.tell"),
        ({"shares": (1, 0)}, ("f1",), "class 'spam'"),
        ({"shares": (1, 0)}, ("balanced_accuracy",), "class 'spam'"),
        ({}, ("auc",), "no metric 'auc'"),
        ({}, (lambda truth, predicted: np.nan,), "one finite number"),
        ({}, ("balanced_accuracy", 0.999), "0.99 or less"),
        *[({}, ("f1", level), "such as 0.95") for level in (95, 0, 1, "0.95", np.nan)],
    ],
)
def test_refusals(settings, arguments, message):
    with pytest.raises(ValueError, match=message):
        job(**settings)[0].estimate(*arguments)


def test_test_labels_alone_train_no_model():
    session = Session(np.eye(20), Learner(Logistic()), holdout=10)
    session.tell(session.holdout, [0, 1] * 5)
    with pytest.raises(Untrained):
        session.estimate()
