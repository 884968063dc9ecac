"""One look for every Matplotlib figure."""

from typing import Any

import matplotlib as mpl
from cycler import cycler

from alteach.palette import CLASSES as CLASSES
from alteach.palette import SPARES

__book__ = ["CLASSES"]


def use_style() -> None:
    """Give all later Matplotlib figures the book's look."""
    settings: dict[Any, Any] = {
        "figure.figsize": (7.5, 3.6),
        "figure.dpi": 130,
        "figure.facecolor": "white",
        "figure.constrained_layout.use": True,
        "font.size": 11,
        "axes.titlesize": 11.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#555555",
        "axes.prop_cycle": cycler(color=[colour for colour, _ in SPARES]),
        "lines.linewidth": 1.8,
        "lines.markersize": 5.5,
        "legend.frameon": False,
        "legend.fontsize": 10,
    }
    mpl.rcParams.update(settings)


def literal(text: Any) -> str:
    """Text that Matplotlib shows as it is: not as maths, nor hidden from a legend."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped
