"""Checks for the chapter on choosing the batch."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.checking import cases, require
from alteach.exercises.mistakes import require_right


def exercise_3(tangent_bound: Callable[..., Any]) -> None:
    """The lower bound on J that the tangent plane at s gives."""
    for rng in cases():
        rows, features, b = rng.integers([7, 2, 2], [12, 5, 5]).tolist()
        Z, V = rng.normal(size=(2, rows, features))
        M, A0 = V.T @ V, rng.uniform(1, 3) * np.eye(features)
        s = rng.permutation(np.linspace(0.5, 1.5, rows)) * b / rows
        P = np.linalg.inv(A0 + Z.T * s @ Z)
        J, reach = np.trace(M @ P), np.diag(Z @ P @ M @ P @ Z.T)
        ranked = np.sort(reach)
        got = tangent_bound(Z.copy(), M.copy(), A0.copy(), s.copy(), b)
        slips = [
            (J, "That is J(s) itself. Add the change along the tangent plane."),
            (
                J + reach @ s - ranked[:b].sum(),
                "The plane is lowest at the b most negative derivatives, not the b largest.",
            ),
            (
                J - ranked[-b:].sum(),
                "The move is from s to the corner, so subtract the derivatives times s.",
            ),
            (
                J - reach @ s + ranked[:b].sum(),
                "More of a row lowers J, so each derivative needs a minus sign.",
            ),
        ]
        wanted = J + reach @ s - ranked[-b:].sum()
        require_right(got, wanted, f"For {b} of {rows} random rows,", slips)


def exercise_5(with_swaps: Callable[..., Any]) -> None:
    """A batch that no single swap improves. Any order of swapping may reach it."""
    for count, rng in enumerate(cases(fixed=12)):
        b, rows = 2 + count % 3, int(rng.integers(10, 14))
        Z, V, known = rng.normal(size=(3, rows, 4))
        Z[0] *= 5  # so good a row that it would be worth taking twice
        M, A0 = V[:3].T @ V[:3], 0.5 * np.eye(4) + known[:2].T @ known[:2]
        start = list(range(rows - b, rows))
        got = with_swaps(Z.copy(), M.copy(), A0.copy(), start.copy())
        _require_no_better_swap(Z, M, A0, start, _as_batch(got, b, len(Z)))


def _as_batch(got: Any, b: int, rows: int) -> list[int]:
    require(got is not None and got is not Ellipsis, "Your function returns nothing yet.")
    batch = list(got) if isinstance(got, Iterable) else []
    require(
        len(batch) == b and all(np.ndim(i) == 0 and i in range(rows) for i in batch),
        f"Given a batch of {b}, return a list of {b} positions in Z.",
    )
    batch = [int(i) for i in batch]
    require(
        len(set(batch)) == b, "A row is in your batch twice. Offer only the other rows."
    )
    return batch


def _require_no_better_swap(
    Z: Floats, M: Floats, A0: Floats, start: list[int], batch: list[int]
) -> None:
    def criterion(rows: list[int]) -> float:
        return np.trace(M @ np.linalg.inv(A0 + Z[rows].T @ Z[rows]))

    J = criterion(batch)
    require(criterion(start) + 1e-9 >= J, "Your batch has a larger J than the one given.")
    for old, new in product(batch, sorted(set(range(len(Z))) - set(batch))):
        swapped = criterion([new if row == old else row for row in batch])
        require(
            swapped > J * (1 - 1e-5),
            f"Swapping row {old} for row {new} would still lower J from {J:.4f} to "
            f"{swapped:.4f}. Score the candidates with the old row out of A, and go round "
            "the batch until nothing changes.",
        )
