"""Learning curves and estimates, with their standard errors."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from alteach.evaluation import Comparison, Estimate
from alteach.evaluation.metrics import TITLES
from alteach.palette import styles_of
from alteach.plots.style import literal


def plot_curves(
    ax: Axes,
    x: ArrayLike | Mapping[str, ArrayLike],
    curves: Mapping[str, ArrayLike],
    legend: bool = True,
) -> None:
    """Each curve's mean over folds, in a band of one standard error.

    Args:
        ax: Where to draw.
        x: The horizontal positions, for all the curves or by name.
        curves: Arrays of the shape (steps,) or (folds, steps), by name.
        legend: Whether to name the curves.
    """
    for index, (name, style) in enumerate(styles_of(curves).items()):
        values = np.atleast_2d(np.asarray(curves[name], dtype=float))
        at = np.asarray(x[name] if isinstance(x, Mapping) else x)
        mean = values.mean(axis=0)
        # Staggered, so that the markers of curves that coincide do not hide each other.
        stride = len(mean) // 7 if len(mean) > 13 else 1
        every = (stride * (2 * index + 1) // (2 * len(curves)), stride)
        ax.plot(at, mean, label=literal(name), markevery=every, **style)
        if len(values) > 1:
            error = values.std(axis=0, ddof=1) / np.sqrt(len(values))
            band = (mean - error, mean + error)
            ax.fill_between(at, *band, color=style["color"], alpha=0.18, linewidth=0)
    if legend:
        ax.legend()


def plot_learning_curves(ax: Axes, comparison: Comparison, legend: bool = True) -> None:
    """Each learner's test accuracy, or other metric, against the number of labels."""
    plot_curves(ax, comparison.n_labels, comparison.values, legend)
    title = TITLES.get(comparison.metric, comparison.metric)
    ax.set(xlabel="Labels", ylabel=f"Test {title}")
    ax.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))  # no 72.5%
    if comparison.metric in ("accuracy", "balanced_accuracy"):
        ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def plot_estimates(ax: Axes, estimates: Mapping[str, Estimate]) -> None:
    """One line a name, top down: a marker at the value, and a bar of one standard error."""
    for line, (name, style) in enumerate(styles_of(estimates).items()):
        value, error = estimates[name]
        # Two lines draw in half the time of ax.errorbar, which matters in a slider.
        if np.isfinite(error):
            ends = [value - error, value + error]
            look: dict[str, Any] = {"color": style["color"], "solid_capstyle": "butt"}
            ax.plot(ends, [line, line], "|-", markersize=6, **look)
        ax.plot(value, line, markersize=7, **style)
    _name_the_lines(ax, list(estimates))


def plot_by_set(
    ax: Axes, estimates: Mapping[str, Mapping[str, Estimate]], legend: bool = True
) -> None:
    """One line a data set, top down, with a marker and an error bar for each name.

    Args:
        ax: Where to draw.
        estimates: For each name, an estimate for each of the same data sets.
        legend: Whether to name the markers.
    """
    sets = list(dict(next(iter(estimates.values()))))
    for index, (name, style) in enumerate(styles_of(estimates).items()):
        values, errors = np.transpose([estimates[name][data] for data in sets])
        lines = np.arange(len(sets)) + 0.7 * ((index + 0.5) / len(estimates) - 0.5)
        style.update(linestyle="", elinewidth=1, markersize=6, label=literal(name))
        ax.errorbar(values, lines, xerr=errors, **style)
    for line in range(0, len(sets), 2):
        ax.axhspan(line - 0.5, line + 0.5, color="#F2F2F2", lw=0, zorder=-1)
    _name_the_lines(ax, sets)
    if legend:
        ax.legend()


def _name_the_lines(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.set_ylim(len(names) - 0.4, -0.6)
