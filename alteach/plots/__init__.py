"""The book's figures, drawn with Matplotlib on axes that you pass."""

from alteach.palette import style_of
from alteach.plots.curves import (
    plot_by_set,
    plot_curves,
    plot_estimates,
    plot_learning_curves,
)
from alteach.plots.plane import plot_boundary, plot_pool, plot_scores, plot_step
from alteach.plots.style import use_style

__all__ = [
    "plot_boundary",
    "plot_by_set",
    "plot_curves",
    "plot_estimates",
    "plot_learning_curves",
    "plot_pool",
    "plot_scores",
    "plot_step",
    "style_of",
    "use_style",
]
