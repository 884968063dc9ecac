"""Rows that are out on a sheet. Like the loop's, each step returns the next `Progress`."""

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.session import loop
from alteach.session.admission import corrections, new_labels
from alteach.session.job import Job
from alteach.session.progress import Handout, Progress
from alteach.session.sheet_in import Returned


def send(now: Progress, rows: Rows, *, asked: bool) -> Progress:
    """Keep these rows from being asked until their sheet is back."""
    teaches = asked and now.teaches
    sheet = Handout(tuple(rows.tolist()), now.memo if teaches else None, teaches)
    waiting = set(now.handed_out().tolist())
    others = (each for each in now.handouts if waiting.intersection(each.rows))
    then = now.but(handouts=(*others, sheet))
    return then.dealt_with(rows) if set(sheet.rows) & set(now.pending) else then


def receive(job: Job, now: Progress, returned: Returned) -> Progress:
    """Record what a sheet says, and free its blank rows. If nothing is new, return `now`."""
    fixed = corrections(job, now, list(returned.corrected), [*returned.corrected.values()])
    then = now.relabelled(*fixed) if returned.corrected else now
    if returned.labels:
        told = new_labels(job, then, list(returned.labels), list(returned.labels.values()))
        then = _tell(job, then, *told)
    # Rows may have been deleted from the sheet, or another sheet pasted into it.
    listed = set(returned.rows)
    out = [s for s in now.handouts if not (listed <= set(s.rows) or listed >= set(s.rows))]
    return then if len(out) == len(now.handouts) else then.but(handouts=tuple(out))


def _tell(job: Job, now: Progress, rows: Rows, labels: Labels) -> Progress:
    """Like the loop's, but a strategy learns from each row as from the batch that had it."""
    order = np.argsort(rows)  # so that sorting the sheet changes nothing
    rows, labels, then = rows[order], labels[order], now
    for sheet in reversed(now.handouts):
        if sheet.teaches and (own := np.isin(rows, sheet.rows)).any():
            as_asked = then.but(pending=sheet.rows, memo=sheet.memo, teaches=True)
            told = loop.tell(job, as_asked, rows[own], labels[own]).with_batch_of(then)
            then, rows, labels = told.dealt_with(rows[own]), rows[~own], labels[~own]
    if len(rows) == 0:
        return then
    told = loop.tell(job, then, rows, labels)
    return told.with_batch_of(then) if job.only_tests(rows) else told
