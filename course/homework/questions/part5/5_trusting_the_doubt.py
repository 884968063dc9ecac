r"""How far to trust the model's doubt.

*An experiment. Reread "Weighted labels on a stream" and "An unbiased estimate from a pool" in
chapter 19.*

We want a fixed model's error rate on a pool of $n = 40$ rows. `mistakes` is 1 where the model is
wrong, and `model_doubt` is its doubt about each row. A real tester cannot see `mistakes`. You
can, so you can work out exactly how well a way of testing would do. Do not simulate.
The pool is made up, and has a trap in it.

We draw $T = 10$ rows independently, *with* replacement. A share $s$ of the chance is spread
evenly, and the rest follows the doubt. So in each draw, row $i$ has the chance

$$
p_i = (1 - s) \, \frac{\mathrm{doubt}_i}{\sum_j \mathrm{doubt}_j} + \frac{s}{n}.
$$

A drawn row has the loss $L_i$, which is `mistakes[i]`. The *plain* estimate is the mean of the
ten losses. The *weighted* estimate is the mean of the ten values $L_i / (n p_i)$.

(a) Take $s = 0$. Find the expected value of the plain estimate, and that of the weighted one, in
that order.

(b) Find the standard deviation of the weighted estimate for $s = 0$, $0.25$, $0.5$, $0.75$ and
$1$. The last is random sampling.

Begin with one draw. Its value is $L_i / (n p_i)$ with the chance $p_i$, so a sum over the rows
gives its mean, and another gives its mean square. Its variance is the mean square, less the
square of the mean. Then go from one draw to the mean of ten independent ones.

(c) One row is to blame for most of the variance at $s = 0$: the one with the largest value. Suppose
that the model had been right there, with the same doubt. Find the weighted estimate's standard
deviation for $s = 0$ and for $s = 1$. Change a copy of `mistakes`, so that running (a) and (b)
again does not spoil them. What kind of row was it, and would the tester have known?

(d) Return to the real `mistakes`. With $s = 0$, what is the chance that none of the ten draws
is that row? Such a test would give no sign of how unreliable its method is.
"""

import numpy as np

from course.homework.question import Array, Question, Rng, Value, require


def spread(losses: Array, doubt: Array, share: float) -> float:
    p = (1 - share) * doubt / doubt.sum() + share / 40
    return np.sqrt((np.sum(losses / (40**2 * p)) - losses.mean() ** 2) / 10)


def question(rng: Rng) -> Question:
    doubt = (0.01 + 0.49 * rng.beta(0.5, 1.2, 40)).round(2)
    others = (rng.random(40) < 1.3 * doubt).astype(int) * (doubt > 0.15)
    culprit = rng.choice(np.argsort(doubt)[:12])
    losses, p = others + (np.arange(40) == culprit), doubt / doubt.sum()
    require(others.sum() >= 4 and 1 / p[culprit] > 1.5 * np.sum(others / p))
    spreads = np.array([spread(losses, doubt, share) for share in np.linspace(0, 1, 5)])
    without = np.array([spread(others, doubt, share) for share in (0, 1)])
    one_draw = "That is the spread of one draw. The estimate is a mean of ten."
    slips = {one_draw: spreads * 10**0.5, "Those are the variances.": spreads**2}
    return Question(
        {"model_doubt": doubt, "mistakes": losses},
        [
            Value(
                "expected_estimates",
                [p @ losses, losses.mean()],
                2,
                {"The plain estimate favours the doubtful rows.": [losses.mean()] * 2},
                within=0.001,
            ),
            Value("weighted_spreads", spreads, 4, slips, within=0.001),
            Value(
                "spreads_without", without, 2, {one_draw: without * 10**0.5}, within=0.001
            ),
            Value(
                "chance_unseen",
                (1 - p[culprit]) ** 10,
                2,
                {"There are ten draws.": 1 - p[culprit]},
                within=0.0002,
            ),
        ],
    )
