"""The shapes of a panel, as SVG. They take positions in pixels, and leave out any NaN."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from alteach.arrays import Floats

Limits: TypeAlias = tuple[float, float]

# Two fit side by side in an exercise box, and on a phone the text stays above 10 px.
WIDTH, HEIGHT, FONT = 316, 250, 13
KEY = np.array([[2.0, 0], [12, 0], [22, 0]])  # where a legend's sample is drawn
_MARKERS = {
    "o": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "s": "M-.9-.9h1.8v1.8h-1.8z",
    "^": "M0-1.2L1.1 .9H-1.1z",
    "v": "M0 1.2L1.1-.9H-1.1z",
    "D": "M0-1.3L1.3 0 0 1.3-1.3 0z",
    "P": "M-.4-1.3h.8v.9h.9v.8h-.9v.9h-.8v-.9h-.9v-.8h.9z",
    "x": "M-1.1-.8l.3-.3 1.9 1.9-.3.3zM1.1-.8l-.3-.3-1.9 1.9.3.3z",
}
_STAR = "M0-1.5L.4-.5H1.4L.6.2 .9 1.2 0 .6-.9 1.2-.6.2-1.4-.5H-.4z"  # for the other markers


@dataclass(frozen=True)
class Frame:
    """A rectangle of pixels, and the data's limits on it. Calling it gives points' pixels."""

    xlim: Limits
    ylim: Limits
    left: float
    width: float
    height: float
    top: float = 26

    @classmethod
    def around(
        cls, data: Floats, xlim: Limits | None, ylim: Limits | None, is_map: bool
    ) -> Self:
        xlim, ylim = xlim or _limits(data[:, 0]), ylim or _limits(data[:, 1])
        if not is_map:
            return cls(xlim, ylim, left=56, width=WIDTH - 70, height=HEIGHT - 66)
        size = np.array([WIDTH - 12, HEIGHT - 32])
        middle, spans = np.mean([xlim, ylim], axis=1), np.ptp([xlim, ylim], axis=1)
        half = size * (spans / size).max() / 2
        xlim, ylim = zip(middle - half, middle + half, strict=True)
        return cls(xlim, ylim, 6, *size)

    @property
    def scale(self) -> Floats:
        return np.array([self.width, -self.height]) / np.ptp([self.xlim, self.ylim], axis=1)

    def __call__(self, points: ArrayLike) -> Floats:
        corner = [self.xlim[0], self.ylim[1]]
        return (np.reshape(points, (-1, 2)) - corner) * self.scale + [self.left, self.top]

    def border(self, stroke: str = "#bbb") -> str:
        box = f'x="{self.left}" y="{self.top}" width="{self.width}" height="{self.height}"'
        return f'<rect {box} fill="none" stroke="{stroke}"/>'

    def clipped(self, marks: str) -> str:
        clip = f'<clipPath id="frame">{self.border()}</clipPath>'
        return f'{clip}<g clip-path="url(#frame)">{marks}</g>'

    def axes(self, xlabel: str, ylabel: str) -> str:
        (x0, x1), (y0, y1), parts = self.xlim, self.ylim, []
        for tick in _ticks(x0, x1):
            ends = self([[tick, y0], [tick, y1]])
            parts += [line(ends, "#eee", 1), text(ends[0, 0], ends[0, 1] + 16, f"{tick:g}")]
        for tick in _ticks(y0, y1):
            ends = self([[x0, tick], [x1, tick]])
            number = text(self.left - 4, ends[0, 1] + 4, f"{tick:g}", "end")
            parts += [line(ends, "#eee", 1), number]
        upright = text(-self.top - self.height / 2, 13, ylabel)
        parts += [
            self.border("#777"),
            text(self.left + self.width / 2, HEIGHT - 7, xlabel),
            f'<g transform="rotate(-90)">{upright}</g>',
        ]
        return "".join(parts)


def _limits(values: Floats) -> Limits:
    # A wrong answer may give anything, and must still be drawn.
    usable = values[np.abs(values) < 1e100]
    low, high = (usable.min(), usable.max()) if len(usable) else (0, 1)
    is_flat = high - low <= 1e-9 * max(abs(low), abs(high), 1e-9)
    margin = max(abs(low) / 10, 0.5) if is_flat else (high - low) / 25
    return low - margin, high + margin


def _ticks(low: float, high: float) -> Floats:
    steps = 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
    step = steps[(high - low) / steps <= 6][0]
    return np.arange(np.ceil(low / step - 1e-9), high / step + 1e-9) * step + 0.0


def _visible(points: Floats) -> Any:
    return (np.abs(points) < 1e6).all(axis=1)


def _path(points: Floats) -> str:
    """A path's data. A point that cannot be drawn breaks the line."""
    shown = _visible(points)
    moves = np.where(np.append(False, shown[:-1]), "L", "M")[shown].tolist()
    steps = zip(moves, points[shown].tolist(), strict=True)
    return "".join(f"{move}{x:.1f} {y:.1f}" for move, (x, y) in steps)


