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
    out = tuple(sheet for sheet in now.handouts if not _is_back(sheet, now, returned))
    then = now if out == now.handouts else now.but(handouts=out)
    if fixed := returned.corrected:
        then = then.relabelled(*corrections(job, then, list(fixed), list(fixed.values())))
    if new := returned.labels:
        told = new_labels(job, then, list(new), list(new.values()))
        then = _tell(job, then, now.handouts, *told)
    return then


def _is_back(sheet: Handout, now: Progress, returned: Returned) -> bool:
    """Rows may have been deleted from a sheet, or another sheet pasted into it."""
    listed, own = set(returned.rows), set(sheet.rows)
    if listed <= {row for each in now.handouts for row in each.rows}:
        return bool(listed & own)
    # An old sheet, whose blank rows may have gone out again on this one.
    return own <= listed and not own.isdisjoint(returned.labels)


def _tell(
    job: Job, now: Progress, sheets: tuple[Handout, ...], rows: Rows, labels: Labels
) -> Progress:
    """Like the loop's, but a strategy learns from each row as from the batch that had it."""
    order = np.argsort(rows)  # so that sorting the sheet changes nothing
    rows, labels, then = rows[order], labels[order], now
    for sheet in reversed(sheets):
        if sheet.teaches and (own := np.isin(rows, sheet.rows)).any():
            as_asked = then.but(pending=sheet.rows, memo=sheet.memo, teaches=True)
            told = loop.tell(job, as_asked, rows[own], labels[own]).with_batch_of(then)
            then, rows, labels = told.dealt_with(rows[own]), rows[~own], labels[~own]
    if len(rows) == 0:
        return then
    told = loop.tell(job, then, rows, labels)
    return told.with_batch_of(then) if job.only_tests(rows) else told
