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

from IPython.display import HTML, display

from alteach.checks import as_rows
from alteach.core.files import full_path
from alteach.core.spreadsheets import is_workbook
from alteach.session import Session
from alteach.widgets.labeller_classes import Classes
from alteach.widgets.labeller_desk import Desk
from alteach.widgets.labeller_export import export_current
from alteach.widgets.labeller_panel import PastPanel
from alteach.widgets.labeller_past import Past
from alteach.widgets.labeller_reader import Reader
from alteach.widgets.labeller_screen import Screen
from alteach.widgets.labeller_status import status_html
from alteach.widgets.labeller_still import still_html
from alteach.widgets.slider import PREDRAW

DOUBLE_CLICK = 0.6  # seconds; systems count two clicks as one up to 0.5


class Labeller:
    """Shows the row that a session asks for, with a button for each class.

    Make it a cell's last expression. Click in it once, and the keys shown on the buttons
    work. With more than a dozen classes, type a few letters of one and press Enter. Any past
    answer can be changed, and a class can be added at any time.

    Give the session `autosave`, and an answer counts only once it is on disk. It goes to
    the row that was on show, or nowhere: a double click or a held key counts once.

    Args:
        session: It receives every answer.
        classes: The labels to offer, besides those that the session already has.
        rows: Go through just these rows, such as `session.holdout`, and show no prediction.
            Any that are labelled, skipped or out on a sheet are passed over.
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
        rows: Iterable[int] | None = None,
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
        job = session._job
        chosen = None if rows is None else as_rows(rows, len(job.pool))
        if chosen is not None and len(chosen) == 0:
            raise ValueError(
                "rows is empty. For a test sample, give the Session holdout=200, say."
            )
        self._classes = Classes(session, classes)
        # A row that the model cannot read fails the cell, and so does a faulty show.
        job.trainer.rehearse(job.seen(session._now).rows)
        self._desk = desk = Desk(session, Reader(session, show, image_shape), chosen)
        desk.advance()
        desk.question_html()
        export = "Export xlsx" if is_workbook(self._export_to) else "Export CSV"
        self._still = None
        if os.environ.get(PREDRAW):  # a widget would make the built page fetch its scripts
            self._still = still_html(desk, self._classes.labels(), export)
            return
        self._last_click = ("", 0.0)  # the button's order, and when its work was done
        self._outcome = ""  # what came of the last action
        self._scripted = False  # whether the page's script is giving the orders
        self._messages = 0
        self._answerable = False  # whether a row is on show, and could be drawn
        self._past = PastPanel(Past(desk), self._act)
        self._screen = Screen(export, self._past.widget, self._clicked, self._sent)
        self.widget = self._screen.widget
        self._act(lambda: "")

    def _ipython_display_(self) -> None:
        if self._still is None:
            self._act(lambda: "")  # other cells may have changed the session
        display(self.widget if self._still is None else HTML(self._still))

    def _clicked(self, order: str, is_current: bool) -> None:
        self._scripted, (last_order, done_at) = False, self._last_click
        if order == last_order and time.monotonic() - done_at < DOUBLE_CLICK:
            self._obey("twice", True)
        else:
            self._obey(order, is_current)
            self._last_click = order, time.monotonic()

    def _sent(self, order: str, token: str) -> None:
        self._scripted = True
        self._obey(order, token == self._desk.token)

    def _obey(self, order: str, is_current: bool) -> None:
        desk, act = self._desk, self._act
        tools = {"undo": desk.undo, "export": self._export, "add": self._add_class}
        if order == "twice":
            self._say(self._outcome + _note("A second click was ignored."))
        elif order in tools:
            act(tools[order])
        elif not is_current:
            early = "An answer came before this row was on show, and was ignored."
            self._say(self._outcome + _alert(early))
        elif order == "skip":
            act(desk.skip if desk.row is not None else lambda: "")
        elif self._answerable:
            act(partial(desk.answer, self._classes.labels()[int(order)]))

    def _act(self, action: Callable[[], str]) -> None:
        """Do something, and redraw: the row first, as that is what the user waits for."""
        shown = self._desk.token
        # A warning from a click would go to a log that JupyterLab keeps out of sight.
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                outcome = _note(action())
            except Exception as error:
                outcome = _alert(error)
            self._show_row(shown)
            self._say(outcome)
            self._show_status()
        said = dict.fromkeys(str(w.message) for w in caught if w.category is UserWarning)
        self._outcome = outcome + "".join(map(_note, said))
        if said:
            self._say(self._outcome)

    def _show_row(self, shown: str) -> None:
        desk, screen, self._answerable = self._desk, self._screen, False
        try:
            desk.advance()
            screen.question.value = desk.question_html()  # if this fails, Skip is offered
            self._answerable = desk.row is not None
        except Exception as error:
            screen.question.value = desk.card_html("", _alert(error))
        skip = "Look again" if desk.row is None else "Keep" if desk.recalled else "Skip"
        afresh = desk.token != shown and not self._scripted
        labels = self._classes.labels()
        screen.offer(labels, skip, answerable=self._answerable, afresh=afresh)
        screen.undo.disabled = not self.session.can_undo

    def _show_status(self) -> None:
        try:
            self._past.refresh()
            status = status_html(self.session, self._classes.labels(), self._desk.rows)
        except Exception as error:
            status = _alert(error)
        self._screen.status.value = status

    def _say(self, markup: str) -> None:
        self._messages += 1  # the script takes any change here as the kernel's reply
        self._screen.message.value = f"{markup}<!--{self._messages}-->"

    def _export(self) -> str:
        return export_current(self.session, self._export_to)

    def _add_class(self) -> str:
        outcome = self._classes.add(self._screen.typed.value)
        self._screen.typed.value = ""
        return outcome


def _note(text: str) -> str:
    return f"<span>{escape(text)}</span> " * bool(text)


def _alert(problem: Exception | str) -> str:
    # Raised from a click, it would go to a log that JupyterLab keeps out of sight.
    text = problem if isinstance(problem, str) else "".join(format_exception_only(problem))
    return f'<span role="alert">{escape(text)}</span> '
