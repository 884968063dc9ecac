r"""What CEM sees.

*On paper. Reread "Look at the pool instead" in chapter 8, "Majority bias" in chapter 9, and
"Steps 7 to 12" in chapter 10.*

A pool has 200 unlabelled rows, and `minority_rows` says how many truly belong to the minority
class, $+1$. A learner makes two queries, and so has three models in turn: 0, 1 and 2. Model $j$
calls `claimed[j]` rows $+1$, and is right about `rightly_claimed[j]` of these. It calls the rest
$-1$. Treat the pool as the same 200 rows throughout. The numbers were picked to be awkward
for CEM.

(a) Find the CEM of each model.

(b) Find the accuracy of each model on the pool.

(c) Find COMB's reward for each of the two queries, by Eq. (10.4). The first leads from model 0
to model 1. Is the query that raised the accuracy the one that is paid more?

(d) Another model has exactly the same CEM as model 0. You know nothing else about it. Find the
lowest and the highest accuracy that it could have, in that order. First ask how many rows it
might call $+1$, remembering that $H(q)$ takes most of its values twice. Then place those rows as
badly as you can, and as well as you can.
"""

import numpy as np

from course.homework.question import Question, Rng, Value, require


def question(rng: Rng) -> Question:
    minority = int(rng.integers(30, 76))
    claimed = rng.integers(12, 96, 3)
    right = np.round(np.minimum(claimed, minority) * rng.uniform(0.5, 1, 3)).astype(int)
    q = claimed / 200
    cem = -q * np.log2(q) - (1 - q) * np.log2(1 - q)
    accuracy = (200 - minority - claimed + 2 * right) / 200
    # One query helps and one harms, and CEM has them the wrong way round.
    require(np.all(np.diff(cem) * np.diff(accuracy) < -0.002))
    require(np.prod(np.diff(cem)) < 0 and claimed[0] != minority)
    rewards = 0.5 + np.diff(np.exp(cem)) / (2 * np.e - 2)
    highest = 1 - abs(claimed[0] - minority) / 200
    one_way = [1 - (claimed[0] + minority) / 200, highest]
    return Question(
        {"minority_rows": minority, "claimed": claimed, "rightly_claimed": right},
        [
            Value("cems", cem, 2, {"Use logarithms to base 2.": cem * np.log(2)}),
            Value(
                "accuracies",
                accuracy,
                2,
                {
                    "That is precision. Count the rows rightly called -1 too.": right
                    / claimed
                },
                within=0.002,
            ),
            Value(
                "comb_rewards",
                rewards,
                3,
                {
                    "Find each CEM with logarithms to base 2.": 0.5
                    + np.diff(2**cem) / (2 * np.e - 2),
                    "The new CEM comes first in the difference.": 1 - rewards,
                    "Eq. (10.4) takes e to the power of each CEM.": 0.5
                    + np.diff(cem) / (2 * np.e - 2),
                },
                within=0.003,
            ),
            Value(
                "accuracy_range",
                [1 - highest, highest],
                3,
                {
                    "Swapping all of a model's predictions leaves its CEM as it was.": one_way
                },
                within=0.002,
            ),
        ],
    )
