"""What the two commands share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from course.homework.assignment import TITLES, HomeworkError

NUMERALS = ["I", "II", "III", "IV", "V"]


def parser_for(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"python run.py {command}", description=description
    )
    parser.add_argument("part", type=part_number, help="the Part of the book, from 1 to 5")
    parser.add_argument(
        "--seed",
        metavar="WORDS",
        default="",
        help="your secret, in quotation marks, and the same for both commands",
    )
    parser.add_argument(
        "--add",
        metavar="FILE.py",
        type=Path,
        action="append",
        default=[],
        help="a question of your own, for both commands; repeat it for more",
    )
    return parser


def part_number(text: str) -> int:
    if text.upper() in NUMERALS:
        return NUMERALS.index(text.upper()) + 1
    if text not in map(str, TITLES):
        raise argparse.ArgumentTypeError(f"give a number from 1 to 5, not {text}")
    return int(text)


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text}")
    return int(text)


def make_private(folder: Path) -> None:
    """Make a folder that git will not commit, so that a fork cannot publish it."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (rules := folder / ".gitignore").exists():
        rules.write_text("*\n")


def run_command(main: Callable[[], None]) -> None:
    # A Windows log may not have every letter of a student's name.
    sys.stdout.reconfigure(errors="replace", line_buffering=True)  # type: ignore[union-attr]
    try:
        main()
    except (HomeworkError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