def line(points: Floats, colour: str, width: float, dashed: bool = False) -> str:
    ends = 'stroke-dasharray="5 4"' if dashed else 'stroke-linecap="round"'
    look = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'
    return f'<path d="{_path(points)}" {look} {ends}/>'


def area(outline: Floats, colour: str) -> str:
    return f'<path d="{_path(outline)}" fill="{colour}" opacity=".16"/>'


def markers(
    points: Floats, marker: str, colour: str, size: float, opacity: float = 1
) -> str:
    shape = _MARKERS.get(marker, _STAR)
    shapes = "".join(
        f'<path transform="translate({x:.1f} {y:.1f})scale({size})" d="{shape}"/>'
        for x, y in points[_visible(points)].tolist()
    )
    return f'<g fill="{colour}" fill-opacity="{opacity}">{shapes}</g>'


def _circles(points: Floats, radius: float, look: str) -> str:
    circles = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>'
        for x, y in points[_visible(points)].tolist()
    )
    return f"<g {look}>{circles}</g>"


def rings(points: Floats) -> str:
    return _circles(points, 5, 'fill="none" stroke="#111" stroke-width="1.5"')


def discs(points: Floats, radius: float) -> str:
    return _circles(points, radius, 'fill="#0072B2" fill-opacity=".09" stroke="#7fb0cf"')


def badges(points: Floats) -> str:
    """Numbered discs, with the first on top."""
    return "".join(
        _circles(point[None], 8.5, 'fill="#fff" fill-opacity=".85" stroke="#111"')
        + f'<g font-size="11.5">{text(point[0], point[1] + 4, str(at + 1))}</g>'
        for at, point in reversed(list(enumerate(points)))
    )


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def contour(grid: Floats, values: Floats) -> Floats:
    """Where values on a grid of points cross 0: segments, with a NaN after each."""
    lower, upper = slice(-1), slice(1, None)
    # Each cell is two triangles, and a line that enters a triangle leaves by another side.
    triangles = [
        [(lower, lower), corner, (upper, upper)]
        for corner in [(lower, upper), (upper, lower)]
    ]
    v = np.vstack([np.stack([values[c].ravel() for c in t], axis=1) for t in triangles])
    p = np.vstack(
        [np.stack([grid[c].reshape(-1, 2) for c in t], axis=1) for t in triangles]
    )
    v_next, p_next = np.roll(v, 1, axis=1), np.roll(p, 1, axis=1)
    crossed = ((v > 0) != (v_next > 0)) & np.isfinite(v).all(axis=1, keepdims=True)
    share = v[crossed] / (v[crossed] - v_next[crossed])
    ends = (p[crossed] + share[:, None] * (p_next - p)[crossed]).reshape(-1, 2, 2)
    return np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def document(title: str, body: str, legend: Sequence[tuple[str, str]]) -> str:
    """A whole image, with the legend's names and samples in lines below the body."""
    x, y, entries = 8.0, HEIGHT + 9, []
    for name, sample in legend:
        width = 40 + FONT * sum(0.72 if letter.isupper() else 0.53 for letter in name)
        if x > 8 and x + width > WIDTH:
            x, y = 8, y + 19
        label = text(29, 4.5, name, "start")
        entries.append(f'<g transform="translate({x:.1f} {y})">{sample}{label}</g>')
        x += width
    height = y + 13 if legend else HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif"'
        f' font-size="{FONT}" fill="#222"><rect width="100%" height="100%" fill="#fff"/>'
        f'<g font-weight="bold">{text(WIDTH / 2, 18, title)}</g>{body}{"".join(entries)}</svg>'
    )
