"""The pictures that `watch` draws without Matplotlib."""

from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup

from alteach.exercises import svg, watch
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture

MARKUP = '</text><script>"&'


def texts_of(panel):
    return [each.text for each in ElementTree.fromstring(panel.svg()).findall(".//{*}text")]


def test_text_stays_text():
    panel = Panel(MARKUP, MARKUP, MARKUP, MARKUP).curve(MARKUP, [1, 2])
    assert texts_of(panel).count(MARKUP) == 4
    page = BeautifulSoup(
        Picture([panel], MARKUP, [[MARKUP]] * 2)._repr_html_(), "html.parser"
    )
    assert [page.img["alt"], page.th.text, page.td.text, page.p.text] == [MARKUP] * 4
    assert page.script is None


def test_a_point_lands_where_its_axes_say():
    frame = svg.Frame((0, 10), (-1, 1), left=50, width=200, height=100, top=20)
    assert frame([[0, -1], [10, 1], [2.5, 0]]).tolist() == [[50, 120], [250, 20], [100, 70]]
    panel = Panel("", "", "x", "y", (0, 10), (-0.1, 0.3)).dots("", [[1, 0]])
    assert " ".join(texts_of(panel)[1:]) == "0 2 4 6 8 10 -0.1 0 0.1 0.2 0.3 x y"


def test_a_map_has_one_scale_and_holds_every_point():
    points = np.array([[0, 0], [30, 1]])
    frame = svg.Frame.around(points, None, None, is_map=True)
    assert frame.scale[0] == pytest.approx(-frame.scale[1])
    assert frame.xlim[0] < 0 < 30 < frame.xlim[1]


def test_the_contour_of_a_cone_is_its_circle():
    grid = np.stack(np.meshgrid(*[np.linspace(-2, 2, 48)] * 2), axis=-1)
    segments = svg.contour(grid, np.linalg.norm(grid, axis=2) - 1).reshape(-1, 3, 2)
    assert np.linalg.norm(segments[:, :2], axis=2) == pytest.approx(1, abs=0.005)
    length = np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1).sum()
    assert length == pytest.approx(2 * np.pi, rel=0.005)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("y", [[np.nan] * 3, [1, np.inf, 2], [5, 5, 5], [0, 1e300, 1e-300]])
def test_whatever_a_wrong_answer_gives_can_be_drawn(y):
    panel = Panel("", "", "x", "y").curve("Yours", [y, y]).dots("", np.c_[y, y])
    assert "Yours" in texts_of(panel)
    assert "nan" not in panel.svg()
    assert "inf" not in panel.svg()


def test_an_exercise_with_no_picture_says_so():
    with pytest.raises(ValueError, match="nothing to watch"):
        watch("5.1", print)
