"""Reads a notebook's exercises: the one source for the page, JupyterLab and the tests."""

import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

HEADING = re.compile(r"\*\*Exercise (\w+\.\d+) \((.+?)\)")
_CALL = re.compile(r"`((?:check|watch|race|reveal)\(.*?\))`")


def calls_in(text: str) -> list[str]:
    """The calls that an exercise's text names in backticks, once each and in order."""
    return list(dict.fromkeys(_CALL.findall(text)))


@dataclass
class Exercise:
    """An exercise's cells.

    Attributes:
        number: Such as "5.2".
        kind: Such as "on paper" or "build it".
        question: Its text and any starter code.
        answer: The cells of its solution.
    """

    number: str
    kind: str
    question: list[NotebookNode] = field(default_factory=list)
    answer: list[NotebookNode] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return anchor_of(self.number)

    @property
    def calls(self) -> list[str]:
        """What Run does after the student's code."""
        prose = [cell.source for cell in self.question if cell.cell_type == "markdown"]
        return calls_in("\n".join(prose))

    @property
    def starter(self) -> NotebookNode | None:
        """The cell that the page turns into an editor, if it can run this exercise."""
        return next((cell for cell in self.question if "runnable" in tags_of(cell)), None)

    @property
    def continues(self) -> bool:
        """Whether its code needs that of the box above."""
        return any("continues" in tags_of(cell) for cell in self.question)

    @property
    def solution(self) -> str:
        """The solution as a student would type it: its code, up to the first call."""
        code = "\n".join(cell.source for cell in self.answer if cell.cell_type == "code")
        return code[: code.index(f"\n{self.calls[0]}") + 1]


def anchor_of(number: str) -> str:
    return f"exercise-{number.lower().replace('.', '-')}"


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def exercises_in(cells: list[NotebookNode]) -> list[Exercise]:
    exercises: list[Exercise] = []
    for cell in cells:
        if "exercise" in tags_of(cell) and (heading := HEADING.match(cell.source)):
            exercises.append(Exercise(heading[1], heading[2]))
        if exercises and "solution" in tags_of(cell):
            exercises[-1].answer.append(cell)
        elif exercises and "exercise" in tags_of(cell):
            exercises[-1].question.append(cell)
    return exercises
