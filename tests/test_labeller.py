"""The labelling widget, clicked from Python. tests/book/ clicks it in a browser."""

import re
from base64 import b64decode
from html import escape
from io import BytesIO
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic
from alteach.strategies import Quire
from alteach.widgets import Labeller, labeller
from alteach.widgets.labeller_row import row_html
from alteach.widgets.slider import PREDRAW

X = np.array([[-1, 0], [1, 0], [0.1, 0], [-3, 1], [-4, 0], [-5, 0], [3, 0]])
START = {0: "low", 1: "high"}
LINEAR = KernelSVM(kernel="linear", correction=0.01)
HOSTILE = "<img src=x onerror=alert(1)> $x$"


CLOCK = SimpleNamespace(now=0.0, monotonic=lambda: CLOCK.now)


@pytest.fixture(autouse=True)
def _time_passes_only_when_told(monkeypatch):
    monkeypatch.setattr(labeller, "time", CLOCK)


def in_order(state):
    return -state.unlabelled


def make(X=X, model=LINEAR, labels=START, autosave=None, **options):
    return Labeller(
        Session(X, Learner(model, in_order), labels, autosave=autosave), **options
    )


def parts(box, kind):
    inner = (parts(child, kind) for child in getattr(box, "children", ()))
    return [box] if isinstance(box, kind) else [part for found in inner for part in found]


def buttons(screen):
    return {
        button.description: button for button in parts(screen.widget, ipywidgets.Button)
    }


def click(screen, *names):
    for name in names:
        CLOCK.now += 1
        buttons(screen)[name].click()


def markup(screen):
    return "".join(part.value for part in parts(screen.widget, ipywidgets.HTML))


def words(screen):
    return " ".join(re.sub("<[^>]*>", " ", markup(screen)).split())


def pixels(screen):
    data = re.search('base64,([^"]*)', markup(screen))[1]
    return np.asarray(Image.open(BytesIO(b64decode(data))))


def add_class(screen, text):
    parts(screen.widget, ipywidgets.Text)[0].value = text
    click(screen, "Add class")


def test_clicks_label_skip_and_undo_and_reach_the_disk(tmp_path):
    screen = make(autosave=tmp_path / "s.json")
    assert buttons(screen)["Undo"].disabled
    click(screen, "high", "Skip", "high", "Undo", "low")
    assert Session.read_labels(tmp_path / "s.json") == START | {2: "high", 4: "low"}
    assert words(screen).startswith("Row 5 column 0 -5 column 1 0")
    assert "4 labelled, 1 skipped, 2 left" in words(screen)
    click(screen, "low", "high")
    assert "No row is left to ask" in words(screen)
    assert list(buttons(screen)) == ["Undo", "Export CSV", "Add class"]


def test_a_second_click_on_the_same_button_labels_nothing_more():
    screen = make()
    button = buttons(screen)["high"]
    button.click()
    CLOCK.now += 5  # as when the model is slow, and the click has waited
    button.click()
    assert screen.session.labels == START | {2: "high"}


@pytest.mark.parametrize("gap", [0.2, 0.5])
@pytest.mark.parametrize("name", ["high", "Skip", "Undo"])
def test_a_double_click_acts_once(name, gap):
    single, double = make(), make()
    for screen in (single, double):
        click(screen, "low", "low", name)
    CLOCK.now += gap
    buttons(double)[name].click()
    assert double.session.labels == single.session.labels
    assert double.session.skipped == single.session.skipped
    assert "A second click was ignored" in words(double)


def test_undo_says_what_it_took_back():
    screen = make()
    click(screen, "high", "Skip", "Undo")
    assert "Taken back: the skip of row 3." in words(screen)
    click(screen, "Undo")
    assert "Taken back: the label high of row 2." in words(screen)


@pytest.mark.parametrize("name", ["mine.csv", "mine.xlsx"])
def test_the_named_export_stays_current_and_other_labels_are_kept(tmp_path, name):
    def labels_in(path):
        read = pd.read_csv if path.suffix == ".csv" else pd.read_excel
        return read(path)["label"].dropna().tolist()

    path = tmp_path / name
    screen = make(export_to=path)
    export = list(buttons(screen))[1]
    click(screen, export, "low", export)
    assert list(tmp_path.iterdir()) == [path]
    assert labels_in(path) == ["low", "high", "low"]
    click(make(export_to=path), export)
    assert labels_in(path) == ["low", "high"]
    assert labels_in(path.with_stem("mine-replaced")) == ["low", "high", "low"]


@pytest.mark.filterwarnings("ignore:.*(cannot read|reads one column)")
@pytest.mark.parametrize(
    ("X", "step", "message"),
    [
        (pd.DataFrame({"t": ["aa", "bb", "cc"]}), CountVectorizer(), r'X\["text"\]'),
        (pd.Series(["aa", "bb", "cc", None]), CountVectorizer(), "row 3.*fillna"),
        (
            pd.DataFrame({"c": [*list("abab"), "z"]}),
            OneHotEncoder(),
            "row 4.*handle_unknown",
        ),
    ],
)
def test_a_row_that_the_model_cannot_read_is_named_before_any_label(X, step, message):
    with pytest.raises(ValueError, match=message):
        make(X, make_pipeline(step, Logistic()), labels=None, classes=["a", "b"])


