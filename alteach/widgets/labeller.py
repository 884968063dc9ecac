"""Label a session's rows by hand, in a notebook."""

import os
import time
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from os import PathLike
from traceback import format_exception_only
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import HTML, display

from alteach.checks import as_labels
from alteach.core.files import full_path
from alteach.core.matrices import dense
from alteach.core.pool import take
from alteach.core.spreadsheets import is_workbook
from alteach.session import Session
from alteach.widgets.labeller_export import export_current
from alteach.widgets.labeller_row import as_html, image_html, row_html
from alteach.widgets.labeller_status import status_html
from alteach.widgets.slider import PREDRAW

MAX_CLASSES = 100
DOUBLE_CLICK = 0.6  # seconds; systems count two clicks as one up to 0.5


class Labeller:
    """Shows the row that a session asks for, with a button for each class.

    Make it a cell's last expression. Give the session `autosave`, and a click counts only
    once it is on disk. A class can be added at any time. A double click counts once.

    Args:
        session: It receives every answer.
        classes: The labels to offer, besides those that the session already has.
        show: A function from a row's position to what to show: a text, an image array, a
            Matplotlib figure, a dict, or anything that a notebook shows as HTML. By default
            the row itself is shown, as a table, a text or an image.
        image_shape: Show each row as an image of this shape, such as (8, 8).
        export_to: The CSV or .xlsx file that Export writes, and brings up to date. No other
            file is replaced: if one has this name, a number is added.

    Attributes:
        widget: The ipywidgets box, for placing in a layout of your own.
    """

    def __init__(
        self,
        session: Session,
        classes: Iterable[Any] = (),
        *,
        show: Callable[[int], Any] | None = None,
        image_shape: tuple[int, ...] | None = None,
        export_to: str | PathLike[str] = "labels.csv",
    ) -> None:
        if not isinstance(session, Session):
            raise TypeError(f"Got a {type(session).__name__}. Pass Session(X, learner).")
        if isinstance(classes, str):
            raise TypeError('Pass the classes as a list, such as ["ham", "spam"].')
        if not (show is None or (callable(show) and image_shape is None)):
            raise TypeError(
                "Give show a function of a row's position, or give image_shape."
            )
        self.session, self._export_to = session, full_path(export_to)
        self._last_click = ("", 0.0)  # the button's text, and when its work was done
        self._outcome = ""  # what came of that click
        job, now = session._job, session._now
        self._offered = as_labels(list(classes), now.y).tolist()
        self._check_classes(self._classes())
        job.trainer.rehearse(now.rows)  # a row that the model cannot read fails the cell
        self._draw = _drawer(job.pool.data, show, image_shape)
        question = self._question()  # now, so that a faulty show fails the cell
        self._still = self._still_html(question) if os.environ.get(PREDRAW) else None
        if self._still is None:  # a widget would make the built page fetch its scripts
            self.widget = self._build()
            self._refresh()

    def _ipython_display_(self) -> None:
        display(self.widget if self._still is None else HTML(self._still))

    def _classes(self) -> list[Any]:
        told = sorted(set(self.session.labels.values()))
        return list(dict.fromkeys([*self._offered, *told]))

    def _check_classes(self, classes: list[Any]) -> None:
        if len(classes) > MAX_CLASSES:
            raise ValueError(
                f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES} buttons. "
                "Merge classes, or use the session's ask and tell."
            )
        if len(classes) > 2 and (strategy := self.session.strategy).binary_only:
            raise ValueError(
                f"{strategy.name} handles two classes, not {len(classes)}. Use a strategy "
                "for many classes, such as the default."
            )

    def _question(self) -> str:
        rows = self.session.ask().tolist()
        if not rows:
            return "<b>No row is left to ask.</b>"
        return f"<b>Row {rows[0]}</b><div>{self._draw(rows[0])}</div>"

    def _still_html(self, question: str) -> str:
        def buttons(names: list[Any]) -> str:
            return "".join(f"<button disabled>{escape(str(n))}</button>" for n in names)

        return (
            '<div class="alteach-labeller mathjax_ignore tex2jax_ignore">'
            f"<div>{buttons(['Undo', self._export_text(), 'Add class'])}</div>"
            f"<div>{buttons([*self._classes(), 'Skip'])}</div>"
            f"{question}{status_html(self.session, self._classes())}"
            "<i>This is a still. Open the chapter in JupyterLab to click.</i></div>"
        )

    def _build(self) -> ipywidgets.VBox:
        self._layout = ipywidgets.Layout(width="auto", min_width="3.5em", flex="none")
        self._picture, self._status, self._message = (ipywidgets.HTML() for _ in range(3))
        self._typed = ipywidgets.Text(placeholder="A new class", layout={"width": "10em"})
        self._undo = self._button("Undo", self._take_back)
        export = self._button(self._export_text(), self._export)
        add = self._button("Add class", self._add_class)
        wrap = {"flex_flow": "row wrap"}
        self._answers = ipywidgets.HBox(layout=wrap)
        tools = ipywidgets.HBox([self._undo, export, self._typed, add], layout=wrap)
        # The buttons come first, so that they stay put whatever the row's height. Were
        # the tools below the answers, Undo would jump under the pointer as those are redrawn.
        parts = [tools, self._answers, self._picture, self._message, self._status]
        return ipywidgets.VBox(parts)

    def _button(self, text: str, action: Callable[[], str], look: str = "") -> Any:
        button = ipywidgets.Button(description=text, button_style=look, layout=self._layout)
        button.on_click(lambda _: self._act(text, action))
        return button

    def _act(self, text: str, action: Callable[[], str]) -> None:
        last_text, done_at = self._last_click
        if text == last_text and time.monotonic() - done_at < DOUBLE_CLICK:
            self._message.value = self._outcome + _note("A second click was ignored.")
            return
        # A warning from a click would go to a log that JupyterLab keeps out of sight.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                outcome = _note(action())
            except Exception as error:
                outcome = _alert(error)
            self._refresh()
        said = dict.fromkeys(str(w.message) for w in caught if w.category is UserWarning)
        self._message.value = self._outcome = outcome + "".join(map(_note, said))
        self._last_click = text, time.monotonic()

    def _refresh(self) -> None:
        # Each row has buttons of its own, so that a click made while the model was busy
        # cannot label the next row unseen.
        stale, fresh, classes = self._answers.children, [], self._classes()
        self._undo.disabled = not self.session.can_undo
        try:
            rows = self.session.ask()[:1].tolist()
            fresh = [self._button("Skip", partial(self._skip, row)) for row in rows]
            self._picture.value = self._question()  # if this fails, only Skip is offered
            fresh[:0] = [
                self._button(str(label), partial(self._tell, row, label), "primary")
                for row in rows
                for label in classes
            ]
        except Exception as error:
            self._picture.value = _alert(error)
        try:
            self._status.value = status_html(self.session, classes)
        except Exception as error:
            self._status.value = _alert(error)
        self._answers.children = fresh
        for button in stale:
            button.close()
            button.style.close()

    def _tell(self, row: int, label: Any) -> str:
        self.session.tell([row], [label])
        return f"Row {row} is labelled {label}."

    def _skip(self, row: int) -> str:
        self.session.skip([row])
        return f"Row {row} is skipped."

    def _take_back(self) -> str:
        labels, skipped = self.session.labels, self.session.skipped
        self.session.undo()
        kept, still_skipped = self.session.labels, set(self.session.skipped)
        gone = [
            f"the label {y} of row {row}" for row, y in labels.items() if row not in kept
        ]
        gone += [f"the skip of row {row}" for row in skipped if row not in still_skipped]
        more = f" and {len(gone) - 3:,} more" * (len(gone) > 3)
        return f"Taken back: {', '.join(gone[:3]) or 'a skip'}{more}."

    def _export_text(self) -> str:
        return "Export xlsx" if is_workbook(self._export_to) else "Export CSV"

    def _export(self) -> str:
        return export_current(self.session, self._export_to)

    def _add_class(self) -> str:
        text, classes = " ".join(self._typed.value.split()), self._classes()
        if not text:
            return "Type the new class first."
        if text.casefold() in (str(label).casefold() for label in classes):
            return f"{text} has a button already."
        label = _like(classes, text)
        self._check_classes([*classes, label])
        self._offered.append(label)
        self._typed.value = ""
        return f"{label} has a button now."


