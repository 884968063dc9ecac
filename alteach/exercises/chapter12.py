"""Checks for the chapter that derives the Logistic Bound."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import cases, matches
from alteach.exercises.mistakes import require_right
from alteach.plain.logistic import slope, weighted_rows


def exercise_3(squared_error: Callable[[Floats, Floats, Floats, float], Any]) -> None:
    """The delta method's prediction of the summed squared error in probability."""
    for rng in cases():
        rows, features = rng.integers(20, 40), rng.integers(2, 5)
        X, V = rng.uniform(-0.5, 0.5, size=(2, rows, features))
        V, w_star = V[: rng.integers(5, 12)], rng.normal(0, 1.5, features)
        mu = rng.uniform(0.1, 0.5)
        got = squared_error(X.copy(), V.copy(), w_star.copy(), mu)
        _require_prediction(got, X, V, w_star, mu)


def _require_prediction(got: Any, X: Floats, V: Floats, w_star: Floats, mu: float) -> None:
    def predictions(rows: Floats, weights: Floats) -> list[float]:
        """With the pull of typical weights, with the real pull, and with no pull."""
        noise = rows.T @ rows
        inverse = np.linalg.inv(mu * np.eye(len(w_star)) + noise)
        pulls = [mu * np.eye(len(w_star)), mu**2 * np.outer(w_star, w_star), 0 * noise]
        M = V.T * weights @ V
        return [np.trace(M @ inverse @ (noise + pull) @ inverse) for pull in pulls]

    Z, D = weighted_rows(X, w_star), slope(V @ w_star)
    typical, real, no_pull = predictions(Z, D**2)
    if matches(got, real):
        return
    slips = [
        (
            predictions(Z, D) + predictions(Z, D / 2),
            "That weights each validation row by D, as J does. The error in probability is "
            "about D·vᵀΔ, so its square needs D².",
        ),
        (
            predictions(X, D**2),
            "Your A counts every training row in full. Weight each by its D.",
        ),
        ([no_pull], "That is the noise alone. The push also has the regulariser's pull."),
        (
            [typical / 2, real / 2],
            "That is half of it. The ½ in J/2 came from the parabola of the log-loss, and a "
            "squared error has none.",
        ),
    ]
    each = [(value, hint) for values, hint in slips for value in values]
    case = f"For {len(X)} training rows and {len(V)} validation rows,"
    require_right(got, typical, case, each)
