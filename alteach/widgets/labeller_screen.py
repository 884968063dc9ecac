"""The labeller's ipywidgets, and the script that gives them keys."""

import json
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

import ipywidgets

from alteach.widgets.labeller_classes import class_keys, need_search, skip_and_undo_keys
from alteach.widgets.labeller_panel import box
from alteach.widgets.labeller_still import ROOT_CLASSES, SEARCH

_SEARCH_BOX = (
    '<input type="search" aria-label="Find a class" placeholder="{}" '
    'autocomplete="off" spellcheck="false">'
)


class Screen:
    """The parts on the page. What a user does comes back as an order, such as "skip".

    An answer must name the row that was on show. The script sends that with each order, so
    the buttons can stay. A bare click sends nothing, so there the button stands for the
    row: after such a click, the next row gets buttons of its own.

    Args:
        export: The text of the Export button.
        past: The list of past answers.
        clicked: Called with the order of a button, and whether that button is still current.
        sent: Called with an order from the script, and the token that was on show.
    """

    def __init__(
        self,
        export: str,
        past: Any,
        clicked: Callable[[str, bool], None],
        sent: Callable[[str, str], None],
    ) -> None:
        self._clicked, self._sent = clicked, sent
        self._layout, self._style = ipywidgets.Layout(), ipywidgets.ButtonStyle()
        self._offered: tuple[list[Any], bool] | None = None
        self._obeyed: set[str] = set()
        self.question, self.message, self.status, self._search = (
            ipywidgets.HTML().add_class(f"alteach-{name}")
            for name in ("question", "message", "status", "search")
        )
        self.typed = ipywidgets.Text(placeholder="A new class").add_class("alteach-new")
        self.undo = self._button("Undo", "undo")
        self._skip, self._classes = box("skip"), box("classes")
        more = self._button(export, "export"), self.typed, self._button("Add class", "add")
        choices = box("choices", self._search, self._classes, self._skip)
        self.widget = ipywidgets.VBox(
            [
                box("bar", self.undo, *more, box("hint")),
                box("work", self.question, choices),
                self.message,
                self.status,
                past,
                self._machinery(),
            ],
            _dom_classes=ROOT_CLASSES,
        )

    def offer(
        self, labels: list[Any], skip: str, *, answerable: bool, afresh: bool
    ) -> None:
        """Show a button that reads `skip`; and, if it can be answered, one for each class."""
        if not afresh and (labels, answerable) == self._offered:
            self._skip.children[0].description = skip
            return
        stale, self._offered = self._current(), (labels, answerable)
        skip_key, undo_key = skip_and_undo_keys(labels)
        self.undo._dom_classes = _marks("undo", undo_key)
        search = _SEARCH_BOX.format(SEARCH.format(len(labels)))
        self._search.value = search * need_search(labels)
        self._skip.children = [self._button(skip, "skip", skip_key)]
        keyed = zip(labels, class_keys(labels), strict=True) if answerable else ()
        self._classes.children = [
            self._button(str(label), str(at), key) for at, (label, key) in enumerate(keyed)
        ]
        for button in stale:
            button.close()

    def _current(self) -> tuple[Any, ...]:
        return (*self._skip.children, *self._classes.children)

    def _button(self, text: str, order: str, key: str = "") -> Any:
        shared = {"layout": self._layout, "style": self._style}
        button = ipywidgets.Button(
            description=text, _dom_classes=_marks(order, key), **shared
        )
        button.on_click(partial(self._on_click, order))
        return button

    def _on_click(self, order: str, button: Any) -> None:
        self._clicked(order, button in self._current())

    def _machinery(self) -> Any:
        """The style, the script, and the field through which the script sends its orders."""
        folder = files(__package__)
        layout, live, script = (
            folder.joinpath(name).read_text(encoding="utf-8")
            for name in (
                "labeller.css",
                "labeller_assets/live.css",
                "labeller_assets/keys.js",
            )
        )
        # An HTML widget runs no script, but an output does.
        markup = {"text/html": f"<script>{script}</script>"}
        output = {"output_type": "display_data", "data": markup, "metadata": {}}
        orders = ipywidgets.Text().add_class("alteach-orders")
        orders.observe(self._on_orders, "value")
        style = ipywidgets.HTML(f"<style>{layout}{live}</style>")
        children = [orders, style, ipywidgets.Output(outputs=[output])]
        return ipywidgets.Box(children, layout={"display": "none"})

    def _on_orders(self, change: Any) -> None:
        # While the kernel is busy only a field's last value is sent, so that lists them all.
        for stamp, order, token in json.loads(change.new):
            if stamp not in self._obeyed:
                self._obeyed.add(stamp)
                self._sent(order, token)


def _marks(order: str, key: str) -> tuple[str, ...]:
    """The classes from which the script reads a button's order and its key."""
    return (f"alteach-order-{order}", f"alteach-key-{key}")
