"""A function's curves beside the rivals' stored ones, and the deficiencies that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from time import process_time

import numpy as np

from alteach.arrays import Floats, Rows, frozen
from alteach.exercises.capstone.problems import Problem, splits_of
from alteach.exercises.capstone.run import Score, ceiling_of, run
from alteach.exercises.checking import require
from alteach.plain.deficiency import (
    Estimate,
    area_ratio,
    deficiency,
    deficiency_error,
    gaps_below_ceiling,
    jackknife,
)

__book__ = ["mean_deficiency", "mean_lead", "results_of"]

YOURS = "Yours"
RIVALS = ("Random", "SIMPLE", "KFF", "COMB", "Cover First")
STORE = "rivals.npz"  # written by book/_tools/store_rivals.py
SLOW = 1.0  # CPU-seconds on one problem, beyond which a race says how far it has got


@dataclass(frozen=True, eq=False)
class Result:
    """One problem's race.

    Attributes:
        problem: What was raced on.
        accuracy: For yours and each rival, the shape (folds, steps). Step 0 is the start.
        ceiling: Each fold's accuracy with the whole pool labelled.
        queries: The rows that yours asked, with the shape (folds, queries).
    """

    problem: Problem
    accuracy: dict[str, Floats]
    ceiling: Floats
    queries: Rows

    def deficiency(self, name: str = YOURS) -> Estimate:
        """As `Comparison.deficiency` gives it."""
        return Estimate(
            deficiency(*self._curves(name)), deficiency_error(*self._curves(name))
        )

    def lead(self, rival: str) -> Estimate:
        """A rival's deficiency less yours. The error is paired, fold by fold."""
        ours, passive = gaps_below_ceiling(*self._curves(YOURS))
        lead = gaps_below_ceiling(*self._curves(rival))[0] - ours
        value = float(area_ratio(lead.mean(), passive.mean()))
        return Estimate(value, jackknife(area_ratio, lead, passive))

    def _curves(self, name: str) -> tuple[Floats, Floats, Floats]:
        return self.accuracy[name][:, 1:], self.accuracy["Random"][:, 1:], self.ceiling


def results_of(score: Score, problems: Sequence[Problem], seed: int = 0) -> list[Result]:
    """Run a scoring function on every fold of these problems.

    A seed other than 0 draws fresh folds, on which the only rival is Random.
    """
    require(
        callable(score),
        f"The race needs a function, but got {score!r:.60}. Write `def score(state):`, and "
        "pass its name with no brackets after it.",
    )
    results, is_slow = [], False
    for done, problem in enumerate(problems, 1):
        rivals, ceiling = _random(problem, seed) if seed else _stored(problem)
        start = process_time()  # after the loading, which is slow only the first time
        runs = [run(score, problem, split) for split in splits_of(problem, seed)]
        queries, yours = map(np.array, zip(*runs, strict=True))
        results.append(Result(problem, {YOURS: yours, **rivals}, ceiling, queries))
        is_slow = is_slow or process_time() - start > SLOW
        if is_slow and len(problems) > 1:
            print(f"Raced {done} of {len(problems)}: {problem.title}.", flush=True)
    return results


def mean_deficiency(results: Sequence[Result], name: str = YOURS) -> Estimate:
    """A strategy's deficiency, with each problem counting the same."""
    return _mean([result.deficiency(name) for result in results])


def mean_lead(results: Sequence[Result], rival: str) -> Estimate:
    """How far your mean deficiency is below a rival's."""
    return _mean([result.lead(rival) for result in results])


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    # The problems are fixed and their folds independent, so the variances add.
    values, errors = np.transpose(estimates)
    return Estimate(float(values.mean()), float(np.linalg.norm(errors)) / len(errors))


@cache
def _random(problem: Problem, seed: int) -> tuple[dict[str, Floats], Floats]:
    """Random's curves and each fold's ceiling, worked out here."""
    splits = splits_of(problem, seed)
    runs = [run(lambda state: 0 * state.unlabelled, problem, split) for split in splits]
    curves = frozen(np.array([each.accuracy for each in runs]))
    return {"Random": curves}, frozen(np.array([ceiling_of(problem, s) for s in splits]))


@cache
def _stored(problem: Problem) -> tuple[dict[str, Floats], Floats]:
    """The rivals' curves and each fold's ceiling, as the package gave them."""
    path = resources.files("alteach.exercises.capstone") / STORE
    with path.open("rb") as file, np.load(file) as stored:
        curves, ceiling, sums = (
            stored[f"{problem.name}.{part}"] for part in ("curves", "ceiling", "sums")
        )
    # NumPy does not promise the same random numbers in every version.
    if not np.allclose(sums, [split.X.sum() for split in splits_of(problem, 0)]):
        raise RuntimeError(
            f"NumPy {np.__version__} draws other folds than those on which the rivals ran, "
            "so the race would be unfair. Run book/_tools/store_rivals.py, in a clone of "
            "the book, to run them again."
        )
    return dict(zip(RIVALS, frozen(curves), strict=True)), frozen(ceiling)
