r"""EXP3's log, with a gap.

*On paper. Reread "The algorithm" and "Two trials by hand" in chapter 6.*

EXP3 played three arms, starting from weights of 1, and kept a log of the game. The log gives
$\eta$ as `game_eta`. In the first two trials EXP3 played the arms
`game_arms`, and won the rewards `game_rewards`.

(a) Find each arm's estimated total $\hat G_i$ after these two trials: the sum of its estimates
from Eq. (6.2). Take the trials in turn, since each has its own probabilities. The rest of the
question builds on this part, so check it before you go on.

(b) Find the three probabilities for the third trial.

(c) In the third trial it played the arm that it had not yet tried. The reward is torn off the
log, but the next line survives: in the fourth trial, that arm had the probability
`later_chance`. What was the reward? Work backwards: from that probability to the arm's weight,
from the weight to its estimate, and from the estimate to the reward. The other two weights did
not change in the third trial.

(d) Go back to the third trial, before its arm is drawn. Suppose that every arm would pay 1.
Each estimate $\hat g_i$ then takes one of two values, by whether its arm is drawn, and has the
mean 1. Find the standard deviation of each.
"""

import numpy as np

from course.homework.question import Array, Question, Rng, Value


def question(rng: Rng) -> Question:
    eta = float(rng.choice([0.3, 0.36, 0.45, 0.54, 0.6]))
    arms, rewards = rng.permutation(3), rng.integers(25, 100, 3) / 100

    def chances(totals: Array) -> Array:
        weights = np.exp(eta * totals / 3)
        return (1 - eta) * weights / weights.sum() + eta / 3

    totals = [np.zeros(3)]
    for arm, reward in zip(arms, rewards, strict=True):
        totals.append(totals[-1] + np.eye(3)[arm] * reward / chances(totals[-1])[arm])
    p, won = chances(totals[2]), rewards[:2] @ np.eye(3)[arms[:2]]
    estimates = {
        "Divide each reward by the chance that its arm had.": won,
        "The probabilities had changed by the second trial.": 3 * won,
    }
    probabilities = {
        "Mix in the even share η / m, by Eq. (6.4).": (p - eta / 3) / (1 - eta),
        "The exponent is divided by the number of arms.": chances(3 * totals[2]),
    }
    later = round(chances(totals[3])[arms[2]], 5)
    return Question(
        {
            "game_eta": eta,
            "game_arms": arms[:2],
            "game_rewards": rewards[:2],
            "later_chance": later,
        },
        [
            Value("estimated_totals", totals[2], 3, estimates, within=0.01),
            Value("third_chances", p, 2, probabilities, within=0.002),
            Value(
                "torn_reward",
                rewards[2],
                3,
                {
                    "That is the estimate. Multiply it by the arm's chance.": totals[3][
                        arms[2]
                    ]
                },
                within=0.01,
            ),
            Value(
                "estimate_spreads",
                np.sqrt(1 / p - 1),
                2,
                {
                    "Those are the variances.": 1 / p - 1,
                    "Subtract the square of the mean.": np.sqrt(1 / p),
                },
                within=0.01,
            ),
        ],
    )
