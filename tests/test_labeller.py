"""The labelling widget, clicked from Python. tests/book/ clicks it in a browser."""

import json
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
from alteach.widgets.labeller_classes import class_keys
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
    values = (part.value for part in parts(screen.widget, ipywidgets.HTML))
    return "".join(value for value in values if not value.startswith("<style>"))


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
    assert not {"low", "high", "Skip"} & buttons(screen).keys()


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


def send(screen, *orders):
    """As the page's script does: each order with the row that was on show."""
    stamped = [[f"{CLOCK.now} {at}", *order] for at, order in enumerate(orders)]
    parts(screen.widget, ipywidgets.Text)[-1].value = json.dumps(stamped)


def test_a_key_labels_the_row_that_it_names_once_and_no_other():
    screen = make()
    before = buttons(screen)
    send(screen, ("1", "2"))
    send(screen, ("1", "2"), ("1", "3"), ("0", "3"), ("skip", "3"))
    assert screen.session.labels == START | {2: "low", 3: "low"}
    assert screen.session.skipped == []
    assert "before this row was on show" in words(screen)
    assert buttons(screen) == before


def test_the_row_is_sent_before_the_status_is_worked_out(monkeypatch):
    screen, seen = make(), []
    monkeypatch.setattr(
        labeller, "status_html", lambda *_: seen.append(words(screen)) or ""
    )
    click(screen, "low")
    assert seen[0].startswith("Row 3")


@pytest.mark.parametrize(
    ("classes", "keys"),
    [
        (["a", "b"], "12"),
        (range(10), "0123456789"),
        (["other", "2", "1"], "321"),
        (range(1, 13), "1234567890AB"),
        ([f"q{n}" for n in range(13)], "1234567890"),
        (range(13), ""),  # or typing 12 would answer 1
        ([*"abcdefghijkl", "top_10"], ""),
    ],
)
def test_a_digit_is_never_the_key_of_another_class(classes, keys):
    assert "".join(class_keys(list(classes))) == keys


@pytest.mark.parametrize(
    ("index", "heading"),
    [
        (None, "Row 2 0 0.1"),
        (pd.Index(list("abcdefg"), name="ticket"), "Row 2 · ticket c "),
        (range(7, 0, -1), "Row 2 · id 5 "),
        (
            pd.MultiIndex.from_product([["x"], range(7)], names=["a", "b"]),
            "Row 2 · a x, b 2 ",
        ),
    ],
)
def test_the_heading_has_the_tables_own_id(index, heading):
    assert words(make(pd.DataFrame(X, index))).startswith(heading)


def listed(screen):
    return list(map(int, re.findall(r'alteach-line"><bdi>Row (\d+)', markup(screen))))


def change(screen, row):
    every = [
        b for b in parts(screen.widget, ipywidgets.Button) if b.description == "Change"
    ]
    every[listed(screen).index(row)].click()


def test_any_past_answer_can_be_found_and_corrected(tmp_path):
    texts = [f"word{row} and more" for row in range(40)]
    labels = {row: ["low", "high"][row % 2] for row in range(23)}
    screen = make(texts, make_pipeline(CountVectorizer(), LINEAR), labels, tmp_path / "s")
    assert listed(screen) == [22, 21, 20, 19, 18]
    assert "Row 21 high word21 and more" in words(screen)
    click(screen, *"››››")
    assert listed(screen) == [2, 1, 0]
    parts(screen.widget, ipywidgets.Text)[1].value = "HIGH 1"
    assert listed(screen) == [1, 21, 19, 17, 15]
    late = buttons(screen)["high"]
    change(screen, 17)
    assert words(screen).startswith("Row 17 Labelled high")
    late.click()  # it was meant for row 23
    click(screen, "low")
    assert Session.read_labels(tmp_path / "s") == labels | {17: "low"}
    assert words(screen).startswith("Row 23")
    click(screen, "Undo")
    assert "the correction of row 17 to low, so it is high again" in words(screen)


def test_a_row_that_is_called_back_can_be_kept_and_a_skipped_one_labelled():
    screen = make()
    click(screen, "Skip", "Skipped")
    change(screen, 2)
    click(screen, "Keep")
    assert screen.session.skipped == [2]
    change(screen, 2)
    click(screen, "low")
    assert screen.session.labels == START | {2: "low"}


