r"""The delta method for counts.

*On paper. Reread chapter 12 from "An exact equation for the error" to "What an error costs".*

Chapter 12's argument is not tied to labels of 0 and 1. Here a label is a *count*, such as the
faults found in a part. There is one feature, and no regulariser. The label at $x$ has the mean
$e^{w_\star x}$, and its variance is equal to its mean. Labels are independent. A fit $w$ has
the loss $e^{w x} - \text{label} \cdot w x$ on a row, and $\hat w$ makes the total loss least.

The true weight is `true_weight`. We label `repeats[i]` rows at each of the three points
`sites[i]`. Follow the chapter's steps: set the derivative to zero, put each label as its mean
plus noise, and replace the curve by its tangent at $w_\star$. You will reach
$A \Delta \approx \text{push}$, where $\Delta = \hat w - w_\star$ and the push is a sum of noise
terms, as in Eq. (12.3).

(a) Find $A$.

(b) Find the standard deviation of $\hat w$, by this approximation.

(c) The mean loss at a row $v$ is least at $w_\star$. Replace it by a parabola there, as for
Eq. (12.8). Find the mean excess loss that $\Delta$ causes, summed over the two rows
`watched`.

(d) You may label one more row, at any $x$ from 0 to 20. Which $x$ raises $A$ most?
"""

import numpy as np

from course.homework.question import Question, Rng, Value


def question(rng: Rng) -> Question:
    w = -int(rng.integers(15, 61)) / 100
    x, repeats = (
        np.sort(rng.choice(np.arange(1, 8), 3, replace=False)),
        rng.integers(2, 9, 3),
    )
    v = np.sort(rng.choice(np.arange(2, 9), 2, replace=False))
    mean = np.exp(w * x)
    A, M = repeats @ (mean * x**2), np.exp(w * v) @ v**2
    slips = {
        "Count every row at each site.": mean @ x**2,
        "The slope here is exp(wx), not σ′(wx).": repeats @ (mean / (1 + mean) ** 2 * x**2),
        "Each row adds its slope times x squared.": repeats @ (mean * x),
    }
    losses = {
        "The parabola has a factor of one half.": M / A,
        "Weight each watched row by the curvature there.": v @ v / A / 2,
    }
    return Question(
        {"true_weight": w, "sites": x, "repeats": repeats, "watched": v},
        [
            Value("information", A, 3, slips, within=0.05),
            Value(
                "weight_spread", A**-0.5, 2, {"That is the variance.": 1 / A}, within=0.001
            ),
            Value("excess_loss", M / A / 2, 3, losses, within=0.0005),
            Value(
                "best_site",
                -2 / w,
                2,
                {"A row adds x² exp(wx), not x exp(wx).": -1 / w},
                within=0.02,
            ),
        ],
    )
