"""An entry's own process. It gets the pools, and reports the rows that the entry asks.

It has neither the seed nor any test row. Each report is a line of JSON in the file `EVENTS`.
"""

import faulthandler
import json
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TextIO

import psutil
from numpy.random import bit_generator
from numpy.random import seed as seed_numpy

from alteach.exercises.capstone.problems import Problem, Split
from alteach.exercises.capstone.run import run
from alteach.exercises.checking import NotYet
from course.contest.cells import code_of
from course.contest.entries import Entry
from course.contest.limits import Limits
from course.contest.loading import GIVEN, load

JOB, EVENTS, STACK, STOP = "job.pickle", "events.jsonl", "stack.txt", "stop"
_LONGEST = 300  # characters of an error's message
_exit = os._exit


class Job(NamedTuple):
    """All that an entry's process is told."""

    entry: Entry
    pools: list[tuple[Problem, Split]]
    limits: Limits
    supervisor: int  # a process id


def main(folder: Path) -> NoReturn:
    entry, pools, limits, supervisor = pickle.loads((folder / JOB).read_bytes())
    events, stack = (folder / EVENTS).open("a", 1), (folder / STACK).open("w")
    pid = os.getpid()

    def report(**event: Any) -> None:
        if os.getpid() != pid:  # a copy that the entry has forked
            _exit(0)
        events.write(json.dumps(event) + "\n")

    def exit_at_once(status: int) -> NoReturn:
        if os.getpid() == pid:
            faulthandler.dump_traceback(stack)
        _exit(status)

    # However the process ends, it first says which line it is on.
    faulthandler.enable(stack)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, stack, chain=True)
    vars(os)["_exit"] = exit_at_once
    watched = (folder / STOP, psutil.Process(supervisor), stack)
    threading.Thread(target=_await_stop, args=watched, daemon=True).start()
    report(ready=True)
    try:
        limits.impose()
        _play(entry, pools, report)
    except BaseException as error:  # sys.exit() too
        frames = [
            (f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            frames.append((str(error.filename), error.lineno or 0))
        report(cause=_cause(error, limits), frames=frames[::-1])
    _leave()


def _play(
    entry: Entry, pools: list[tuple[Problem, Split]], report: Callable[..., None]
) -> None:
    cells, notes = code_of(entry.path, GIVEN)
    report(cells=cells, notes=notes)
    if entry.has_folder:  # last, or its random.py would hide Python's
        sys.path.append(str(entry.path.parent))
    _seed_all(pools[0][1].seed + 1)
    score = load(cells, entry.path, lambda note: report(notes=[note]))
    report(loaded=True)
    for problem, split in pools:
        _seed_all(split.seed)
        report(queries=run(score, problem, split).queries.tolist())


def _seed_all(seed: int) -> None:
    """Make an entry repeat itself even if it ignores `state.rng`."""
    random.seed(seed)
    seed_numpy(seed)  # noqa: NPY002
    # Where `default_rng()` gets its entropy, if it is given no seed.
    vars(bit_generator)["randbits"] = random.Random(seed).getrandbits


def _cause(error: BaseException, limits: Limits) -> str:
    match error:
        case NotYet():
            return str(error)
        case MemoryError():
            return limits.too_big
        case SystemExit():
            return "It calls exit(). Return the scores instead."
        case SyntaxError():
            return f"{type(error).__name__}: {error.msg}"
        case ImportError(path=str(file)):
            return f"ImportError: {error}".removesuffix(f" ({file})")
        case OSError(strerror=str(reason), filename=str(file)):  # with no path of ours
            return f"{type(error).__name__}: {reason}: {Path(file).name!r}"
    text = traceback.format_exception_only(error)[0].strip()
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _await_stop(stop: Path, supervisor: psutil.Process, stack: TextIO) -> None:
    """Stop if the contest is killed, or asks by a file, as it must on Windows."""
    while supervisor.is_running() and not stop.exists():
        time.sleep(0.1)
    faulthandler.dump_traceback(stack)
    _leave()


def _leave() -> NoReturn:
    """End now, whatever threads and processes the entry has started."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    _exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
