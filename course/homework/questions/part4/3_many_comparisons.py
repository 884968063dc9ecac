r"""Many comparisons at once.

*In code. Reread "Logistic Bound" and Exercises 14.1 and 14.4 in chapter 14.*

A *p-value* is the chance of a result at least as lopsided as the one seen, if two strategies are
really equally good. It is usual to claim a finding when it is below 0.05. But run twenty such
tests, and luck alone may well give you a finding. Here you write a test for one data set, and
then a guard for many.

(a) The *sign test* asks only who won each fold. `first` and `second` are two strategies' scores
on the same folds. Leave out the folds on which they are equal. Of the $N$ that remain, let $k$
be the number won by whichever strategy won fewer. The p-value is twice the chance of $k$ or
fewer heads in $N$ tosses of a fair coin, but never more than 1. If no fold remains, it is 1.
Return it. The chance of exactly $j$ heads is $\binom{N}{j} / 2^N$, and `math.comb(N, j)` gives
$\binom{N}{j}$ once you import `math`.

(b) *Holm's method* (Holm, 1979) adjusts $m$ p-values upwards. If you claim only those that are
still below 0.05, the chance of making any false claim at all is at most 0.05.

1. Sort them, smallest first. Multiply the first by $m$, the second by $m - 1$, and so on, down
   to 1.
2. Go along in that order, and replace each product by the largest so far, its own included.
3. Replace any that is above 1 by 1.

Return the adjusted values in the order in which `p` was given.
"""

import math

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test


def sign_test(first: Array, second: Array) -> float:
    from math import comb

    wins, losses = int(np.sum(first > second)), int(np.sum(first < second))
    tail = sum(comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    return min(1, 2 * tail / 2 ** (wins + losses))


def holm(p: Array) -> Array:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def uncapped(first: Array, second: Array) -> float:
    wins, losses = int(np.sum(first > second)), int(np.sum(first < second))
    if wins == losses > 0:
        return 1 + math.comb(2 * wins, wins) / 4**wins
    return sign_test(first, second)


def question(rng: Rng) -> Question:
    def folds(wins: int, losses: int, ties: int = 0) -> tuple[Array, Array]:
        signs = rng.permutation(np.repeat([1, -1, 0], [wins, losses, ties]))
        second = rng.integers(60, 90, len(signs))
        return (second + signs * rng.integers(1, 6, len(signs))) / 100, second / 100

    def shuffled(*p: float) -> tuple[Array]:
        return ((rng.permutation(p) * rng.uniform(0.8, 1.1)).round(4),)

    many, few = int(rng.integers(7, 13)), int(rng.integers(1, 5))
    signs = {
        "Double the chance: either strategy might have won.": lambda a, b: (
            sign_test(a, b) / 2
        ),
        "A p-value is never more than 1.": uncapped,
        "Leave out the folds that are tied.": lambda a, b: sign_test(a, b + 1e-9),
    }
    adjustments = {
        "Put the values back in the order given.": lambda p: np.sort(holm(p)),
        "The multiplier falls by 1 at each step.": lambda p: np.minimum(p * len(p), 1),
        "A product may not be less than an earlier one.": lambda p: np.minimum(
            p * (len(p) - np.argsort(np.argsort(p))), 1
        ),
    }
    return Question(
        {},
        [
            Function(
                sign_test,
                ((np.array([5, 6, 7, 8, 4]), np.array([4, 4, 4, 4, 4])), 0.125),
                [
                    Test("without ties", 3, [folds(many, few), folds(few, many + 2)]),
                    Test(
                        "with tied folds, or as many wins as losses",
                        2,
                        [folds(many, few + 1, 3), folds(few, few), folds(0, 0, 4)],
                    ),
                ],
                signs,
            ),
            Function(
                holm,
                ((np.array([0.04, 0.01, 0.03]),), [0.06, 0.03, 0.06]),
                [
                    Test(
                        "with values far apart",
                        2,
                        [shuffled(0.001, 0.004, 0.02, 0.09, 0.4)],
                    ),
                    Test(
                        "with close, equal and large values",
                        3,
                        [
                            shuffled(0.01, 0.011, 0.012, 0.03, 0.03, 0.2),
                            shuffled(0.02, 0.45, 0.6, 0.9),
                        ],
                    ),
                ],
                adjustments,
            ),
        ],
    )
