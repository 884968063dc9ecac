r"""Choosing by throwing away.

*In code. Reread "The problem" and "A simpler way: greedy, then swaps" in chapter 13.*

Greedy search starts with nothing, and adds the best row. We can also start with *every*
candidate in the batch, and keep dropping the row that is missed least.

As in Eq. (13.1), $J = \operatorname{tr}(M A^{-1})$, and $A$ is $A_0$ plus $z z^\top$ for each row
$z$ of the batch. The rows of `Z` are weighted already. `M` and `A0` are given: both are
symmetric, and `A0` is positive definite.

(a) The batch is all of `Z`. For each row, return how much $J$ would *rise* if that row alone
were dropped. You may invert a matrix for each row, but Eq. (11.7) has a twin for
$A - z z^\top$ that makes one inverse enough. Two of its signs differ.

(b) Drop the row with the least rise, find the rises of the rest again, and go on until `size` rows
are left. `M` and `A0` never change. Return the positions that the remaining rows had in the
original `Z`, in increasing order. You may assume that there are no ties.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test


def rises(Z: Array, M: Array, A0: Array) -> Array:
    solved = Z @ np.linalg.inv(A0 + Z.T @ Z)
    return np.sum(solved @ M * solved, axis=1) / (1 - np.sum(solved * Z, axis=1))


def prune(Z: Array, M: Array, A0: Array, size: int) -> list[int]:
    def J(rows: list[int]) -> float:
        return np.trace(M @ np.linalg.inv(A0 + Z[rows].T @ Z[rows]))

    kept = list(range(len(Z)))
    while len(kept) > size:
        kept.pop(np.argmin([J(kept[:i] + kept[i + 1 :]) for i in range(len(kept))]))
    return kept


def question(rng: Rng) -> Question:
    def design(n: int, d: int) -> tuple[Array, Array, Array]:
        Z, V, told = (rng.normal(size=(rows, d)) for rows in (n, 5, 1))
        return Z.round(3), (V.T @ V).round(3), (np.eye(d) / 2 + told.T @ told).round(3)

    changes = {
        "That is a second copy's gain. Check the divisor's sign.": lambda Z, M, A0: (
            np.array([rises(z[None], M, A0 + Z.T @ Z)[0] for z in Z])
        ),
        "Return the rise, which is positive.": lambda *call: -rises(*call),
        "Return the rise in J, not the new J.": lambda Z, M, A0: (
            rises(Z, M, A0) + np.trace(M @ np.linalg.inv(A0 + Z.T @ Z))
        ),
    }
    batches = {
        "Find the rises again after each row is dropped.": lambda Z, M, A0, size: np.sort(
            np.argsort(-rises(Z, M, A0))[:size]
        ),
        "Return the rows that are kept.": lambda Z, M, A0, size: np.setdiff1d(
            range(len(Z)), prune(Z, M, A0, size)
        ),
    }
    small = np.array([[1.0, 0.0], [2.0, 0.0], [0.0, 1.0]]), np.eye(2), np.eye(2)
    return Question(
        {},
        [
            Function(
                rises,
                (small, [0.033, 0.333, 0.5]),
                [
                    Test("with more rows than features", 3, [design(5, 2), design(6, 3)]),
                    Test("with fewer rows than features", 2, [design(2, 4)]),
                ],
                changes,
            ),
            Function(
                prune,
                ((*small, 2), [1, 2]),
                [
                    Test(
                        "dropping one row, or none",
                        1,
                        [(*design(7, 2), 6), (*design(9, 3), 8), (*design(3, 2), 3)],
                    ),
                    Test(
                        "dropping many", 4, [(*design(n, 3), n // 3) for n in (9, 12, 15)]
                    ),
                ],
                batches,
            ),
        ],
    )
