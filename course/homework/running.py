"""Run a student's cells and the hidden tests with nbgrader, and collect its marks."""

import logging
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from nbgrader.utils import determine_grade

from course.homework import judge
from course.homework.assignment import Assignment
from course.homework.notebooks import HiddenTest, hand_out, hidden_tests, notebook

MOST_SLOW_CELLS = 20  # a student's cells may take this many cells' time in all
LONGEST_MESSAGE = 3000
DIED = "It crashed Python, or ran out of memory."
QUIET = logging.Logger("homework", logging.CRITICAL)  # faults go into the feedback instead


@dataclass(frozen=True)
class Limits:
    seconds: int = 20  # for each cell
    megabytes: int = 2000


@dataclass(frozen=True)
class Score:
    test: HiddenTest
    marks: int
    reason: str  # why marks were lost


@dataclass
class Marked:
    scores: list[Score] = field(default_factory=list)
    failed_cells: list[tuple[str, str]] = field(default_factory=list)  # source and fault
    stopped: int = 0  # cells and tests that ran too long or killed the kernel

    @property
    def total(self) -> int:
        return sum(score.marks for score in self.scores)


class Runner(Execute):
    """nbgrader's executor, on this Python, in a scratch folder."""

    def __init__(self, folder: Path, seconds: int) -> None:
        super().__init__(timeout=seconds, startup_timeout=180, log=QUIET)
        self.nb, self.folder = notebook([]), folder
        self.shutdown_kernel = "immediate"
        self.extra_arguments = ["--IPKernelApp.capture_fd_output=False"]
        self.reset_execution_trackers()

    def create_kernel_manager(self) -> AsyncKernelManager:
        return AsyncKernelManager(
            # The instructor's own "python3" kernel might be another environment.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(self.folder / "kernel.json"),
            # Kernels that start together can pick the same ports.
            transport="tcp" if os.name == "nt" else "ipc",
            log=QUIET,
        )

    def kernel(self) -> Any:
        (work := self.folder / "work").mkdir()
        shutil.copy(judge.__file__, work / "_judge.py")
        one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        settings = {"IPYTHONDIR": str(self.folder), "PYTHONPATH": str(work), **one_thread}
        return self.setup_kernel(
            cwd=str(work),
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def run(self, cell: NotebookNode) -> NotebookNode:
        fresh = v4.new_code_cell(cell.source, metadata=cell.metadata)
        self.nb.cells = [fresh]
        self.execute_cell(fresh, 0, store_history=False)
        if any(output.get("ename") == "MemoryError" for output in fresh.outputs):
            # What it filled the memory with is still there, and would fail the next cells.
            raise DeadKernelError("out of memory")
        return fresh

    def output(self, outs: Any, msg: Any, display_id: Any, cell_index: int) -> Any:
        """Keep only what the marks depend on, so that no output can fill the memory."""
        if msg["msg_type"] in ("error", "execute_result") and len(outs) < 10:
            return super().output(outs, msg, None, cell_index)
        return None


class Marker:
    """Marks any number of submissions of one assignment, from any thread."""

    def __init__(self, assignment: Assignment, limits: Limits) -> None:
        self.limits = limits
        self.tests = hidden_tests(assignment)
        self.names = [task.item.name for task in assignment.tasks]
        cells = [cell for cell in hand_out(assignment).cells if cell.cell_type == "code"]
        self.given = [c.source for c in cells if c.id.startswith(("setup", "data"))]
        # A blank copy of an answer's cell must not wipe the answer out.
        self.idle = {
            c.source.strip() for c in cells if c.id.startswith(("answer", "check"))
        }

    def mark(self, sources: list[str]) -> Marked:
        """Mark these code cells. A cell that ends the kernel is left out of the next try."""
        own = [source for source in sources if source.strip() not in self.idle]
        fatal: dict[int | str, str] = {}
        scores: dict[str, Score] = {}
        while True:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                attempt = Attempt(self, Runner(Path(folder), self.limits.seconds), fatal)
                try:
                    return attempt.run(own, scores)
                except (DeadKernelError, CellTimeoutError) as error:
                    if attempt.at is None or len(fatal) > len(self.tests) + MOST_SLOW_CELLS:
                        raise
                    died = isinstance(error, DeadKernelError)
                    fatal[attempt.at] = DIED if died else attempt.too_slow


class Attempt:
    """One kernel's pass through a submission."""

    def __init__(self, marker: Marker, runner: Runner, fatal: dict[int | str, str]) -> None:
        self.marker, self.runner, self.fatal = marker, runner, fatal
        self.too_slow = (
            f"It was stopped after {marker.limits.seconds} s. Is a loop endless?"
        )
        self.at: int | str | None = None  # the student's cell, or the test, that is running

    def run(self, sources: list[str], scores: dict[str, Score]) -> Marked:
        marker = self.marker
        confine = f"__import__('_judge').confine(get_ipython(), {marker.limits.megabytes})"
        with self.runner.kernel():
            # The data come first too, in case their cells were moved or deleted.
            if fault := self.execute("\n".join([confine, *marker.given]), seconds=180):
                raise RuntimeError(f"the hand-out's own cells failed with {fault}")
            faults = dict(self.run_students(sources))
            for test in marker.tests:
                if test.cell.id not in scores:
                    scores[test.cell.id] = self.score(test)
        failed = [(sources[index], fault) for index, fault in faults.items() if fault]
        reasons = [*faults.values(), *(score.reason for score in scores.values())]
        stopped = sum(reason in (DIED, self.too_slow) for reason in reasons)
        return Marked(list(scores.values()), failed, stopped)

    def run_students(self, sources: list[str]) -> Iterator[tuple[int, str]]:
        deadline = time.monotonic() + MOST_SLOW_CELLS * self.marker.limits.seconds
        queue = list(range(len(sources)))
        for turn, index in enumerate(queue):
            if time.monotonic() > deadline:
                yield index, "It was not run: the cells before it took all the time."
                continue
            self.at = index
            fault = self.fatal.get(index) or self.execute(sources[index])
            yield index, fault
            # An answer that stands above what it uses gets a second turn, at the end.
            early = fault.startswith("NameError") and turn < len(sources)
            if early and self.sets(sources[index]) - self.sets(
                "\n".join(sources[index + 1 :])
            ):
                queue.append(index)

    def sets(self, source: str) -> set[str]:
        """The answers that this code assigns."""
        return {
            n for n in self.marker.names if re.search(rf"^{n} *=", source, re.MULTILINE)
        }

    def execute(self, source: str, seconds: int | None = None) -> str:
        self.runner.timeout = seconds or self.marker.limits.seconds
        return self.fault_in(self.runner.run(v4.new_code_cell(source)))

    def score(self, test: HiddenTest) -> Score:
        self.at = test.cell.id
        if test.cell.id in self.fatal:
            return Score(test, 0, self.fatal[test.cell.id])
        self.runner.timeout = self.marker.limits.seconds
        cell = self.runner.run(test.cell)
        if not cell.outputs:  # nbgrader takes silence for success
            return Score(test, 0, "Your code kept the test from reporting.")
        marks, _ = determine_grade(cell)
        return Score(test, int(marks), self.fault_in(cell))

    def fault_in(self, cell: NotebookNode) -> str:
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if not errors:
            return ""
        kind, message = errors[-1].ename, errors[-1].evalue[:LONGEST_MESSAGE]
        return {
            "WrongError": message,
            "CellTimeoutError": self.too_slow,
            "NotImplementedError": "It still raises NotImplementedError.",
            "StdinNotImplementedError": "It calls input(), and nobody is there to answer.",
        }.get(kind, f"{kind}: {message}")
