import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit, rel_entr

from alteach.bounds import Setting, excess_loss, predicted_excess_loss, slope
from alteach.exercises import check, watch
from alteach.models.logistic import fit_each
from alteach.plain.logistic import excess_log_loss, newton_fit


def with_powers(training, validation):
    def squared_error(X, V, w_star, mu):
        A = mu * np.eye(len(w_star)) + X.T * slope(X @ w_star) ** training @ X
        return slope(V @ w_star) ** validation @ np.diag(V @ np.linalg.solve(A, V.T))

    return squared_error


def with_pull(strength):
    """Adds up the error that each label, and then the regulariser, causes at each v."""

    def squared_error(X, V, w_star, mu):
        D = slope(X @ w_star)
        A = mu * np.eye(len(w_star)) + X.T * D @ X
        pushes = np.vstack([np.sqrt(D)[:, None] * X, strength * mu * w_star])
        return ((slope(V @ w_star) * (pushes @ np.linalg.solve(A, V.T))) ** 2).sum()

    return squared_error


@pytest.mark.parametrize("right", [with_powers(1, 2), with_pull(1)])
def test_accepts_typical_weights_and_the_real_pull(right, capsys):
    check("12.3", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (with_powers(1, 1), "needs D²"),
        (lambda *given: with_powers(1, 1)(*given) / 2, "needs D²"),
        (lambda *given: with_powers(1, 2)(*given) / 2, "half of it"),
        (with_powers(0, 2), "in full"),
        (with_pull(0), "noise alone"),
        (with_powers(2, 2), "should be"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("12.3", wrong)


def by_the_package(X, V, w_star, mu, labellings):
    s = Setting(X, w_star, mu, V)
    return predicted_excess_loss(s), excess_loss(s, fit_each(X, labellings, mu))


def by_bfgs(X, y, mu):
    def objective(w):
        return mu / 2 * w @ w + np.logaddexp(0, -y * (X @ w)).sum()

    return minimize(objective, np.zeros(X.shape[1])).x


def one_step(X, y, mu):
    return np.linalg.solve(mu * np.eye(X.shape[1]) + X.T @ X / 4, y @ X / 2)


def divergence(p, q):
    return float((rel_entr(p, q) + rel_entr(1 - p, 1 - q)).sum())


def trial(fit=by_bfgs, cost=divergence, powers=(1, 1), times=1):
    def on_trial(X, V, w_star, mu, labellings):
        losses = [cost(expit(V @ w_star), expit(V @ fit(X, y, mu))) for y in labellings]
        return [times * with_powers(*powers)(X, V, w_star, mu) / 2, losses]

    return on_trial


def log_loss(p, q):
    return -(p * np.log(q) + (1 - p) * np.log(1 - q)).sum()


def over_the_training_rows(X, V, *rest):
    return by_the_package(X, V, *rest)[0], by_the_package(X, X, *rest)[1]


def on_the_training_labels(X, V, w_star, mu, labellings):
    losses = [
        log_loss(y > 0, expit(X @ by_bfgs(X, y, mu))) - log_loss(y > 0, expit(X @ w_star))
        for y in labellings
    ]
    return by_the_package(X, V, w_star, mu, labellings)[0], losses


@pytest.mark.parametrize("right", [by_the_package, trial()])
def test_accepts_any_converged_fit(right, capsys):
    check("12.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (trial(times=2), "half of it"),
        (trial(powers=(0, 1)), "training row in full"),
        (trial(powers=(1, 0)), "validation row in full"),
        (trial(powers=(0, 0)), "TED's"),
        (lambda X, V, *rest: by_the_package(X, X, *rest), "from V"),
        (trial(fit=one_step), "one Newton step"),
        (trial(fit=lambda X, y, mu: by_bfgs(X, y, 2 * mu)), "fit is w = .*Print yours"),
        (trial(cost=lambda p, q: ((p - q) ** 2).sum()), "if it agrees, at step 3"),
        (over_the_training_rows, "over the training rows"),
        (on_the_training_labels, "own training labels"),
        (trial(cost=lambda p, q: -divergence(q, p)), "fit's own probability"),
        (trial(cost=lambda p, q: log_loss(q, q) - log_loss(p, p)), "fit's own probability"),
        (
            trial(cost=lambda p, q: log_loss(p > 0.5, q) - log_loss(p > 0.5, p)),
            "hard label",
        ),
        (
            trial(cost=lambda p, q: log_loss(q > 0.5, q) - log_loss(q > 0.5, p)),
            "hard label",
        ),
        (trial(cost=lambda p, q: p @ np.log(p / q)), "only the term for the label"),
        (
            trial(cost=lambda p, q: p @ np.log(p / q) + np.log((1 - p) / (1 - q)).sum()),
            "label −1 in full",
        ),
        (
            trial(cost=lambda p, q: -p @ np.log(q) - (1 - p) @ np.log(1 - q)),
            "whole log-loss",
        ),
        (trial(cost=lambda p, q: -divergence(p, q)), "wrong sign"),
        (trial(cost=lambda p, q: divergence(p, q) / len(p)), "do not average"),
        (trial(cost=lambda p, q: divergence(p, q) / np.log(2)), "bits"),
        (trial(cost=lambda p, q: p * (1 - p) @ (logit(q) - logit(p)) ** 2 / 2), "parabola"),
        (trial(cost=lambda p, q: np.nan), "NaN"),
        (lambda *_: (1.0, 1.0), "shape"),
        (lambda *_: ("J", "losses"), "numbers"),
        (lambda *_: (1.0,), "two things"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_the_trial(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("12.5", wrong)


def test_watch_shows_the_numbers_that_it_is_given():
    assert "you predict 0.7." in watch("12.5", by_the_package).sentence
    wrong = watch("12.5", lambda *given: (7, [-3] * len(given[-1])))
    assert "you predict 7.0. Over 30 labellings, you measure -3.0 ± 0.0" in wrong.sentence
    assert len(wrong.parts()["panels"]) == 2


def test_the_plain_fit_and_loss_are_the_packages():
    rng = np.random.default_rng(0)
    X, V = rng.uniform(-0.5, 0.5, size=(2, 20, 3))
    labellings, s = rng.choice([-1, 1], size=(4, 20)), Setting(X, [2, -1, 0], 0.1, V)
    fits = fit_each(X, labellings, s.mu)
    assert np.allclose(newton_fit(X, labellings, s.mu), fits)
    assert np.allclose(newton_fit(X, labellings[0], s.mu), fits[0])
    assert np.allclose(excess_log_loss(V, s.w_star, fits), excess_loss(s, fits))


def test_the_plain_fit_says_when_it_has_not_settled():
    with pytest.raises(ValueError, match="Raise mu"):
        newton_fit(np.array([[1.0], [-1.0]]), np.array([1, -1]), 1e-40)


def test_rejects_a_table_of_earlier_answers():
    table = []
    check("12.5", lambda *given: table.append(by_the_package(*given)) or table[-1])
    with pytest.raises(AssertionError):
        check("12.5", lambda *_: table.pop(0))
