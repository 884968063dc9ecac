"""Starts an entry's process, holds it to its limits, and finds out how it ended."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple

import psutil

from alteach.exercises.capstone.problems import Problem, Split
from course.contest.cells import SCRIPT
from course.contest.entries import Entry, printable
from course.contest.limits import Limits, Meter
from course.contest.player import EVENTS, JOB, STACK, STOP, Job

_POLL = 0.2  # seconds between looks at a process
_LAST_WORDS = 2  # seconds in which one that has passed a limit may say where it is
_LONGEST_LINE = 160
_ENVIRONMENT = {
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "PYTHONHASHSEED": "0",  # or the order of a set of strings would vary
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",  # so that plt.show() opens no window
} | {
    f"{library}_THREADS": "1"
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}


class Fault(NamedTuple):
    """Why an entry did not finish; where, as in "XOR, fold 2, line 7"; and that line."""

    cause: str
    place: str
    line: str

    def __str__(self) -> str:
        where = ": ".join(filter(None, [self.place, self.line]))
        return f"{self.cause} ({where})" if where else self.cause


@dataclass
class Outcome:
    """What came of an entry. Unless it has a fault, `queries` has a list for each pool."""

    entry: Entry
    notes: list[str]
    queries: list[list[int]] = field(default_factory=list)
    fault: Fault | None = None
    seconds: float = 0


def supervise(
    entry: Entry, pools: list[tuple[Problem, Split]], limits: Limits, cancelled: Event
) -> Outcome:
    """Run an entry on the pools, and leave nothing of it running."""
    with TemporaryDirectory(prefix="contest-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / JOB).write_bytes(pickle.dumps(Job(entry, pools, limits, os.getpid())))
        for file in (EVENTS, STACK):
            (folder / file).touch()
        (folder / "work").mkdir()
        process = subprocess.Popen(
            [sys.executable, "-P", "-B", "-m", "course.contest.player", name],
            cwd=folder / "work",
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        meter, log = Meter(process.pid), _Log(folder / EVENTS, entry)
        try:
            excess = _watch(process, meter, log, limits, len(pools), cancelled)
            if excess:
                _ask_to_stop(process, folder)
        finally:
            _kill(process, meter)
        log.read()
        log.outcome.seconds = meter.working + meter.waiting
        if len(log.outcome.queries) < len(pools):
            cause = log.facts.get("cause") or excess or _sudden_end(process.returncode)
            log.outcome.fault = log.fault(cause, folder / STACK, pools)
        return log.outcome


class _Log:
    """What an entry's process has reported so far."""

    def __init__(self, path: Path, entry: Entry) -> None:
        self._path, self._count = path, 0
        self.outcome = Outcome(entry, list(entry.notes))
        self.facts: dict[str, Any] = {"cells": {}}

    def read(self) -> None:
        *lines, _unfinished = self._path.read_bytes().split(b"\n")
        for event in map(json.loads, lines[self._count :]):
            self.outcome.notes += map(printable, event.pop("notes", []))
            if "queries" in event:
                self.outcome.queries.append(event.pop("queries"))
            self.facts |= event
        self._count = len(lines)

    def fault(self, cause: str, stack: Path, pools: list[tuple[Problem, Split]]) -> Fault:
        """The cause, with the fold and the innermost of the student's own lines."""
        place, line, cells = [], "", self.facts["cells"]
        if "loaded" in self.facts:
            begun = [problem for problem, _ in pools[: len(self.outcome.queries) + 1]]
            place.append(f"{begun[-1].title}, fold {begun.count(begun[-1])}")
        dumped = re.findall(r'File "(.+)", line (\d+)', stack.read_text(errors="replace"))
        for file, number in self.facts.get("frames", dumped):
            if file in cells:
                cell = "" if file == SCRIPT else f"code {file.strip('<>')}, "
                place.append(f"{cell}line {number}")
                line = "".join(cells[file].split("\n")[int(number) - 1 : int(number)])
                break
        return Fault(printable(cause), ", ".join(place), printable(line[:_LONGEST_LINE]))


def _watch(
    process: subprocess.Popen[bytes],
    meter: Meter,
    log: _Log,
    limits: Limits,
    total: int,
    cancelled: Event,
) -> str | None:
    """Wait for the process to end, or to pass a limit, which is returned."""
    while not cancelled.wait(_POLL) and process.poll() is None:
        meter.read()
        if "ready" not in log.facts:  # Python's own start is not the entry's doing
            meter.restart()
        log.read()
        if excess := meter.excess(limits, len(log.outcome.queries), total):
            return excess
    return None


def _ask_to_stop(process: subprocess.Popen[bytes], folder: Path) -> None:
    if sys.platform == "win32":
        (folder / STOP).touch()
    else:
        process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(_LAST_WORDS)


def _kill(process: subprocess.Popen[bytes], meter: Meter) -> None:
    meter.read()
    if sys.platform != "win32":  # this also finds those that came and were orphaned unseen
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    for each in meter.processes:
        with suppress(psutil.Error):
            each.kill()
    process.wait()


def _sudden_end(status: int) -> str:
    if status < 0:
        return f"It crashed Python: {signal.strsignal(-status)}."
    return f"It ended Python, or crashed it, with the exit status {status}."
