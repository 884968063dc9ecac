"""The sets of a contest, their secret folds, and the scoring of queries on them."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteach.arrays import Floats
from alteach.exercises.capstone.problems import PRACTICE, Problem, Split, splits_of
from alteach.exercises.capstone.run import run

# The capstone does not race on these. They were chosen by Random's curves alone: each fills
# a pool of 400, and Random learns on it, with an area that varies little between folds.
NEW = (
    Problem("banana", "Banana", "scale"),
    Problem("waveform", "Waveform", "scale"),
    Problem("wdbc", "WDBC", "scale"),
)
SETS = {problem.name: problem for problem in (*PRACTICE, *NEW)}


@dataclass(frozen=True)
class Draw:
    """The problems of one contest, all with as many folds, and the seed that draws those."""

    problems: tuple[Problem, ...]
    seed: int

    @classmethod
    def of(cls, words: str, names: Sequence[str], folds: int) -> "Draw":
        text = unicodedata.normalize("NFC", words).encode(errors="surrogateescape")
        seed = int.from_bytes(hashlib.sha256(text).digest()[:16])
        return cls(tuple(replace(SETS[n], count=folds) for n in SETS if n in names), seed)

    @property
    def folds(self) -> int:
        return self.problems[0].count

    def pools(self) -> list[tuple[Problem, Split]]:
        """What an entry is given: each fold, with the free rows in place of its test set."""
        return [
            (problem, replace(split, X_test=split.X[:2], y_test=split.y[:2]))
            for problem, split in self._splits()
        ]

    def curves(self, queries: Sequence[Sequence[int]]) -> Floats:
        """The test accuracy that these queries on `pools` earn, as (sets, folds, steps)."""
        curves = [
            _replay(rows, *each) for rows, each in zip(queries, self._splits(), strict=True)
        ]
        return np.reshape(curves, (self.folds, len(self.problems), -1)).swapaxes(0, 1)

    def _splits(self) -> list[tuple[Problem, Split]]:
        # The sets take turns, so that an entry's early pace is a fair sample of its whole.
        return [
            (problem, splits_of(problem, self.seed)[index])
            for index in range(self.folds)
            for problem in self.problems
        ]


def _replay(rows: Sequence[int], problem: Problem, split: Split) -> Floats:
    return run(lambda state: state.unlabelled == rows[state.round], problem, split).accuracy
