"""A figure that is drawn on again and again.

Making axes and laying them out costs more than most drawings do, so both happen once.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import floor
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from alteach.widgets.canvas_text import StampingRenderer

# Sharper than the book's column is wide, yet some fifty frames fit on a page.
DPI = 125
# Presented at 1280 × 720, a picture gets the better of these rooms, in pixels.
ROOMS = ((1260, 570), (940, 700))
LEAST_PRESENTED_TYPE = 20

Drawing = Callable[[Any], str | None]


class Frame(NamedTuple):
    """A picture, the sentence that goes under it, and its smallest type in pixels."""

    image: Image.Image
    sentence: str
    smallest_text: float


def least_points(size: tuple[float, float]) -> float:
    """The smallest type that a room can read, in a figure of this size in inches."""
    pixels_per_inch = max(min(width / size[0], height / size[1]) for width, height in ROOMS)
    # Up to the next half point, so that rounding on the screen cannot undo it.
    return (floor(2 * LEAST_PRESENTED_TYPE * 72 / pixels_per_inch) + 1) / 2


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Keep a frame's objects young, where Python frees them cheaply.

    Otherwise they age, and every so often bring on a search of all the notebook's objects,
    which takes longer than a frame.
    """
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)  # or the next allocation could start that search
        if was_running:
            gc.enable()


class Canvas:
    """Axes that keep the layout of their first drawing.

    Type that would be too small to present is enlarged: see :func:`least_points`.

    Args:
        panels: The number of axes side by side, or (rows, columns).
        size: Width and height in inches.
    """

    def __init__(self, panels: int | tuple[int, int], size: tuple[float, float]) -> None:
        rows, columns = (1, panels) if isinstance(panels, int) else panels
        # Not through pyplot, which would show the figure again at the end of the cell.
        self._figure = Figure(size, dpi=DPI, facecolor="white")
        # The padding leaves room for frames whose tick labels are a little longer.
        self._figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
        self._renderer = _Agg(self._figure).get_renderer()
        self._least_points = least_points(size)
        self._panels = self._figure.subplots(rows, columns, squeeze=False).ravel()
        self._places: list[Any] = []

    def lay_out(self, drawing: Drawing) -> None:
        """Make room for the labels and colour bars of this drawing, once and for all."""
        self._apply(drawing)
        # Round square panels the layout settles only by degrees, and at first cuts off titles.
        has_squares = any(ax.get_box_aspect() for ax in self._panels)
        for _ in range(3 if has_squares else 1):
            self._figure.draw_without_rendering()
        self._figure.set_layout_engine("none")
        self._places = [ax.get_position(original=True) for ax in self._figure.axes]

    @_collector_paused()
    def render(self, drawing: Drawing) -> Frame:
        """Wipe the figure and draw one frame."""
        self._wipe()
        gc.collect(1)  # the last frame, before it can grow old
        sentence = self._apply(drawing)
        if len(self._figure.axes) != len(self._places):
            raise ValueError("Every frame must add the same colour bars and twin axes.")
        for ax, place in zip(self._figure.axes, self._places, strict=True):
            ax.set_position(place)
        self._renderer.clear()
        self._figure.draw(self._renderer)
        pixels = self._renderer.buffer_rgba()
        height, width = pixels.shape[:2]
        image = Image.frombuffer("RGBA", (width, height), pixels).convert("RGB")
        points = min(self._renderer.type_sizes, default=72)
        return Frame(image, sentence, points * DPI / 72)

    def _apply(self, drawing: Drawing) -> str:
        sentence = drawing(
            self._panels[0] if self._panels.size == 1 else self._panels.copy()
        )
        if not isinstance(sentence, str | None):
            raise TypeError(f"draw must return a sentence or None, not {sentence!r}.")
        for text in self._figure.findobj(Text):
            if text.get_fontproperties().get_size() < self._least_points:
                text.set_fontsize(self._least_points)
        return sentence or ""

    def _wipe(self) -> None:
        figure = self._figure
        for ax in figure.axes[self._panels.size :]:
            ax.remove()
        for artist in [*figure.legends, *figure.texts, *figure.artists]:
            artist.remove()
        # Before 3.11, Matplotlib would write the next title into the removed one.
        vars(figure).update(_suptitle=None, _supxlabel=None, _supylabel=None)
        for ax in self._panels:
            _remove_artists(ax)
            _reset_settings(ax)


class _Agg(FigureCanvasAgg):
    """One renderer for the layout and the frames, so that text is measured once."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._stamping = StampingRenderer(*self.get_width_height(), DPI)

    def get_renderer(self) -> StampingRenderer:
        return self._stamping


def _remove_artists(ax: Axes) -> None:
    """Remove what was drawn. ``Axes.clear`` would also drop the ticks, which are slow."""
    drawn = [*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts, *ax.tables]
    for artist in [*drawn, *ax.artists, *ax.child_axes]:
        artist.remove()
    ax.containers.clear()
    ax.legend_ = None


def _reset_settings(ax: Axes) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        # An axis of names remembers every name that it has met.
        if axis.have_units():
            axis.clear()
    ax.set_title("", loc="left")
    ax.set_title("", loc="center")
    ax.set_title("", loc="right")
    # Setting a scale also restores the automatic ticks.
    ax.set(xscale="linear", yscale="linear", xlabel="", ylabel="")
    ax.set(aspect="auto", adjustable="box", anchor="C", visible=True)
    ax.set_axis_on()
    ax.set_prop_cycle(None)
    ax.relim()
    ax.margins(mpl.rcParams["axes.xmargin"], mpl.rcParams["axes.ymargin"], tight=False)
    ax.set_xlim(0, 1, auto=True)
    ax.set_ylim(0, 1, auto=True)
