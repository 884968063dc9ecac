"""Speed and memory of QUIRE and Logistic Bound. Each time includes fitting the model."""

from functools import partial
from typing import Any

import numpy as np
from skactiveml.pool import Quire as PeerQuire
from sklearn.linear_model import LogisticRegression

from alteach import Learner, Session
from alteach.arrays import Floats, Labels, Rows
from alteach.models import KernelSVM, Logistic
from alteach.replication import gu_folds
from alteach.strategies import LogisticBound, Quire
from benchmarks.timing import at_most, peak_megabytes, report, seconds, side_by_side

BOUND = Learner(Logistic(), LogisticBound(), batch_size=5)


def made_up(rows: int, features: int) -> tuple[Floats, Labels]:
    """Rows of about unit length, with noisy linear labels."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features)) / np.sqrt(features)
    return X, (X.sum(axis=1) + 0.3 * rng.normal(size=rows) > 0).astype(int)


def ask(X: Floats, y: Any, learner: Learner, known: int = 20) -> Rows:
    """One batch from a new session, in which some rows are labelled."""
    rows = np.random.default_rng(0).choice(len(y), known, replace=False)
    return Session(X, learner, dict(zip(rows, y[rows], strict=True))).ask()


def quire() -> None:
    """One query from 500 × 20, which must be the peer's query too."""
    X, y = made_up(500, 20)
    learner = Learner(KernelSVM(gamma=1.0, bias=0.0), Quire())
    known = np.full(len(y), np.nan)
    known[:20] = y[:20]
    peer = PeerQuire([0, 1], metric="rbf", metric_dict={"gamma": 1.0})

    def ours() -> Rows:
        return Session(X, learner, dict(enumerate(y[:20]))).ask()

    assert ours() == peer.query(X, known)
    times = side_by_side(ours, partial(peer.query, X, known))
    report("QUIRE on 500 × 20, against scikit-activeml", *times, 100)


def long_pools() -> None:
    """Time a row should stay level as the pool grows tenfold; quadratic would be 10×."""
    short, long = (partial(ask, *made_up(n, 50), BOUND) for n in (10_000, 100_000))
    small, large = seconds(short, repeats=3), seconds(long, repeats=3)
    print(f"Logistic Bound, 5 from 10,000 and 100,000 × 50: {small:.2f} s, {large:.2f} s")
    at_most("Its time a row, larger pool over smaller", large / small / 10, 2, "×")
    at_most("Its peak memory on the larger", peak_megabytes(long), 1000, " MB")


def texts() -> None:
    """A batch, early and late in a run, against one fit to the whole pool."""
    for name in ("text1", "text2"):
        fold = gu_folds(name, 1)[0]
        peer = LogisticRegression(C=10, solver="newton-cholesky")
        fit = seconds(partial(peer.fit, fold.X, fold.y), repeats=3)
        for known in (10, 100):
            batch = seconds(partial(ask, fold.X, fold.y, BOUND, known), repeats=3)
            work = f"Logistic Bound on {name} {fold.X.shape}, {known} labels"
            at_most(
                f"{work}, {batch:.2f} s, over a Newton-Cholesky fit", batch / fit, 3, "×"
            )


def main() -> None:
    """Run every measurement."""
    quire()
    long_pools()
    texts()


if __name__ == "__main__":
    main()
