"""Pools with two features: rows, boundaries, scores and queries."""

from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.path import Path
from numpy.typing import ArrayLike

from alteach.arrays import Floats
from alteach.core import Fit, Step
from alteach.core.fit import winners
from alteach.plots.style import CLASSES, literal

_GRID = 90


def plot_pool(ax: Axes, X: ArrayLike, y: Any = None, labelled: Any = None) -> None:
    """The rows of a pool, with a colour and a shape for each class.

    Args:
        ax: Where to draw.
        X: The rows, with two features.
        y: Their labels. Without them the rows are grey, and the labelled ones white.
        labelled: The rows to draw large. With labels, the others then fade.
    """
    points = _frame(ax, X)
    size = 10 if len(points) < 600 else 5
    if y is None:
        _dots(ax, points, s=size, color="#999999", linewidths=0)
        if labelled is not None:
            _labelled(ax, points[np.asarray(labelled, dtype=int)], color="white")
        return
    y = np.asarray(y)
    faded = 0.8 if labelled is None else 0.35
    for index, label in enumerate(np.unique(y)):
        colour, marker = CLASSES[index % len(CLASSES)]
        look: dict[str, Any] = {"color": colour, "marker": marker}
        name = literal(f"class {label}".replace(" -", " −"))
        _dots(ax, points[y == label], s=size, alpha=faded, lw=0, label=name, **look)
        if labelled is not None:
            rows = np.asarray(labelled, dtype=int)
            _labelled(ax, points[rows[y[rows] == label]], **look)


def plot_boundary(ax: Axes, model: Fit, margins: bool = False) -> None:
    """Shade what the model predicts, and draw its boundary; f = ±1 too, with `margins`."""
    _frame(ax, model.pool.data)
    if not model.trained:
        return
    xs, ys = np.linspace(*ax.get_xlim(), _GRID), np.linspace(*ax.get_ylim(), _GRID)
    f = model.decision_new(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    # The tracer behind Axes.contour, which takes several times as long to set it up.
    heights = (winners(f) if f.ndim > 1 else f).reshape(_GRID, _GRID)
    tracer = contour_generator(xs, ys, heights, line_type="Separate", fill_type="OuterCode")
    if f.ndim > 1:
        _tint(ax, tracer, [index - 0.5 for index in range(len(model.classes) + 1)])
        return
    reach = np.abs(f).max() + 1
    _tint(ax, tracer, [-reach, 0, reach])
    for level in (-1, 0, 1) if margins else (0,):
        if f.min() < level < f.max():
            line, width = (":", 1.0) if level else ("-", 1.4)
            pieces: Any = tracer.lines(level)
            lines = LineCollection(pieces, colors="#222222", linestyles=line, lw=width)
            ax.add_collection(lines, autolim=False)


def plot_step(ax: Axes, step: Step, y: ArrayLike) -> None:
    """One moment of a run: the boundary, the labelled rows, and a star on the next query."""
    X = step.model.pool.data
    plot_boundary(ax, step.model)
    plot_pool(ax, X, y, step.labelled)
    _star(ax, np.asarray(X)[step.query])


def plot_scores(ax: Axes, step: Step) -> PathCollection:
    """The scores behind a step's query: darker is higher. Returns the points it coloured."""
    points = _frame(ax, step.model.pool.data)
    scored = np.flatnonzero(np.isfinite(step.scores))
    scored = scored[np.argsort(step.scores[scored])]
    _dots(ax, points, s=6, color="#BBBBBB", linewidths=0)
    _dots(ax, points[step.labelled], s=30, color="black", marker="+", lw=1.2, zorder=3)
    _star(ax, points[step.query])
    look: dict[str, Any] = {"s": 24, "cmap": "YlGnBu", "edgecolors": "#777777", "lw": 0.3}
    return _dots(ax, points[scored], c=step.scores[scored], **look)


def _tint(ax: Axes, tracer: Any, levels: list[float]) -> None:
    """Fill from each level to the next, in the colour of one class after another."""
    regions = [
        Path.make_compound_path(*map(Path, *tracer.filled(low, high)))
        for low, high in pairwise(levels)
    ]
    colours = [colour for colour, _ in CLASSES]
    look: dict[str, Any] = {"alpha": 0.1, "lw": 0, "antialiased": False, "zorder": 0}
    ax.add_collection(PathCollection(regions, facecolors=colours, **look), autolim=False)


def _dots(ax: Axes, points: Floats, **look: Any) -> PathCollection:
    return ax.scatter(points[:, 0], points[:, 1], **look)


def _labelled(ax: Axes, points: Floats, **look: Any) -> None:
    _dots(ax, points, s=46, edgecolors="black", lw=0.8, zorder=3, **look)


def _star(ax: Axes, points: Floats) -> None:
    _dots(ax, points, s=210, marker="*", color="#F0E442", edgecolors="black", zorder=4)


def _frame(ax: Axes, X: ArrayLike) -> Floats:
    points = np.asarray(X, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(
            f"This plot needs rows with two features, but X has the shape {points.shape}. "
            "Use two columns, or project the data first."
        )
    low, high = points.min(axis=0), points.max(axis=0)
    pad = 0.06 * np.where(high > low, high - low, 1)
    xlim, ylim = zip(low - pad, high + pad, strict=True)
    ax.set(
        xlim=xlim, ylim=ylim, xticks=[], yticks=[], xlabel="Feature 1", ylabel="Feature 2"
    )
    ax.set_box_aspect(1)
    return points
