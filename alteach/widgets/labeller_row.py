"""One row of a pool as HTML: a table, a text, an image, or what a user's function returns."""

import sys
from base64 import b64decode, b64encode
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from scipy import sparse

MAX_CELLS = 200
MAX_CHARACTERS = 20_000


def row_html(X: Any, row: int) -> str:
    """A row as what it seems to be: named cells, a text, or a grid of pixels."""
    if sparse.issparse(X):
        cells = X[[row]]
        return _table([f"column {at}" for at in cells.indices], cells.data)
    if hasattr(X, "columns"):
        # As objects, or a column of fractions would turn whole numbers into floats.
        return _table(X.columns, X.iloc[[row]].astype(object).iloc[0].tolist())
    return as_html(X.iloc[row] if hasattr(X, "iloc") else X[row])


def as_html(shown: Any) -> str:
    """Text stays text. Only an object that draws itself in a notebook brings markup."""
    if shown is None:
        raise TypeError(
            "There is nothing to show. The function given as show must return something: a "
            "text, an image array, a Matplotlib figure or a DataFrame."
        )
    if isinstance(shown, np.ndarray):
        if shown.ndim > 1:
            return image_html(shown)
        return _table([f"column {at}" for at in range(shown.size)], shown.ravel())
    if isinstance(shown, Figure):
        return _figure(shown)
    if isinstance(shown, Image.Image):
        return image_html(np.asarray(shown.convert("RGBA")))
    if hasattr(shown, "_repr_html_") and (markup := shown._repr_html_()):
        return f"<div>{markup}</div>"
    if hasattr(shown, "items"):  # a dict or a Series
        return _table(list(shown.keys()), [value for _, value in shown.items()])
    return f'<div class="alteach-text" dir="auto">{_text(shown)}</div>'


def image_html(pixels: Any) -> str:
    """Grey levels, with the highest darkest, or RGB(A) from 0 to 1 or to 255."""
    pixels = np.nan_to_num(np.asarray(pixels, dtype=float))
    if pixels.shape[2:] == (1,):
        pixels = pixels[..., 0]
    if pixels.ndim == 2:
        pixels = 255 * (1 - (pixels - pixels.min()) / (np.ptp(pixels) or 1))
    elif pixels.shape[2:] in ((3,), (4,)):
        pixels = 255 * pixels if pixels.max() <= 1 else pixels
    else:
        raise ValueError(
            f"An array of shape {pixels.shape} is not an image. It needs (height, width), "
            "or a third axis of 3 or 4 colours."
        )
    buffer = BytesIO()
    Image.fromarray(pixels.clip(0, 255).round().astype(np.uint8)).save(buffer, "PNG")
    height = int(np.clip(len(pixels), 128, 360))
    return _png(buffer, f"width: {height * pixels.shape[1] // len(pixels)}px")


def thumbnail_html(markup: str) -> str:
    """A small copy of the picture that `as_html` drew."""
    picture = Image.open(BytesIO(b64decode(markup.split("base64,")[1].split('"')[0])))
    picture.thumbnail((144, 48))
    picture.save(buffer := BytesIO(), "PNG")
    return _png(buffer, "")


def _figure(figure: Figure) -> str:
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=90)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)  # or the notebook would show it again below
    return _png(buffer, "")


def _png(buffer: BytesIO, style: str) -> str:
    data = b64encode(buffer.getvalue()).decode()
    return f'<img alt="The row" src="data:image/png;base64,{data}" style="{style}">'


def _table(names: Any, values: Any) -> str:
    lines = [
        f'<dt dir="auto">{_text(name)}</dt><dd dir="auto">{_text(value)}</dd>'
        for name, value in zip(names[:MAX_CELLS], values[:MAX_CELLS], strict=True)
    ]
    more = f"… and {len(names) - MAX_CELLS:,} more columns" * (len(names) > MAX_CELLS)
    return f'<dl class="alteach-cells">{"".join(lines)}</dl>{more}'


def cell_text(value: Any) -> str:
    """One value, as plain text."""
    if isinstance(value, float | np.floating):
        return "(missing)" if np.isnan(value) else f"{value:.10g}"
    return str(value)


def _text(value: Any) -> str:
    text = cell_text(value)
    more = len(text) - MAX_CHARACTERS
    return escape(text[:MAX_CHARACTERS]) + f" … and {more:,} more characters" * (more > 0)
