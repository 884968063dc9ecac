"""Reading a sheet as people return it. docs/formats.md describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alteach.session.job import Job
from alteach.session.progress import Progress


@dataclass(frozen=True)
class Returned:
    """What a sheet brought back.

    Attributes:
        rows: Every row that it lists, filled or not.
        labels: The new labels, as {row: label}.
        corrected: The labels that took the place of others, as {row: label}.
    """

    rows: list[int]
    labels: dict[int, Any]
    corrected: dict[int, Any]


def read_sheet(path: Path, job: Job, now: Progress, correct: bool) -> Returned:
    raise NotImplementedError
