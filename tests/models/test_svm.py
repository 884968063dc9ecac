"""KernelSVM against outside solvers, and each of its fast paths against the plain one."""

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.special import expit
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.utils.estimator_checks import check_estimator

from alteach.core import Fit
from alteach.core.fit import probabilities
from alteach.core.pool import Pool
from alteach.models import KernelSVM, kernel_cache, svm, svm_moves, svm_solver
from alteach.models.adapter import trainer_for


def noisy(seed, rows=60, classes=2):
    """A curved boundary, some wrong labels, and rows repeated with other labels."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 3))
    X[-6:] = X[:6]
    f = X[:, 0] * X[:, 1] + 0.2 * rng.normal(size=rows)
    y = np.digitize(f, np.quantile(f, np.arange(1, classes) / classes))
    y[:classes] = range(classes)
    return X, y


def dual_by_nnls(K, signs, correction):
    """min ½aᵀQa − Σa over a ≥ 0, as least squares on a root of Q."""
    root = cholesky(np.outer(signs, signs) * (K + correction * np.eye(len(K))), lower=True)
    target = solve_triangular(root, np.ones(len(K)), lower=True)
    return signs * nnls(root.T, target, maxiter=10_000)[0]


def pool_fit(model, X, y, count):
    return trainer_for(model, Pool(X), 0).fit(np.arange(count), y[:count])


def test_two_rows_by_hand():
    # K + λI = [[4, 1 + k], [1 + k, 4]], so c = ±1 / (3 − k) and f(x₁) = (1 − k) / (3 − k).
    k = np.exp(-1)
    model = KernelSVM().fit([[0.0], [1.0]], ["no", "yes"])
    f = (1 - k) / (3 - k)
    assert model.decision_function([[0], [0.5], [1]]) == pytest.approx([-f, 0, f])
    assert model.predict_proba([[1]])[0] == pytest.approx([expit(-f), expit(f)])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("correction", [0.01, 2.0])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_equals_a_quadratic_programme(seed, correction, kernel):
    (X, y), new = noisy(seed), noisy(99)[0]
    K = linear_kernel if kernel == "linear" else lambda A, B: rbf_kernel(A, B, gamma=3)
    c = dual_by_nnls(K(X, X) + 1, 2.0 * y - 1, correction)
    model = KernelSVM(3, correction, kernel=kernel).fit(X, y)
    assert model.decision_function(new) == pytest.approx((K(new, X) + 1) @ c, abs=1e-8)


def test_one_solve_is_taken_only_if_every_row_is_a_support_vector():
    (X, y), taken = noisy(0), []
    for count in range(2, 40):
        K, signs = rbf_kernel(X[:count], gamma=3) + 1, 2.0 * y[:count] - 1
        expected = dual_by_nnls(K, signs, 0.5)
        found = svm_solver.solve_if_all_support(K, signs, 0.5)
        assert found == (pytest.approx(expected) if expected.all() else None)
        taken.append(found is not None)
    assert set(taken) == {True, False}


def test_probabilities_equal_the_logistic_function_however_large_f_is():
    f = np.array([-np.inf, -1e4, -700, -30, -1, 0, 1e-9, 30, 1e4, np.inf])
    with np.errstate(over="raise"):
        found = probabilities(f, 2)
    assert found[:, 1] == pytest.approx(expit(f), rel=1e-14, abs=1e-307)
    assert found[:, 0] == pytest.approx(expit(-f), abs=1e-15)


def test_the_guard_against_cycling_gives_the_same_answer(monkeypatch):
    X, y = noisy(0)
    expected = KernelSVM(3, 0.1).fit(X, y).decision_function(X)
    monkeypatch.setattr(svm_solver, "MAX_ROUNDS", 0)
    assert KernelSVM(3, 0.1).fit(X, y).decision_function(X) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_is_a_scikit_learn_classifier():
    check_estimator(KernelSVM())


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("cached_cells", [10**6, 300], ids=["cached", "past the cache"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_warm_refits_equal_cold_fits(monkeypatch, classes, cached_cells, form):
    monkeypatch.setattr(kernel_cache, "MAX_CACHED_CELLS", cached_cells)
    (X, y), rng = noisy(1, classes=classes), np.random.default_rng(0)
    fit = pool_fit(KernelSVM(3, 0.1), form(X), y, 5)
    for size in [6, 30, 12, 60, 20]:
        rows = np.union1d(range(classes), rng.choice(60, size, replace=False))[::-1]
        fit = fit.refit(rows, y[rows])
        expected = KernelSVM(3, 0.1).fit(X[rows], y[rows]).decision_function(X)
        assert fit.decision(np.arange(60)) == pytest.approx(expected, abs=1e-9)
        assert fit.decision_new(form(X)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize("rounds", [12, 1], ids=["together", "one by one"])
@pytest.mark.parametrize(
    "model", [KernelSVM(3, 0.05), KernelSVM(kernel="linear")], ids=repr
)
def test_the_look_ahead_equals_refitting(monkeypatch, classes, count, rounds, model):
    monkeypatch.setattr(svm_moves, "MAX_ROUNDS", rounds)
    X, y = noisy(2, classes=classes)
    fit, candidates, rows = pool_fit(model, X, y, count), np.arange(48, 60), np.arange(60)
    expected = Fit.look_ahead(fit, candidates, rows)
    assert fit.look_ahead(candidates, rows) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"gamma": 0}, "gamma"),
        ({"gamma": np.nan}, "gamma"),
        ({"correction": 0}, "correction"),
        ({"bias": -1}, "bias"),
        ({"kernel": "poly"}, '"rbf" or "linear"'),
    ],
)
def test_bad_settings_are_named(settings, named):
    with pytest.raises(ValueError, match=named):
        KernelSVM(**settings).fit(*noisy(0))


def test_too_many_labels_are_refused():
    X = np.zeros((svm.MAX_LABELS + 1, 1))
    with pytest.raises(ValueError, match=r"at most 10,000 rows.*LogisticRegression"):
        KernelSVM().fit(X, np.arange(len(X)) % 2)


def test_features_too_large_for_the_correction_are_explained():
    X, y = noisy(0)
    with pytest.raises(ValueError, match="Scale the features"):
        KernelSVM(kernel="linear").fit(1e12 * X, y)
