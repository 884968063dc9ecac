"""Checks of what a bandit is given, with errors that name the cause and the cure."""

from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.checks import is_share, is_whole


def check_eta(eta: Any) -> None:
    """Refuse a share of exploration outside (0, 1]."""
    if not is_share(eta) or eta == 0:
        raise ValueError(
            f"eta must be above 0 and at most 1, not {eta!r}. Leave it out to have it set "
            "by guess-and-double."
        )


def check_play(arm: Any, reward: Any, arms: int) -> None:
    """Refuse an arm that does not exist, or a reward outside [0, 1]."""
    if not (is_whole(arm) and 0 <= arm < arms):
        raise ValueError(f"There is no arm {arm!r}: the arms are 0 to {arms - 1}.")
    if not is_share(reward):
        raise ValueError(
            f"The reward is {reward!r}. Scale rewards so that each is a number from 0 to 1."
        )


def as_advice(advice: Any, experts: int) -> Floats:
    """Read one probability vector over the arms for each expert."""
    table = np.asarray(advice, dtype=float)
    if table.ndim != 2 or len(table) != experts:
        raise ValueError(
            f"The advice has the shape {table.shape}. Give one row for each of the "
            f"{experts} experts, and one column for each arm."
        )
    sound = (table >= 0).all(axis=1) & (np.abs(table.sum(axis=1) - 1) < 1e-6)
    if not sound.all():
        raise ValueError(
            f"Expert {sound.argmin()}'s advice is not a probability vector. Each row must "
            "have no negative entry, and sum to 1."
        )
    return table
