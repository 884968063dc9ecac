"""Build EXP4, for a game whose arms come and go."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.builds.slot_machine import SlotMachine
from alteach.exercises.checking import cases, require, require_numbers
from alteach.exercises.mistakes import require_right
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.exp3 import reweigh
from alteach.plain.exp4 import estimates, probabilities

_EXPERTS = {
    "Insider": "#332288",
    "Hedger": "#44AA99",
    "Guesser": "#CC6677",
    "Uniform": "#666666",
}
_TOLERANCE = 1e-6
# Three experts who share no arm, and three arms that only exploring can reach.
_AT_ODDS = np.c_[[[1, 0, 0, 0], [0, 0.7, 0.3, 0], [0, 0, 0, 1]], np.zeros((3, 3))]


def exercise_5(exp4_game: Callable[..., Any]) -> None:
    """The weights are judged by the arms that were pulled, so any way to draw passes."""
    for rng in cases():
        k, eta = rng.integers(2, 5), round(rng.uniform(0.1, 0.6), 2)
        # Neighbouring trials differ in their number of arms, which is never k.
        sizes = np.resize(
            rng.permutation(np.setdiff1d(range(2, 7), k)), rng.integers(6, 15)
        )
        advice = [rng.dirichlet(np.ones(m), k) for m in sizes]
        rewards = [rng.uniform(0.1, 1, m) for m in sizes]
        _require_exp4(*_play(exp4_game, advice, rewards, eta, rng), advice, eta)
    _require_fair_draws(exp4_game)


def watch_5(exp4_game: Callable[..., Any]) -> Picture:
    half, rng = 300, np.random.default_rng(0)
    advice, rewards = _insider_loses_touch(half, rng)
    machine, shares = _play(exp4_game, list(advice), list(rewards), 0.1, rng)
    steps, earned = np.arange(1, 2 * half + 1), np.einsum("tji,ti->jt", advice, rewards)
    trust = Panel(
        "Whom your player trusts",
        "Each of four experts' share of the weight, trial by trial.",
        "trial",
        "share of weight",
        ylim=(0, 1),
    )
    totals = Panel(
        "What it wins",
        "Your player's total reward so far, and what the insider and the hedger earn.",
        "trial",
        "total reward",
    )
    for j, (name, colour) in enumerate(_EXPERTS.items()):
        trust.curve(name, shares[:, j], steps, colour)
        if j < 2:
            totals.curve(name, earned[j].cumsum(), steps, colour)
    totals.curve("Yours", np.cumsum(machine.won), steps)
    insider, hedger = earned[:2, half:].sum(axis=1)
    return Picture(
        [trust, totals],
        f"After trial {half} the insider only guesses. From then on it earns {insider:.0f}, "
        f"the hedger earns {hedger:.0f}, and your player wins {sum(machine.won[half:]):.0f}. "
        f"With η = 0.1, you end with {shares[-1, 0]:.0%} of the weight on the insider.",
    )


def _insider_loses_touch(half: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The chapter's moving prize, except that the insider guesses in the second half."""
    arm = np.eye(5)
    prize, decoy, guess = rng.integers(5, size=(3, 2 * half))
    miss = (prize + rng.integers(1, 5, size=2 * half)) % 5
    tip = np.where(rng.random(2 * half) < np.repeat([0.8, 0.2], half), prize, miss)
    hedger = 0.3 * (arm[prize] + arm[decoy]) + 0.08
    advice = [0.9 * arm[tip] + 0.02, hedger, 0.9 * arm[guess] + 0.02, 0 * hedger + 0.2]
    return np.stack(advice, axis=1), arm[prize]


def _play(
    exp4_game: Callable[..., Any],
    advice: Sequence[Floats],
    rewards: Sequence[Floats],
    eta: float,
    rng: np.random.Generator,
    purse: float = math.inf,
) -> tuple[SlotMachine, Floats]:
    machine, trials, k = SlotMachine(rewards, purse), len(advice), len(advice[0])
    got = exp4_game([tips.copy() for tips in advice], machine.pull, eta, rng)
    weights = require_numbers(got, (trials, k), f"With {trials} trials and {k} experts,")
    machine.require_finished()
    require(
        np.isfinite(weights).all() and weights.min() >= 0 and weights.any(axis=1).all(),
        "Each row should hold the experts' shares of the weight: numbers from 0 to 1.",
    )
    return machine, weights / weights.sum(axis=1, keepdims=True)


