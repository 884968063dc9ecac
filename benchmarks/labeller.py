"""How long the labeller takes from an answer to the next row, at 10,000 × 384 with 500 labels.

This is the kernel's share, with autosave on and the default strategy. The browser adds to it.
"""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from alteach import Learner, Session
from alteach.arrays import Floats, Labels
from alteach.datasets import banking
from alteach.models import KernelSVM, Logistic
from alteach.widgets import Labeller
from benchmarks.timing import at_most

ROWS, LABELS, ANSWERS = 10_000, 500, 30


def pool(classes: int) -> tuple[Floats, Labels]:
    """Banking's vectors, redrawn with a little noise, and their intents merged into classes."""
    data, rng = banking.load(), np.random.default_rng(0)
    rows = rng.integers(len(data.X), size=ROWS)
    X = data.X[rows] + rng.normal(0, 0.01, (ROWS, data.X.shape[1]))
    return X, np.searchsorted(data.intents, data.y[rows]) % classes


def milliseconds(model: Any, X: Floats, y: Labels, folder: str) -> Floats:
    """For each answer, the processor time until the row is sent and until all is done."""
    known, classes = dict(enumerate(y[:LABELS])), np.unique(y)
    path = Path(folder, "job.json")
    session = Session(X, Learner(model), known, classes=classes, autosave=path)
    labeller, sent, times = Labeller(session), [], []
    labeller._screen.question.observe(lambda _: sent.append(time.process_time()), "value")
    orders = labeller.widget.children[-1].children[0]  # where the script sends a key
    for turn in range(ANSWERS):
        (row,) = session.ask()
        start = time.process_time()
        orders.value = json.dumps([[turn, str(y[row]), str(row)]])
        times.append([sent[turn] - start, time.process_time() - start])
    assert len(session.labels) == LABELS + ANSWERS
    return 1000 * np.array(times)


if __name__ == "__main__":
    for count in (2, 15, 77):
        for classifier in (Logistic(), KernelSVM(gamma="scale")):
            with TemporaryDirectory() as place, threadpool_limits(1):
                row, whole = milliseconds(classifier, *pool(count), place).T
            print(f"{classifier}, {count} classes: median {np.median(row):.0f} ms", end="")
            print(f", and {np.median(whole):.0f} ms with the status")
            at_most(f"  The slowest of {ANSWERS}", row.max(), 200, " ms")
