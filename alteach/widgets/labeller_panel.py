"""The labeller's list of past answers, as ipywidgets."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from alteach.widgets.labeller_past import PAGE, Past


class PastPanel:
    """A page of answers, each with a button that puts its row on show again.

    Args:
        past: What to list.
        act: Carries out an action, says what came of it, and has everything redrawn.
    """

    def __init__(self, past: Past, act: Callable[[Callable[[], str]], None]) -> None:
        self._past, self._act = past, act
        self._rows: list[int] = []
        self._tabs = [self._button(view, partial(past.open, view)) for view in past.views]
        self._back = self._button("‹", partial(self._turn, -PAGE), "Previous page")
        self._on = self._button("›", partial(self._turn, PAGE), "Next page")
        self._place = ipywidgets.HTML().add_class("alteach-place")
        find = ipywidgets.Text(placeholder="Find by id, class or text")
        find.observe(lambda change: act(partial(self._find, change.new)), "value")
        self._texts = [ipywidgets.HTML() for _ in range(PAGE)]
        self._lines = [
            box("entry", self._button("Change", partial(self._choose, at)), text)
            for at, text in enumerate(self._texts)
        ]
        bar = box("bar", *self._tabs, find, self._place, self._back, self._on)
        self.widget = box("past", bar, *self._lines)

    def refresh(self) -> None:
        """Bring the page up to date."""
        past = self._past
        lines, count = past.page()
        self._rows = list(lines)
        markups = [*lines.values(), *[""] * (PAGE - len(lines))]
        for line, text, markup in zip(self._lines, self._texts, markups, strict=True):
            text.value, line.layout.visibility = markup, None if markup else "hidden"
        for tab in self._tabs:
            is_open = tab.description == past.view
            (tab.add_class if is_open else tab.remove_class)("alteach-chosen")
        self._place.value = past.place(count)
        self._back.disabled, self._on.disabled = past.start == 0, past.start + PAGE >= count

    def _button(self, text: str, action: Callable[[], str], tooltip: str = "") -> Any:
        button = ipywidgets.Button(description=text, tooltip=tooltip)
        button.on_click(lambda _: self._act(action))
        return button

    def _choose(self, at: int) -> str:
        return self._past.recall(self._rows[at]) if at < len(self._rows) else ""

    def _turn(self, by: int) -> str:
        self._past.start += by
        return ""

    def _find(self, wanted: str) -> str:
        self._past.wanted, self._past.start = wanted, 0
        return ""


def box(name: str, *children: Any) -> Any:
    """A box that labeller.css lays out by its name."""
    return ipywidgets.Box(children).add_class(f"alteach-{name}")
