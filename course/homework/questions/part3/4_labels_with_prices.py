r"""When labels have prices.

*In code. Reread "What an error costs" in chapter 12, and "The problem" in chapter 13.*

Some rows cost more to label than others: a long report takes longer to read. We adapt the
Logistic Bound to a budget of money.

`X` holds the pool's raw rows, `w` the fitted weights, and `labelled` a list of positions, with at
least one. `prices` has a positive whole number for every row. Weight each row as
$z = \sqrt{D} \, x$, with $D = p (1 - p)$ and $p = \sigma(w^\top x)$. Build $M$ from the
unlabelled rows, and $A_0$ from the labelled rows and the regulariser `mu`, by Eq. (13.1).

(a) A row's *value* is its gain, by Eq. (13.2) with $A = A_0$, divided by its price. Return the
value of every row of `X`, with 0 for a labelled row.

(b) Fill a batch. Among the rows that are not labelled, not yet in the batch, and no dearer than
the money left, take the one with the highest value. Pay for it, add it to $A$, and find the
values again. $M$ and $w$ stay as they were. Stop when no row can be bought. Return the positions
in the order taken, which may be an empty list. You may assume that there are no ties.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test


def label_values(
    X: Array, w: Array, labelled: list[int], mu: float, prices: Array
) -> Array:
    Z = X / (2 * np.cosh(X @ w / 2))[:, None]
    U = np.delete(Z, labelled, axis=0)
    solved = Z @ np.linalg.inv(mu * np.eye(len(w)) + Z[labelled].T @ Z[labelled])
    gains = np.sum((solved @ U.T) ** 2, axis=1) / (1 + np.sum(solved * Z, axis=1))
    gains[labelled] = 0
    return gains / prices


def spend(
    X: Array, w: Array, labelled: list[int], mu: float, prices: Array, money: int
) -> list[int]:
    Z = X / (2 * np.cosh(X @ w / 2))[:, None]
    U = np.delete(Z, labelled, axis=0)
    known = list(labelled)
    while rows := [i for i in range(len(X)) if i not in known and prices[i] <= money]:
        solved = Z[rows] @ np.linalg.inv(mu * np.eye(len(w)) + Z[known].T @ Z[known])
        gains = np.sum((solved @ U.T) ** 2, axis=1) / (1 + np.sum(solved * Z[rows], axis=1))
        known.append(rows[np.argmax(gains / prices[rows])])
        money -= prices[known[-1]]
    return known[len(labelled) :]


def without_updates(
    X: Array, w: Array, labelled: list[int], mu: float, prices: Array, money: int
) -> list[int]:
    batch = []
    for row in np.argsort(-label_values(X, w, labelled, mu, prices)):
        if row not in labelled and prices[row] <= money:
            batch.append(row)
            money -= prices[row]
    return batch


def over_all_rows(
    X: Array, w: Array, labelled: list[int], mu: float, prices: Array
) -> Array:
    """The slip of counting the labelled rows in M, which unlabelled copies of them do."""
    rows = np.r_[np.arange(len(X)), labelled]
    return label_values(X[rows], w, labelled, mu, prices[rows])[: len(X)]


def question(rng: Rng) -> Question:
    def pool(n: int, d: int, dearest: int) -> tuple[Array, Array, list[int], float, Array]:
        X, w = rng.normal(size=(n, d)).round(3), rng.normal(size=d).round(2)
        labelled = rng.permutation(n)[:2].tolist()
        return X, w, labelled, rng.integers(1, 6) / 10, rng.integers(1, dearest + 1, n)

    values = {
        "Build M from the unlabelled rows only.": over_all_rows,
        "Divide each gain by its price.": lambda X, w, L, mu, prices: label_values(
            X, w, L, mu, prices**0
        ),
        "Weight the rows by the square root of D, not by D.": lambda X, w, L, mu, prices: (
            label_values(X / (2 * np.cosh(X @ w / 2) ** 2)[:, None], 0 * w, L, mu, prices)
        ),
        "Weight the rows by the square root of D.": lambda X, w, L, mu, prices: (
            label_values(2 * X, 0 * w, L, mu, prices)
        ),
    }
    batches = {
        "Add each row to A, and find the values again.": without_updates,
        "A row may cost exactly the money left.": lambda X, w, L, mu, prices, money: spend(
            X, w, L, mu, prices, money - 1
        ),
    }
    X = np.array([[2.0, 0.0], [4.0, 0.0], [0.0, 2.0], [0.0, 4.0]])
    small = X, np.zeros(2), [0], 1.0, np.array([1, 1, 2, 4])
    X, w, labelled, mu, prices = pool(6, 2, 3)
    edges = [(X, w, labelled, mu, prices + 1, 1), (X, w, labelled, mu, prices, 50)]
    return Question(
        {},
        [
            Function(
                label_values,
                (small, [0, 1.333, 1.25, 1]),
                [
                    Test("with equal prices", 2, [pool(6, 2, 1), pool(7, 3, 1)]),
                    Test("with unequal prices", 2, [pool(6, 2, 5), pool(8, 3, 5)]),
                ],
                values,
            ),
            Function(
                spend,
                ((*small, 4), [1, 2]),
                [
                    Test(
                        "with equal prices", 2, [(*pool(12, 3, 1), 4), (*pool(10, 2, 1), 3)]
                    ),
                    Test(
                        "with unequal prices",
                        3,
                        [(*pool(14, 3, 5), money) for money in (7, 10, 13)],
                    ),
                    Test("with money for no row, or for all", 1, edges),
                ],
                batches,
            ),
        ],
    )
