"""The line that tells the marker which hand-out a submission came from."""

import re
from dataclasses import dataclass

VERSION = 1
PATTERN = re.compile(
    r"alteach-homework version (\d+)(?: part (\d+) seed-check (\w+) questions ([\w.]+))?"
)


@dataclass(frozen=True)
class Stamp:
    part: int
    seed_check: str
    questions: tuple[str, ...]  # a digest of each one's text and data
    version: int = VERSION

    def __str__(self) -> str:
        return (
            f"alteach-homework version {self.version} part {self.part} "
            f"seed-check {self.seed_check} questions {'.'.join(self.questions)}"
        )


def find_stamp(text: str) -> Stamp | None:
    if not (match := PATTERN.search(text)):
        return None
    version, part, seed_check, questions = match.groups("")
    return Stamp(int(part or 0), seed_check, tuple(questions.split(".")), int(version))
