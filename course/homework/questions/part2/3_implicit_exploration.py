r"""Trading bias for calm.

*In code. Reread "Estimating what you did not see" and "The algorithm" in chapter 6.*

EXP3's estimate is unbiased, but it is huge when a rare arm is played. EXP3-IX, due to Kocák,
Neu, Valko and Munos (2014), accepts some bias to tame it. (IX stands for *implicit exploration*.)
It works with *losses* $\ell_i$ from 0 to 1, where less is better, and it adds a constant
$\kappa \ge 0$ to the divisor:

$$
\hat \ell_i = \begin{cases} \ell_i / (p_i + \kappa) & \text{if arm } i \text{ was played,} \\
0 & \text{otherwise.} \end{cases}
$$

Unlike Eq. (6.4), it shares out no probability evenly. Let $\hat L_i$ be the sum of arm $i$'s
estimates so far, which starts at 0. A setting above 0, `rate`, says how fast it learns:

$$
p_i = \frac{\exp(-\text{rate} \cdot \hat L_i)}{\sum_j \exp(-\text{rate} \cdot \hat L_j)}.
$$

(a) In one trial, the arms have the probabilities `p`, all above 0, and the true losses
`losses`. Return the mean squared error of each arm's estimate,
$\mathbb E (\hat \ell_i - \ell_i)^2$, where the mean is over the draw of the arm. Work it out
exactly; do not simulate. Then try a rare arm, and see whether $\kappa = 0$ is best.

(b) Replay a game of `m` arms from its log. In trial `t` the player drew `arms[t]`, and lost
`losses[t]`. Return the probabilities for the trial after the last. It must work for long games
too, in which $\exp(-\text{rate} \cdot \hat L_i)$ rounds to 0 for every arm. For those, ask what
happens to $p$ if you take the same number away from every $\hat L_i$.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test, require


def squared_errors(p: Array, losses: Array, kappa: float) -> Array:
    return p * (losses / (p + kappa) - losses) ** 2 + (1 - p) * losses**2


def replay(arms: Array, losses: Array, m: int, rate: float, kappa: float) -> Array:
    totals, p = np.zeros(m), np.full(m, 1 / m)
    for arm, loss in zip(arms, losses, strict=True):
        totals[arm] += loss / (p[arm] + kappa)
        weights = np.exp(-rate * (totals - totals.min()))
        p = weights / weights.sum()
    return p


def underflowing(arms: Array, losses: Array, m: int, rate: float, kappa: float) -> Array:
    """The slip of following the formula to the letter."""
    totals, p = np.zeros(m), np.full(m, 1 / m)
    for arm, loss in zip(arms, losses, strict=True):
        totals[arm] += loss / (p[arm] + kappa)
        p = np.exp(-rate * totals) / np.exp(-rate * totals).sum()
    return p


def long_game(rng: Rng) -> tuple[Array, Array, int, float, float]:
    """Playing the likeliest arm keeps the totals close, so rounding errors do not grow."""
    losses, totals, arms = rng.uniform(0.7, 1, 1800).round(2), np.zeros(3), []
    for loss in losses:
        p = np.exp(totals.min() - totals)
        arms.append(int(p.argmax()))
        totals[arms[-1]] += loss / (p.max() / p.sum() + 0.1)
    require(np.exp(-totals).max() == 0)
    game = np.array(arms), losses, 3, 1.0
    # Both slips tend to end with everything on one arm. The feedback must tell them apart.
    require(not np.allclose(underflowing(*game, 0.1), replay(*game, 0)))
    return *game, 0.1


def question(rng: Rng) -> Question:
    def trial(m: int, kappa: float) -> tuple[Array, Array, float]:
        p = (1 + rng.multinomial(100 - m, rng.dirichlet(np.ones(m)))) / 100
        return p, rng.uniform(0.1, 1, m).round(2), kappa

    def game(m: int, kappa: float) -> tuple[Array, Array, int, float, float]:
        return rng.integers(m - 1, size=6), rng.random(6).round(2), m, 0.15, kappa

    errors = {
        "When the arm is not played, its estimate is 0. Count that.": lambda p, loss, k: (
            p * (loss / (p + k) - loss) ** 2
        ),
        "That is the variance. Add the square of the bias.": lambda p, loss, k: (
            p * (1 - p) * (loss / (p + k)) ** 2
        ),
    }
    games = {
        "The weights round to 0. Subtract the least total from each total.": underflowing,
        "These are losses, so the exponent is negative.": lambda a, loss, m, rate, k: (
            replay(a, loss, m, -rate, k)
        ),
        "Add κ to the divisor.": lambda a, loss, m, rate, _: replay(a, loss, m, rate, 0),
        "Update the probabilities after the last trial too.": lambda a, loss, *rest: replay(
            a[:-1], loss[:-1], *rest
        ),
    }
    return Question(
        {},
        [
            Function(
                squared_errors,
                ((np.array([0.1, 0.9]), np.array([1.0, 0.5]), 0.1), [2.5, 0.025]),
                [
                    Test("with κ = 0", 1, [trial(3, 0.0)]),
                    Test("with κ above 0", 3, [trial(4, 0.05), trial(2, 0.3)]),
                ],
                errors,
            ),
            Function(
                replay,
                ((np.array([0, 1]), np.array([0.6, 0.3]), 2, 0.5, 0.1), [0.427, 0.573]),
                [
                    Test("in short games", 4, [game(3, 0.1), game(5, 0.25), game(4, 0.05)]),
                    Test("in a long game", 2, [long_game(rng)]),
                ],
                games,
            ),
        ],
    )
