"""Tells a wrong result from the right one, and names the slip that would explain it."""

from collections.abc import Iterable
from typing import Any

from alteach.exercises.checking import matches, require, require_match


def require_right(
    got: Any,
    wanted: Any,
    case: str,
    slips: Iterable[tuple[Any, str]],
    tolerance: float = 1e-7,
) -> None:
    """Like `require_match`, given each likely slip's result and the sentence for it.

    The right result passes first, since on a random case a slip may give it too.
    """
    if matches(got, wanted, tolerance):
        return
    for result, problem in slips:
        require(not matches(got, result, tolerance), problem)
    require_match(got, wanted, case, tolerance)
