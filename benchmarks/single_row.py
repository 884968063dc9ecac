"""SIMPLE, SELF-CONF and KFF beside scikit-activeml with an RBF SVC, and on long pools."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import CoreSet, MonteCarloEER, UncertaintySampling
from sklearn.svm import SVC

from alteach import Folds, Learner, Session, datasets
from alteach.arrays import Floats, Labels, Rows
from alteach.core import Strategy
from alteach.models import KernelSVM
from alteach.strategies import KFF, BoundaryVariance, SelfConf, Simple
from benchmarks.timing import at_most, peak_megabytes, report, seconds, side_by_side


class SigmoidSVC(SVC):
    """Probabilities as σ(f), like ours. Platt scaling would make the peer slower still."""

    def predict_proba(self, X: Floats) -> Floats:
        f = self.decision_function(X)
        return np.c_[expit(-f), expit(f)]


def pool(name: str, size: int) -> tuple[Floats, Labels]:
    """Scaled rows, of which the first two have different labels, as 0 and 1."""
    data = datasets.load(name)
    fold = Folds(data.X, data.y, pool_size=size)[0]
    return fold.X, (fold.y > 0).astype(int)


def ours(X: Floats, y: Labels, strategy: Strategy, known: int, queries: int) -> None:
    """A new session, and some rounds of asking and telling."""
    session = Session(X, Learner(KernelSVM(), strategy), dict(enumerate(y[:known])))
    for _ in range(queries):
        rows = session.ask()
        session.tell(rows, y[rows])


def theirs(y: Labels, query: Callable[[Floats], Rows], known: int, queries: int) -> None:
    """The same rounds with the peer."""
    seen = np.where(np.arange(len(y)) < known, y, np.nan)
    for _ in range(queries):
        rows = query(seen)
        seen[rows] = y[rows]


def beside_the_peer() -> None:
    """The three races."""
    svc = SklearnClassifier(SigmoidSVC(gamma=1.0), classes=[0, 1])
    (flat, y_flat), (wide, y_wide) = pool("banana", 1500), pool("twonorm", 400)
    margin = partial(UncertaintySampling("margin_sampling").query, flat, clf=svc)
    look_ahead = partial(
        MonteCarloEER("log_loss").query,
        wide,
        clf=svc,
        candidates=np.arange(20, 120),
        X_eval=wide[20:],
    )
    races = [
        ("SIMPLE, 100 queries", flat, y_flat, Simple(), margin, 2, 100, 40),
        ("SELF-CONF, 100 candidates", wide, y_wide, SelfConf(), look_ahead, 20, 1, 100),
        (
            "KFF, 100 queries",
            flat,
            y_flat,
            KFF(),
            partial(CoreSet().query, flat),
            2,
            100,
            5,
        ),
    ]
    for work, X, y, strategy, query, known, queries, target in races:
        times = side_by_side(
            partial(ours, X, y, strategy, known, queries),
            partial(theirs, y, query, known, queries),
        )
        report(f"{work}, pool {X.shape}", *times, target)


def long_pools() -> None:
    """Time a row should stay level as the pool grows tenfold; quadratic would be 10×."""
    X = np.random.default_rng(0).uniform(-0.5, 0.5, (100_000, 20))
    y = (X.sum(axis=1) > 0).astype(int)
    y[:2] = 0, 1
    for strategy in (Simple(), KFF(), BoundaryVariance()):
        short, long = (partial(ours, X[:n], y, strategy, 2, 200) for n in (10_000, 100_000))
        small, large = seconds(short, repeats=2), seconds(long, repeats=2)
        print(f"{strategy.name}, 200 queries from 10,000 and 100,000 × 20: ", end="")
        print(f"{small:.2f} s, {large:.2f} s")
        at_most("Its time a row, larger pool over smaller", large / small / 10, 2, "×")
        at_most("Its peak memory on the larger", peak_megabytes(long), 1000, " MB")


if __name__ == "__main__":
    beside_the_peer()
    long_pools()
