r"""The greedy choice on trial.

*An experiment. Reread "The algorithm" in chapter 7, and "Which guarantees survive?" and "Where
it fails" in chapter 10.*

COMB plays the most probable arm, where EXP4 draws one. Does the best expert still end with the
most weight? Often it does, but this game was picked to be an awkward one.

There are three experts and four arms. Row `j` of `panel` is expert `j`'s advice, which never
changes. Row `t` of `payouts` holds what each arm would pay in trial `t`, of 60. Every run starts
from equal weights, and uses Eqs. (7.2) and (7.3) with $\eta = 0.3$. Give final weights scaled
to add up to 1.

(a) Find each expert's total: the sum in Eq. (7.1), before the maximum is taken.

(b) Run EXP4. So that everyone makes the same draws, use `coins`: in trial `t`, play the first
arm at which the running sum of the probabilities, `np.cumsum(p)`, is above `coins[t]`. Give the
final weights. Check your loop first: after five trials, the scaled weights should be
`weights_after_five`.

(c) Run it again, but always play the most probable arm. There are no ties. Give the final
weights, and compare their order with (a).

(d) Now a control: repeat (c), but pay 0.5 whichever arm is played. Give the final weights. What
do they say about a rising weight as evidence of good advice?

(e) Find the regret of the run in (b), and of the run in (c): the best expert's total, less the
rewards that the run won.
"""

import numpy as np

from course.homework.question import Array, Question, Rng, Value, best, require


def play(
    panel: Array, payouts: Array, coins: Array | None, divisor: int = 4
) -> tuple[Array, float]:
    """The final weights, and the rewards won. Without coins, the choice is greedy."""
    weights, won = np.full(3, 1 / 3), 0.0
    for t, rewards in enumerate(payouts):
        p = 0.7 * weights @ panel + 0.3 / 4
        if coins is None:
            arm = best(p, gap=1e-6)
        else:
            require(np.abs(np.cumsum(p) - coins[t]).min() > 1e-6)
            arm = int(np.argmax(np.cumsum(p) > coins[t]))
        weights = weights * np.exp(0.3 / divisor * panel[:, arm] * rewards[arm] / p[arm])
        weights, won = weights / weights.sum(), won + rewards[arm]
    return weights, won


def question(rng: Rng) -> Question:
    favourites = rng.permutation(4)[:3]
    panel = (12 * np.eye(4)[favourites] + rng.multinomial(8, np.ones(4) / 4, 3)) / 20
    means = rng.permutation([0.25, 0.35, 0.45, 0.8])
    payouts = np.clip(rng.normal(means, 0.15, (60, 4)), 0.1, 1).round(1)
    coins = rng.integers(1, 1000, 60) / 1000
    totals = panel @ payouts.sum(axis=0)
    greedy, greedy_won = play(panel, payouts, None)
    # The game is one in which the greedy choice starts on a poor expert, and stays there.
    require(best(totals, gap=5) != greedy.argmax())
    drawn, drawn_won = play(panel, payouts, coins)
    flat = np.full((60, 4), 0.5)
    won = np.array([drawn_won, greedy_won])
    divisor = "Eq. (7.3) divides η by the number of arms, not of experts."
    return Question(
        {
            "panel": panel,
            "payouts": payouts,
            "coins": coins,
            "weights_after_five": play(panel, payouts[:5], coins)[0].round(5),
        },
        [
            Value(
                "expert_totals", totals, 1, {"Give the totals, not the means.": totals / 60}
            ),
            Value(
                "drawn_weights",
                drawn,
                3,
                {divisor: play(panel, payouts, coins, 3)[0]},
                within=0.0005,
            ),
            Value(
                "greedy_weights",
                greedy,
                2,
                {divisor: play(panel, payouts, None, 3)[0]},
                within=0.0005,
            ),
            Value(
                "control_weights",
                play(panel, flat, None)[0],
                2,
                {divisor: play(panel, flat, None, 3)[0]},
                within=0.0005,
            ),
            Value(
                "regrets",
                totals.max() - won,
                2,
                {
                    "Compare with the best expert, not the best arm.": payouts.sum(
                        axis=0
                    ).max()
                    - won
                },
            ),
        ],
    )
