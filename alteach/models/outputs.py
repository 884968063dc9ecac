"""Decision values and probabilities from any fitted classifier, whichever it offers."""

from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.models.unwrap import unwrap

# Added to both probabilities, so that a unanimous forest is not infinitely sure.
SMOOTHING = 0.01


def decision_of(estimator: Any, X: Any) -> Floats:
    """The value f(x) of each row; with three or more classes, one column a class."""
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(X)
    if hasattr(estimator, "predict_proba"):
        proba = estimator.predict_proba(X).astype(float)
    else:
        proba = (np.asarray(estimator.predict(X))[:, None] == estimator.classes_).astype(
            float
        )
    if proba.shape[1] > 2:
        return proba
    return np.log((proba[:, 1] + SMOOTHING) / (proba[:, 0] + SMOOTHING))


def gives_probabilities(estimator: Any) -> bool:
    """Whether it has any to trust. An SVC's come out inverted when labels are few."""
    is_inverted = unwrap(estimator).is_svc and hasattr(estimator, "decision_function")
    return hasattr(estimator, "predict_proba") and not is_inverted
