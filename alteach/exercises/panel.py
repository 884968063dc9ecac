"""One pair of axes, with what is drawn on it. The page has no Matplotlib."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from alteach.arrays import Floats
from alteach.exercises import svg
from alteach.exercises.svg import Frame, Limits
from alteach.palette import CLASSES, NAMED, style_of

REFERENCE = "Reference"  # drawn wide and pale, so that a right answer shows on top of it
_GRID = 48  # cells each way in which a boundary is traced


@dataclass(eq=False)
class Panel:
    """A small chart. Each method adds to it and returns it; later marks lie on top.

    Attributes:
        title: About 40 characters fit.
        alt: What it shows, for a reader who cannot see it.
        xlabel: The horizontal axis's name. With neither name, the panel is a map: it has no
            ticks, and one scale for both directions.
        ylabel: The vertical axis's name.
        xlim: The least and greatest x on view; by default, those of the data.
        ylim: The same for y.
    """

    title: str
    alt: str
    xlabel: str = ""
    ylabel: str = ""
    xlim: Limits | None = None
    ylim: Limits | None = None
    _extent: list[Floats] = field(default_factory=list, init=False, repr=False)
    _marks: list[Callable[[Frame], str]] = field(
        default_factory=list, init=False, repr=False
    )
    _legend: list[tuple[str, str]] = field(default_factory=list, init=False, repr=False)
    _shapes: Iterator[str] = field(
        default_factory=lambda: cycle("*s^DvP"), init=False, repr=False
    )

    def curve(
        self, name: str, y: ArrayLike, x: ArrayLike | None = None, colour: str | None = None
    ) -> Self:
        """A line. Given (runs, steps), it is their mean, in a band of one standard error."""
        runs = np.atleast_2d(np.asarray(y, float))
        mean, at = runs.mean(axis=0), np.arange(runs.shape[1]) if x is None else x
        line, style = np.column_stack([at, mean]), self._style(name)
        colour = colour or style["color"]
        if name == REFERENCE:
            return self._add(line, name, lambda p: svg.line(p, "#b8bec6", 7))
        if len(runs) > 1:
            error = np.outer(runs.std(axis=0, ddof=1) / np.sqrt(len(runs)), [0, 1])
            outline = np.vstack([line + error, (line - error)[::-1]])
            self._add(outline, "", lambda p: svg.area(p, colour))
        first = len(
            self._legend
        )  # staggered, so that curves which overlap keep their markers

        def draw(points: Floats) -> str:
            stride = max(len(points) // 5, 1)
            marked = points[1:2] if points is svg.KEY else points[first % stride :: stride]
            width, dashed = 2.6 if name == "Yours" else 1.6, style["linestyle"] == "--"
            return svg.line(points, colour, width, dashed) + svg.markers(
                marked, style["marker"], colour, 3.2
            )

        return self._add(line, name, draw)

    def level(self, name: str, y: float) -> Self:
        """A dashed line right across, such as a true value."""
        self._extent.append(np.array([[np.nan, y]]))
        self._marks.append(
            lambda frame: svg.line(frame([[x, y] for x in frame.xlim]), "#222", 1.2, True)
        )
        self._legend.append((name, svg.line(svg.KEY, "#222", 1.2, True)))
        return self

    def dots(self, name: str, points: ArrayLike, colour: str | None = None) -> Self:
        """Points that are not joined. Those with no name stay out of the legend."""
        style = self._style(name)
        colour, marker = colour or style["color"], style["marker"]
        if name:
            self._legend.append((name, svg.markers(svg.KEY[1:2], marker, colour, 3.2)))
        return self._add(points, "", lambda p: svg.markers(p, marker, colour, 3.2))

    def pool(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Rows of two features, faint. With y, each class has its own colour and shape."""
        X = np.asarray(X, float)
        if y is None:
            return self._add(X, "", lambda p: svg.markers(p, "o", "#888", 2.2, 0.55))
        for label, (colour, marker) in zip(np.unique(y), CLASSES, strict=False):

            def draw(points: Floats, colour: str = colour, marker: str = marker) -> str:
                return svg.markers(points, marker, colour, 2.4, 0.5)

            self._add(X[np.asarray(y) == label], "", draw)
        return self

    def queries(self, points: ArrayLike, name: str = "", numbered: bool = True) -> Self:
        """Rows that were asked: numbered from 1 in their order, or else ringed."""
        self._add(points, "", svg.badges if numbered else svg.rings)
        if name:
            self._legend.append(
                (name, (svg.badges if numbered else svg.rings)(svg.KEY[1:2]))
            )
        return self

    def discs(self, centres: ArrayLike, radius: float) -> Self:
        """A pale disc round each of these points of a map."""
        self._marks.append(lambda frame: svg.discs(frame(centres), radius * frame.scale[0]))
        return self

    def boundary(self, name: str, f: Callable[[Floats], Any], level: float = 0.0) -> Self:
        """The line on which f, a function of an array of points, equals `level`."""
        pale, dashed = name == REFERENCE, level != 0
        look = ("#b8bec6", 7) if pale else ("#222", 1.0 if dashed else 2.0, dashed)

        def draw(frame: Frame) -> str:
            across, up = (np.linspace(*ends, _GRID) for ends in (frame.xlim, frame.ylim))
            grid = np.stack(np.meshgrid(across, up), axis=-1)
            values = np.asarray(f(grid.reshape(-1, 2)), float).reshape(_GRID, _GRID)
            return svg.line(frame(svg.contour(grid, values - level)), *look)

        self._marks.append(draw)
        if name:
            self._legend.append((name, svg.line(svg.KEY, *look)))
        return self

    def svg(self) -> str:
        is_map = not (self.xlabel or self.ylabel)
        frame = Frame.around(np.vstack(self._extent), self.xlim, self.ylim, is_map)
        marks = "".join(draw(frame) for draw in self._marks)
        axes = frame.border() if is_map else frame.axes(self.xlabel, self.ylabel)
        return svg.document(self.title, axes + frame.clipped(marks), self._legend)

    def _style(self, name: str) -> dict[str, Any]:
        """A strategy's own look. Other names take the shapes in turn."""
        style = style_of(name)
        if name not in NAMED:
            style["marker"] = next(self._shapes)
        return style

    def _add(self, points: ArrayLike, name: str, draw: Callable[[Floats], str]) -> Self:
        data = np.asarray(points, float).reshape(-1, 2)
        self._extent.append(data)
        self._marks.append(lambda frame: draw(frame(data)))
        if name:
            self._legend.append((name, draw(svg.KEY)))
        return self
