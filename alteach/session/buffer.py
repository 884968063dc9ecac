"""Buffering: Appendix C of Baram, El-Yaniv and Luz (2004)."""

import numpy as np

from alteach.core import Fit
from alteach.criteria import cem
from alteach.session.job import Job
from alteach.session.progress import Progress

__book__ = ["holds_back"]


def holds_back(in_use: Fit, newest: Fit, size: int) -> bool:
    """Whether to keep the model in use, although the newest has seen more labels."""
    waiting = len(newest.rows) - len(in_use.rows)
    if waiting > size or not in_use.trained or len(newest.classes) > len(in_use.classes):
        return False
    pool = np.arange(len(in_use.pool))
    return cem(newest, pool) < cem(in_use, pool)


def held_back(job: Job, now: Progress, then: Progress) -> int:
    """How many labels wait, once the buffer has seen the new ones, one at a time."""
    if job.learner.buffer == 0:
        return 0
    now, then = job.seen(now), job.seen(then)
    if len(job.unlabelled(then.rows, then.skipped)) == 0:
        return 0
    if len(then.rows) == len(now.rows):
        return now.held
    in_use = job.model(now)
    for count in range(len(now.rows) + 1, len(then.rows) + 1):
        newest = job.fit(then, count)
        if not holds_back(in_use, newest, job.learner.buffer):
            in_use = newest
    return len(then.rows) - len(in_use.rows)
