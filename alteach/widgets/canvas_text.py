"""A renderer that draws each piece of text once, and knows how small its type is.

Text is a quarter of a frame's time, and most of it is the same in every frame.
"""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from PIL import Image


class StampingRenderer(RendererAgg):
    """Keeps the pixels of each text, and stamps them when it recurs in the same place.

    Attributes:
        type_sizes: The sizes, in points, of the text drawn since the last ``clear``.
    """

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self.type_sizes: set[float] = set()
        self._blank = RendererAgg(width, height, dpi)
        self._stamps: dict[tuple[Any, ...], tuple[int, int, Any]] = {}

    def clear(self) -> None:
        super().clear()
        self.type_sizes.clear()

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        self.type_sizes.add(prop.get_size_in_points())
        # Matplotlib changes a text's font in place, so the key needs its own.
        text = (x, y, s, prop.copy(), angle, ismath)
        clipped = gc.get_clip_rectangle() is not None or gc.get_clip_path()[0] is not None
        if clipped or gc.get_alpha() != 1:
            super().draw_text(gc, *text, mtext)
            return
        key = (*text, gc.get_rgb(), gc.get_antialiased())
        if key not in self._stamps:
            self._blank.clear()
            self._blank.draw_text(gc, *text, mtext)
            self._stamps[key] = _inked_part(self._blank)
        self.draw_image(gc, *self._stamps[key])


def _inked_part(renderer: RendererAgg) -> tuple[int, int, Any]:
    """Its left, its bottom and its pixels, upwards, as ``draw_image`` takes them."""
    pixels = np.asarray(renderer.buffer_rgba())
    left, top, right, bottom = Image.fromarray(pixels).getbbox() or (0, 0, 1, 1)
    return left, len(pixels) - bottom, pixels[top:bottom, left:right][::-1].copy()
