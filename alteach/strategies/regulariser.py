"""The regulariser μ of the strategies that read any model as a linear one."""

from alteach.checks import check_positive
from alteach.core import Fit

DEFAULT_MU = 0.1


def check_mu(mu: float | None) -> None:
    """Refuse a regulariser that is neither positive nor left to the model."""
    if mu is not None:
        check_positive("mu", mu)


def regulariser(model: Fit, mu: float | None) -> float:
    """`mu` if it is given, or else the model's own, or else 0.1."""
    return mu or model.mu or DEFAULT_MU
