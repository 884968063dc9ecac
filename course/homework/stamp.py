"""The line that tells the marker which hand-out a submission came from."""

import re
from dataclasses import dataclass

VERSION = 1
PATTERN = re.compile(
    r"alteach-homework version (\d+)"
    r"(?: part (\d+) seed-check (\w+) questions ([\w.]+) data ([\w.]+))?"
)


@dataclass(frozen=True)
class Stamp:
    part: int
    seed_check: str
    questions: tuple[str, ...]  # a digest of all that a student sees of each
    data: tuple[str, ...]  # a digest of each one's data, and its answers' names
    version: int = VERSION

    def __str__(self) -> str:
        return (
            f"alteach-homework version {self.version} part {self.part} "
            f"seed-check {self.seed_check} questions {'.'.join(self.questions)} "
            f"data {'.'.join(self.data)}"
        )


def find_stamp(text: str) -> Stamp | None:
    """The first stamp that is whole, or that is too new for us to tell."""
    for version, part, seed_check, *digests in PATTERN.findall(text):
        if part or int(version) > VERSION:
            questions, data = (tuple(joined.split(".")) for joined in digests)
            return Stamp(int(part or 0), seed_check, questions, data, int(version))
    return None
