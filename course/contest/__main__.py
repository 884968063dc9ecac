"""The command: `python run.py contest FOLDER --seed WORDS`."""

import argparse
import io
import math
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from joblib import cpu_count

from course.contest.contest import hold_contest
from course.contest.entries import find_entries
from course.contest.leaderboard import headline, write_page
from course.contest.limits import Limits
from course.contest.sets import SETS, Draw
from course.contest.sheet import write_sheet

WARNING = (
    "This runs the students' code with your rights, and is no sandbox. An entry can read, "
    "change or send any file that you can."
)
FOLDS, SECONDS, MEGABYTES = 10, 30, 1024
say = partial(print, flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    folder, page = options.folder.expanduser().resolve(), options.out.expanduser().resolve()
    sheet = page.with_name(f"{page.stem}.csv")
    if not options.seed.strip():
        parser.error("--seed is empty. Give a few words that the class cannot guess.")
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder. Name the one that holds the entries.")
    if page.suffix.lower() not in (".html", ".htm"):
        parser.error("--out must name a page, such as results/leaderboard.html.")
    entries, left_out = find_entries(folder, ignored=(page, sheet))
    for file, reason in left_out.items():
        say(f"Left out {file}: {reason}")
    if not entries:
        parser.error(f"{folder} holds no entry. An entry is a .py or .ipynb file.")
    _try_writing(page, sheet)

    say(f"{WARNING}\nRunning the entries in {folder}. Ctrl-C stops them.")
    draw = Draw.of(options.seed, options.sets, options.folds)
    seconds = options.seconds or SECONDS * max(1, options.folds / FOLDS)
    limits = Limits(seconds, options.memory)
    board = hold_contest(entries, draw, limits, options.jobs, say)
    write_page(board, left_out, options.title, page)
    write_sheet(board, sheet)
    say(f"\n{headline(board)}\n{len(board.entries)} of {len(entries)} finished.")
    if board.failed:
        say(f"Did not finish: {', '.join(each.entry.name for each in board.failed)}.")
    say(f"Wrote {page}\n  and {sheet}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python run.py contest",
        description="Race each student's `score(state)`, from the capstone, on the same "
        f"secret folds, and write a leaderboard. {WARNING}",
        epilog="docs/contest.md is the manual.",
    )
    add = parser.add_argument
    add(
        "folder",
        type=Path,
        metavar="FOLDER",
        help="holds a script, a notebook or a folder from each student",
    )
    add(
        "--seed",
        required=True,
        metavar="WORDS",
        help="any text that you keep secret; the same text gives the same board",
    )
    add(
        "--out",
        type=Path,
        default=Path("leaderboard.html"),
        metavar="PAGE",
        help="the page to write, with a CSV file beside it (default: %(default)s)",
    )
    add("--title", default="Class contest", help="the page's heading")
    add(
        "--seconds",
        type=_at_least(1, float),
        help=f"an entry's time for all its runs (default: {SECONDS}, and more in proportion "
        f"beyond {FOLDS} folds); it is stopped early if it is far too slow to finish",
    )
    add(
        "--memory",
        type=_at_least(256, int),
        default=MEGABYTES,
        metavar="MB",
        help="an entry's memory (default: %(default)s)",
    )
    add(
        "--folds",
        type=_at_least(2, int),
        default=FOLDS,
        help="folds of each set; four times as many halve the errors (default: %(default)s)",
    )
    add(
        "--sets",
        nargs="+",
        type=str.lower,
        choices=SETS,
        default=list(SETS),
        metavar="SET",
        help="race on only some of: %(choices)s",
    )
    add(
        "--jobs",
        type=_at_least(1, int),
        default=min(cpu_count(only_physical_cores=True), 8),
        help="entries to run at once (default: %(default)s, one to a core, and at most 8)",
    )
    return parser


def _at_least(least: int, kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not least <= kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"give {least} or more, not {text}")
        return kind(text)

    return number


def _try_writing(page: Path, sheet: Path) -> None:
    """Fail now and not in five minutes, as when Excel has the last results open."""
    page.parent.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=page.parent).close()
    for path in filter(Path.exists, (page, sheet)):
        path.open("a").close()


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # a log on Windows cannot hold every name
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except KeyboardInterrupt:
        print("\nStopped. No entry is left running.", file=sys.stderr)
        sys.exit(130)
    except OSError as error:
        sys.exit(f"{error}. Check the path, and close any program that has the file open.")
