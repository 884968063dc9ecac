"""Ridge regression as a classifier: the model of TED and QUIRE."""

import numpy as np

from alteach.arrays import Floats
from alteach.core.newton import Loss
from alteach.models.linear import LinearModel


def squared_loss(y: Floats, f: Floats) -> Floats:
    """Half the squared distance from the output to the label."""
    return (f - y) ** 2 / 2


def squared_loss_derivatives(y: Floats, f: Floats) -> tuple[Floats, Floats]:
    """The slope and the curvature of the squared loss in f."""
    return f - y, np.ones_like(f)


class Ridge(LinearModel):
    """Least squares on the labels ±1: w minimises μ‖w‖² + Σ (wᵀxᵢ − yᵢ)².

    With three or more classes there is one such machine a class, against all the rest.
    Probabilities are σ(f): they rank rows, but are not calibrated. Sparse data stays sparse.

    Args:
        mu: The strength of the regulariser: scikit-learn's alpha.
        intercept: Whether to append a constant feature 1. Its weight is regularised like
            any other, unlike in scikit-learn.

    Attributes:
        coef_: After `fit`, the weights, with the shape (machines, features).
        intercept_: The weight of the constant, for each machine.
    """

    _loss = Loss(squared_loss, squared_loss_derivatives, quadratic=True)
