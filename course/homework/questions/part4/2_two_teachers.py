r"""A careful teacher, or a hasty one?

*On paper. Reread "What one label teaches" and "Boundary Variance" in chapter 15.*

Three rows are unlabelled, and make up $\mathcal U$. `covariance` is the matrix $C$ among them,
and `doubts` holds their doubts. The *weighted variance* is
$\sum_v \mathrm{doubt}(v) \, C(v, v)$, and a gain is a fall in it. Keep the doubts fixed, and do
not rescale the gains.

There are two teachers. The careful one's labels have noise of variance $\lambda = 0.5$, and the
hasty one's $\lambda = 2$. Each label's noise is independent of the rest.

(a) Find the gain of each row, by Eq. (15.5), if the hasty teacher labels it.

(b) The hasty teacher labels the row with the largest gain. Find the three variances $C(v, v)$
afterwards, by Eq. (15.2).

(c) One careful label costs as much as two hasty ones. Go back to the start, and take that same
row. Find the total gain from one careful label of it, and the total gain from two hasty labels
of it, in that order. Two labels of one row tell you exactly as much as their mean does. So
treat them as one label, and first find the variance of the noise in that mean.

(d) Go back to the start once more. How much weighted variance would be left if that row's
label had no noise at all?
"""

import numpy as np

from course.homework.question import Question, Rng, Value, best, require


def question(rng: Rng) -> Question:
    root = rng.normal(size=(3, 4))
    C, doubts = (root @ root.T / 2).round(1), rng.integers(1, 11, 3) / 10
    require(np.linalg.eigvalsh(C)[0] > 0.2 and C.min() > 0 and C.max() < 4)
    variances, top = np.diag(C), doubts @ C**2
    gains = top / (variances + 2)
    row = best(gains, gap=0.05)
    require(row != doubts.argmax())
    drops, careful = C[row] ** 2 / (variances[row] + 2), top[row] / (variances[row] + 0.5)
    slips = {
        "Weight by the doubt of each row v, not of the candidate.": doubts
        * (C**2).sum(axis=0)
        / (variances + 2),
        "Square the covariances.": doubts @ C / (variances + 2),
        "Add λ to the divisor.": top / variances,
    }
    twice = {"The second label teaches less than the first.": [careful, 2 * gains[row]]}
    exact = top[row] / variances[row]
    return Question(
        {"covariance": C, "doubts": doubts},
        [
            Value("hasty_gains", gains, 3, slips),
            Value(
                "variances_after",
                variances - drops,
                2,
                {"Those are the drops. Subtract them.": drops},
            ),
            Value(
                "gains_for_the_money", [careful, top[row] / (variances[row] + 1)], 3, twice
            ),
            Value(
                "variance_left",
                doubts @ variances - exact,
                2,
                {"That is the gain, not what is left.": exact},
            ),
        ],
    )
