"""Build EXP3, and play a whole game with it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.builds.slot_machine import SlotMachine
from alteach.exercises.checking import NotYet, cases, require, require_numbers
from alteach.exercises.mistakes import require_right
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.exp3 import estimates, probabilities, reweigh

_ARM_COLOURS = ("#332288", "#44AA99", "#CC6677")  # as in the chapter's figures
_TOLERANCE = 1e-6
_OVERFLOW = (
    "Short games are right, but a game of {} trials {}. A float cannot hold a weight above "
    "about exp(709). Only the ratios of the weights matter, so keep them small."
)


def exercise_5(exp3_game: Callable[..., Any]) -> None:
    """The probabilities are judged by the arms that were pulled, so any way to draw passes."""
    for rng in cases():
        rewards = rng.uniform(0.1, 1, (rng.integers(6, 15), rng.integers(2, 6)))
        eta = round(rng.uniform(0.1, 0.6), 2)
        _require_exp3(*_play(exp3_game, rewards, eta, rng), eta)
    # One arm is far the best, so that p is uneven enough to show how the arms are drawn.
    rng = np.random.default_rng(0)
    machine, p = _play(exp3_game, np.tile([0.1, 0.9, 0, 0.1], (200, 1)), 0.5, rng)
    _require_exp3(machine, p, 0.5)
    machine.require_fair_draws(p, 0.5)
    _require_no_favourite(exp3_game, rng)
    _require_no_overflow(exp3_game, rng)


def watch_5(exp3_game: Callable[..., Any]) -> Picture:
    trials, switch, rng = 600, 100, np.random.default_rng(0)
    chances = np.repeat([[0.9, 0.4, 0.2], [0.2, 0.4, 0.8]], [switch, trials - switch], 0)
    rewards = (rng.random(chances.shape) < chances).astype(float)
    machine, p = _play(exp3_game, rewards, 0.1, rng)
    steps = np.arange(1, trials + 1)
    chance = Panel(
        "Your probabilities",
        "Your probability of playing each of three arms, trial by trial.",
        "trial",
        "probability",
        ylim=(0, 1),
    )
    for arm, colour in enumerate(_ARM_COLOURS):
        chance.curve(f"arm {arm}", p[:, arm], steps, colour)
    behind = Panel(
        "How far behind the best arm",
        "The regret so far of your player, the greedy one and one that plays at random.",
        "trial",
        "regret",
    )
    best = rewards.cumsum(axis=0).max(axis=1)
    won = {"Random": rewards.mean(axis=1), "Greedy": _greedy(rewards), "Yours": machine.won}
    regret = {name: best - np.cumsum(each) for name, each in won.items()}
    for name, curve in regret.items():
        behind.curve(name, curve, steps, "#000000" if name == "Greedy" else None)
    random, greedy, yours = (
        r[[switch - 1, -1]].round().astype(int) for r in regret.values()
    )
    return Picture(
        [chance, behind],
        f"Arm 0 pays best for {switch} trials, and arm 2 after that. With η = 0.1, your "
        f"regret is {yours[0]} at the switch and {yours[1]} at the end. The greedy player's "
        f"is {greedy[0]} and {greedy[1]}. Random play expects {random[0]} and {random[1]}.",
    )


def _play(
    exp3_game: Callable[..., Any],
    rewards: Floats,
    eta: float,
    rng: np.random.Generator,
    purse: float = math.inf,
) -> tuple[SlotMachine, Floats]:
    machine, (trials, m) = SlotMachine(rewards, purse), rewards.shape
    got = exp3_game(machine.pull, m, trials, eta, rng)
    p = require_numbers(got, (trials, m), f"With {trials} trials and {m} arms,")
    machine.require_finished()
    require(np.isfinite(p).all(), "Some of your probabilities are NaN or infinite.")
    return machine, p


def _require_exp3(machine: SlotMachine, got: Floats, eta: float) -> None:
    m = got.shape[1]
    require(
        not (any(machine.won) and np.allclose(got, got[-1])),
        "All your rows are the same. Update the weights in every trial, and record a new "
        "array each time: not one that you go on to change.",
    )
    require(
        np.allclose(got.sum(axis=1), 1),
        "Each row should add up to 1. In Eq. (6.4), divide the weights by their sum, give "
        "them 1 − η of the probability, and share η among the arms.",
    )
    require(
        np.allclose(got[0], 1 / m),
        "In trial 1 all the arms should be equally likely. Start from equal weights, and "
        "record the probabilities before the update.",
    )
    logs, p = np.zeros(m), np.full(m, 1 / m)
    for t, (arm, reward) in enumerate(zip(machine.arms[:-1], machine.won, strict=False), 1):
        estimate, before = estimates(p, arm, reward), logs
        logs = reweigh(before, estimate, eta, m)
        wanted = _chances(logs, eta)
        if abs(got[t] - wanted).max() > _TOLERANCE:
            case = (
                f"With η = {eta}, trial {t} had p = {p.round(4)}, and arm {arm} paid "
                f"{reward:.4f}. For trial {t + 1},"
            )
            slips = _slips(before, logs - before, p, arm, eta)
            require_right(got[t], wanted, case, slips, _TOLERANCE)
        p = wanted


def _slips(
    logs: Floats, rise: Floats, p: Floats, arm: int, eta: float
) -> list[tuple[Floats, str]]:
    """The next probabilities, had the right `rise` in the log weights been got wrong."""
    wrong_logs = [
        (logs + rise * p, "Divide the reward by the probability of its arm: Eq. (6.2)."),
        (logs + rise * len(p), "In Eq. (6.5), divide the exponent by the number of arms."),
        (logs + rise / eta, "In Eq. (6.5), multiply the exponent by η."),
        (logs - rise, "A reward should raise its arm's weight. Yours lowers it."),
        (
            rise,
            "Your weights forget the earlier trials. Multiply the old weight: Eq. (6.5).",
        ),
        (
            logs + rise * p[arm] / _chances(logs, 0)[arm],
            "Divide the reward by the arm's probability, and not by its share of the weight.",
        ),
    ]
    return [
        (_chances(logs + rise, 0), "Your probabilities leave out exploring: Eq. (6.4)."),
        *((_chances(each, eta), problem) for each, problem in wrong_logs),
    ]


def _require_no_favourite(exp3_game: Callable[..., Any], rng: np.random.Generator) -> None:
    # Arm 1 pays until it has about half the weight, so it leads but should often be passed.
    eta = 0.2
    machine, p = _play(exp3_game, np.tile([0, 1, 0, 0], (250, 1)), eta, rng, purse=8)
    _require_exp3(machine, p, eta)
    leader = (1 - eta) * np.eye(4)[p.argmax(axis=1)] + eta / 4
    problem = "you pull the arm with the most weight whenever you do not explore"
    machine.require_fair_draws(p, eta, [(leader, problem)])


def _require_no_overflow(exp3_game: Callable[..., Any], rng: np.random.Generator) -> None:
    # Arm 0's log weight gains η / 2 a trial on average, so it ends near 780.
    trials, eta = 1600, 0.98
    try:
        with np.errstate(all="ignore"):
            machine, p = _play(exp3_game, np.tile([1, 0.98], (trials, 1)), eta, rng)
    except (ArithmeticError, ValueError, LookupError, NotYet) as error:
        cause = str(error).rstrip(".")
        raise NotYet(_OVERFLOW.format(trials, f'fails with "{cause}"')) from None
    paid = np.eye(2)[machine.arms] * np.c_[machine.won]
    totals = (paid / np.maximum(p, eta / 2))[:-1].sum(axis=0)
    wanted = _chances(eta * totals / 2, eta)
    require(
        np.allclose(p[-1], wanted, atol=_TOLERANCE),
        _OVERFLOW.format(trials, "ends with the wrong probabilities"),
    )


def _chances(logs: Floats, eta: float) -> Floats:
    weights = np.exp(logs - logs.max())
    return probabilities(weights / weights.sum(), eta)


def _greedy(rewards: Floats) -> list[float]:
    """What is won by trying each arm once, and then playing the best average so far."""
    m, won = rewards.shape[1], []
    totals, plays = np.zeros(m), np.zeros(m)
    for t, paying in enumerate(rewards):
        arm = t if t < m else (totals / plays).argmax()
        totals[arm] += paying[arm]
        plays[arm] += 1
        won.append(paying[arm])
    return won
