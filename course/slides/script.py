"""Read a lecture's script: Markdown, with ``---`` between slides and ``::`` before a command."""

import re
from dataclasses import dataclass
from pathlib import Path

COMMANDS = (
    "figure",
    "equation",
    "playground",
    "set",
    "beside",
    "step",
    "ask",
    "answer",
    "notes",
)
COMMAND = re.compile(r"::(\S*)\s*(.*)")


class SlideError(Exception):
    """The decks cannot be built. The message gives the cause and the cure."""


@dataclass
class Block:
    """A command, and the Markdown that follows it. A slide's first block has no command."""

    command: str
    argument: str
    place: str
    text: str = ""

    def fault(self, message: str) -> SlideError:
        return SlideError(f"{self.place}: {message}")


@dataclass(frozen=True)
class Slide:
    """What is shown under one title, and what the speaker says for how long."""

    title: str
    opens_topic: bool
    blocks: list[Block]
    notes: Block
    minutes: float

    @property
    def is_question(self) -> bool:
        return any(block.command == "ask" for block in self.blocks)


def read_lecture(path: Path) -> list[Slide]:
    """The slides of one script. The first is its title slide."""
    slides = [[Block("", "", f"{path.name}, line 1")]]
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(lines, 1):
        if line.strip() == "---":
            slides.append([Block("", "", f"{path.name}, line {number + 1}")])
        elif command := COMMAND.fullmatch(line.strip()):
            block = Block(command[1].lower(), command[2], f"{path.name}, line {number}")
            if block.command not in COMMANDS:
                known = ", ".join(f"::{each}" for each in COMMANDS)
                raise block.fault(f"::{command[1]} is no command. Use one of {known}.")
            slides[-1].append(block)
        else:
            slides[-1][-1].text += line + "\n"
    return [_slide(blocks) for blocks in slides if blocks[1:] or blocks[0].text.strip()]


def _slide(blocks: list[Block]) -> Slide:
    first, notes = blocks[0], blocks[-1]
    heading = re.match(r"\s*(##?) +(\S.*)", first.text)
    if heading is None:
        raise first.fault("Begin each slide with its title, as in `## One idea`.")
    first.text = first.text[heading.end() :]
    if [block for block in blocks if block.command == "notes"] != [notes]:
        raise first.fault("End each slide with one `::notes MINUTES`, and what to say.")
    if not re.fullmatch(r"\d+(\.\d+)?", notes.argument):
        raise notes.fault("Give the slide's minutes as a number, as in `::notes 1.5`.")
    title = heading[2].strip()
    return Slide(title, heading[1] == "#", blocks[:-1], notes, float(notes.argument))
