"""What the runner runs: experiments of many folds, grouped into studies."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import numpy as np

from alteach.arrays import Floats
from alteach.evaluation import Comparison

if TYPE_CHECKING:
    from alteach.replication.results import Results

Record: TypeAlias = dict[str, Any]  # what one fold gave, as JSON data

QUICK_FOLDS = 3


@dataclass(frozen=True)
class Experiment(ABC):
    """One configuration on one data set. Each fold is a unit of work, and a line of a file.

    Attributes:
        data: The data set's name.
        name: The configuration's name. Studies that use the same name share the runs.
        folds: How many folds make the experiment complete.
    """

    protocol: ClassVar[str]

    data: str
    name: str
    folds: int

    @property
    def key(self) -> tuple[str, str, str]:
        """Where the results are kept."""
        return self.protocol, self.data, self.name

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """All else that decides the results, as JSON data. Other settings are never mixed."""

    @property
    def needs(self) -> Experiment | None:
        """An experiment to run first, whose record of each fold is given to `run`."""
        return None

    @abstractmethod
    def run(self, index: int, given: Record) -> Record:
        """Compute one fold, the same every time."""

    def quick(self) -> Self:
        """A much smaller version, for seeing that everything works."""
        return replace(self, folds=min(self.folds, QUICK_FOLDS))


@dataclass(frozen=True)
class Study:
    """What `alteach reproduce NAME` runs and prints.

    Attributes:
        name: The name on the command line.
        title: One line on what it shows.
        experiments: The runs that it needs.
        report: Turns their results into a text.
        curves: Turns them into learning curves to draw, by the title of their panel.
    """

    name: str
    title: str
    experiments: Sequence[Experiment]
    report: Callable[[Results], str]
    curves: Callable[[Results], Mapping[str, Comparison]] | None = None


def pack_curve(accuracy: Floats, tests: int) -> Record:
    """A learning curve, exactly and briefly: the test rows gained or lost at each step."""
    hits = np.rint(accuracy * tests).astype(int)
    return {"tests": tests, "gains": np.diff(hits, prepend=0).tolist()}


def unpack_curve(record: Record) -> Floats:
    """The accuracy at each step, from what `pack_curve` made."""
    return np.cumsum(record["gains"]) / record["tests"]
