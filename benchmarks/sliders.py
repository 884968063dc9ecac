"""How long each of the book's sliders takes to redraw live, at its worst position.

Every position is timed, in CPU time, on a handle's first visit: drawing it and encoding
the picture. The start is left out, because the cell has drawn it already. "New figure" is
how many times as long that worst position takes when it is drawn from nothing.
"""

import io
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stdout
from functools import partial
from operator import itemgetter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import matplotlib.pyplot as plt
import nbformat
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from alteach.widgets import Slider
from alteach.widgets.canvas import DPI
from alteach.widgets.slider_live import to_png

BOOK = Path(__file__).resolve().parents[1] / "book"
TARGET = 150  # milliseconds

Position = tuple[int, ...]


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


def redraw(slider: Slider, position: Position) -> None:
    """What the kernel does when a handle reaches a value for the first time."""
    to_png(slider.frame(position))


def redraw_naively(slider: Slider, position: Position) -> None:
    """The same picture from a new figure, as ``ipywidgets.interact`` would make it."""
    shape = (1, slider.panels) if isinstance(slider.panels, int) else slider.panels
    figure = Figure(slider.size, dpi=DPI, layout="constrained")
    axes = figure.subplots(*shape, squeeze=False).ravel()
    slider.drawing(position)(axes[0] if axes.size == 1 else axes)
    figure.savefig(io.BytesIO(), format="png", dpi=DPI)


def milliseconds(work: Callable[[], None]) -> float:
    started = process_time()
    work()
    return 1000 * (process_time() - started)


def first_visits(slider: Slider) -> dict[Position, float]:
    """Time each position on a copy of the slider, which has drawn only its start."""
    copy = Slider(
        slider.draw,
        alt=slider.alt,
        panels=slider.panels,
        size=slider.size,
        **slider.controls,
    )
    redraw(copy, copy.start)
    others = [position for position in copy.positions() if position != copy.start]
    return {position: milliseconds(partial(redraw, copy, position)) for position in others}


def measure(name: str, slider: Slider, rounds: int) -> float:
    """Print a slider's line of the table, and return its worst time."""
    with threadpool_limits(1):
        visits = [first_visits(slider) for _ in range(rounds)]
        times = {place: median(visit[place] for visit in visits) for place in visits[0]}
        place, worst = max(times.items(), key=itemgetter(1))
        naive = milliseconds(partial(redraw_naively, slider, place))
    numbers = f"{len(times):10}{median(times.values()):8.0f}{worst:8.0f}"
    verdict = "  over the target" if worst > TARGET else ""
    print(f"{name:<40}{numbers}{naive / worst:11.1f}×{verdict}", flush=True)
    return worst


def main(chapters: list[Path], rounds: int) -> None:
    plt.switch_backend("agg")
    # plt.show() has nowhere to show, and would warn about it.
    plt.show = lambda *args, **kwargs: None
    print(
        f"{'CPU milliseconds for a first visit':<40} positions  median   worst  new figure"
    )
    worst = [
        measure(f"{chapter.stem}, slider {number}", slider, rounds)
        for chapter in chapters
        for number, slider in enumerate(sliders_in(chapter), start=1)
    ]
    over = sum(time > TARGET for time in worst)
    print(
        f"{over} of {len(worst)} sliders take more than {TARGET} ms at their worst "
        f"position. The slowest takes {max(worst, default=0):.0f} ms."
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=Path, help="by default, every notebook")
    parser.add_argument(
        "--rounds",
        type=int,
        choices=[1, 3, 5],
        default=1,
        help="on a busy machine, take the median of so many first visits to each position",
    )
    arguments = parser.parse_args()
    named = [path.resolve() for path in arguments.chapters]
    with TemporaryDirectory() as folder, chdir(folder):  # chapter 16 saves labels
        main(named or sorted(BOOK.glob("*.ipynb")), arguments.rounds)
