r"""What a wrong fit costs.

*An experiment. Reread "Where it fails" in chapters 12 and 13.*

The Logistic Bound judges a batch by $J$ at the fitted weights, because it does not know the true
ones. Here you know both: `w_fitted` and `w_true`.

`clinic` is a pool of 14 rows with three features. None is labelled, and $\mu = 0.1$. A batch's $J$
*at* some weights is Eq. (13.1), with each row's $D$ found from those weights, and with $M$ summed
over all 14 rows.

There are only 364 batches of three different rows, so you can try them all with
`itertools.combinations`. List a batch's positions in increasing order. There are no ties. Check
your $J$ first: at `w_fitted`, the batch of rows 0, 1 and 2 has `first_batch_j`.

(a) Which batch has the least $J$ at `w_fitted`?

(b) Which batch has the least $J$ at $w = 0$? Every $D$ is then $1/4$, so this is the batch that
TED would seek, with the regulariser $4 \mu$.

(c) Find $J$ at `w_true` for four batches, in this order: your answer to (a); your answer to (b);
the three rows nearest the fitted boundary, on either side, which Uncertainty would ask; and the
batch that is best at `w_true`.

(d) Find the mean $J$ at `w_true` over all 364 batches, which is what a random batch gives on
average. Which of the Logistic Bound, TED and Uncertainty beat it?
"""

from itertools import combinations

import numpy as np

from course.homework.question import Array, Question, Rng, Value, best, ranking, require

BATCHES = np.array(list(combinations(range(14), 3)))


def criteria(X: Array, w: Array, power: int = 1) -> Array:
    """J for every batch."""
    Z = X / (2 * np.cosh(X @ w / 2))[:, None] ** power
    A = 0.1 * np.eye(3) + Z[BATCHES].transpose(0, 2, 1) @ Z[BATCHES]
    return np.trace(Z.T @ Z @ np.linalg.inv(A), axis1=1, axis2=2)


def question(rng: Rng) -> Question:
    X, true = rng.normal(0, 1.5, (14, 3)).round(1), rng.normal(0, 1, 3).round(1)
    fitted = (true + rng.normal(0, 0.6, 3)).round(1)
    at_fit, at_truth = criteria(X, fitted), criteria(X, true)
    bound, ted = best(-at_fit, gap=0.01), best(-criteria(X, np.zeros(3)), gap=0.01)
    nearest = sorted(ranking(-np.abs(X @ fitted), gap=0.005, count=3))
    chosen = [bound, ted, BATCHES.tolist().index(nearest), int(at_truth.argmin())]
    require(len(set(chosen)) == 4)
    squared = "Weight the rows by the square root of D, not by D."
    return Question(
        # Adding 0 turns -0.0 into 0.0.
        {
            "clinic": X + 0,
            "w_fitted": fitted + 0,
            "w_true": true + 0,
            "first_batch_j": round(at_fit[0], 4),
        },
        [
            Value(
                "fitted_batch",
                BATCHES[bound],
                3,
                {"The learner knows only w_fitted.": BATCHES[at_truth.argmin()]},
            ),
            Value(
                "ted_batch",
                BATCHES[ted],
                2,
                {"Weight the rows using w = 0.": BATCHES[bound]},
            ),
            Value(
                "true_js",
                at_truth[chosen],
                3,
                {
                    "Judge all four batches at w_true.": at_fit[chosen],
                    squared: criteria(X, true, 2)[chosen],
                },
            ),
            Value(
                "random_j",
                at_truth.mean(),
                2,
                {"Judge the batches at w_true.": at_fit.mean()},
            ),
        ],
    )
