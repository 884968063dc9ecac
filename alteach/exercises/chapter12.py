"""Checks for the chapter that derives the Logistic Bound."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.bounds import Setting, slope
from alteach.design import trace_criterion
from alteach.exercises.checking import matches, require, require_match


def exercise_3(squared_error: Callable[[Floats, Floats, Floats, float], Any]) -> None:
    """The delta method's prediction of the summed squared error in probability."""
    rng = np.random.default_rng(0)
    X, V = rng.uniform(-0.5, 0.5, size=(2, 30, 3))
    s = Setting(X, [2, -1, 0.5], mu=0.2, V=V[:8])
    weighted_twice = slope(s.V @ s.w_star)[:, None] * s.V
    got = squared_error(s.X.copy(), s.V.copy(), s.w_star.copy(), s.mu)
    require(
        not (matches(got, s.criterion()) or matches(got, s.criterion() / 2)),
        "That weights each validation row by D, as J does. The error in probability is "
        "about D·vᵀΔ, so its square needs D².",
    )
    require(
        not matches(got, trace_criterion(s.X, weighted_twice, s.mu)),
        "Your A counts every training row in full. Weight each by its D.",
    )
    wanted = trace_criterion(s.weighted(s.X), weighted_twice, s.mu)
    require_match(got, wanted, "For 30 training rows and 8 validation rows,")
