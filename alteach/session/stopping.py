"""When to stop: once more labels no longer change the predictions.

The idea is from M. Bloodgood and K. Vijay-Shanker, "A method for stopping active learning
based on stabilizing predictions and the need for user-adjustable stopping", CoNLL 2009,
arXiv 1409.5165. The settings are ours, and `benchmarks/stopping.py` measures them.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import pairwise, takewhile
from numbers import Real
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.core.fit import Fit, Trainer
from alteach.models.head_start import HeadStart
from alteach.phrases import counted
from alteach.session.job import Job
from alteach.session.progress import Progress

THRESHOLD = 0.98
WINDOW = 5  # how many agreements are averaged
LEAST_LABELS = 10  # of each class: with fewer, a model can be steady and wrong
_STOP_SET = 5000  # the most rows whose predictions are compared
_STREAM = 0, 3  # with the seed, random numbers that nothing else uses


@dataclass(frozen=True, repr=False)
class Stability:
    """Whether the predictions have stopped changing. It is true if they have.

    Models are compared at checks: after 10, 20, 30, … labels, and later about 10% apart.
    Settled predictions need not be good ones, which is for `Session.estimate` to say.

    Attributes:
        agreements: For the latest five checks, {labels: agreement with the check before}.
            1 means the same predictions, and 0 no more alike than by chance.
        threshold: The mean agreement that counts as settled.
        next_check: The number of labels at the next check.
        scarce: The classes with fewer than 10 labels, as {class: labels}, scarcest first.
        unpredicted: The labelled classes that the model of the latest check gave no row.
    """

    agreements: dict[int, float]
    threshold: float
    next_check: int
    scarce: dict[Any, int]
    unpredicted: tuple[Any, ...]

    @property
    def agreement(self) -> float:
        """The mean of `agreements`, or NaN until there are five."""
        values = self.agreements.values()
        return sum(values) / WINDOW if len(values) == WINDOW else float("nan")

    @property
    def settled(self) -> bool:
        """Whether `agreement` reaches `threshold`, with no class scarce or unpredicted."""
        return self.agreement >= self.threshold and not (self.scarce or self.unpredicted)

    def __bool__(self) -> bool:
        return self.settled

    def __repr__(self) -> str:
        if len(self.agreements) < WINDOW:
            return (
                "It is too early to tell whether the predictions have settled. That takes "
                f"{10 * (WINDOW + 1)} labels outside any test sample."
            )
        shown = np.floor(1000 * self.agreement + 1e-9) / 1000  # never up to the threshold
        figures = f"agreement {shown:.3f}, where {self.threshold:g} is enough"
        if self.settled:
            return (
                f"The predictions have settled ({figures}), so you could stop. That does "
                "not show that they are right: only a test sample can."
            )
        if self.unpredicted:
            return (
                f"The model never predicts {self.unpredicted[0]!r}, so it is too early to "
                "stop. That class needs more labels, or another model."
            )
        if self.agreement >= self.threshold:
            label, count = next(iter(self.scarce.items()))
            return (
                f"The predictions are steady ({figures}), but {label!r} has only "
                f"{counted(count, 'label')}. Go on until each class has {LEAST_LABELS}, if "
                "the pool holds that many."
            )
        return (
            f"The predictions are still changing ({figures}). The next check is at "
            f"{self.next_check:,} labels."
        )


def stability(job: Job, now: Progress, threshold: float = THRESHOLD) -> Stability:
    """Compare the models of the latest checks. Nothing but the labels, in order, counts."""
    if not (isinstance(threshold, Real) and 0 < threshold <= 1):
        raise ValueError(
            f"threshold must be above 0 and at most 1, such as {THRESHOLD}, not {threshold!r}."
        )
    now = job.seen(now)
    passed = list(takewhile(lambda count: count <= len(now.rows), checkpoints()))
    checker, pairs = _Checker(job, now), list(pairwise(passed))[-WINDOW:]
    checks = {count: checker.check(earlier, count) for earlier, count in pairs}
    told = Counter(dict.fromkeys(now.classes, 0))
    told.update(now.y.tolist())
    return Stability(
        agreements={count: check.agreement for count, check in checks.items()},
        threshold=float(threshold),
        next_check=next(count for count in checkpoints() if count > len(now.rows)),
        scarce={label: n for label, n in told.most_common()[::-1] if n < LEAST_LABELS},
        unpredicted=checks[passed[-1]].unpredicted if checks else (),
    )


def checkpoints() -> Iterator[int]:
    """The numbers of labels at the checks. One label in 500 would always change little."""
    count = 10
    while True:
        yield count
        count += 10 * max(1, (count + 50) // 100)


def agreement(before: Labels, after: Labels, classes: Labels) -> float:
    """Cohen's kappa for each class against the rest, averaged, so that a rare one counts.

    A class that both models give to no row, or to every row, scores 0.
    """
    was, now = before == classes[:, None], after == classes[:, None]
    p, q = was.mean(axis=1), now.mean(axis=1)
    differ, by_chance = (was != now).mean(axis=1), p * (1 - q) + q * (1 - p)
    return float(
        np.sum(1 - differ[by_chance > 0] / by_chance[by_chance > 0]) / len(classes)
    )


def stop_set(job: Job) -> Rows:
    """The rows whose predictions are compared: the same from first to last."""
    rows = np.delete(np.arange(len(job.pool)), job.holdout)
    return np.sort(
        np.random.default_rng([job.seed, *_STREAM]).permutation(rows)[:_STOP_SET]
    )


class _Check(NamedTuple):
    agreement: float
    unpredicted: tuple[Any, ...]


@dataclass
class _Memory:
    """What has been worked out for one pool and model, by a digest of the labels used."""

    checks: dict[bytes, _Check] = field(default_factory=dict)
    predictions: dict[bytes, Labels] = field(default_factory=dict)  # the latest last


_memories: WeakKeyDictionary[Trainer, _Memory] = WeakKeyDictionary()


class _Checker:
    """Makes the checks of one record, and fits only the models that it has not seen."""

    def __init__(self, job: Job, now: Progress) -> None:
        self._job, self._now = job, now
        self._memory = _memories.setdefault(job.trainer, _Memory())
        self._spare: Fit | None = None

    def check(self, earlier: int, count: int) -> _Check:
        """How the model of the first `count` labels compares with an earlier one."""
        checks, key = self._memory.checks, self._key(count)
        if key not in checks:
            before, after = self._predicted(earlier), self._predicted(count)
            classes = np.unique(self._now.y[:count])
            unpredicted = tuple(np.setdiff1d(classes, after).tolist())
            checks[key] = _Check(agreement(before, after, classes), unpredicted)
        return checks[key]

    def _key(self, count: int) -> bytes:
        told = self._now.rows[:count].tolist(), self._now.y[:count].tolist()
        return sha256(repr(told).encode()).digest()

    def _predicted(self, count: int) -> Labels:
        kept, key = self._memory.predictions, self._key(count)
        if key not in kept:
            kept[key] = self._fit(count).predict(stop_set(self._job))
            if len(kept) > WINDOW + 1:
                del kept[next(iter(kept))]
        return kept[key]

    def _fit(self, count: int) -> Fit:
        """An earlier model gets a trainer of its own, to leave the job's caches alone."""
        job, now, start = self._job, self._now, self._spare
        is_in_use = count == len(now.rows) - now.held
        if is_in_use and not isinstance(fit := job.model(now), HeadStart):
            return fit
        own = job.trainer
        trainer = start.trainer if start else own.maker(own.estimator, own.pool, job.seed)
        with warnings.catch_warnings(action="ignore"):  # they would be about the past
            self._spare = trainer.fit(now.rows[:count], now.y[:count], start)
        return self._spare
