r"""Advice by rank.

*In code. Reread "The twelve steps" and "What β and α do" in chapter 10, and "The algorithm" in
chapter 7.*

COMB stretches an expert's scores, so one freak score can squash all the others together. Here
are two changes to COMB. The first uses only the *order* of the scores. The second lets an
expert that has fallen behind come back. It is the *fixed share* of Herbster and Warmuth (1998).

(a) Turn one expert's `scores` into advice. Higher scores are better. The best row has the rank
0, the next the rank 1, and so on. A row of rank $r$ gets the weight $\text{decay}^r$, where
`decay` is between 0 and 1. Rows with equal scores take up a run of ranks, and share the total
weight of that run equally. A score of `np.nan` means that the row was not scored: it has no
rank, and gets 0. At least one row is scored. Return the weights, scaled to add up to 1, in the
rows' own order.

(b) Write one update of the experts' weights. `advice` has a row for each of the $k$ experts and
a column for each of the $m$ arms. `weights` are positive, but need not add up to 1. The arm
`arm` was played, and paid `reward`.

1. Find the probabilities by Eq. (7.2), and update the weights by Eq. (7.3).
2. Scale the weights to add up to 1.
3. Each expert gives away the fraction `share` of its weight, split equally among the *other*
   $k - 1$. There are at least two experts.

Return the new weights.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test


def rank_advice(scores: Array, decay: float) -> Array:
    ranked = -np.sort(-scores[~np.isnan(scores)])
    weights = decay ** np.arange(len(ranked))
    advice = [0 if np.isnan(score) else weights[ranked == score].mean() for score in scores]
    return np.array(advice) / weights.sum()


def shared_weights(
    weights: Array, advice: Array, arm: int, reward: float, eta: float, share: float
) -> Array:
    k, m = advice.shape
    chance = (1 - eta) * weights @ advice[:, arm] / weights.sum() + eta / m
    new = weights * np.exp(eta / m * advice[:, arm] * reward / chance)
    new /= new.sum()
    return (1 - share) * new + share * (1 - new) / (k - 1)


def by_rank(ranks: Array, decay: float) -> Array:
    return decay**ranks / np.sum(decay**ranks)


def question(rng: Rng) -> Question:
    def scores(*values: float) -> tuple[Array, float]:
        scaled = rng.permutation(values) * (rng.integers(2, 9) / 2) - rng.integers(20)
        return scaled, rng.integers(3, 9) / 10

    def trial(
        k: int, m: int, share: float
    ) -> tuple[Array, Array, int, float, float, float]:
        advice = rng.multinomial(100, np.ones(m) / m, k) / 100
        weights, reward = rng.uniform(0.5, 4, k).round(2), rng.integers(3, 10) / 10
        return weights, advice, int(rng.integers(m)), reward, rng.integers(2, 7) / 10, share

    ranks = {
        "The highest score has the rank 0.": lambda s, decay: rank_advice(-s, decay),
        "argsort gives the rows in order, not each row's rank.": lambda s, decay: by_rank(
            np.argsort(-s), decay
        ),
        "Equal scores share their weight.": lambda s, decay: by_rank(
            np.argsort(np.argsort(-s, kind="stable")), decay
        ),
        "Equal scores do not all take their best rank.": lambda s, decay: by_rank(
            (s > s[:, None]).sum(axis=1), decay
        ),
    }
    updates = {
        "An expert gives nothing back to itself.": lambda w, a, i, g, eta, share: (
            shared_weights(w, a, i, g, eta, share * (len(w) - 1) / len(w))
        ),
        "Divide η by m, not by k.": lambda w, a, i, g, eta, share: shared_weights(
            w, a, i, g * a.shape[1] / len(w), eta, share
        ),
    }
    small = (
        np.array([3.0, 1.0]),
        np.array([[0.8, 0.2, 0.0], [0.0, 0.5, 0.5]]),
        0,
        1.0,
        0.3,
        0.1,
    )
    return Question(
        {},
        [
            Function(
                rank_advice,
                ((np.array([2, 9, np.nan, 2]), 0.5), [0.214, 0.571, 0, 0.214]),
                [
                    Test(
                        "with distinct scores",
                        2,
                        [scores(0, 1, 2, 5, 90), scores(1, 3, 4, 7, 8, 9)],
                    ),
                    Test("with ties", 2, [scores(1, 4, 4, 4, 6, 6), scores(3, 3, 3)]),
                    Test("with rows not scored", 1, [scores(np.nan, 1, 5, np.nan, 2)]),
                ],
                ranks,
            ),
            Function(
                shared_weights,
                (small, [0.722, 0.278]),
                [
                    Test("with share=0", 2, [trial(3, 5, 0.0), trial(4, 2, 0.0)]),
                    Test("with sharing", 3, [trial(3, 4, 0.1), trial(5, 3, 0.25)]),
                ],
                updates,
            ),
        ],
    )
