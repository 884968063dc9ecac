"""The labeller on the built page: the live widget's layout, with nothing to click."""

from html import escape
from typing import Any

from alteach.widgets.labeller_classes import class_keys, need_search, skip_and_undo_keys
from alteach.widgets.labeller_desk import Desk
from alteach.widgets.labeller_past import Past
from alteach.widgets.labeller_status import status_html

# The last two keep MathJax from reading a user's dollar signs as maths.
ROOT_CLASSES = "alteach-labeller", "mathjax_ignore", "tex2jax_ignore"
SEARCH = "Search {} classes, then Enter"


def still_html(desk: Desk, labels: list[Any], export: str) -> str:
    """The widget as it would open."""
    skip, undo = skip_and_undo_keys(labels)
    tools = (
        _button("Undo", undo),
        _button(export),
        _field("A new class"),
        _button("Add class"),
    )
    classes = "".join(map(_button, labels, class_keys(labels)))
    choices = (
        _box("search", _field(SEARCH.format(len(labels)))) * need_search(labels),
        f'<div class="alteach-classes" tabindex="0">{classes}</div>',
        _box("skip", _button("Skip", skip)),
    )
    past = Past(desk)
    lines, count = past.page()
    tabs = [_button(view, chosen=view == past.view) for view in past.views]
    entries = [_box("entry", _button("Change"), line) for line in lines.values()]
    parts = (
        _box("bar", *tools),
        _box("work", _box("question", desk.question_html()), _box("choices", *choices)),
        _box("message", "<i>This is a still. Open the chapter in JupyterLab to label.</i>"),
        _box("status", status_html(desk.session, labels, desk.rows)),
        _box("past", _box("bar", *tabs, _box("place", past.place(count))), *entries),
    )
    return f'<div class="{" ".join(ROOT_CLASSES)}">{"".join(parts)}</div>'


def _box(name: str, *parts: str) -> str:
    return f'<div class="alteach-{name}">{"".join(parts)}</div>'


def _button(text: Any, key: str = "", *, chosen: bool = False) -> str:
    marks = f' data-key="{key}"' * bool(key) + ' class="alteach-chosen"' * chosen
    return f"<button disabled{marks}>{escape(str(text))}</button>"


def _field(purpose: str) -> str:
    return f'<input disabled aria-label="{purpose}" placeholder="{purpose}">'
