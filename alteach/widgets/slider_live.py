"""A slider as ipywidgets, redrawn by the kernel."""

import traceback
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape
from importlib.resources import files
from io import BytesIO

import ipywidgets

from alteach.widgets.canvas import Frame
from alteach.widgets.control import Control
from alteach.widgets.slider_page import data_url

_TALL = 1.65  # width over height, as in slider.js


def to_png(frame: Frame) -> bytes:
    """Encode for speed, not size: the picture travels no further than the browser."""
    buffer = BytesIO()
    frame.image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def live_widget(
    frame_at: Callable[[tuple[int, ...]], Frame], controls: Sequence[Control], alt: str
) -> tuple[ipywidgets.VBox, str]:
    """The handles, picture and sentence; and markup to show where there is no kernel."""
    frame_at = lru_cache(1)(frame_at)  # the still and the widget share the start frame
    start = frame_at(tuple(control.start_index for control in controls))
    handles = [_handle(control) for control in controls]
    picture = ipywidgets.Image(format="png")
    # Image takes no alt text, and a tooltip breaks its view: this is for screen readers.
    description = ipywidgets.HTML(
        layout={"height": "1px", "width": "1px", "overflow": "hidden"}
    )
    message = ipywidgets.HTML().add_class("alteach-sentence")

    @cache
    def encoded(position: tuple[int, ...]) -> tuple[bytes, str]:
        frame = frame_at(position)
        return to_png(frame), escape(frame.sentence)

    def redraw(_change: object = None) -> None:
        try:
            picture.value, message.value = encoded(tuple(h.index for h in handles))
        except Exception:
            # Raised from here, it would go to a log that JupyterLab keeps out of sight.
            message.value = f'<pre role="alert">{escape(traceback.format_exc())}</pre>'
            picture.layout.display = "none"
        else:
            picture.layout.display = "block"

    for handle in handles:
        handle.observe(redraw, "index")
    redraw()
    top = ipywidgets.VBox(handles).add_class("alteach-controls")
    middle = ipywidgets.Box([picture]).add_class("alteach-frame")
    widget = ipywidgets.VBox([top, middle, message, description])
    widget.add_class("alteach-slider").add_class("alteach-live")
    if start.image.width / start.image.height < _TALL:
        widget.add_class("alteach-tall")
    # The rule lasts only as long as the widget, so a reopened notebook shows the still.
    still = f"alteach-still-{widget.model_id}"
    description.value = f"{escape(alt)}<style>.{still} {{display: none}}</style>"
    return widget, _still_html(start, alt, still)


def _still_html(frame: Frame, alt: str, name: str) -> str:
    """The start frame. It also brings the style and script, which no widget can run."""
    folder = files(__package__)
    layout, live, script = (
        folder.joinpath(file).read_text(encoding="utf-8")
        for file in ("slider.css", "slider_live.css", "present.js")
    )
    return (
        f'<div class="alteach-still {name}">'
        "<p><b>This is a still picture.</b> To get its slider, run this cell and the ones "
        "above it (Run → Run All Cells).</p>"
        f'<img src="{data_url(frame)}" alt="{escape(alt)}"></div>'
        f"<style>{layout}{live}</style><script>{script}</script>"
    )


def _handle(control: Control) -> ipywidgets.SelectionSlider:
    return ipywidgets.SelectionSlider(
        options=control.texts,
        index=control.start_index,
        description=control.label,
        style={"description_width": "initial"},
    )
