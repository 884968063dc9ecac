r"""A batch of two, by hand.

*On paper. Reread "What a set of rows will teach" and "Transductive experimental design" in
chapter 11.*

This is ridge regression with two features and $\mu = 1$. One row $x$, `told_row`, is labelled, so
$A = \mu I + x x^\top$. You may ask any of the five rows of `on_offer`. Predictions matter only at
the two rows of `targets`, so these are $\mathcal V$.

(a) Find $J$ as things stand, by Eq. (11.6). Every part rests on $A^{-1}$, so check that
$A A^{-1} = I$. Its entries are whole numbers over one divisor, and are easiest kept that way.

(b) Find the gain of each row on offer, by Eq. (11.8). To save work, find $v^\top A^{-1}$ once
for each target, and use it for all five rows.

(c) Add the row with the largest gain to $A$. Find the gains again, for all five rows. For the
row just added, that is the gain of a second, independent label.

(d) Find $J$ after each of two batches, in this order: the two rows with the largest gains in
(b); and TED's greedy batch of two different rows. You need no further inverse, because each
row lowers $J$ by its gain at the time when it is added.
"""

import numpy as np

from course.homework.question import Array, Question, Rng, Value, best, ranking, require


def gains(A: Array, X: Array, V: Array) -> tuple[Array, Array]:
    """Each row's gain, and its numerator."""
    solved = np.linalg.solve(A, X.T)
    top = np.sum((V @ solved) ** 2, axis=0)
    return top / (1 + np.sum(X.T * solved, axis=0)), top


def question(rng: Rng) -> Question:
    grid = np.array([(a, b) for a in range(4) for b in range(-3, 4) if (a, b) > (0, 0)])
    rows = rng.choice(grid, 8, replace=False)
    told, X, V = rows[0], rows[1:6], rows[6:]
    require(np.all(told != 0) and np.abs(told).max() < 3)
    A = np.eye(2) + np.outer(told, told)
    J = np.trace(V @ np.linalg.solve(A, V.T))
    before, top = gains(A, X, V)
    first, runner_up = ranking(before, gap=0.05, count=2)
    after, _ = gains(A + np.outer(X[first], X[first]), X, V)
    second = best(np.where(np.arange(5) == first, -1, after), gap=0.05)
    require(second != runner_up)
    ends = J - before[first] - after[[runner_up, second]]
    added_up = [J - before[first] - before[runner_up], ends[1]]
    slips = {
        "Divide by 1 + xᵀA⁻¹x.": top,
        "Sum over the targets, not over the rows on offer.": gains(A, X, X)[0],
    }
    return Question(
        {"told_row": told, "on_offer": X, "targets": V},
        [
            Value(
                "j_now",
                J,
                2,
                {
                    "J uses the inverse of A.": np.trace(V @ A @ V.T),
                    "A includes the labelled row.": np.sum(V**2),
                },
                within=0.01,
            ),
            Value("first_gains", before, 3, slips, within=0.01),
            Value(
                "second_gains",
                after,
                3,
                {
                    "A keeps the row that was labelled at the start.": gains(
                        np.eye(2) + np.outer(X[first], X[first]), X, V
                    )[0]
                },
                within=0.01,
            ),
            Value(
                "j_after",
                ends,
                2,
                {"The gains in (b) do not add up: the two rows overlap.": added_up},
                within=0.01,
            ),
        ],
    )
