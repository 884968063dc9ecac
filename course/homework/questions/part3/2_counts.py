r"""The delta method for counts.

*On paper. Reread chapter 12 from "An exact equation for the error" to "What an error costs".*

Chapter 12's argument is not tied to labels of 0 and 1. Here a label is a *count*, such as the
faults found in a part. There is one feature, and no regulariser. The label at $x$ has the mean
$e^{w_\star x}$, and its variance is equal to its mean, as for a Poisson count. Labels are
independent. A fit $w$ has the loss $e^{w x} - \text{label} \cdot w x$ on a row, and $\hat w$
makes the total loss least.

The true weight is `true_weight`. We label rows at three values of $x$: there are `repeats[i]`
rows at `sites[i]`. Follow the chapter's steps.

1. Set the derivative of the total loss to zero.
2. Write each label as its mean plus the noise $\varepsilon_i$.
3. Replace $e^{w x_i}$ by its tangent at $w_\star$.

You will reach $A \Delta \approx \sum_i \varepsilon_i x_i$, as in Eq. (12.3), where
$\Delta = \hat w - w_\star$ and the right side is the push.

(a) Find $A$. Check your formula first: 50 rows at $x = 10$, and no others, would give
`trial_information`.

(b) Find the variance of the push, and from it the standard deviation of $\hat w$.

(c) Take a validation row at $x = v$, and average its loss over its label. This is a function of
$w$, and is least at $w_\star$. Replace it by a parabola there, as for Eq. (12.8). The *excess
loss* is how much higher the parabola is at $\hat w$. Find its mean over the training labels,
summed over the two values of $v$ in `watched`.

(d) You may label one more row, at any $x$ from 0 to 20, whole or not. Which $x$ raises $A$ most?
"""

import numpy as np

from course.homework.question import Question, Rng, Value, require


def question(rng: Rng) -> Question:
    w = -int(rng.integers(15, 61)) / 100
    x, repeats = (
        np.sort(rng.choice(np.arange(1, 8), 3, replace=False)),
        10 * rng.integers(2, 9, 3),
    )
    v = np.sort(rng.choice(np.arange(2, 9), 2, replace=False))
    mean = np.exp(w * x)
    A, M = repeats @ (mean * x**2), np.exp(w * v) @ v**2
    # With few counts the tangent is no guide, and with none the fit does not exist.
    require(repeats @ mean >= 30)
    require(M / A / 2 > 0.005)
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
        {
            "true_weight": w,
            "sites": x,
            "repeats": repeats,
            "watched": v,
            "trial_information": round(5000 * np.exp(10 * w), 2),
        },
        [
            Value("information", A, 3, slips, within=2),
            Value(
                "weight_spread", A**-0.5, 2, {"That is the variance.": 1 / A}, within=0.0002
            ),
            Value("excess_loss", M / A / 2, 3, losses, within=0.0001),
            Value(
                "best_site",
                -2 / w,
                2,
                {"A row adds x² exp(wx), not x exp(wx).": -1 / w},
                within=0.02,
            ),
        ],
    )
