r"""The winner's curse.

*An experiment. Reread "A suspect: the buffer" in chapter 14, and "Your own strategy" in
chapter 16.*

A researcher tries 12 variants of a strategy on 8 data sets, and reports the best. In `trials`,
each row is a variant, each column is a data set, and each entry is a deficiency, so lower is
better. The table is simulated. To *choose* on some sets is to take the variant with the lowest
mean on them. There are no ties.

(a) Choose on all eight sets. What mean deficiency does the researcher report?

(b) Leave out each set in turn, and choose on the other seven. List the chosen variant's
deficiency on the set that was left out, for each of the eight, in the columns' order.
Compare their mean with (a).

(c) There are 70 ways to pick four sets to choose on, leaving four to judge on;
`itertools.combinations` lists them. For each way, find the chosen variant's mean on the choosing
sets, and its mean on the judging sets. Give the average of each over the 70 ways, in that order.

(d) Does trying more variants deepen the curse? The *optimism* is the second number of (c) minus
the first. Find it when only the first 2 variants are tried (`trials[:2]`), then the first 4, and
then the first 8. One table is a small sample, so yours may not show a steady trend. What would
the optimism be if only one variant were tried?
"""

from itertools import combinations

import numpy as np

from course.homework.question import Array, Question, Rng, Value, best


def choose_and_judge(table: Array, size: int) -> Array:
    """For each way to pick the choosing sets, the winner's mean on them and on the rest."""
    results = []
    for sets in combinations(range(8), size):
        means = table[:, sets].mean(axis=1)
        winner = best(-means, gap=1e-6)
        results.append([means[winner], np.delete(table[winner], sets).mean()])
    return np.array(results)


def question(rng: Rng) -> Question:
    ease, merit = rng.uniform(0.5, 0.95, 8), rng.normal(0, 0.02, (12, 1))
    table = (ease + merit + rng.normal(0, 0.09, (12, 8))).round(3)
    winner = table[best(-table.mean(axis=1), gap=0.001)]
    left_out = choose_and_judge(table, 7)[::-1, 1]
    halves = choose_and_judge(table, 4).mean(axis=0)
    optimism = np.array([np.diff(choose_and_judge(table[:k], 4)).mean() for k in (2, 4, 8)])
    return Question(
        {"trials": table},
        [
            Value(
                "reported",
                winner.mean(),
                1,
                {
                    "Choose one variant for all the sets.": table.min(axis=0).mean(),
                    "A lower deficiency is better.": table.mean(axis=1).max(),
                },
                within=0.001,
            ),
            Value(
                "left_out",
                left_out,
                3,
                {"Choose afresh each time, without the set left out.": winner},
                within=0.001,
            ),
            Value(
                "choosing_and_judging",
                halves,
                3,
                {"Give the choosing sets' mean first.": halves[::-1]},
                within=0.001,
            ),
            Value(
                "optimism",
                optimism,
                3,
                {"Subtract the choosing mean from the judging mean.": -optimism},
                within=0.001,
            ),
        ],
    )
