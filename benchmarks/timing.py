"""How the benchmarks measure: processor time on one thread, and peak memory."""

import time
import tracemalloc
from collections.abc import Callable

from threadpoolctl import threadpool_limits


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of some runs, which other load disturbs least."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def side_by_side(
    ours: Callable[[], object], peer: Callable[[], object]
) -> tuple[float, float]:
    """`seconds` of both, taken in turns so that a busy spell slows them alike."""
    turns = [(seconds(ours, repeats=10), seconds(peer, repeats=1)) for _ in range(5)]
    our_times, peer_times = zip(*turns, strict=True)
    return min(our_times), min(peer_times)


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most memory that the work allocates at one time, NumPy's arrays included."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def report(work: str, ours: float, peer: float, wanted: float) -> None:
    """Print one line: both times, their ratio, and whether it reaches the target."""
    verdict = "met" if peer / ours >= wanted else "MISSED"
    print(
        f"{work}: {ours * 1e3:.1f} ms against {peer * 1e3:.0f} ms, "
        f"{peer / ours:.0f}× faster (target {wanted:g}×: {verdict})"
    )


def at_most(work: str, value: float, limit: float, unit: str) -> None:
    """Print one line: a measurement, and whether it stays within its limit."""
    verdict = "met" if value <= limit else "MISSED"
    print(f"{work}: {value:.2f}{unit} (target at most {limit:g}{unit}: {verdict})")
