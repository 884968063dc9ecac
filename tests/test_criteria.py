"""CEM and the held-out estimates, against hand calculations and scikit-learn."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from alteach import Learner, Session, datasets
from alteach.criteria import best_fit, cem, cross_validation, leave_one_out
from alteach.models import KernelSVM

NEAREST = KNeighborsClassifier(1)
LINE = np.arange(8.0)[:, None]
BANANA = datasets.load("banana")
SAMPLE = np.random.default_rng(0).choice(len(BANANA.y), 150, replace=False)
X, Y = BANANA.X[SAMPLE], BANANA.y[SAMPLE]
LABELS = dict(enumerate(Y[:25]))


def fitted(model, pool, labels):
    return Session(pool, Learner(model), labels).state.model


@pytest.mark.parametrize(
    ("labels", "bits"),
    [
        ({0: "a", 7: "b"}, 1.0),
        ({1: "a", 2: "b"}, 2 - 0.75 * np.log2(3)),
        ({1: "a", 2: "b", 5: "c"}, 1.5),
        ({1: "a", 2: "a"}, 0.0),
    ],
)
def test_cem_by_hand(labels, bits):
    assert cem(fitted(NEAREST, LINE, labels), np.arange(8)) == pytest.approx(bits)


def test_cem_of_one_class_or_no_rows_is_a_plain_zero():
    model = fitted(NEAREST, LINE, {0: -1, 7: 1})
    assert str(cem(model, np.arange(3))) == str(cem(model, np.arange(0))) == "0.0"


def test_cem_is_what_the_prediction_tells_about_the_row():
    model, rows = fitted(KernelSVM(), X, LABELS), np.arange(25, 150)
    nats = mutual_info_score(rows, model.predict(rows))
    assert cem(model, rows) == pytest.approx(nats / np.log(2))


@pytest.mark.parametrize("model", [KernelSVM(), KernelSVM(5, 0.01), NEAREST])
@pytest.mark.parametrize("y", [Y[:25], np.array(["a", "b", "c"])[np.arange(25) % 3]])
def test_held_out_estimates_match_scikit_learn(model, y):
    rows = np.arange(0, 125, 5)
    fit = fitted(model, X, dict(zip(rows, y, strict=True)))
    parts = PredefinedSplit(np.random.default_rng(1).permutation(25) % 10)
    for ours, split in [
        (leave_one_out(fit), LeaveOneOut()),
        (cross_validation(fit, np.random.default_rng(1)), parts),
    ]:
        assert ours == np.mean(cross_val_predict(model, X[rows], y, cv=split) == y)


@pytest.mark.parametrize("model", [KernelSVM(), NEAREST])
@pytest.mark.parametrize(
    ("labels", "accuracy"),
    [({0: "a", 7: "b"}, 0), ({0: "a", 1: "a", 7: "b"}, 2 / 3), ({0: "a", 7: "a"}, 1)],
)
def test_a_part_with_one_class_predicts_that_class(model, labels, accuracy):
    fit = fitted(model, LINE, labels)
    assert leave_one_out(fit) == accuracy
    assert cross_validation(fit, np.random.default_rng(0)) == accuracy


@pytest.mark.filterwarnings("ignore:gamma=")
def test_best_fit_follows_the_criterion_named():
    models = [KernelSVM(gamma) for gamma in (0.01, 0.1, 1, 10, 100)]
    fits = [fitted(model, X, LABELS) for model in models]
    shares = [np.mean(clone(m).fit(X[:25], Y[:25]).predict(X[25:]) > 0) for m in models]
    hits = [
        np.sum(cross_val_predict(m, X[:25], Y[:25], cv=LeaveOneOut()) == Y[:25])
        for m in models
    ]
    assert best_fit(fits) is fits[np.argmin(np.abs(np.array(shares) - 0.5))]
    assert best_fit(iter(fits), by="leave_one_out") is fits[np.argmax(hits)]
    assert best_fit(fits) is not best_fit(fits, by="leave_one_out")


@pytest.mark.parametrize("by", ["cem", "leave_one_out"])
def test_a_tie_goes_to_the_first(by):
    twins = [fitted(KernelSVM(), X, LABELS) for _ in range(2)]
    assert best_fit(twins, by) is twins[0]


def test_bad_input_is_refused():
    model = fitted(KernelSVM(), LINE, dict(enumerate("aaaabbbb")))
    with pytest.raises(ValueError, match="two or more"):
        leave_one_out(fitted(KernelSVM(), LINE, {0: "a"}))
    with pytest.raises(ValueError, match="folds must be"):
        cross_validation(model, np.random.default_rng(0), folds=1)
    with pytest.raises(ValueError, match="nothing to choose"):
        best_fit([])
    with pytest.raises(ValueError, match="by must be"):
        best_fit([model], by="loo")
    with pytest.raises(ValueError, match="needs unlabelled rows"):
        best_fit([model])
