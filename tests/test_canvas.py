"""The canvas under every slider: its pictures, the size of its type and its shortcuts."""

import gc
import weakref

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure

from alteach.widgets.canvas import DPI, Canvas
from alteach.widgets.canvas_text import StampingRenderer


def canvas_of(drawing, size=(3, 2), panels=1):
    canvas = Canvas(panels, size)
    canvas.lay_out(drawing)
    return canvas


def ink_of(frame):
    return np.asarray(frame.image).min(axis=2) < 128


def worded(ax):
    ax.plot([1, 100])
    ax.set(title="Two\nlines ★", ylabel="Upright", yscale="log")


def small_print(ax):
    ax.plot([0, 1], label="up")
    ax.legend(fontsize=5)
    ax.set_title("Title", size=5)
    ax.set_xticks(np.linspace(0, 1, 12))
    ax.tick_params(labelsize=5)
    ax.inset_axes([0.5, 0.1, 0.3, 0.3]).set_xlabel("Inset", size=5)
    ax.figure.text(0.5, 0.5, "Note", size=5)


def test_stamped_text_looks_as_matplotlib_draws_it():
    figure = Figure((3, 2), dpi=DPI)
    FigureCanvasAgg(figure)
    ax = figure.subplots()
    worded(ax)
    ax.set_facecolor("gold")
    ax.text(0.8, 30, "cut off at the edge", clip_on=True)
    ax.text(9, 30, "outside the picture")
    text = ax.text(0.1, 10, "Same place")
    plain, stamping = RendererAgg(375, 250, DPI), StampingRenderer(375, 250, DPI)
    changes = {"color": "white", "size": 14, "weight": "bold", "text": "$w^2$", "x": 0.102}
    for name, value in [*changes.items(), ("rotation", 30), ("alpha", 0.5)]:
        text.set(**{name: value})
        for renderer in (plain, stamping):
            renderer.clear()
            figure.draw(renderer)
        expected = np.asarray(plain.buffer_rgba(), dtype=int)
        assert np.abs(expected - stamping.buffer_rgba()).max() <= 2, name


def test_a_frame_draws_only_the_text_that_is_new(monkeypatch):
    canvas, drawn = canvas_of(worded), []
    canvas.render(worded)
    monkeypatch.setattr(RendererAgg, "draw_text", lambda *call: drawn.append(call[4]))
    canvas.render(lambda ax: worded(ax) or (ax.set_title("New") and None))
    assert drawn == ["New"]


@pytest.mark.parametrize(
    ("size", "presented_width"), [((8, 2), 1260), ((6, 3), 1140), ((4, 5), 560)]
)
def test_small_type_is_raised_to_twenty_presented_pixels(size, presented_width):
    frame = canvas_of(small_print, size).render(small_print)
    assert 20 <= frame.smallest_text * presented_width / frame.image.width < 21.5


@pytest.mark.parametrize("points", [2, 40])
def test_the_smallest_text_is_the_size_of_the_letters_drawn(points):
    def letter(ax):
        ax.set_axis_off()
        ax.text(0.5, 0.5, "H", size=points, family="DejaVu Sans")

    frame = canvas_of(letter, (8, 6)).render(letter)
    height = ink_of(frame).any(axis=1).sum()
    assert height == pytest.approx(0.729 * frame.smallest_text, abs=1)  # its capitals


def test_a_frame_is_freed_by_the_next_and_not_left_for_a_full_collection():
    lines = []

    def busy(ax):
        (line,) = ax.plot([0, 1])
        # Cycles, and enough of them to age the line if the collector were running.
        line.litter = [[line] for _ in range(50_000)]
        lines.append(weakref.ref(line))

    canvas = canvas_of(worded)
    canvas.render(busy)
    canvas.render(worded)
    assert lines[0]() is None


@pytest.mark.parametrize("running", [True, False])
def test_the_collector_is_left_as_it_was_even_by_an_error(running):
    canvas = canvas_of(worded)
    (gc.enable if running else gc.disable)()
    try:
        with pytest.raises(ZeroDivisionError):
            canvas.render(lambda ax: 1 / 0)
        assert gc.isenabled() == running
    finally:
        gc.enable()


def test_tall_titles_over_square_panels_keep_clear_of_the_edge():
    def squares(axes):
        for ax in axes:
            ax.set(box_aspect=1, xticks=[], yticks=[])
            ax.set_title("One\nTwo\nThree", fontsize=17)

    frame = canvas_of(squares, size=(8.8, 3.2), panels=4).render(squares)
    assert not ink_of(frame)[:6].any()
