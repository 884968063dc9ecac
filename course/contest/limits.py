"""How much time and memory an entry may use, and how they are measured."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

MEGABYTE = 2**20
HEAD_START = 0.2  # the share of its time that an entry may spend on finishing no fold
SLACK = 2  # beyond that, it may run at this many times the cost that would just finish
PATIENCE = 10  # times the limit, on the clock
_IDLE = 0.02  # of a core, for a second: a process that gets less is waiting, not working
_LARGEST_FILE = 100 * MEGABYTE


@dataclass(frozen=True)
class Limits:
    """What one entry may use, over all its folds."""

    seconds: float
    megabytes: int

    @property
    def too_big(self) -> str:
        return (
            f"It needs more than the {self.megabytes} MB of memory that an entry may use."
        )

    def seconds_by(self, done: float) -> float:
        """The time allowed for this share of the folds. A hopeless entry is stopped early."""
        return self.seconds * min(1, HEAD_START + SLACK * done)

    def impose(self) -> None:
        """Have Linux refuse this process a sudden grab, which the `Meter` would see too late."""
        if sys.platform == "linux":
            import resource

            # Well above the limit: a Python with no byte to spare cannot say what is wrong.
            most = 2 * self.megabytes * MEGABYTE
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
            resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Meter:
    """What a process and its descendants use.

    They are charged for working and for sleeping, but not for queueing on a busy machine.
    """

    def __init__(self, pid: int) -> None:
        self._root = psutil.Process(pid)
        self._cpu = {self._root: 0.0}
        self.memory = 0
        self.restart()

    @property
    def processes(self) -> list[psutil.Process]:
        """All that have been seen, alive or not."""
        return list(self._cpu)

    @property
    def working(self) -> float:
        return sum(self._cpu.values()) - self._before

    def restart(self) -> None:
        """Charge nothing for what has been used so far."""
        self._before = sum(self._cpu.values())
        self._window = (time.monotonic(), 0.0)
        self.waiting = self.clock = 0

    def read(self) -> None:
        with suppress(psutil.Error):
            for child in self._root.children(recursive=True):
                self._cpu.setdefault(child, 0.0)
        self.memory = 0
        for process in filter(psutil.Process.is_running, self.processes):
            with suppress(psutil.Error):
                self._cpu[process] = sum(process.cpu_times()[:2])
                self.memory += process.memory_info().rss
        # A window counts as one second however long it was, as when a laptop's lid is shut.
        opened, worked = self._window
        if time.monotonic() - opened >= 1:
            self.clock += 1
            self.waiting += self.working - worked < _IDLE
            self._window = (time.monotonic(), self.working)

    def excess(self, limits: Limits, done: int, total: int) -> str | None:
        """The limit that has been passed, if any, with `done` folds finished."""
        if self.memory > limits.megabytes * MEGABYTE:
            return limits.too_big
        if (used := self.working + self.waiting) > limits.seconds_by(done / total):
            if self.waiting > self.working:
                fault = "It sleeps, or waits for something."
            else:
                fault = "It is too slow, or never ends."
            return (
                f"{fault} After {used:.0f} of its {limits.seconds:g} seconds, it had "
                f"finished {done} of its {total} runs."
            )
        if self.clock > PATIENCE * limits.seconds:
            return (
                f"It was still running after {PATIENCE * limits.seconds:g} seconds on the "
                "clock. It keeps sleeping, or the machine is very busy."
            )
        return None
