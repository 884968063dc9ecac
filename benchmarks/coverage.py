"""How often the 95% intervals of `Session.estimate` hold the true score, and their widths.

Run `python -m benchmarks.coverage`, which takes about seven minutes. Each line gives the
coverage and the mean width, and those of the percentile bootstrap for comparison. A coverage
is itself uncertain: by ±2 points from 400 samples, by ±3 from 200 (77 classes), and by ±4
from 100 (functions, sessions and the bootstrap).
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from alteach import Learner, Session, datasets
from alteach.arrays import Labels
from alteach.core import scores
from alteach.core.scores import Metric, Scorer
from alteach.datasets import banking
from alteach.models import KernelSVM
from alteach.session.estimate import scored

POPULATION = 200_000
NAMED = "accuracy", "balanced_accuracy", "f1"


def population(shares: list[float], recalls: list[float]) -> tuple[Labels, Labels]:
    """True and predicted classes. An error goes to another class at random."""
    rng, count = np.random.default_rng(0), len(shares)
    truth = rng.choice(count, POPULATION, p=np.divide(shares, sum(shares)))
    other = (truth + rng.integers(1, count, POPULATION)) % count
    return truth, np.where(rng.random(POPULATION) < np.take(recalls, truth), truth, other)


def populations() -> Iterator[tuple[str, tuple[Labels, Labels]]]:
    """The easy case, and those that break ordinary intervals."""
    yield "2 classes, 80% right", population([6, 4], [0.8, 0.8])
    yield "2 classes, 99% right", population([6, 4], [0.99, 0.99])
    yield "a 2% class, half found", population([98, 2], [0.995, 0.5])
    yield "a 2% class, 90% found", population([98, 2], [0.999, 0.9])
    yield "a 2% class among 3", population([49, 49, 2], [0.98, 0.98, 0.7])
    for count in 15, 77:
        for name, ends in ("50–95%", (0.5, 0.95)), ("99%", (0.99, 0.99)):
            recalls = np.linspace(*ends, count).tolist()
            yield f"{count} classes, {name} right", population([1] * count, recalls)
        shares = (1 / np.arange(1, count + 1)).tolist()
        recalls = np.linspace(0.95, 0.2, count).tolist()
        yield f"{count} classes, the rarer the harder", population(shares, recalls)


def own_precision(truth: Labels, predicted: Labels) -> float:
    """A user's function that rests on one class alone."""
    return float(np.sum((truth == 1) & (predicted == 1)) / max(np.sum(predicted == 1), 1))


def own_macro_f1(truth: Labels, predicted: Labels) -> float:
    """A user's function that rests on every class."""
    real, claimed, hits = (
        np.bincount(y, minlength=77) for y in (truth, predicted, truth[truth == predicted])
    )
    return float(
        np.mean(2 * hits[real + claimed > 0] / (real + claimed)[real + claimed > 0])
    )


def scorer_of(metric: Metric, truth: Labels) -> Scorer:
    """The function that a metric stands for in this population."""
    if callable(metric):
        return metric
    if metric != "f1":
        return getattr(scores, metric)
    classes = scores.rarest_first(truth)
    return partial(scores.f1, classes[0]) if len(classes) == 2 else scores.macro_f1


def summary(ends: list[tuple[float, float]], true: float | list[float]) -> str:
    """The coverage and the mean width."""
    low, high = np.transpose(ends)
    return f"{np.mean((low <= true) & (true <= high)):4.0%} {np.mean(high - low):.3f}"


def simulated(truth: Labels, predicted: Labels, size: int, metric: Metric) -> str:
    """Samples that `estimate` would refuse, for lack of one of two classes, are left out."""
    rng, classes, scorer = (
        np.random.default_rng(1),
        np.unique(truth),
        scorer_of(metric, truth),
    )
    ours: list[tuple[float, float]] = []
    plain: list[tuple[float, float]] = []
    while len(ours) < (100 if callable(metric) else 200 if len(classes) > 15 else 400):
        rows = rng.integers(len(truth), size=size)
        if metric != "accuracy" and len(set(truth[rows])) < 2:
            continue
        ours.append(scored(metric, truth[rows], predicted[rows], classes, 0.95)[2:])
        if len(plain) < 100 and not callable(metric):
            with np.errstate(invalid="ignore"):
                again = [
                    scorer(truth[r], predicted[r]) for r in rng.choice(rows, (200, size))
                ]
            plain.append(tuple(np.nanquantile(again, [0.025, 0.975])))
    true = scorer(truth, predicted)
    return summary(ours, true) + (f"   bootstrap {summary(plain, true)}" if plain else "")


def in_sessions(name: str, X: np.ndarray, y: Labels, labels: int, holdout: int) -> None:
    """Real sessions on a third of the rows. The truth is the score on the other rows."""
    ends: dict[str, list[tuple[float, float]]] = {metric: [] for metric in NAMED}
    true: dict[str, list[float]] = {metric: [] for metric in NAMED}
    for seed in range(100):
        pool, rest = np.split(
            np.random.default_rng(seed).permutation(len(y)), [len(y) // 3]
        )
        learner = Learner(KernelSVM(gamma="scale"), batch_size=labels // 2)
        session = Session(X[pool], learner, seed=seed, holdout=holdout)
        session.tell(session.holdout, y[pool[session.holdout]])
        while len(session.labels) < holdout + labels or not session.model.trained:
            session.tell(rows := session.ask(), y[pool[rows]])
        predicted = session.predict(X[rest])
        for metric in NAMED if len(set(y[pool[session.holdout]])) > 1 else NAMED[:1]:
            interval = session.estimate(metric)
            ends[metric].append((interval.low, interval.high))
            # Of two near-equal classes, F1 is of whichever the test sample has less of.
            scorer = scorer_of(metric, y[pool[session.holdout]])
            true[metric].append(scorer(y[rest], predicted))
    for metric in NAMED:
        print(f"{name:38} {holdout:4} {metric:18} {summary(ends[metric], true[metric])}")


def main() -> None:
    """Made-up populations, and then real sessions."""
    for name, (truth, predicted) in populations():
        for size in (100, 300, 1000) if "50–95" in name else (100, 300):
            for metric in *NAMED, own_macro_f1, own_precision:
                line = simulated(truth, predicted, size, metric)
                print(f"{name:38} {size:4} {scores.name_of(metric):18} {line}", flush=True)
    banana, questions = datasets.load("banana"), banking.load()
    in_sessions("sessions: banana", banana.X, np.where(banana.y > 0, "a", "b"), 40, 100)
    is_rare = np.isin(questions.y, questions.intents[:2])
    in_sessions("sessions: 2 intents against 75", questions.X, is_rare, 60, 300)
    in_sessions("sessions: 15 intents", banking.group(0).X, banking.group(0).y, 60, 100)
    in_sessions("sessions: 77 intents", questions.X, questions.y, 200, 200)


if __name__ == "__main__":
    main()
