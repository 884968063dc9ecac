"""A kernel width that cannot work is named, and gamma="scale" finds one that does."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, minmax_scale, scale
from sklearn.svm import SVC

from alteach import Folds, Learner, Session, compare, datasets
from alteach.models import KernelSVM, Logistic

pytestmark = pytest.mark.filterwarnings("error")

DIGITS, NUMBER = load_digits(return_X_y=True)
SETS = {
    "digits": (DIGITS, NUMBER),
    "standardised digits": (scale(DIGITS), NUMBER),
    "digits in [−1, 1]": (minmax_scale(DIGITS, (-1, 1)), NUMBER),
    "wine": load_wine(return_X_y=True),
}


@pytest.mark.parametrize("name", SETS)
def test_gamma_1_is_warned_of_and_scale_learns(name):
    X, y = SETS[name]
    with pytest.warns(UserWarning, match=r'gamma=1 is too large.*gamma="scale"'):
        Session(X, Learner(KernelSVM()))
    session = Session(X, Learner(KernelSVM(gamma="scale")))
    for _ in range(60):
        rows = session.ask()
        session.tell(rows, y[rows])
    assert (session.predict(X) == y).mean() > (0.65 if name == "wine" else 0.75)


@pytest.mark.parametrize(
    "model", [make_pipeline(KernelSVM(1e-7)), SVC(gamma=1e-7)], ids=repr
)
def test_so_is_a_width_that_is_far_too_great_in_any_wrapper(model):
    with pytest.warns(UserWarning, match="too small"):
        Session(DIGITS, Learner(model))


def test_a_width_that_suits_is_passed_in_silence(recwarn):
    Session(datasets.load("banana").X, Learner(KernelSVM()))
    Session(scale(DIGITS), Learner(KernelSVM(1 / 64)))
    assert len(recwarn) == 0


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_scale_comes_from_the_pool_whatever_is_labelled(form):
    X, rows = (
        np.array([[0.0, 5], [2, 5], [0, 9], [2, 9]]),
        np.arange(4),
    )  # variances 1 and 4
    expected = KernelSVM(1 / 5).fit(X[:2], [0, 1]).decision_function(X)
    for model in (
        KernelSVM("scale"),
        make_pipeline(FunctionTransformer(), KernelSVM("scale")),
    ):
        fit = Session(form(X), Learner(model), {0: 0, 1: 1}).model
        assert fit.decision(rows) == pytest.approx(expected)


def test_a_comparison_that_stays_near_chance_is_warned_of():
    noise = np.random.default_rng(0).permutation(NUMBER)
    learners = {"one": Learner(Logistic(), batch_size=10)}
    with pytest.warns(UserWarning, match="beyond chance"):
        compare(Folds(DIGITS, noise, 2), learners, 20, progress=False)
    compare(Folds(DIGITS, NUMBER, 2), learners, 20, progress=False)
