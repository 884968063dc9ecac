"""Where a session stands, as HTML: progress, predicted class shares and a stopping hint."""

from collections import Counter
from html import escape
from typing import Any

import numpy as np

from alteach.arrays import Rows
from alteach.core import Fit, State
from alteach.phrases import counted
from alteach.session import Session

_CELL = 'style="text-align: {}; padding: 0 1em 0 0; background: none"'


def status_html(session: Session, classes: list[Any]) -> str:
    """Everything below the buttons."""
    state = session.state
    done, left = len(state.labelled), len(state.unlabelled)
    saved = (
        f"Every answer is saved in {session.autosave.name}."
        if session.autosave
        else 'Answers are not being saved: give the Session autosave="labels.json".'
    )
    parts = [
        f'<progress aria-label="Rows labelled" value="{done}" max="{done + left}"></progress> '
        f"{done:,} labelled, {len(session.skipped):,} skipped, {left:,} left.",
        _shares(state, classes),
        stopping_hint(state, session.strategy.needs_model),
        escape(saved),
    ]
    lines = "".join(f'<div style="margin: 0.4em 0">{p}</div>' for p in parts if p)
    return (
        f'<div class="mathjax_ignore tex2jax_ignore" style="line-height: 1.4">{lines}</div>'
    )


def inside_margin(model: Fit, rows: Rows) -> Rows:
    """The rows with |f(x)| < 1; with several machines, for at least one of them."""
    inside = np.abs(model.decision(rows)) < 1
    return rows[inside if inside.ndim == 1 else inside.any(axis=1)]


def stopping_hint(state: State, needs_model: bool = True) -> str:
    """Schohn and Cohn's rule: stop when no row is left inside the margin."""
    if len(state.unlabelled) == 0:
        return ""
    if not state.model.trained:
        wait = "Rows come at random" if needs_model else "There are no predictions"
        return f"{wait} until the model has labels enough, of two classes."
    if not state.model.has_margin:
        return "There is no stopping hint, as this model has no margin. KernelSVM has one."
    if inside := len(inside_margin(state.model, state.unlabelled)):
        return f"Inside the margin: {counted(inside, 'row')}. At 0, think of stopping."
    return (
        "<b>No row is left inside the margin, so you could stop.</b> Check a few random rows "
        "first: the model cannot doubt a class or a cluster that it has never seen."
    )


def _shares(state: State, classes: list[Any]) -> str:
    rows = state.unlabelled
    known = state.model.trained and len(rows) > 0
    predicted = Counter(state.model.predict(rows).tolist() if known else [])
    told = Counter(state.y.tolist())
    lines = [_line("th", "Class", "Labelled", "Predicted share of the rest" * known)]
    for label in classes:
        share = predicted[label] / max(len(rows), 1)
        bar = (
            f'<span style="display: inline-block; height: 0.7em; width: {10 * share:.2f}em; '
            f'background: #0072B2"></span> {share:.0%}'
        )
        lines.append(_line("td", escape(str(label)), f"{told[label]:,}", bar * known))
    return f"<table>{''.join(lines)}</table>"


def _line(tag: str, *cells: str) -> str:
    aligned = zip(("left", "right", "left"), cells, strict=True)
    return (
        f"<tr>{''.join(f'<{tag} {_CELL.format(a)}>{c}</{tag}>' for a, c in aligned)}</tr>"
    )
