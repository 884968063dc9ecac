r"""Covering, with second opinions.

*In code. Reread "Covering the pool" and "Cover first, then doubt" in chapter 18.*

In MaxHerding only a row's nearest labelled row covers it. But if labels can be wrong, a second
labelled neighbour is worth something too. So read the likeness $K(x_i, v)$ as the *chance* that
the label at $x_i$ settles row $v$, independently of the other labels. In place of Eq. (18.1), use
the chance that at least one of them does:

$$
\mathrm{cover}(v) = 1 - \prod_{i \in \mathcal L} \bigl(1 - K(x_i, v)\bigr).
$$

`K[i, v]` is the likeness of rows $i$ and $v$, from 0 to 1. The array is symmetric, with ones on
its diagonal. `labelled` lists the positions in $\mathcal L$. It may be empty, and then every cover
is 0. `worth` gives each row a positive weight, such as its doubt. The
pool's *score* is the mean cover of all its rows, weighted by their worth:
$\sum_v \mathrm{worth}(v) \, \mathrm{cover}(v) / \sum_v \mathrm{worth}(v)$.

(a) For every row, return how much the score would rise if that row were labelled next. Return 0
for a row that is labelled already.

(b) Build a batch of `size` unlabelled rows. At each step, take the row that raises the score most,
counting the rows taken so far as labelled. Return only the new positions, in the order taken. You
may assume that there are no ties.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test, best


def cover_gains(K: Array, labelled: list[int], worth: Array) -> Array:
    gains = K @ (worth * np.prod(1 - K[labelled], axis=0)) / worth.sum()
    gains[labelled] = 0
    return gains


def cover_batch(K: Array, labelled: list[int], worth: Array, size: int) -> list[int]:
    known = list(labelled)
    for _ in range(size):
        gains = K @ (worth * np.prod(1 - K[known], axis=0))
        gains[known] = -1
        known.append(int(gains.argmax()))
    return known[len(labelled) :]


def nearest_only(K: Array, labelled: list[int], worth: Array) -> Array:
    return np.maximum(K - K[labelled].max(axis=0, initial=0), 0) @ worth / worth.sum()


def question(rng: Rng) -> Question:
    def pool(n: int, known: int, even: bool = False) -> tuple[Array, list[int], Array]:
        X = rng.normal(size=(n, 2))
        K = np.exp(-np.sum((X[:, None] - X) ** 2, axis=2) / 2).round(4)
        worth = np.ones(n) if even else rng.uniform(0.1, 2, n).round(3)
        return K, rng.permutation(n)[:known].tolist(), worth

    def job(n: int, known: int, size: int) -> tuple[Array, list[int], Array, int]:
        K, labelled, worth = pool(n, known)
        batch = cover_batch(K, labelled, worth, size)
        for step in range(size):
            best(cover_gains(K, labelled + batch[:step], worth), gap=1e-6)
        return K, labelled, worth, size

    gains = {
        "That is MaxHerding's gain. Every labelled row counts here.": nearest_only,
        "A row that is labelled already gets 0.": lambda K, L, worth: (
            K @ (worth * np.prod(1 - K[L], axis=0)) / worth.sum()
        ),
        "Divide by the total worth.": lambda K, L, worth: (
            cover_gains(K, L, worth) * worth.sum()
        ),
        "Weight each covered row by its worth.": lambda K, L, worth: cover_gains(
            K, L, worth**0
        ),
    }
    batches = {
        "Find the gains again after each row.": lambda K, L, worth, size: np.argsort(
            -cover_gains(K, L, worth)
        )[:size],
        "Leave out the rows that were labelled at the start.": lambda K, L, worth, size: (
            L + cover_batch(K, L, worth, size)
        ),
    }
    small = (
        np.array([[1, 0.5, 0], [0.5, 1, 0.2], [0, 0.2, 1]]),
        [0],
        np.array([1.0, 2.0, 1.0]),
    )
    return Question(
        {},
        [
            Function(
                cover_gains,
                (small, [0, 0.3, 0.3]),
                [
                    Test(
                        "with equal worth",
                        2,
                        [pool(5, 1, even=True), pool(6, 3, even=True)],
                    ),
                    Test("with unequal worth", 2, [pool(6, 2), pool(7, 3)]),
                    Test("with no labels", 1, [pool(5, 0)]),
                ],
                gains,
            ),
            Function(
                cover_batch,
                ((small[0], [0], np.array([1.0, 1.0, 1.0]), 2), [2, 1]),
                [
                    Test("from a cold start", 2, [job(12, 0, 4), job(10, 0, 3)]),
                    Test("with some labels", 3, [job(14, 2, 5), job(12, 3, 4)]),
                ],
                batches,
            ),
        ],
    )
