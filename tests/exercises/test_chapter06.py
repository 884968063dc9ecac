import math
import re

import numpy as np
import pytest

from alteach.bandits import Exp3
from alteach.exercises import check, watch


def updating(explore=True, weigh=True, divide=True, rescale=False, everyone=False):
    def updated(weights, eta, arm, reward):
        m, share = len(weights), weights[arm] / weights.sum()
        p = (1 - eta) * share + eta / m if explore else share
        exponent = eta * reward / (p if weigh else 1) / (m if divide else 1)
        weights[slice(None) if everyone else arm] *= np.exp(exponent)
        return weights / weights.sum() if rescale else weights

    return updated


def test_accepts_the_right_answer(capsys):
    check("6.3", updating())
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (updating(weigh=False), "probability of the arm played"),
        (updating(explore=False), "includes exploring"),
        (updating(divide=False), "number of arms"),
        (updating(rescale=True), "Do not rescale"),
        (updating(everyone=True), "result should be"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("6.3", wrong)


def test_an_update_fitted_to_the_fixed_cases_is_rejected():
    def fitted(weights, eta, arm, reward):
        return updating()(weights, eta, arm, reward) if eta in (0.1, 0.3) else weights

    with pytest.raises(AssertionError, match="result should be"):
        check("6.3", fitted)


def by_the_package(pull, m, trials, eta, rng):
    bandit, history = Exp3(m, eta), []
    for _ in range(trials):
        history.append(bandit.probabilities())
        arm = rng.choice(m, p=history[-1])
        bandit = bandit.update(arm, pull(arm))
    return np.array(history)


def with_lists_and_two_draws(pull, m, trials, eta, rng):
    totals, history = [0] * m, []
    for _ in range(trials):
        weights = [math.exp(eta / m * (total - max(totals))) for total in totals]
        shares = [weight / sum(weights) for weight in weights]
        history.append([(1 - eta) * share + eta / m for share in shares])
        explores = rng.random() < eta
        arm = rng.integers(m) if explores else rng.multinomial(1, shares).argmax()
        totals[arm] += pull(arm) / history[-1][arm]
    return history


def playing(
    mix=lambda shares, eta, m: (1 - eta) * shares + eta / m,
    draw=lambda rng, p, shares: rng.choice(len(p), p=p),
    rise=lambda g, p, share, eta, m: eta * g / p / m,
    tame=lambda weights: weights / weights.sum(),
    record=lambda history: history,
):
    def exp3_game(pull, m, trials, eta, rng):
        weights, history = np.ones(m), []
        for _ in range(trials):
            shares = weights / weights.sum()
            history.append(p := mix(shares, eta, m))
            arm = draw(rng, p, shares)
            weights[arm] *= np.exp(rise(pull(arm), p[arm], shares[arm], eta, m))
            weights = tame(weights)
        return record(history)

    return exp3_game


def greedy_but_exploring(p, shares):
    """Keeps the part of p that explores, and gives all the rest to the heaviest arm."""
    trusting = np.ptp(p) / np.ptp(shares) if np.ptp(shares) > 1e-9 else 0
    return trusting * np.eye(len(p))[shares.argmax()] + (1 - trusting) / len(p)


@pytest.mark.parametrize("right", [by_the_package, with_lists_and_two_draws, playing()])
def test_accepts_any_game_of_exp3(right, capsys):
    check("6.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (playing(rise=lambda g, p, s, eta, m: eta * g / m), "probability of its arm"),
        (playing(rise=lambda g, p, s, eta, m: eta * g / p), "number of arms"),
        (playing(rise=lambda g, p, s, eta, m: g / p / m), "exponent by η"),
        (playing(rise=lambda g, p, s, eta, m: -eta * g / p / m), "lowers it"),
        (playing(rise=lambda g, p, s, eta, m: eta * g / s / m), "not by its share"),
        (playing(rise=lambda g, p, s, eta, m: 0.1 * g / p), "For trial 2"),
        (playing(mix=lambda shares, eta, m: shares), "leave out exploring"),
        (playing(draw=lambda rng, p, s: p.argmax()), "most probable arm"),
        (playing(draw=lambda rng, p, s: rng.integers(len(p))), "equally often"),
        (
            playing(draw=lambda rng, p, s: rng.choice(len(p), p=s)),
            "most probable|too seldom",
        ),
        (
            playing(
                draw=lambda rng, p, s: rng.choice(len(p), p=greedy_but_exploring(p, s))
            ),
            "most weight",
        ),
        (
            playing(draw=lambda rng, p, s: rng.choice(len(p), p=np.roll(p, 1))),
            "Your numbers are right",
        ),
        (lambda pull, m, *rest: pull(m), "number of one arm"),
        (playing(tame=lambda weights: weights), "cannot hold a weight"),
        (playing(tame=lambda weights: np.minimum(weights, 1e300)), "wrong probabilities"),
        (playing(record=lambda rows: [rows[-1]] * len(rows)), "rows are the same"),
        (playing(record=lambda rows: rows[1:] + rows[-1:]), "before the update"),
        (playing(record=lambda rows: 2 * np.array(rows)), "add up to 1"),
        (playing(record=lambda rows: np.nan * np.array(rows)), "NaN"),
        (playing(record=lambda rows: rows[-1]), "shape"),
        (
            lambda pull, *rest: playing()(lambda arm: pull(arm) * pull(arm), *rest),
            "more often",
        ),
        (lambda pull, *rest: playing()(lambda arm: 1, *rest), "only 0 times"),
        (lambda *_: "EXP3", "should be numbers"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_a_game(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("6.5", wrong)


def test_the_picture_is_of_the_students_own_pulls():
    def final_regret(player):
        return int(re.search(r"(\d+) at the end", watch("6.5", player).sentence)[1])

    stubborn = playing(draw=lambda rng, p, shares: 0)
    assert final_regret(by_the_package) < 100 < 200 < final_regret(stubborn)
