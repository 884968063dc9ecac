"""Checks for the chapter on why to ask."""

from collections.abc import Callable
from typing import Any

from alteach.exercises.checking import cases, require, require_match


def exercise_2(count_safe: Callable[..., Any]) -> None:
    """Binary search, for every place of the threshold among a few samples, then among many."""
    wells = [(n, safe) for n in (1, 2, 7, 100) for safe in range(n + 1)]
    for rng in cases(fixed=0, fresh=10):
        n = int(rng.integers(101, 2000))
        wells.append((n, int(rng.integers(n + 1))))
    for n, safe in wells:
        case = f"With {n} samples, {safe} of them safe,"
        require_match(count_safe(n, _laboratory(n, safe)), safe, case)


def _laboratory(n: int, safe: int) -> Callable[[int], int]:
    tested = []

    def test(row: int) -> int:
        require(
            0 <= row < n, f"You tested sample {row}, but they are numbered 0 to {n - 1}."
        )
        tested.append(row)
        require(
            len(tested) <= n.bit_length(),
            f"You tested {tested}, but {n} samples need at most {n.bit_length()} tests. "
            "Test the middle one, and leave it out of the stretch that remains.",
        )
        return -1 if row < safe else 1

    return test