def _require_exp4(
    machine: SlotMachine, got: Floats, advice: Sequence[Floats], eta: float
) -> list[Floats]:
    """Follow the student's pulls, and return the probabilities that each should have had."""
    require(
        not (any(machine.won) and np.allclose(got, got[-1])),
        "All your rows are the same. Give each expert a credit of its own, and record a new "
        "array in each trial: not one that you go on to change.",
    )
    logs, history = np.zeros(got.shape[1]), []
    for t, (tips, arm) in enumerate(zip(advice, machine.arms, strict=True)):
        reward, before = machine.won[t], logs
        p = probabilities(_shares(before), tips, eta)
        logs = reweigh(before, estimates(tips[:, arm], p[arm], reward), eta, len(p))
        if abs(got[t] - _shares(logs)).max() > _TOLERANCE:
            case = (
                f"Trial {t + 1} began with the shares {_shares(before).round(4)}, η = {eta} "
                f"and {len(p)} arms. You pulled arm {arm}, whose advice was "
                f"{tips[:, arm].round(4)}, and it paid {reward:.4f}. Its probability by "
                f"Eq. (7.2) is {p[arm]:.4f}, so"
            )
            slips = _slips(before, logs - before, tips, arm, eta)
            require_right(got[t], _shares(logs), case, slips, _TOLERANCE)
        history.append(p)
    return history


def _require_fair_draws(exp4_game: Callable[..., Any]) -> None:
    # Expert 1's arms pay until it has about 70% of the weight. Then p is far from each
    # expert's own advice, and far from their plain mean.
    rng, eta, m = np.random.default_rng(0), 0.2, _AT_ODDS.shape[1]
    advice = np.array([_AT_ODDS[:, rng.permutation(m)] for _ in range(400)])
    rewards = list(np.ceil(advice[:, 1]))
    machine, shares = _play(exp4_game, list(advice), rewards, eta, rng, purse=25)
    p = np.array(_require_exp4(machine, shares, list(advice), eta))
    before = np.r_[np.full_like(shares[:1], 1 / len(_AT_ODDS)), shares[:-1]]
    leaders, favourites = before.argmax(axis=1), np.eye(m)[advice.argmax(axis=2)]
    alone = [*advice.swapaxes(0, 1), advice[np.arange(len(advice)), leaders]]
    followed = [
        (advice.mean(axis=1), "your draws give every expert the same weight"),
        *((tips, "your draws follow one expert, and not the mixture") for tips in alone),
        (
            np.einsum("tj,tji->ti", before, favourites),
            "your draws use only each expert's favourite arm",
        ),
    ]
    slips = [
        ((1 - exploring) * tips + exploring / m, problem)
        for tips, problem in followed
        for exploring in (0, eta)
    ]
    machine.require_fair_draws(p, eta, slips)


def _slips(
    logs: Floats, rise: Floats, tips: Floats, arm: int, eta: float
) -> list[tuple[Floats, str]]:
    """The next shares, had the right `rise` in the log weights been got wrong."""
    (k, m), backing = tips.shape, tips[:, arm]
    mixed = _shares(logs) @ backing
    p = (1 - eta) * mixed + eta / m
    unweighted = (1 - eta) * backing.mean() + eta / m
    wrong_rises = [
        (0 * rise, "Record the shares after each trial's update, and not before it."),
        (rise * p, "Divide the reward by the probability of the arm played: Eq. (7.3)."),
        (rise * m / k, "Divide the exponent by the number of arms, and not of experts."),
        (rise * m, "In Eq. (7.3), divide the exponent by the number of arms."),
        (rise * p / mixed, "Your probabilities leave out exploring: Eq. (7.2)."),
        (rise * p / unweighted, "Mix the advice by the experts' weights: Eq. (7.2)."),
        (rise - logs, "Your weights forget the earlier trials. Multiply the old weights."),
    ]
    for j in range(k):
        alone = np.where(np.arange(k) == j, rise, 0)
        wrong_rises.append((alone, "Credit every expert, each by its advice on the arm."))
    for other in set(range(2, 7)) - {m}:
        stale = "The number of arms changes. Read it from each trial's advice."
        wrong_rises.append((rise * m / other, stale))
    return [(_shares(logs + each), problem) for each, problem in wrong_rises]


def _shares(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()