def test_it_shows_the_predicted_shares_and_warns_if_nothing_is_saved():
    assert "high 1 40% low 1 60%" in words(make())
    assert "not being saved" in words(make())


@pytest.mark.parametrize("model", [LINEAR, SVC(kernel="linear", C=100)], ids=repr)
def test_the_hint_comes_when_the_margin_is_empty(model):
    screen = make(model=model)  # the margin runs from −1 to 1, and holds only the row 0.1
    assert "Inside the margin: 1 row." in words(screen)
    click(screen, "high")
    assert "you could stop" in words(screen)


def test_there_is_no_hint_without_a_margin():
    assert "no stopping hint" in words(make(model=Logistic()))
    assert "Rows come at random" in words(make(labels=None, classes=["low", "high"]))


def test_a_class_can_be_added():
    screen = make(labels={0: 1, 1: 2})
    add_class(screen, "three")
    assert "whole numbers" in words(screen)
    add_class(screen, " 3 ")
    click(screen, "3")
    assert screen.session.labels == {0: 1, 1: 2, 2: 3}
    screen = make()
    add_class(screen, "LOW")
    assert "LOW" not in buttons(screen)


def test_export_never_replaces_a_file(tmp_path):
    (tmp_path / "labels.csv").write_text("mine")
    click(make(export_to=tmp_path / "labels.csv"), "low", "Export CSV")
    assert (tmp_path / "labels.csv").read_text() == "mine"
    exported = pd.read_csv(tmp_path / "labels-2.csv")
    assert exported["label"].dropna().tolist() == ["low", "high", "low"]
    assert exported["predicted"].tolist()[3:] == ["low", "low", "low", "high"]


def test_an_answer_that_is_not_saved_is_reported_and_asked_again(tmp_path):
    screen, _ = make(autosave=tmp_path / "s.json"), (tmp_path / "s.json").write_text("{}")
    click(screen, "low")
    assert "nothing was recorded" in words(screen)
    assert words(screen).startswith("Row 2")


def test_a_row_that_cannot_be_shown_can_only_be_skipped():
    screen = make(show=lambda row: 1 / (row - 3))
    click(screen, "low")
    assert "ZeroDivisionError" in words(screen)
    assert "low" not in buttons(screen)
    click(screen, "Skip", "low")
    assert list(screen.session.labels) == [0, 1, 2, 4]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
def test_a_row_can_be_an_image(form):
    grid = np.array([[0, 0, 0, 0, 0, 1], [1, 1, 1, 1, 1, 0], [0, 5, 0, 0, 1, 5]])
    shown = pixels(make(form(grid), image_shape=(2, 3)))
    assert shown.tolist() == [[255, 0, 255], [255, 204, 0]]


def test_show_may_return_a_picture_or_a_table():
    assert pixels(make(show=lambda _: Figure((2, 1)))).shape[:2] == (90, 180)
    assert (
        pixels(make(show=lambda _: np.eye(3)[None])).tolist()
        == (255 * np.eye(3)[None]).tolist()
    )
    assert "Row 2 twice 4" in words(make(show=lambda row: {"twice": 2 * row}))


def test_a_sparse_row_lists_its_own_cells_and_a_long_one_is_cut():
    assert re.findall(r"column \d+", row_html(sparse.eye_array(900).tocsr(), 7)) == [
        "column 7"
    ]
    assert "700 more columns" in row_html(np.eye(900), 7)


@pytest.mark.parametrize(
    "options",
    [
        {"X": ["aa", "bb", HOSTILE], "model": make_pipeline(CountVectorizer(), LINEAR)},
        {"X": pd.DataFrame(X, columns=["a", HOSTILE])},
        {"labels": {0: "low", 1: HOSTILE}},
        {"show": lambda _: HOSTILE},
        {"show": lambda _: pd.Series({"cell": HOSTILE})},
    ],
)
def test_text_stays_text_live_and_on_the_page(options, monkeypatch):
    live, shown = markup(make(**options)), []
    monkeypatch.setenv(PREDRAW, "1")
    monkeypatch.setattr(labeller, "display", shown.append)
    monkeypatch.setattr(
        ipywidgets.Widget, "open", lambda _: pytest.fail("a widget was made")
    )
    make(**options)._ipython_display_()
    assert "This is a still" in shown[0].data
    for html in (live, shown[0].data):
        assert escape(HOSTILE) in html
        assert "<img" not in html


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: make(classes="ab"), "as a list"),
        (lambda: make(classes=[1, 2]), "mix numbers"),
        (lambda: make(classes=map(str, range(200))), "limit is 100"),
        (lambda: make(image_shape=(8, 8)), "2 values"),
        (lambda: make(show=lambda row: None), "must return something"),
        (lambda: Labeller(Session(X, Learner(LINEAR, Quire())), [1, 2, 3]), "two classes"),
    ],
)
def test_a_wrong_start_says_why(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()
