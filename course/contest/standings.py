"""Deficiencies, ranks and ties."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.capstone.pictures import CLEAR
from alteach.exercises.capstone.results import YOURS, Result, mean_deficiency, mean_lead
from alteach.plain.deficiency import Estimate, area_ratio
from course.contest.reference import Reference
from course.contest.sets import NEW, Draw
from course.contest.supervisor import Outcome

RESAMPLES = 2000


@dataclass(eq=False)
class Row:
    """An entry that finished, or a rival.

    Attributes:
        name: Its name on the board.
        results: Its race on each set.
        outcome: None for a rival.
        rank: Among the entries; equal deficiencies share one. None for a rival.
        twins: The other rows with the very same curves on every fold.
        ties: The other rows that a paired test cannot tell from it, twins included.
    """

    name: str
    results: list[Result]
    outcome: Outcome | None = None
    rank: int | None = None
    twins: list["Row"] = field(default_factory=list, repr=False)
    ties: list["Row"] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.deficiency = mean_deficiency(self.results)
        self.curves = np.array([result.accuracy[YOURS] for result in self.results])

    def parts(self) -> dict[str, Estimate]:
        """The means over the capstone's sets and over the new ones, if there are both."""
        names = {problem.name for problem in NEW}
        new = [each for each in self.results if each.problem.name in names]
        old = [each for each in self.results if each not in new]
        parts = {"Practice sets": old, "New sets": new} if old and new else {}
        return {title: mean_deficiency(results) for title, results in parts.items()}

    def lead_over(self, other: "Row") -> Estimate:
        """How far its mean deficiency is below the other's, with the paired error."""
        pairs = [
            replace(ours, accuracy=ours.accuracy | {"Other": theirs})
            for ours, theirs in zip(self.results, other.curves, strict=True)
        ]
        return mean_lead(pairs, "Other")


def standings(
    draw: Draw, reference: Reference, finished: Sequence[tuple[Outcome, Floats]]
) -> list[Row]:
    """The entries, given with their curves, and the rivals, from best to worst."""

    def results(curves: Floats) -> list[Result]:
        sets = draw.problems, curves, reference.curves["Random"], reference.ceiling
        return [
            Result(problem, {YOURS: ours, "Random": random}, ceiling, np.empty(0, np.intp))
            for problem, ours, random, ceiling in zip(*sets, strict=True)
        ]

    entries = [Row(each.entry.name, results(curves), each) for each, curves in finished]
    for row in entries:
        row.rank = 1 + sum(each.deficiency.value < row.deficiency.value for each in entries)
    rows = entries + [Row(name, results(each)) for name, each in reference.curves.items()]
    rows.sort(key=lambda row: (row.deficiency.value, not row.rank, row.name))
    for one, other in combinations(rows, 2):
        if np.array_equal(one.curves, other.curves):
            one.twins.append(other)
            other.twins.append(one)
        lead = one.lead_over(other)
        if abs(lead.value) <= CLEAR * lead.error:
            one.ties.append(other)
            other.ties.append(one)
    return rows


def share_of_wins(entries: Sequence[Row]) -> float:
    """How often the first entry stays first when each set's folds are drawn with replacement."""
    rng, total = np.random.default_rng(0), np.zeros((len(entries), RESAMPLES))
    for at, result in enumerate(entries[0].results):
        curves = np.array([result.accuracy["Random"], *(row.curves[at] for row in entries)])
        gaps = result.ceiling - curves[..., 1:].mean(axis=-1)
        drawn = rng.integers(len(result.ceiling), size=(RESAMPLES, len(result.ceiling)))
        means = gaps[:, drawn].mean(axis=-1)
        total += area_ratio(means[1:], means[0])
    return float(np.mean(total[0] <= total.min(axis=0)))
