"""Sliders, live and drawn ahead, and the source listings."""

import json
import re
from base64 import b64decode
from io import BytesIO
from itertools import count, permutations

import numpy as np
import pytest
from PIL import Image

from alteach.widgets import Control, Slider, show_source
from alteach.widgets.slider import PREDRAW
from alteach.widgets.slider_live import live_widget

SMALL = (3, 2)


def line(ax, slope):
    ax.plot([0, 1], [0, slope])
    return f"The slope is {slope}."


def breaks_at_three(ax, slope):
    return line(ax, 1 / (3 - slope))


def slider_of(draw):
    return Slider(
        draw, alt="A line.", size=SMALL, slope=Control("Slope", [1, 2, 3], start=2)
    )


def widgets_of(slider):
    widget, _ = live_widget(slider.frame, list(slider.controls.values()), slider.alt)
    controls, box, message, _ = widget.children
    return *controls.children, *box.children, message


def assorted(axes, kind):
    """Each kind leaves something behind that the others do not set."""
    ax = axes[0]
    if kind == "lines":
        ax.plot([1, 10, 100], label="up")
        ax.errorbar([0, 1], [5, 6], yerr=1, label="bars")
        ax.set(yscale="log", title="Lines", xlabel="x", xticks=[0, 2], xlim=(3, -1))
        ax.legend()
        ax.figure.suptitle("All")
    elif kind == "image":
        ax.imshow(np.eye(3))
        ax.contourf(np.eye(3))
        ax.inset_axes([0.5, 0.5, 0.3, 0.3])
        ax.set_title("Image", loc="left")
        ax.set_axis_off()
    elif kind == "points":
        ax.scatter([-5, 5], [2, 3])
        ax.annotate("here", (0, 2.5))
        ax.margins(0.4)
        ax.figure.legend(*ax.get_legend_handles_labels())
    elif kind != "empty":
        ax.bar(list(kind), [1, 2])
    axes[1].figure.colorbar(axes[1].imshow([[0, 1], [2, 3]]), ax=axes[1])


def test_a_frame_does_not_depend_on_the_frames_before_it():
    kinds = Control("Kind", ["empty", "lines", "image", "points", "ab", "cb"])

    def fresh():
        return Slider(assorted, alt="Plots.", panels=2, size=(5, 2), kind=kinds)

    expected = {position: fresh().frame(position) for position in fresh().positions()}
    assert len({frame.image.tobytes() for frame in expected.values()}) == len(expected)
    slider = fresh()
    for before, after in permutations(expected, 2):
        slider.frame(before)
        assert slider.frame(after) == expected[after], (before, after)


def test_twin_axes_do_not_pile_up():
    slider = slider_of(lambda ax, slope: line(ax.twinx(), slope))
    first = slider.frame((0,))
    assert slider.frame((2,)) != first
    assert slider.frame((0,)) == first


def test_a_grid_of_panels_arrives_flat():
    shapes = []
    control = Control("n", [1, 2])
    Slider(lambda axes, n: shapes.append(axes.shape), alt="Grid.", panels=(2, 3), n=control)
    assert shapes == [(6,)]


def test_live_sliders_redraw_once_per_value_and_share_nothing():
    calls = []
    slider = slider_of(lambda ax, slope: calls.append(slope) or line(ax, slope))
    handle, picture, message = widgets_of(slider)
    other_handle, other_picture, _ = widgets_of(slider_of(line))
    start = picture.value
    handle.index = 2
    assert (picture.value != start, message.value) == (True, "The slope is 3.")
    assert (other_handle.index, other_picture.value) == (1, start)
    handle.index = 1
    handle.index = 2
    assert calls.count(3) == 1


def test_a_live_error_replaces_the_picture_until_the_handle_moves_on():
    handle, picture, message = widgets_of(slider_of(breaks_at_three))
    handle.index = 2
    assert "ZeroDivisionError" in message.value
    assert picture.layout.display == "none"
    handle.index = 0
    assert (message.value, picture.layout.display) == ("The slope is 0.5.", "block")


def test_in_the_build_an_error_at_any_value_is_raised_by_the_cell(monkeypatch):
    monkeypatch.setenv(PREDRAW, "1")
    with pytest.raises(ZeroDivisionError, match="'slope': 3"):
        slider_of(breaks_at_three)


def test_the_build_refuses_a_drawing_that_changes_by_itself():
    drift = count()
    with pytest.raises(ValueError, match="two different frames"):
        slider_of(lambda ax, slope: line(ax, next(drift))).to_html()


def test_the_page_holds_every_frame_and_keeps_text_as_text():
    markup = '</script><i>"'
    slider = Slider(
        lambda ax, slope, name: line(ax, slope) + name,
        alt=markup,
        size=SMALL,
        slope=Control(markup, [1, 2, 3], start=2),
        name=Control("Name", [markup, "plain"]),
    )
    html = slider.to_html()
    assert "<i>" not in html
    frames = json.loads(re.search(r"<script.*?>(.*?)</script>", html)[1])["frames"]
    assert len(frames) == 6
    assert frames["2,0"][1] == f"The slope is 3.{markup}"
    shown = re.search(r'<img src="(.*?)"', html)[1]
    assert shown == frames["1,0"][0]
    assert Image.open(BytesIO(b64decode(shown.split(",")[1]))).format == "WEBP"


def test_the_page_records_the_smallest_type_of_any_frame():
    def draw(ax, slope):
        ax.set_title("Small at the end", fontsize=3 if slope == 3 else 12)

    slider = slider_of(draw)
    recorded = float(re.search(r'smallest-text="(.*?)"', slider.to_html())[1])
    assert recorded == pytest.approx(slider.frame((2,)).smallest_text, abs=0.01)
    assert recorded < slider.frame(slider.start).smallest_text


def test_start_finds_a_value_despite_rounding():
    control = Control("x", np.linspace(0, 1, 11), start=0.3)
    assert (control.start_index, control.texts[3]) == (3, "0.3")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Control("x", [1]), "at least two"),
        (lambda: Control("x", [1, 1.0]), "read the same"),
        (lambda: Control("x", [1, 2], start=3), "cannot start at 3"),
        (lambda: Slider(line, alt="A line."), "at least one Control"),
        (lambda: Slider(line, alt="A line.", slope=[1, 2]), "slope must be a Control"),
        (lambda: Slider(line, alt=" ", slope=Control("x", [1, 2])), "alt must say"),
        (lambda: slider_of(lambda ax, slope: ax.plot([slope])), "a sentence or None"),
    ],
)
def test_mistakes_are_explained(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


class Shown:
    def method(self):
        """First paragraph.

        Second paragraph.
        """
        return 1

    @property
    def size(self):
        return 2


def test_source_is_dedented_labelled_and_keeps_one_paragraph_of_docstring(monkeypatch):
    shown = []
    monkeypatch.setattr("alteach.widgets.source.display", shown.append)
    show_source(Shown.method, Shown.size, Control)
    here, there = (markdown.data for markdown in shown)
    assert '\ndef method(self):\n    """First paragraph."""\n    return 1\n' in here
    assert "\ndef size(self):" in here
    assert "<small>alteach.widgets.control</small>" in there
    assert "Args:" not in there
