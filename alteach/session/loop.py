"""The loop of active learning. Each step takes a `Progress` and returns the next."""

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.core.strategy import checked_choice, own_choice
from alteach.session.buffer import held_back
from alteach.session.job import Job
from alteach.session.progress import Progress
from alteach.strategies import Random

__book__ = ["ask", "tell"]


def ask(job: Job, now: Progress) -> Progress:
    """Choose the rows to label next."""
    if now.pending:  # the last batch is still waiting for its labels
        return now
    state = job.state(now)  # the pool, the labels so far, and a model fitted to them
    if state.batch_size == 0:  # no row is left
        return now
    own = own_choice(now.strategy, state)  # None while it lacks the model that it needs
    choice = own or checked_choice(Random(), state)
    rows = tuple(choice.rows.tolist())
    return now.but(pending=rows, choice=choice, memo=choice.memo, teaches=bool(own))


def tell(job: Job, now: Progress, rows: Rows, labels: Labels) -> Progress:
    """Put the teacher's labels on record."""
    then, strategy = now.with_labels(rows, labels), now.strategy
    for answer in job.answers(now, then):  # none, unless the strategy learns
        strategy = strategy.learn(answer)
    return then.dealt_with(rows, strategy=strategy, held=held_back(job, now, then))


def skip(job: Job, now: Progress, rows: Rows) -> Progress:
    """Put rows aside for good."""
    then = now.but(skipped=np.concatenate([now.skipped, rows]))
    return then.dealt_with(rows, held=held_back(job, now, then))