def test_the_doubts_are_worked_out_only_when_asked_for(monkeypatch):
    line = np.linspace(-1, 1, 20)[:, None]
    labels = {row: "low" if row < 10 else "high" for row in range(18)} | {1: "high"}
    calls, doubted = [], Session.doubted
    monkeypatch.setattr(Session, "doubted", lambda *a: calls.append(1) or doubted(*a))
    screen = make(line, Logistic(), labels)
    click(screen, "high", "Most doubted", "high")
    assert listed(screen)[0] == 1
    assert "high → low?" in words(screen)
    assert len(calls) == 1


def test_undo_names_a_sheet(tmp_path):
    screen, sheet = make(), tmp_path / "sheet.csv"
    screen.session.hand_out(sheet, 2)
    click(screen, "low")  # row 2 is on the sheet, but it is also the row on show
    assert "3 labelled, 0 skipped, 1 out on a sheet, 3 left" in words(screen)
    sheet.write_text("row,label\n2,\n3,low\n")
    screen.session.take_back(sheet)
    click(screen, "Undo")
    assert "a sheet, which is out again, with the label low of row 3." in words(screen)
    click(screen, "Undo")
    assert "Taken back: the label low of row 2." in words(screen)
    click(screen, "Undo")
    assert "the handing out of 2 rows" in words(screen)


def test_the_test_sample_is_counted_apart_and_labelled_with_no_prediction(tmp_path):
    session = Session(X, Learner(LINEAR, in_order), START, holdout=[6, 3, 5, 4])
    session.hand_out(tmp_path / "sheet.csv", rows=[5])
    screen = Labeller(session, rows=session.holdout)
    click(screen, "high", "Skip")
    assert words(screen).startswith("Row 4")
    assert not re.search(
        "Predicted|%|margin|doubted", f"{words(screen)} {[*buttons(screen)]}"
    )
    plain = words(Labeller(session))
    assert "2 labelled, 0 skipped, 1 left" in plain
    assert "1 of 4 labelled. Label the 1 left with Labeller(session, rows=" in plain
    click(screen, "low")
    assert session.labels == START | {6: "high", 4: "low"}
    assert listed(screen) == [4, 6]
    assert words(screen).startswith("These rows are done")


def test_the_sessions_classes_are_the_buttons_and_a_new_one_reaches_it():
    session = Session(X, Learner(LINEAR, in_order), START, classes=["low", "mid", "high"])
    screen = Labeller(session)
    add_class(screen, "top")
    assert list(buttons(screen))[3:7] == session.classes == ["low", "mid", "high", "top"]
    with pytest.raises(ValueError, match="does not accept the class 'lo'"):
        Labeller(session, ["lo"])


def test_a_button_keeps_its_place_as_classes_come_and_go():
    screen = make()
    screen.session.tell(6, "aaa")
    click(screen, "low", "Undo", "Undo")
    add_class(screen, "new")
    assert list(buttons(screen))[3:7] == ["high", "low", "aaa", "new"]


def test_rows_may_be_added_while_it_is_open():
    screen = make(pd.DataFrame(X[:3], list("abc")))
    click(screen, "low")
    screen.session.add_rows(pd.DataFrame([[7.5, 0]], ["late"]))
    click(screen, "Look again")
    assert words(screen).startswith("Row 3 · id late 0 7.5")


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


def test_any_model_has_a_stopping_hint_and_only_two_classes_a_margin():
    for screen in make(model=Logistic()), make(labels=START | {3: "odd"}):
        assert str(screen.session.stability()) in words(screen)
        assert "margin" not in words(screen)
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
        {"X": pd.DataFrame(X, index=[f"{HOSTILE}{row}" for row in range(7)])},
        {"X": pd.DataFrame(X).rename_axis(HOSTILE)},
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
        (lambda: make(rows=[]), "holdout=200"),
        (lambda: make(rows=[9]), "no row 9"),
        (lambda: make(image_shape=(8, 8)), "2 values"),
        (lambda: make(show=lambda row: None), "must return something"),
        (lambda: Labeller(Session(X, Learner(LINEAR, Quire())), [1, 2, 3]), "two classes"),
    ],
)
def test_a_wrong_start_says_why(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()
