"""Counts and lists, as messages word them."""

from collections.abc import Sequence

_MOST_LISTED = 12


def listed(items: Sequence[object]) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(map(str, items[:_MOST_LISTED])) or "none"
    more = len(items) - _MOST_LISTED
    return f"{shown} and {more:,} more" if more > 0 else shown


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "2 classes"."""
    plural = "es" if noun.endswith(("s", "ch")) else "s"
    return f"{count:,} {noun}{plural * (count != 1)}"
