"""Words the slips that would explain a wrong answer's results."""

from collections.abc import Sequence

from alteach.exercises.checking import require


def require_no_slip(hints: Sequence[str]) -> None:
    """Reject the answer with every hint that fits, since results cannot choose among them."""
    doubt = "More than one slip would give your results. " if len(hints) > 1 else ""
    require(not hints, doubt + " Or else: ".join(hints))
