import re

import numpy as np
import pytest

from alteach.bandits import Exp4
from alteach.exercises import check, watch


def by_the_definition(advice, p, arm, reward):
    return advice @ [reward / p[i] if i == arm else 0 for i in range(len(p))]


def from_the_losses(advice, p, arm, reward):
    return [1 - tips[arm] * (1 - reward) / p[arm] for tips in advice]


def centred(advice, p, arm, reward):
    return 0.5 + advice[:, arm] * (reward - 0.5) / p[arm]


def overwriting_its_input(advice, p, arm, reward):
    advice *= reward / p[arm]
    return advice[:, arm]


@pytest.mark.parametrize(
    "right", [by_the_definition, from_the_losses, centred, overwriting_its_input]
)
def test_accepts_any_unbiased_estimate(right, capsys):
    check("7.3", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (lambda advice, p, arm, g: advice[:, arm] * g, "too low on average, since"),
        (lambda advice, p, arm, g: 0.5 + advice[:, arm] * (g - 0.5), "Divide by"),
        (lambda advice, p, arm, g: advice[arm] * g / p[arm], "arm's column"),
        (lambda advice, p, arm, g: 1 - advice[arm] * (1 - g) / p[arm], "arm's column"),
        (lambda advice, p, arm, g: advice[:, arm] * (g - 0.5) / p[arm], "Add back"),
        (lambda advice, p, arm, g: advice[:, arm] * (1 - g) / p[arm], "result should be"),
        (lambda advice, p, arm, g: advice[:, arm] / p[arm], "result should be"),
        (lambda advice, p, arm, g: [g] * len(advice), "result should be"),
        (lambda advice, p, arm, g: g / p[arm], "shape"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("7.3", wrong)


def test_an_estimate_fitted_to_three_arms_is_rejected():
    def fitted(advice, p, arm, reward):
        return centred(advice, p, arm, reward) * (len(p) == 3)

    with pytest.raises(AssertionError, match="result should be"):
        check("7.3", fitted)


def by_the_package(advice, pull, eta, rng):
    bandit, history = Exp4(len(advice[0]), eta), []
    for tips in advice:
        arm = rng.choice(tips.shape[1], p=bandit.probabilities(tips))
        bandit = bandit.update(tips, arm, pull(arm))
        history.append(bandit.weights)
    return history


def by_drawing_an_expert_first(advice, pull, eta, rng):
    weights, history = np.ones(len(advice[0])), []
    for tips in advice:
        shares, m = weights / weights.sum(), len(tips[0])
        followed = tips[rng.choice(len(shares), p=shares)]
        arm = rng.integers(m) if rng.random() < eta else rng.choice(m, p=followed)
        tips *= 1 - eta
        p = sum(share * row[arm] for share, row in zip(shares, tips, strict=True)) + eta / m
        weights = weights * np.exp(tips[:, arm] * pull(arm) / p * eta / (1 - eta) / m)
        history.append(weights.tolist())
    return history


def playing(
    mix=lambda shares, tips, eta: (1 - eta) * shares @ tips + eta / tips.shape[1],
    draw=lambda rng, p: rng.choice(len(p), p=p),
    credit=lambda backing, g, p: backing * g / p,
    divisor=lambda tips, first: tips.shape[1],
    rows=slice(1, None),
):
    def exp4_game(advice, pull, eta, rng):
        history = [np.ones(len(advice[0])) / len(advice[0])]
        for tips in advice:
            p = mix(history[-1], tips, eta)
            arm = draw(rng, p)
            rise = eta * credit(tips[:, arm], pull(arm), p[arm]) / divisor(tips, advice[0])
            weights = history[-1] * np.exp(rise)
            history.append(weights / weights.sum())
        return history[rows]

    return exp4_game


@pytest.mark.parametrize("right", [by_the_package, by_drawing_an_expert_first, playing()])
def test_accepts_any_game_of_exp4(right, capsys):
    check("7.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (playing(credit=lambda b, g, p: b * g), "probability of the arm"),
        (playing(credit=lambda b, g, p: b * (b == b.max()) * g / p), "Credit every expert"),
        (playing(credit=lambda b, g, p: g / p), "credit of its own"),
        (playing(credit=lambda b, g, p: b / p), "Trial 1 began with"),
        (playing(divisor=lambda tips, first: len(tips)), "not of experts"),
        (playing(divisor=lambda tips, first: 1), "divide the exponent"),
        (playing(divisor=lambda tips, first: first.shape[1]), "number of arms changes"),
        (playing(mix=lambda shares, tips, eta: shares @ tips), "leave out exploring"),
        (
            playing(mix=lambda s, tips, eta: (1 - eta) * tips.mean(0) + eta / len(tips.T)),
            "by the experts' weights",
        ),
        (playing(draw=lambda rng, p: p.argmax()), "most probable arm"),
        (playing(draw=lambda rng, p: rng.integers(len(p))), "equally often"),
        (playing(draw=lambda rng, p: rng.choice(len(p), p=p**2 / (p @ p))), "Your numbers"),
        (playing(rows=slice(-1)), "after each trial's update"),
        (playing(rows=-1), "shape"),
        (lambda *given: np.nan * np.array(playing()(*given)), "numbers from 0 to 1"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_a_game(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("7.5", wrong)


def drawing_from(followed, explores):
    """A player whose p and update are right, but who draws from other advice."""

    def exp4_game(advice, pull, eta, rng):
        bandit, history, exploring = Exp4(len(advice[0]), eta), [], eta * explores
        for tips in advice:
            m = tips.shape[1]
            chances = (1 - exploring) * followed(tips, bandit.weights) + exploring / m
            arm = rng.choice(m, p=chances)
            bandit = bandit.update(tips, arm, pull(arm))
            history.append(bandit.weights)
        return history

    return exp4_game


WRONG_DRAWS = [
    (lambda tips, w: tips.mean(0), "every expert the same weight"),
    (lambda tips, w: tips[0], "one expert"),
    (lambda tips, w: tips[-1], "one expert"),
    (lambda tips, w: tips[w.argmax()], "one expert"),
    (lambda tips, w: w @ np.eye(len(tips.T))[tips.argmax(1)], "favourite arm"),
]


@pytest.mark.parametrize("explores", [True, False])
@pytest.mark.parametrize(("followed", "hint"), WRONG_DRAWS)
def test_right_numbers_do_not_excuse_a_wrong_draw(followed, hint, explores):
    with pytest.raises(AssertionError, match=hint):
        check("7.5", drawing_from(followed, explores))


def test_the_draws_must_explore():
    check("7.5", drawing_from(lambda tips, w: w @ tips, explores=True))
    with pytest.raises(AssertionError, match="too seldom"):
        check("7.5", drawing_from(lambda tips, w: w @ tips, explores=False))


def test_the_picture_is_of_the_students_own_weights():
    def on_the_insider(player):
        return int(re.search(r"(\d+)% of the weight", watch("7.5", player).sentence)[1])

    assert on_the_insider(by_the_package) > 50
    assert on_the_insider(playing(credit=lambda b, g, p: 0 * b)) == 25
