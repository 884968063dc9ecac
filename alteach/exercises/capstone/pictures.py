"""The two calls of the capstone, and what they show."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from alteach.exercises.capstone.problems import BUDGET, FURTHER, PRACTICE, splits_of
from alteach.exercises.capstone.results import (
    RIVALS,
    YOURS,
    Result,
    mean_deficiency,
    mean_lead,
    results_of,
)
from alteach.exercises.capstone.run import Score
from alteach.exercises.checking import require
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.plain.deficiency import Estimate

CLEAR = 2  # standard errors, within which a difference is a tie
_WILDEST_GUESS = 5


def race(score: Score, problem: str | None = None) -> Picture:
    """Race a scoring function against Random, SIMPLE, KFF, COMB and Cover First.

    Args:
        score: Takes a state, and returns a score for each of `state.unlabelled`.
        problem: One to race on alone, such as "xor"; by default all six.
    """
    key = str(problem).strip().lower().replace(" ", "_")
    problems = [each for each in PRACTICE if problem is None or each.name == key]
    if not problems:
        names = ", ".join(each.name for each in PRACTICE)
        raise ValueError(f"The race has no problem {problem!r}. Choose from: {names}.")
    results = results_of(score, problems)
    panels = [_curves(result) for result in results]
    table = [["Strategy", "Deficiency", "Your lead"]]
    for name in _ranked(results):
        lead = "" if name == YOURS else _signed(mean_lead(results, name))
        table.append([name, f"{mean_deficiency(results, name)}", lead])
    if problem is None:
        where, more = f"Averaged over the {len(results)} problems", _weakest(results)
    else:
        where, more = f"On {problems[0].title}", ""
        panels += _queries(results[0])
    mine = f"{where}, your deficiency is {mean_deficiency(results)}; lower is better."
    return Picture(panels, f"{mine} {_verdict(results)}{more}", table)


def reveal(score: Score, guess: Any) -> Picture:
    """Race on a further set, which `race` leaves out.

    Args:
        score: Your final scoring function.
        guess: The deficiency that you expect it to have there.
    """
    require(
        isinstance(guess, Real) and not isinstance(guess, bool),
        "Guess first. Set `guess` to a number: the deficiency that you expect on a set "
        "that you have not raced on.",
    )
    require(
        abs(guess) <= _WILDEST_GUESS,
        f"A guess of {guess} is not a likely deficiency. Random sampling has 1, and a "
        "strategy that reached the ceiling at once would have 0.",
    )
    *practice, further = results_of(score, [*PRACTICE, FURTHER])
    table = [["Strategy", "Practice", FURTHER.title]] + [
        [name, f"{mean_deficiency(practice, name)}", f"{further.deficiency(name)}"]
        for name in _ranked(practice)
    ]
    mine = further.deficiency()
    miss = Estimate(float(guess) - mine.value, mine.error)
    judged = ("too hopeful", "within two standard errors", "too modest")[_side(miss) + 1]
    sentence = (
        f"The further set is {FURTHER.title}, and your deficiency on it is {mine}. Your "
        f"guess of {float(guess):.2f} was {judged}. {_verdict([further])} "
        + _changes(practice, further)
    )
    return Picture([_curves(further), _scatter(practice, further)], sentence, table)


def _side(difference: Estimate) -> int:
    """1 or −1 if a difference is clearly above or below 0, and 0 for a tie."""
    is_clear = abs(difference.value) > CLEAR * difference.error
    return int(np.sign(difference.value)) if is_clear else 0


def _ranked(results: Sequence[Result]) -> list[str]:
    return sorted([YOURS, *RIVALS], key=lambda name: mean_deficiency(results, name).value)


def _verdict(results: Sequence[Result]) -> str:
    sides = {rival: _side(mean_lead(results, rival)) for rival in RIVALS}
    clauses = [
        f"{verb} {_listed(names)}"
        for side, verb in [(1, "beat"), (0, "tie with"), (-1, "lose to")]
        if (names := [rival for rival in RIVALS if sides[rival] == side])
    ]
    tie = " A tie is a lead or a lag within two paired standard errors."
    return f"You {'; you '.join(clauses)}.{tie if 0 in sides.values() else ''}"


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def _signed(change: float | Estimate) -> str:
    return f"{change:+.2f}".replace("± +", "± ").replace("-", "−")


def _weakest(results: Sequence[Result]) -> str:
    """Where to look next, unless no rival is clearly ahead on any problem."""
    leads = [(r.lead(rival), rival, r.problem.title) for r in results for rival in RIVALS]
    lags = [each for each in leads if _side(each[0]) < 0]
    if not lags:
        return ""
    lead, rival, title = min(lags)
    lag = Estimate(-lead.value, lead.error)
    return f" Your largest clear lag is on {title}, where {rival} leads you by {lag}."


def _changes(practice: Sequence[Result], further: Result) -> str:
    """Your change of deficiency, beside what the change of data does to the rivals."""
    change = {
        name: further.deficiency(name).value - mean_deficiency(practice, name).value
        for name in [YOURS, *RIVALS]
        if name != "Random"  # which is 1 everywhere
    }
    mine, low, high = change.pop(YOURS), min(change.values()), max(change.values())
    return (
        f"From practice to here, your deficiency moves by {_signed(mine)}. The four active "
        f"rivals were not tuned in this race, and theirs move by {_signed(low)} to "
        f"{_signed(high)}. So judge your move against theirs, and not against 0."
    )


def _curves(result: Result) -> Panel:
    title = result.problem.title
    standings = "; ".join(f"{name} {result.deficiency(name)}" for name in _ranked([result]))
    panel = Panel(
        f"{title}: yours {result.deficiency()}",
        f"Learning curves on {title}. The deficiencies are: {standings}.",
        "queries",
        "test accuracy",
    )
    panel.level("Ceiling", result.ceiling.mean())
    steps = np.arange(1, BUDGET + 1)  # those that count: the start is the same for all
    for rival in RIVALS:  # six bands would hide the curves, so only yours has one
        panel.curve(rival, result.accuracy[rival].mean(axis=0)[steps], steps)
    return panel.curve(YOURS, result.accuracy[YOURS][:, steps], steps)


def _queries(result: Result) -> list[Panel]:
    """The first fold's pool, if it can be drawn."""
    split = splits_of(result.problem, 0)[0]
    if split.X.shape[1] != 2:
        return []
    panel = Panel(
        "Your queries on the first fold",
        f"The pool of {result.problem.title}, with your queries numbered in order.",
    )
    panel.pool(split.X, split.y).queries(split.X[result.queries[0]])
    return [panel.queries(split.X[:2], "The two free labels", numbered=False)]


def _scatter(practice: Sequence[Result], further: Result) -> Panel:
    """Each strategy's deficiency here against that in practice."""
    panel = Panel(
        "Did practice predict it?",
        "Each strategy's deficiency on the further set against its mean in practice.",
        "deficiency in practice",
        f"deficiency on {FURTHER.title}",
    )
    points = {
        name: [mean_deficiency(practice, name).value, further.deficiency(name).value]
        for name in [*RIVALS, YOURS]
    }
    panel.boundary("No change", lambda at: at[:, 0] - at[:, 1])
    for name, point in points.items():
        panel.dots(name, point)
    return panel