def _drawer(
    X: Any, show: Callable[[int], Any] | None, shape: tuple[int, ...] | None
) -> Callable[[int], str]:
    if show is not None:
        return lambda row: as_html(show(row))
    if shape is None:
        return partial(row_html, X)
    if np.prod(shape) != (width := np.prod(X.shape[1:], dtype=int)):
        raise ValueError(
            f"A row has {width:,} values, which do not fill an image of shape {shape}. Give "
            "the image's height and width, or a function as show."
        )
    return lambda row: image_html(np.reshape(np.asarray(dense(take(X, [row]))), shape))


def _like(classes: list[Any], text: str) -> Any:
    """Typed text, as a label of the same kind as the others."""
    if not classes or isinstance(classes[0], str):
        return text
    if isinstance(classes[0], bool):
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        raise ValueError(f"The labels are booleans, so type True or False, not {text!r}.")
    if text.removeprefix("-").isdecimal():
        return int(text)
    raise ValueError(f"The labels are whole numbers, so type one, not {text!r}.")


def _note(text: str) -> str:
    return f'<div role="status" style="line-height: 1.4">{escape(text)}</div>'


def _alert(error: Exception) -> str:
    # Raised from a click, it would go to a log that JupyterLab keeps out of sight.
    text = escape("".join(format_exception_only(error)))
    return f'<div role="alert" style="color: #D55E00; line-height: 1.4">{text}</div>'
