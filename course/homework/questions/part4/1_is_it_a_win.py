r"""Is it a win?

*On paper. Reread "Logistic Bound" and Exercise 14.4 in chapter 14.*

Two strategies ran on the same six folds. `ours` and `theirs` count the test rows that each got
right, fold by fold. A *lead* is ours minus theirs on one fold. Treat the folds as independent.
Every standard deviation here divides by $N - 1$, where $N = 6$.

(a) Find the paired $t$: the mean lead, divided by its standard error. That error is the
standard deviation of the leads, over $\sqrt N$.

(b) A reviewer ignores the pairing. They find the standard error of each strategy's mean, and
take the root of the sum of their squares as the error of the difference. What $t$ do they get?
To keep the squares small, subtract 160 from every count. That changes no standard deviation.

(c) If the strategies were equally good, each lead would be as likely to have the other sign.
There are $2^6 = 64$ ways to give signs to the six leads, keeping their sizes. In what share of
these is the total at least as far from 0 as the real total, in either direction? The real signs
count as one of the ways. This share is the *p-value* of a permutation test.

You need not list all 64. Start with every sign positive. Making some leads negative lowers the
total by twice the sum of their sizes. So count the sets of folds, the empty one too, that can be
negative and leave the total at least as high as the real one. Two folds with leads of one size
are still two folds. Then think about the totals below 0.

(d) Suppose that the leads' mean and standard deviation stayed as they are with more folds. What
is the least number of folds at which the paired $t$ would be 5 or more? Work from (a) unrounded.
"""

from itertools import product

import numpy as np

from course.homework.question import Question, Rng, Value, require

SIGNS = np.array(list(product([-1, 1], repeat=6)))


def question(rng: Rng) -> Question:
    theirs, leads = rng.integers(140, 181, 6), rng.integers(-4, 10, 6)
    require(np.all(leads != 0) and leads.min() < 0 < leads.sum())
    ours = theirs + leads
    t = leads.mean() / leads.std(ddof=1) * 6**0.5
    unpaired = leads.mean() / np.sqrt((ours.var(ddof=1) + theirs.var(ddof=1)) / 6)
    totals = np.abs(SIGNS @ leads)
    share, folds = np.mean(totals >= leads.sum()), 6 * (5 / t) ** 2
    require(0.6 < t < 2.3 and 0.15 < folds % 1 < 0.85)
    divisor = "Divide by N - 1 in a standard deviation."
    shares = {
        "Count both directions.": share / 2,
        "Count the totals that equal ours too.": np.mean(totals > leads.sum()),
    }
    return Question(
        {"ours": ours, "theirs": theirs},
        [
            Value(
                "paired_t",
                t,
                2,
                {divisor: t * 1.2**0.5, "Divide the standard deviation by √N.": t / 6**0.5},
                within=0.01,
            ),
            Value("unpaired_t", unpaired, 2, {divisor: unpaired * 1.2**0.5}),
            Value("share_as_extreme", share, 4, shares, within=0.002),
            Value(
                "folds_needed",
                int(np.ceil(folds)),
                2,
                {
                    "Round up.": int(folds),
                    "t grows as the square root of N.": int(np.ceil(30 / t)),
                },
            ),
        ],
    )
