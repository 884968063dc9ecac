"""A slider as markup that carries all its frames, for a page with no kernel."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from io import BytesIO

from alteach.widgets.canvas import Frame
from alteach.widgets.control import Control


def page_html(
    frames: Mapping[tuple[int, ...], Frame], controls: Sequence[Control], alt: str
) -> str:
    """Write the handles, the start frame, and every frame for ``slider.js`` to swap in."""
    start = frames[tuple(control.start_index for control in controls)]
    data = {
        "texts": [control.texts for control in controls],
        "frames": {
            ",".join(map(str, position)): [data_url(frame), frame.sentence]
            for position, frame in frames.items()
        },
    }
    smallest_text = min(frame.smallest_text for frame in frames.values())
    # A "</script>" in a sentence must not end the element.
    payload = json.dumps(data).replace("<", "\\u003c")
    return (
        '<div class="alteach-slider">'
        f'<div class="alteach-controls">{"".join(map(_handle, controls))}</div>'
        f'<img src="{data_url(start)}" alt="{escape(alt)}"'
        f' width="{start.image.width}" height="{start.image.height}"'
        f' data-smallest-text="{smallest_text:.2f}">'
        f'<p aria-live="polite">{escape(start.sentence)}</p>'
        f'<script type="application/json">{payload}</script>'
        "</div>"
    )


def _handle(control: Control) -> str:
    """One control. It stays disabled until the script is there to answer it."""
    text = escape(control.texts[control.start_index])
    return (
        f"<label><span>{escape(control.label)}</span>"
        f'<input type="range" min="0" max="{len(control.values) - 1}"'
        f' value="{control.start_index}" aria-valuetext="{text}"'
        ' autocomplete="off" disabled>'
        f'<b aria-hidden="true">{text}</b></label>'
    )


def data_url(frame: Frame) -> str:
    """The picture as an address, small enough to keep in a page."""
    buffer = BytesIO()
    frame.image.save(buffer, "WEBP", quality=72, method=3)
    return "data:image/webp;base64," + b64encode(buffer.getvalue()).decode()
