"""What the methods built on logistic regression share."""

import numpy as np

from alteach.arrays import Floats, Labels

__book__ = ["sigma", "slope"]

PATIENCE = 50  # Newton steps; a fit that converges takes about ten


def sigma(a: Floats) -> Floats:
    """σ(a) = 1 / (1 + exp(−a)), without overflow."""
    return np.exp(-np.logaddexp(0, -a))


def slope(a: Floats) -> Floats:
    """σ′(a) = p(1 − p), the variance of a coin with the probability p = σ(a)."""
    odds = np.exp(-np.abs(a))
    return odds / (1 + odds) ** 2


def log_likelihoods(f: Floats) -> Floats:
    """ln P(y | x) for y = −1 and y = +1, with the shape (rows, 2)."""
    return -np.logaddexp(0, f[:, None] * [1, -1])


def weighted_rows(X: Floats, w: Floats) -> Floats:
    """z = √σ′(wᵀx)·x for each row x."""
    return np.sqrt(slope(X @ w))[:, None] * X


def newton_fit(X: Floats, y: Labels, mu: float) -> Floats:
    """ŵ for labels of ±1, with no intercept, by full Newton steps from zero.

    X is (rows, features) and y is (rows,). Further axes in front of either are further
    problems, which are solved together.
    """
    w, columns = np.zeros((X.shape[-1], 1)), np.swapaxes(X, -1, -2)
    for _ in range(PATIENCE):
        p = sigma(X @ w)
        gradient = mu * w + columns @ (p - (y[..., None] > 0))
        A = mu * np.eye(X.shape[-1]) + columns @ (p * (1 - p) * X)
        step = np.linalg.solve(A, gradient)
        w = w - step
        if np.abs(step).max() < 1e-6:  # the error left is about the square of this
            return w[..., 0]
    raise ValueError(
        "Newton's full steps do not settle. Raise mu, scale the rows down, or use "
        "alteach.models.Logistic, which shortens its steps."
    )


def excess_log_loss(V: Floats, w_star: Floats, fits: Floats) -> Floats:
    """Each fit's mean log-loss less that of w⋆, summed over the rows of V."""
    true = log_likelihoods(V @ w_star)
    return np.array([(np.exp(true) * (true - log_likelihoods(V @ w))).sum() for w in fits])
