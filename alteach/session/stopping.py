"""When to stop: once more labels no longer change the predictions.

After M. Bloodgood and K. Vijay-Shanker, "A method for stopping active learning based on
stabilizing predictions and the need for user-adjustable stopping", CoNLL 2009, arXiv
1409.5165.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise, takewhile
from numbers import Real
from weakref import WeakKeyDictionary

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.core.fit import Fit, Trainer
from alteach.models.head_start import HeadStart
from alteach.session.job import Job
from alteach.session.progress import Progress

THRESHOLD = 0.98
WINDOW = 3  # how many agreements are averaged
_STOP_SET = 5000  # the most rows whose predictions are compared
_KEPT = 3 * (WINDOW + 1)  # so that undoing a correction needs no refit
_STREAM = 0, 3  # with the seed, random numbers that nothing else uses

_predictions: WeakKeyDictionary[Trainer, dict[bytes, Labels]] = WeakKeyDictionary()


@dataclass(frozen=True, repr=False)
class Stability:
    """Whether the predictions have stopped changing. It is true if they have.

    Attributes:
        settled: Whether `agreement` has reached `threshold`.
        agreement: The mean of `agreements`, or NaN until there are three.
        agreements: For the latest three checks, {labels: agreement with the check before}.
            1 means the same predictions, and 0 no more alike than by chance.
        threshold: The agreement that counts as settled.
        next_check: The number of labels at which the figures next change.
    """

    settled: bool
    agreement: float
    agreements: dict[int, float]
    threshold: float
    next_check: int

    def __bool__(self) -> bool:
        return self.settled

    def __repr__(self) -> str:
        if len(self.agreements) < WINDOW:
            return "There are too few labels to tell whether the predictions have settled."
        if self.settled:
            return f"The predictions have settled (agreement {self.agreement:.3f})."
        return f"The predictions are still changing (agreement {self.agreement:.3f})."


def stability(job: Job, now: Progress, threshold: float = THRESHOLD) -> Stability:
    """Compare the models of the latest checkpoints, on rows that need no label."""
    if not (isinstance(threshold, Real) and 0 < threshold <= 1):
        raise ValueError(
            f"threshold must be above 0 and at most 1, such as {THRESHOLD}, not {threshold!r}."
        )
    now = job.seen(now)
    counts = list(takewhile(lambda count: count <= len(now.rows), checkpoints()))[
        -WINDOW - 1 :
    ]
    predicted = dict(zip(counts, _predicted(job, now, counts), strict=True))
    agreements = {
        b: agreement(predicted[a], predicted[b], np.unique(now.y[:b]))
        for a, b in pairwise(counts)
    }
    mean = sum(agreements.values()) / WINDOW if len(agreements) == WINDOW else np.nan
    ahead = next(count for count in checkpoints() if count > len(now.rows))
    return Stability(bool(mean >= threshold), mean, agreements, float(threshold), ahead)


def checkpoints() -> Iterator[int]:
    """The numbers of labels at which models are compared: about 10% apart, in tens."""
    count = 10
    while True:
        yield count
        count += 10 * max(1, (count + 50) // 100)


def agreement(before: Labels, after: Labels, classes: Labels) -> float:
    """Cohen's kappa for each class against the rest, averaged."""
    was, now = before == classes[:, None], after == classes[:, None]
    p, q = was.mean(axis=1), now.mean(axis=1)
    by_chance = p * (1 - q) + q * (1 - p)
    ratio = np.divide(
        (was != now).mean(axis=1), by_chance, np.ones_like(p), where=by_chance > 0
    )
    return float(1 - ratio.mean())


def stop_set(job: Job) -> Rows:
    """The rows whose predictions are compared: the same from first to last."""
    rows = np.delete(np.arange(len(job.pool)), job.holdout)
    return np.sort(
        np.random.default_rng([job.seed, *_STREAM]).permutation(rows)[:_STOP_SET]
    )


def _predicted(job: Job, now: Progress, counts: list[int]) -> Iterator[Labels]:
    """The predictions on the stop set by the model of the first labels, for each count."""
    kept, spare = _predictions.setdefault(job.trainer, {}), _Spare(job)
    for count in counts:
        rows, y = now.rows[:count], now.y[:count]
        key = sha256(repr((rows.tolist(), y.tolist())).encode()).digest()
        if key not in kept:
            fit = job.model(now) if count == len(now.rows) - now.held else None
            if fit is None or isinstance(fit, HeadStart):
                fit = spare.fit(rows, y)
            kept[key] = fit.predict(stop_set(job))
        kept[key] = kept.pop(key)  # the latest last
        yield kept[key]
    for key in list(kept)[:-_KEPT]:
        del kept[key]


class _Spare:
    """Fits earlier models on a trainer of its own, to leave the job's caches as they are."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._latest: Fit | None = None

    def fit(self, rows: Rows, y: Labels) -> Fit:
        own, start = self._job.trainer, self._latest
        trainer = (
            start.trainer if start else own.maker(own.estimator, own.pool, self._job.seed)
        )
        self._latest = trainer.fit(rows, y, start)
        return self._latest
