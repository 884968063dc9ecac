r"""Searching when some places are likelier.

*On paper. Reread "Ten tests or hundreds" in chapter 1.*

Seven water samples are sorted by their readings. The threshold lies in one of eight places,
numbered 0 to 7 from left to right, with one sample between each two neighbouring places.
Testing a sample tells you whether the threshold lies to its left or its right. Tests are
never wrong.

Binary search treats the places alike, and always needs three tests. But you have records:
`past_wells[i]` counts the wells whose threshold lay in place $i$. Take the chance of a place
to be its share of these wells.

(a) The *halving* strategy looks at the places that are still possible, and tests the sample
that splits their total chance most evenly. It stops when one place is left. There are no
ties here. For each of the eight places in order, how many tests does it make if the
threshold is there? It helps to draw the tree. As a check, if place $i$ needs $n_i$ tests,
the eight values of $2^{-n_i}$ add up to 1.

(b) How many tests does halving make on average, by the chances above?

(c) A colleague tests the samples from left to right, and stops as soon as only one place is
possible. How many tests does that take on average?

(d) No strategy can average fewer tests than the entropy of the chances,
$-\sum_i p_i \log_2 p_i$, because an answer holds at most one bit. Find this entropy, and see
how near halving comes.
"""

import numpy as np

from course.homework.question import Array, Question, Rng, Value, best, require


def halving(wells: Array) -> list[int]:
    if len(wells) == 1:
        return [0]
    unevenness = np.abs(2 * np.cumsum(wells)[:-1] - wells.sum())
    cut = best(-unevenness, gap=1) + 1
    return [tests + 1 for tests in halving(wells[:cut]) + halving(wells[cut:])]


def question(rng: Rng) -> Question:
    wells = 1 + rng.multinomial(92, rng.dirichlet(np.full(8, 0.7)))
    p, tests = wells / 100, np.array(halving(wells))
    require(p @ tests < 2.85 and wells.max() < 50)
    entropy = -p @ np.log2(p)
    return Question(
        {"past_wells": wells},
        [
            Value(
                "halving_tests",
                tests,
                4,
                {"You split the places evenly, not their chances.": [3] * 8},
            ),
            Value(
                "halving_mean",
                p @ tests,
                2,
                {"Weight each place by its chance.": tests.mean()},
            ),
            Value(
                "scanning_mean",
                p @ np.minimum(np.arange(1, 9), 7),
                2,
                {
                    "The seventh test settles both of the last two places.": p
                    @ np.arange(1, 9)
                },
                within=0.002,
            ),
            Value(
                "fewest_tests",
                entropy,
                2,
                {"Use logarithms to base 2.": entropy * np.log(2)},
            ),
        ],
    )
