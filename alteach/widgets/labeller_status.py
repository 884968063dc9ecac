"""Where a session stands, as HTML: progress, a stopping hint and the classes' shares."""

from collections import Counter
from html import escape
from typing import Any

import numpy as np

from alteach.arrays import Rows
from alteach.core import Fit, State
from alteach.phrases import counted
from alteach.session import Session
from alteach.widgets.labeller_desk import to_do


def status_html(session: Session, classes: list[Any], rows: Rows | None) -> str:
    """For the strategy's rows; or for the given ones, with nothing that a model says."""
    labels = session.labels
    if rows is None:
        state = session.state
        tests = set(session.holdout.tolist())
        own = np.setdiff1d(np.arange(state.X.shape[0]), session.holdout)
        notes = [_progress(session, own), _test_sample(session), _hint(session, state)]
        told = Counter(label for row, label in labels.items() if row not in tests)
        predicted = _predicted(state)
    else:
        notes = [_progress(session, rows), "No prediction is shown, lest it sway you."]
        told = Counter(labels[row] for row in rows.tolist() if row in labels)
        predicted = Counter()
    notes[0] += f" {_saving(session)}"
    lines = "".join(f"<div>{note}</div> " for note in notes if note)
    return (
        f'<div class="alteach-notes">{lines}</div>'
        f'<div class="alteach-shares" tabindex="0">{_shares(classes, told, predicted)}</div>'
    )


def inside_margin(model: Fit, rows: Rows) -> Rows:
    """The rows with |f(x)| < 1; with several machines, for at least one of them."""
    inside = np.abs(model.decision(rows)) < 1
    return rows[inside if inside.ndim == 1 else inside.any(axis=1)]


def _progress(session: Session, rows: Rows) -> str:
    groups = list(session.labels), session.skipped, session.handed_out
    done, skipped, out = (int(np.isin(rows, group).sum()) for group in groups)
    left = len(rows) - done - skipped - out
    return (
        f'<progress aria-label="Rows labelled" value="{done}" max="{done + out + left}">'
        f"</progress> {done:,} labelled, {skipped:,} skipped, "
        f"{f'{out:,} out on a sheet, ' * (out > 0)}{left:,} left."
    )


def _saving(session: Session) -> str:
    if session.autosave:
        return f"Every answer is saved in {escape(session.autosave.name)}."
    return '<b>Answers are not being saved:</b> give the Session autosave="labels.json".'


def _test_sample(session: Session) -> str:
    rows = session.holdout
    if len(rows) == 0:
        return ""
    done, left = np.isin(rows, list(session.labels)).sum(), len(to_do(session, rows))
    how = f" Label the {left:,} left with <code>Labeller(session, rows=session.holdout)</code>."
    return f"Test sample: {done:,} of {len(rows):,} labelled.{how * (left > 0)}"


def _hint(session: Session, state: State) -> str:
    if len(state.unlabelled) == 0:
        return ""
    model = state.model
    if not model.trained:
        at_random = session.strategy.needs_model
        wait = "Rows come at random" if at_random else "There are no predictions"
        return f"{wait} until the model has labels enough, of two classes."
    stability = session.stability()
    hint = (
        f"<b>{escape(str(stability))}</b>" if stability.settled else escape(str(stability))
    )
    # With more classes, nearly every row stays inside some machine's margin.
    if not model.has_margin or len(model.classes) > 2:
        return hint
    if inside := len(inside_margin(model, state.unlabelled)):
        return f"{hint} Inside the margin: {counted(inside, 'row')}."
    return (
        f"{hint} <b>No row is left inside the margin, so you could stop.</b> Check a few "
        "random rows first: the model cannot doubt a class or a cluster that it has never seen."
    )


def _predicted(state: State) -> Counter[Any]:
    if not state.model.trained or len(state.unlabelled) == 0:
        return Counter()
    return Counter(state.model.predict(state.unlabelled).tolist())


def _shares(classes: list[Any], told: Counter[Any], predicted: Counter[Any]) -> str:
    total, most = predicted.total(), max(predicted.values(), default=0)
    lines = []
    for label in classes:
        line = f'<td dir="auto">{escape(str(label))}</td><td>{told[label]:,}</td>'
        if total:
            bar = f'<span style="width: {3 * predicted[label] / most:.2f}em"></span>'
            line += f"<td>{bar} {predicted[label] / total:.0%}</td>"
        lines.append(f"<tr>{line}</tr>")
    share = '<th title="The share of the rows that are left">Predicted</th>' * (total > 0)
    head = f"<th>{counted(len(classes), 'class')}</th><th>Labels</th>{share}"
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(lines)}</tbody></table>"
