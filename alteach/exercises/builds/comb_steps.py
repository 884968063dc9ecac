"""Judges one trial of COMB, step by step."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from alteach.arrays import Floats, Labels, Rows
from alteach.exercises.checking import (
    require,
    require_numbers,
    require_rows,
)
from alteach.exercises.mistakes import require_right
from alteach.plain.cem import split_entropy
from alteach.plain.comb import effective_pool, rescale, sharpen, utility
from alteach.plain.exp3 import reweigh
from alteach.plain.exp4 import estimates, probabilities

_PARTS = "advice, arms, p, reward, weights"


class Case(NamedTuple):
    """What a trial is given. `after(i)` is the predictions once row i is labelled."""

    scores: Floats
    weights: Floats
    before: Labels
    after: Callable[[int], Labels]
    eta: float
    alpha: float
    beta: float


class Played(NamedTuple):
    """What a trial returned, and the row that it asked."""

    advice: Any
    arms: Any
    p: Any
    reward: Any
    weights: Any
    row: int


def advice_from(scores: Floats, beta: float) -> Floats:
    return np.array([sharpen(rescale(row), beta) for row in scores])


def cem_of(predicted: Labels) -> float:
    return split_entropy(predicted, np.array([-1, 1]))


def play(comb_trial: Callable[..., Any], case: Case) -> Played:
    asked: list[int] = []

    def ask(row: Any) -> Labels:
        require(not asked, "Step 7: call ask only once. Each call costs a label.")
        among = len(case.before)
        (position,) = require_rows([row], 1, among, "Step 7: as the one row to ask,")
        asked.append(int(position))
        return case.after(asked[0]).copy()

    arrays = case.scores.copy(), case.weights.copy(), case.before.copy()
    with np.errstate(all="ignore"):
        got = comb_trial(*arrays, ask, case.eta, case.alpha, case.beta)
    require(got is not None and got is not ..., "Your function returns nothing yet.")
    require(
        isinstance(got, tuple | list) and len(got) == 5, f"Return five things: {_PARTS}."
    )
    # An unfinished answer may not ask yet. Its earlier steps can still be judged.
    advice, arms, p, reward, weights = got
    return Played(advice, arms, p, reward, weights, asked[0] if asked else -1)


def _require_done(value: Any, steps: str) -> None:
    require(
        value is not None and value is not ...,
        f"Every step so far is right. Next, write {steps}.",
    )


def require_advice(played: Played, case: Case) -> Floats:
    scores, beta = case.scores, case.beta
    wanted = advice_from(scores, beta)
    require(played.advice is not None, "Begin with steps 1 and 2, the advice.")
    got = require_numbers(played.advice, scores.shape, "Steps 1 and 2: for the advice,")
    together = rescale(scores.ravel()).reshape(scores.shape)
    numerators = wanted / wanted.max(axis=1, keepdims=True)
    slips: list[tuple[Any, str]] = [
        (
            [sharpen(row - row.max() + 1, beta) for row in scores],
            "Step 1: first stretch each expert's scores to run from 0 to 1.",
        ),
        (
            [sharpen(row, beta) for row in together],
            "Step 1: stretch each expert's scores by its own least and greatest.",
        ),
        (
            advice_from(-scores, beta),
            "Step 2: the highest score should get the most advice.",
        ),
        *(
            (numerators / total, "Step 2: each expert's advice should add up to 1.")
            for total in (1, numerators.sum(), numerators.sum(axis=0))
        ),
    ]
    for j, row in enumerate(scores):
        words = f"Steps 1 and 2: for expert {j}, with the scores {row} and β = {beta},"
        require_right(got[j], wanted[j], words, [(each[j], why) for each, why in slips])
    return wanted


def require_query(played: Played, case: Case, advice: Floats) -> tuple[float, Rows]:
    """Steps 3 to 7. Returns the probability of the row asked, and the arms."""
    eta, keenest = case.eta, advice.max(axis=0)
    _require_done(played.arms, "step 3, the effective pool")
    wanted = effective_pool(advice, case.alpha)
    words = (
        "Step 3: the arms are the positions of the rows to which some expert gives at least "
        "α, which is halved until there is one. The most advice on each row is "
        f"{keenest.round(3)}, and α = {case.alpha}. So"
    )
    arms = require_rows(played.arms, len(wanted), len(keenest), words)
    require(set(arms) == set(wanted), f"{words} they are {wanted}, but yours are {arms}.")

    _require_done(played.p, "step 5, the probabilities")
    shares, on_arms = case.weights / case.weights.sum(), advice[:, arms]
    p = probabilities(shares, on_arms, eta)
    slips = [
        (
            probabilities(case.weights, on_arms, eta),
            "Step 5: divide the weights by their sum, Ω.",
        ),
        (
            probabilities(shares, advice, eta)[arms],
            "Step 5: m is the number of arms, and not of all the rows.",
        ),
        (p / p.sum(), "Step 5: do not rescale p. It may add up to less than 1."),
        (shares @ on_arms, "Step 5: your probabilities leave out exploring."),
    ]
    words = f"Step 5: with the weights {case.weights}, η = {eta} and the arms {arms}, for p"
    require_right(played.p, p, words, slips)

    require(played.row >= 0, "Steps 1 to 5 are right. Next, choose a row and call ask.")
    best = arms[np.isclose(p, p.max())]
    require(
        played.row in best or played.row != p.argmax(),
        f"Step 6: you ask {played.row}, which is a position among the arms. ask needs the "
        "position among all the rows.",
    )
    require(
        played.row in best,
        f"Step 6: ask the most probable arm, which is row {best[0]}. You ask {played.row}.",
    )
    return float(p[arms == played.row][0]), arms


def require_reward(played: Played, case: Case) -> float:
    _require_done(played.reward, "steps 9 and 10, the reward")
    both = case.before, case.after(played.row)
    rest = [np.delete(each, played.row) for each in both]
    old, new = map(cem_of, rest)
    slips = [
        *(
            (
                utility(cem_of(earlier), cem_of(later)),
                "Step 9: take both entropies without the row that you have just asked.",
            )
            for earlier, later in [both, (both[0], rest[1])]
        ),
        (utility(new, old), "Step 10: a rise in CEM should earn more than 1/2."),
        (np.nan, "Step 9: a model may put every row in one class. Count 0 · log 0 as 0."),
        (utility(old * np.log(2), new * np.log(2)), "Step 9: take the entropies in bits."),
    ]
    words = f"Steps 9 and 10: CEM goes from {old:.4f} to {new:.4f}, so for the reward"
    require_right(played.reward, utility(old, new), words, slips)
    return utility(old, new)


def require_weights(
    played: Played, case: Case, backing: Floats, p: float, m: int, reward: float
) -> None:
    _require_done(played.weights, "steps 11 and 12, the new weights")

    def shares(rise: Floats) -> Floats:
        weights = case.weights * np.exp(rise)
        return weights / weights.sum()

    rise = reweigh(np.zeros(len(backing)), estimates(backing, p, reward), case.eta, m)
    slips = [
        (shares(rise * p), "Step 11: divide the reward by the probability of the row."),
        (
            shares(rise * (backing == backing.max())),
            "Step 11: credit every expert, each by its advice on the row.",
        ),
        *(
            (
                shares(rise * m / count),
                "Step 12: divide the exponent by the number of arms.",
            )
            for count in (1, len(backing), len(case.before))
        ),
        (shares(rise - np.log(case.weights)), "Step 12: multiply the old weights."),
    ]
    words = (
        f"Steps 11 and 12: the weights were {case.weights}, and the row had the advice "
        f"{backing.round(4)} and the probability {p:.4f}. With η = {case.eta}, m = {m} and "
        f"a reward of {reward:.4f}, as shares of the new weight"
    )
    require_right(as_shares(played.weights, len(backing)), shares(rise), words, slips)


def as_shares(got: Any, k: int) -> Floats:
    weights = require_numbers(got, (k,), "Step 12: for the new weights,")
    require(
        np.isfinite(weights).all() and weights.min() > 0,
        f"Step 12: the new weights should be positive numbers, but yours are {weights}.",
    )
    return weights / weights.sum()
