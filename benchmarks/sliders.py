"""How long each of the book's sliders takes to redraw live, beside a new figure per frame.

Run ``python benchmarks/sliders.py``, optionally followed by the chapters to measure.
"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import matplotlib.pyplot as plt
import nbformat
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from alteach.widgets import Slider
from alteach.widgets.canvas import DPI
from alteach.widgets.slider_live import to_png

BOOK = Path(__file__).resolve().parents[1] / "book"
FRAMES = 12


def sliders_in(chapter: Path) -> Iterator[Slider]:
    """Run a chapter as far as its last slider, and yield each one as it is made."""
    cells = nbformat.read(chapter, as_version=4).cells
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    while sources and "Slider(" not in sources[-1]:
        sources.pop()
    shell = InteractiveShell.instance()
    shell.reset()
    for source in sources:
        with redirect_stdout(io.StringIO()):
            outcome = shell.run_cell(source)
        outcome.raise_error()
        plt.close("all")
        if isinstance(outcome.result, Slider):
            yield outcome.result


def redraw(slider: Slider, position: tuple[int, ...]) -> None:
    """What the kernel does when a handle reaches a value for the first time."""
    to_png(slider.frame(position))


def redraw_naively(slider: Slider, position: tuple[int, ...]) -> None:
    """The same picture from a new figure, as ``ipywidgets.interact`` would make it."""
    shape = (1, slider.panels) if isinstance(slider.panels, int) else slider.panels
    figure = Figure(slider.size, dpi=DPI, layout="constrained")
    axes = figure.subplots(*shape, squeeze=False).ravel()
    slider.drawing(position)(axes[0] if axes.size == 1 else axes)
    figure.savefig(io.BytesIO(), format="png", dpi=DPI)


def milliseconds(work: Callable[[], None]) -> float:
    started = perf_counter()
    work()
    return 1000 * (perf_counter() - started)


def main(chapters: list[Path]) -> None:
    plt.switch_backend("agg")
    # plt.show() has nowhere to show, and would warn about it.
    plt.show = lambda *args, **kwargs: None
    print(f"{'Milliseconds per frame':<36}{'median':>8}{'worst':>8}{'naive median':>14}")
    for chapter in chapters:
        for number, slider in enumerate(sliders_in(chapter), start=1):
            positions = slider.positions()
            ours, naive = [], []
            with threadpool_limits(1):
                for position in positions[:: max(1, len(positions) // FRAMES)]:
                    ours.append(milliseconds(partial(redraw, slider, position)))
                    naive.append(milliseconds(partial(redraw_naively, slider, position)))
            name = f"{chapter.stem}, slider {number}"
            print(f"{name:<36}{median(ours):8.0f}{max(ours):8.0f}{median(naive):14.0f}")


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:]]
    with TemporaryDirectory() as folder, chdir(folder):  # chapter 16 saves labels
        main(named or sorted(BOOK.glob("*.ipynb")))
