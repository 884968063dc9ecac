"""Choosing before there are labels of two classes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic
from alteach.strategies import KFF, TED, Quire, Random, Simple

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(40, 3)) * [1, 2, 30]
Y = (X[:, 0] > 0).astype(int)
FITTED = LogisticRegression().fit(X, Y)


def asked(model, strategy, labels=None):
    return Session(X, Learner(model, strategy, 5), labels).ask().tolist()


@pytest.mark.parametrize(
    ("model", "features"),
    [(KernelSVM("scale"), X), (make_pipeline(StandardScaler(), Logistic()), scale(X))],
)
def test_kff_covers_the_pool_from_the_first_row(model, features):
    rows = asked(model, KFF())
    for count in range(1, 5):
        assert rows[count] == cdist(features, features[rows[:count]]).min(axis=1).argmax()


def test_ted_starts_with_the_row_that_explains_most():
    K = X @ X.T + 1
    assert asked(Logistic(), TED())[0] == np.argmax((K**2).sum(0) / (K.diagonal() + 0.1))


def test_a_function_can_say_that_it_needs_no_model():
    def in_order(state):
        return -state.unlabelled

    assert asked(Logistic(), in_order) == asked(Logistic(), Random())
    in_order.needs_model = False
    assert asked(Logistic(), in_order) == [0, 1, 2, 3, 4]


def test_a_subclass_with_its_own_scores_gets_a_model():
    class Doubtful(KFF):
        def score(self, state):
            return -abs(state.model.decision(state.unlabelled))

    assert asked(Logistic(), Doubtful()) == asked(Logistic(), Random())


def test_steps_that_need_labels_leave_the_start_to_chance():
    assert len(set(asked(make_pipeline(SelectKBest(k=2), Logistic()), KFF()))) == 5


@pytest.mark.parametrize(
    "model", [FITTED, FrozenEstimator(FITTED)], ids=["fitted", "frozen"]
)
@pytest.mark.parametrize("labels", [None, {39: 0}])
def test_a_fitted_model_asks_the_rows_nearest_its_boundary(model, labels):
    nearest = np.argsort(abs(FITTED.decision_function(X[:39])))[:5]
    assert asked(model, Simple(), labels) == nearest.tolist()


def test_two_classes_replace_a_fitted_model_but_not_a_frozen_one():
    labels = {0: 1 - Y[0], 4: 1 - Y[4]}
    assert set(labels.values()) == {0, 1}
    assert asked(FITTED, Simple(), labels) == asked(LogisticRegression(), Simple(), labels)
    frozen = Session(X, Learner(FrozenEstimator(FITTED)), labels)
    assert frozen.predict(X).tolist() == FITTED.predict(X).tolist()


def test_a_fitted_model_that_does_not_suit_leaves_the_start_to_chance():
    chance = asked(Logistic(), Random())
    assert asked(Logistic().fit(X, np.arange(40) % 3), Quire()) == chance
    with pytest.warns(UserWarning, match="fitted to other columns"):
        assert asked(Logistic().fit(X[:, :2], Y), Simple()) == chance
