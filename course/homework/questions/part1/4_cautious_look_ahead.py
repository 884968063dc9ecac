r"""A cautious look-ahead.

*In code. Reread "The look-ahead" and "Where it fails" in chapter 4.*

A candidate has two *futures*, one for each answer that the teacher might give. SELF-CONF weights
them by the model's own probabilities, so it trusts the model. A cautious learner judges a
candidate by the *worse* of the two.

We use a model that needs no solver. `K[v, i]` is the likeness of rows $v$ and $i$, from 0 to 1.
Each labelled row votes for its own label, with its likeness as the size of its vote. If
$S_+(v)$ and $S_-(v)$ are the totals of the votes for $+1$ and $-1$ at row $v$, then

$$
\hat P(+1 \mid v) = \frac{1 + S_+(v)}{2 + S_+(v) + S_-(v)}.
$$

`K` is a square array for the whole pool. `labelled` is an array of positions, in any order,
and `y[j]` is the label of the row `labelled[j]`. Both may be empty.

(a) Return $\hat P(+1 \mid v)$ for every row of the pool, labelled or not.

(b) For a candidate $x$ and a supposed answer $y$, add that label to the others, and find the
doubt $E(x, y)$ of Eq. (4.3). That is the mean entropy, in bits, of the rows that are
unlabelled *now*, so $x$ is one of them. Return the larger of $E(x, -1)$ and $E(x, +1)$ for
each unlabelled row, in order of position. The cautious learner would ask the row with the
least.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test


def vote_chances(K: Array, labelled: Array, y: Array) -> Array:
    votes = K[:, labelled]
    return (1 + votes[:, y == 1].sum(axis=1)) / (2 + votes.sum(axis=1))


def worst_doubt(K: Array, labelled: Array, y: Array) -> Array:
    U = np.setdiff1d(np.arange(len(K)), labelled)
    votes, new = K[np.ix_(U, labelled)], K[np.ix_(U, U)]
    plus, total = votes[:, y == 1].sum(axis=1), votes.sum(axis=1)
    p = (1 + plus[:, None] + np.array([0 * new, new])) / (2 + total[:, None] + new)
    entropy = -p * np.log2(p) - (1 - p) * np.log2(1 - p)
    return entropy.mean(axis=1).max(axis=0)


def doubts_after(K: Array, labelled: Array, y: Array) -> Array:
    """The entropy for each candidate, supposed answer and row of the pool."""
    U = np.setdiff1d(np.arange(len(K)), labelled)
    after = [
        [vote_chances(K, np.append(labelled, x), np.append(y, a)) for a in (-1, 1)]
        for x in U
    ]
    p: Array = np.array(after)
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def futures(K: Array, labelled: Array, y: Array) -> Array:
    return np.delete(doubts_after(K, labelled, y), labelled, axis=2).mean(axis=2)


def without_the_candidate(K: Array, labelled: Array, y: Array) -> Array:
    """The slip of averaging over the rows that would be unlabelled afterwards."""
    U = np.setdiff1d(np.arange(len(K)), labelled)
    others = ~np.eye(len(U), dtype=bool)
    return (
        doubts_after(K, labelled, y)[:, :, U]
        .mean(axis=2, where=others[:, None])
        .max(axis=1)
    )


def question(rng: Rng) -> Question:
    def pool(*labels: int) -> tuple[Array, Array, Array]:
        x = rng.normal(size=len(labels) + rng.integers(3, 6))
        K = np.exp(-((x[:, None] - x) ** 2)).round(3)
        return K, rng.permutation(len(x))[: len(labels)], np.array(labels, dtype=int)

    small = (
        np.array([[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]]),
        np.array([0]),
        np.array([1]),
    )
    chances = {"That is the chance of -1.": lambda *a: 1 - vote_chances(*a)}
    doubts = {
        "The worse future is the one with more doubt.": lambda *a: futures(*a).min(axis=1),
        "Take the larger of the two futures, not their mean.": lambda *a: futures(*a).mean(
            axis=1
        ),
        "Average over the unlabelled rows only.": lambda *a: (
            doubts_after(*a).mean(axis=2).max(axis=1)
        ),
        "The candidate counts in the mean too.": without_the_candidate,
        "Use logarithms to base 2.": lambda *a: worst_doubt(*a) * np.log(2),
    }
    return Question(
        {},
        [
            Function(
                vote_chances,
                (small, [0.667, 0.6, 0.5]),
                [
                    Test("with both classes", 2, [pool(1, -1), pool(-1, 1, 1, -1)]),
                    Test("with one class, or no labels", 1, [pool(-1, -1), pool()]),
                ],
                chances,
            ),
            Function(
                worst_doubt,
                (small, [0.978, 0.959]),
                [
                    Test("with both classes", 5, [pool(1, -1), pool(-1, -1, 1, -1, 1)]),
                    Test("with one class, or no labels", 2, [pool(1, 1), pool()]),
                ],
                doubts,
            ),
        ],
    )
