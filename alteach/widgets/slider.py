"""A figure with sliders: live in a notebook, drawn ahead on the built page."""

import os
from collections.abc import Callable
from itertools import product

from IPython.display import HTML, display

from alteach.widgets.canvas import Canvas, Drawing, Frame
from alteach.widgets.control import Control
from alteach.widgets.slider_live import live_widget
from alteach.widgets.slider_page import page_html

# The book's build sets this variable, and its kernels inherit it.
PREDRAW = "ALTEACH_PREDRAW"


class Slider:
    """A figure that is redrawn as its controls move. Make it a cell's last expression.

    Args:
        draw: Called as ``draw(axes, **values)``, with one Axes if there is one panel and
            a flat array of them otherwise. It may return a sentence of plain text to show
            under the figure. The same values must always give the same picture.
        alt: What the figure shows, for readers who cannot see it.
        panels: The number of axes side by side, or (rows, columns).
        size: Width and height in inches.
        **controls: A :class:`Control` for each further argument of ``draw``.
    """

    def __init__(
        self,
        draw: Callable[..., str | None],
        *,
        alt: str,
        panels: int | tuple[int, int] = 1,
        size: tuple[float, float] = (8, 3.6),
        **controls: Control,
    ) -> None:
        if not alt.strip():
            raise ValueError("alt must say what the figure shows.")
        if not controls:
            raise ValueError("A slider needs at least one Control.")
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise TypeError(f"{name} must be a Control, not {control!r}.")
        self.draw, self.alt, self.panels, self.size = draw, alt, panels, size
        self.controls = controls
        self.start = tuple(control.start_index for control in controls.values())
        self._canvas = Canvas(panels, size)
        self._canvas.lay_out(self.drawing(self.start))
        # Drawn now: an error raised while IPython displays an object fails no cell.
        self._page = self.to_html() if os.environ.get(PREDRAW) else None

    def positions(self) -> list[tuple[int, ...]]:
        """Every position: one index for each control, the last changing fastest."""
        return list(product(*(range(len(c.values)) for c in self.controls.values())))

    def drawing(self, position: tuple[int, ...]) -> Drawing:
        """``draw`` with the values at a position filled in."""
        pairs = zip(self.controls.items(), position, strict=True)
        values = {name: control.values[index] for (name, control), index in pairs}

        def draw_on(axes: object) -> str | None:
            try:
                return self.draw(axes, **values)
            except Exception as error:
                error.add_note(f"The slider was at {values}.")
                raise

        return draw_on

    def frame(self, position: tuple[int, ...]) -> Frame:
        """Draw the figure at a position."""
        return self._canvas.render(self.drawing(position))

    def to_html(self) -> str:
        """Draw every position, as markup for the book's ``slider.js`` to bring to life."""
        first = self.frame(self.start)
        frames = {position: self.frame(position) for position in self.positions()}
        if self.frame(self.start) != first:
            raise ValueError(
                "The same values gave two different frames. Seed draw's random numbers, "
                "and make any change to grids, spines or tick styles in every frame."
            )
        return page_html(frames, list(self.controls.values()), self.alt)

    def _ipython_display_(self) -> None:
        if self._page is None:
            widget, still = live_widget(self.frame, list(self.controls.values()), self.alt)
            display(HTML(still), widget)
        else:
            display(HTML(self._page))
