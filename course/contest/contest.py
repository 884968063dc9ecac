"""A whole contest, from the entries to the board."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from threading import Event
from typing import Any

from course.contest.entries import Entry, printable
from course.contest.limits import Limits
from course.contest.reference import reference_of
from course.contest.sets import Draw
from course.contest.standings import Row, standings
from course.contest.supervisor import Fault, Outcome, supervise


@dataclass(frozen=True)
class Board:
    """The rows from best to worst, rivals included, and the entries that did not finish."""

    rows: list[Row]
    failed: list[Outcome]
    limits: Limits

    @property
    def entries(self) -> list[Row]:
        return [row for row in self.rows if row.rank]


def hold_contest(
    entries: Sequence[Entry],
    draw: Draw,
    limits: Limits,
    jobs: int,
    say: Callable[[str], Any],
) -> Board:
    """Run `jobs` entries at a time, and then the rivals."""
    pools, cancelled = draw.pools(), Event()
    finished, failed = [], []
    workers = ThreadPoolExecutor(jobs)
    try:
        running = {
            workers.submit(supervise, e, pools, limits, cancelled): e for e in entries
        }
        for count, future in enumerate(as_completed(running), 1):
            try:
                outcome = future.result()
                if not outcome.fault:
                    finished.append((outcome, draw.curves(outcome.queries)))
            except Exception as error:  # an entry can spoil its own report
                cause = printable(
                    f"It could not be scored: {type(error).__name__}: {error}"
                )
                outcome = Outcome(running[future], [], fault=Fault(cause, "", ""))
            if outcome.fault:
                failed.append(outcome)
            say(f"[{count}/{len(entries)}] {_summary(outcome)}")
    finally:
        cancelled.set()
        workers.shutdown(cancel_futures=True)
    say("Running the rivals.")
    rows = standings(draw, reference_of(draw), finished)
    return Board(rows, sorted(failed, key=lambda each: each.entry.name), limits)


def _summary(outcome: Outcome) -> str:
    ending = f"finished in {outcome.seconds:.1f} s."
    if outcome.fault:
        ending = f"did not finish. {outcome.fault}"
    return "\n    ".join([f"{outcome.entry.name}: {ending}", *outcome.notes])
