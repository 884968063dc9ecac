"""Names the slip of keeping fractions in an array of integers."""

from typing import Any

import numpy as np

from alteach.exercises.checking import require


def require_fractions(got: Any, what: str, like: str) -> None:
    """Reject a result that is known to be wrong, if it is made of integers."""
    require(
        np.asarray(got).dtype.kind not in "iu",
        f"Your {what} are integers. An array made by np.zeros_like({like}) holds integers, "
        f"as {like} does, and cuts the fraction off whatever you put in it. "
        f"np.zeros(len({like})) holds floats.",
    )
