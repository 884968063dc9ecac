r"""What a whole batch would tell.

*In code. Reread "Splitting the doubt" and "Why the top rows make a poor batch" in chapter 17.*

The book's greedy BALD approximates the overlap within a batch. For a small committee we can find
it exactly, which is the idea of BatchBALD (Kirsch et al., 2019).

`P[k, i]` is the probability that member $k$ gives to $+1$ at row $i$. The members are equally
likely, and under each one the rows' labels are independent. A batch of $b$ rows can be labelled
in $2^b$ ways. So treat the whole batch as one question with $2^b$ possible answers. A member's
probability for an answer is the product of its probabilities for the $b$ labels.

For example, let a member give 0.9 and 0.8 to two rows. Then it gives 0.72, 0.18, 0.08 and 0.02 to
the answers $(+1, +1)$, $(+1, -1)$, $(-1, +1)$ and $(-1, -1)$. The entropy of such a distribution
$q$ is $-\sum_a q_a \log_2 q_a$, summed over the answers $a$.

(a) Return the ignorance of the batch `rows`, a list of one to six positions. That is Eq. (17.2)
for this one question: the entropy of the members' mean distribution over the $2^b$ answers, less
the mean of their own entropies. Use bits. A probability may be exactly 0 or 1, and
$0 \log 0 = 0$.

(b) Build a batch of `size` different rows, starting from none. At each step, try adding each row
that is not yet in it, and keep the one that makes the whole batch's ignorance greatest. Return
the positions in the order taken. You may assume that there are no ties.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test


def batch_ignorance(P: Array, rows: list[int]) -> float:
    joint = np.ones((len(P), 1))
    for row in rows:
        joint = np.hstack([joint * P[:, [row]], joint * (1 - P[:, [row]])])
    both = np.vstack([joint.mean(axis=0), joint])
    entropy = -np.sum(both * np.log2(np.where(both > 0, both, 1)), axis=1)
    return entropy[0] - entropy[1:].mean()


def informative_batch(P: Array, size: int) -> list[int]:
    batch: list[int] = []
    joint = np.ones((len(P), 1))
    for _ in range(size):
        # For each candidate, each member's distribution over the longer batch's answers.
        longer = np.array(
            [np.hstack([joint * p, joint * (1 - p)]) for p in P.T[:, :, None]]
        )
        both = np.concatenate([longer.mean(axis=1, keepdims=True), longer], axis=1)
        entropy = -np.sum(both * np.log2(np.where(both > 0, both, 1)), axis=2)
        ignorance = entropy[:, 0] - entropy[:, 1:].mean(axis=1)
        ignorance[batch] = -1
        batch.append(int(ignorance.argmax()))
        joint = longer[batch[-1]]
    return batch


def singly(P: Array) -> Array:
    return np.array([batch_ignorance(P, [row]) for row in range(P.shape[1])])


def question(rng: Rng) -> Question:
    def committee(members: int, rows: int) -> Array:
        return (0.01 + 0.98 * rng.beta(0.5, 0.5, (members, rows))).round(4)

    def batch(members: int, size: int) -> tuple[Array, list[int]]:
        return committee(members, 7), rng.permutation(7)[:size].tolist()

    def overlapping(members: int, rows: int, size: int) -> tuple[Array, int]:
        """A committee whose second row by ignorance is not the one to take second."""
        while True:
            P = committee(members, rows)
            if informative_batch(P, 2)[1] != np.argsort(-singly(P))[1]:
                return P, size

    P, rows = batch(4, 3)
    P[:2] = P[:2].round()
    measures = {
        "The rows' own ignorances do not add up: they overlap.": lambda P, rows: singly(P)[
            rows
        ].sum(),
        "Use logarithms to base 2.": lambda P, rows: batch_ignorance(P, rows) * np.log(2),
    }
    batches = {
        "Those are the top rows. Score the batch as a whole.": lambda P, size: np.argsort(
            -singly(P)
        )[:size],
        "Keep the order in which the rows were taken.": lambda P, size: sorted(
            informative_batch(P, size)
        ),
    }
    small = np.array([[1, 0.9, 0.8], [1, 0.9, 0.2], [0, 0.1, 0.8], [0, 0.1, 0.2]])
    return Question(
        {},
        [
            Function(
                batch_ignorance,
                ((small, [0, 2]), 1.278),
                [
                    Test("for one row", 1, [batch(3, 1), batch(5, 1)]),
                    Test("for several rows", 3, [batch(3, 2), batch(4, 3), batch(5, 6)]),
                    Test(
                        "with members that are certain", 2, [(P, rows), (P.round(), rows)]
                    ),
                ],
                measures,
            ),
            Function(
                informative_batch,
                ((small, 2), [0, 2]),
                [
                    Test("for two rows", 2, [overlapping(k, 9, 2) for k in (3, 4, 6)]),
                    Test("for more", 2, [overlapping(6, 10, size) for size in (4, 5)]),
                ],
                batches,
            ),
        ],
    )
