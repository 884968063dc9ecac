"""The export: every label comes out, it joins exactly, and nothing in it runs."""

import csv
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic

pytestmark = pytest.mark.filterwarnings("error")

SVM = Learner(KernelSVM())
X = np.array([[0], [0.1], [5], [5.1]])
AWKWARD = ["@anna", "-A7", "=1+1", "007"]


def test_csv_runs_no_formula_and_says_what_it_changed(tmp_path):
    frame = pd.DataFrame(X, ["@a", "-1", "+b", "c,\n<é>"])
    with pytest.warns(UserWarning, match=r"apostrophe.*'@a'.*xlsx"):
        Session(frame, SVM, {0: "=1+1", 3: "-"}).export(tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_bytes().decode()
    assert content[0] == "\ufeff"  # or Excel would garble the é
    assert list(csv.reader(content[1:].splitlines(keepends=True))) == [
        ["row", "index", "label", "predicted"],
        ["0", "'@a", "'=1+1", "'=1+1"],
        ["1", "-1", "", "'=1+1"],
        ["2", "'+b", "", "-"],
        ["3", "c,\n<é>", "-", "-"],
    ]


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(AWKWARD, name="user"),
        pd.Index([7, 3, 0, -1], name="number"),
        pd.date_range("2021-01-01", periods=4, name="day"),
        pd.MultiIndex.from_arrays([AWKWARD, [1, 1, 2, 2]], names=["user", "visit"]),
    ],
    ids=lambda index: " ".join(index.names),
)
def test_xlsx_joins_exactly_and_holds_no_formula(tmp_path, index):
    path = tmp_path / "out.xlsx"
    Session(pd.DataFrame(X, index), SVM, {0: "+ve", 3: "-ve"}).export(path)
    exported = pd.read_excel(path, dtype={"user": str}).set_index(list(index.names))
    assert exported.loc[index, "predicted"].tolist() == ["+ve", "+ve", "-ve", "-ve"]
    sheet = openpyxl.load_workbook(path).active
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_xlsx_keeps_what_a_sheet_would_round_or_refuse(tmp_path):
    frame = pd.DataFrame(X, [2**62 + 1, "a\x07b", None, 1.5])
    with pytest.warns(UserWarning, match="control characters.*Join on the column row"):
        Session(frame, SVM).export(tmp_path / "out.xlsx")
    column = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"]
    assert [cell.value for cell in column] == [
        "index",
        str(2**62 + 1),
        "a_x0007_b",
        None,
        1.5,
    ]


def test_csv_keeps_the_names_of_an_index_after_its_usual_columns(tmp_path):
    index = pd.MultiIndex.from_arrays(
        [list("aabb"), [1, 2, 1, 2]], names=["label", "visit"]
    )
    Session(pd.DataFrame(X, index), SVM, {0: "x"}).export(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")
    assert list(exported) == ["row", "index", "label", "predicted", "label_", "visit"]
    assert list(zip(exported["label_"], exported["visit"], strict=True)) == list(index)


@pytest.mark.parametrize("name", ["s.json", "s.xlsx"])
def test_no_saved_session_is_written_over(tmp_path, name):
    Session(X, SVM, {0: "a"}, autosave=tmp_path / name)
    with pytest.raises(ValueError, match="holds the saved session"):
        Session(X, SVM).export(tmp_path / name)
    assert Session.read_labels(tmp_path / name) == {0: "a"}


@pytest.mark.parametrize(
    ("X", "model", "count"),
    [
        (["aa", "bb", None], make_pipeline(CountVectorizer(), Logistic()), 2),
        (np.arange(10_002.0)[:, None], KernelSVM("scale"), 10_001),
    ],
    ids=["an empty cell", "too many labels"],
)
def test_the_labels_come_out_when_the_model_fails(tmp_path, X, model, count):
    session = Session(X, Learner(model), {row: row % 2 for row in range(count)})
    with pytest.warns(UserWarning, match="without predictions"):
        session.export(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")
    assert exported["label"].dropna().to_dict() == session.labels
    assert exported["predicted"].isna().all()


DAYS = pd.date_range("2021-03-27 12:00", periods=4)
INDEXES = {
    "texts": pd.Index(["007", "NA", "7", " a\nb "]),
    "whole numbers": pd.Index([2**62 + 1, 2**62, 0, -1]),
    "fractions": pd.Index([0.1 + 0.2, 0.3, -1e-7, np.inf]),
    "days": DAYS,
    "microseconds": DAYS[0] + pd.to_timedelta(range(4), "us"),
    "nanoseconds": DAYS[0] + pd.to_timedelta(range(4), "ns"),
    "old days": pd.to_datetime(["1850-01-01", "1899-12-30", "1900-01-01", "2000-01-01"]),
    "time zone": DAYS.tz_localize("Europe/London"),
    "categories": pd.CategoricalIndex(["None", "null", "01", "1"]),
}


def read_back(path, **types):
    read = pd.read_excel if path.suffix == ".xlsx" else pd.read_csv
    return read(path, dtype=types, keep_default_na=False)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("kind", INDEXES)
def test_the_export_joins_on_any_kind_of_id(tmp_path, name, kind):
    table = pd.DataFrame({"x": X[:, 0]}, INDEXES[kind].rename("id"))
    with warnings.catch_warnings():  # about -1e-07 in the column `index`, which is text
        warnings.filterwarnings("ignore", ".*apostrophe.*-1e-07")
        Session(table, SVM, {0: "low", 3: "high"}).export(tmp_path / name)
    answers = read_back(tmp_path / name, id=object)
    if table.index.dtype.kind == "M":
        answers["id"] = pd.to_datetime(answers["id"], utc=table.index.tz is not None)
    elif table.index.dtype.kind != "O":
        answers["id"] = answers["id"].astype(table.index.dtype)
    joined = table.join(answers[::-1].set_index("id"), validate="1:1")
    assert joined["row"].tolist() == [0, 1, 2, 3]
    assert joined["label"].tolist() == ["low", "", "", "high"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_grown_job_with_a_test_sample_and_repeated_ids_joins(tmp_path, name):
    ids = [["007", "007", "NA", "NA"], [1, 1, 2, 3]]
    table = pd.DataFrame(
        {"x": X[:, 0]}, pd.MultiIndex.from_arrays(ids, names=["user", "n"])
    )
    session = Session(table[:3], SVM, {0: "low"}, holdout=[1])
    session.add_rows(table[3:])
    session.tell([1, 3], ["odd", "high"])
    session.export(tmp_path / name)
    answers = read_back(tmp_path / name, user=str)
    joined = table.assign(row=range(4)).merge(answers, on=["row", "user", "n"])
    assert joined["label"].tolist() == ["low", "odd", "", "high"]
    assert joined["predicted"].tolist() == ["low", "low", "high", "high"]


def test_csv_keeps_a_level_that_is_called_index(tmp_path):
    index = pd.MultiIndex.from_arrays([list("aabb"), [5, 6, 7, 8]], names=["user", "index"])
    Session(pd.DataFrame(X, index), SVM).export(tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")
    assert list(exported) == ["row", "index", "label", "predicted", "user", "index_"]
    assert exported["index_"].tolist() == [5, 6, 7, 8]


def test_the_predictions_are_the_final_models_while_the_buffer_holds_labels(tmp_path):
    pool = np.linspace(0, 1, 40)[:, None]
    session = Session(pool, Learner(KernelSVM(), buffer=5), {0: "a", 39: "b"})
    session.tell(5, "b")
    session.export(tmp_path / "out.csv")
    predicted = pd.read_csv(tmp_path / "out.csv")["predicted"].tolist()
    assert predicted == session.final_model().predict(pool).tolist()
    assert predicted != session.predict(pool).tolist()


def _typed_into(path, **columns):
    if path.suffix == ".csv":
        pd.read_csv(path).assign(**columns).to_csv(path, index=False)
    else:
        pd.read_excel(path).assign(**columns).to_excel(path, index=False)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("held", ["a sheet", "typed labels", "a column", "other bytes"])
def test_what_an_export_would_destroy_is_kept(tmp_path, name, held):
    session, path = Session(X, SVM, {0: "low", 3: "high"}), tmp_path / name
    if held == "a sheet":
        session.hand_out(path, 2)
    else:
        session.export(path)
    if held == "other bytes":
        path.write_bytes(b"\xff\x00 mine")
    else:
        _typed_into(path, **{"note" if held == "a column" else "label": "low"})
    before = path.read_bytes()
    with pytest.warns(UserWarning, match="kept as out-replaced"):
        session.export(path)
    assert path.with_stem("out-replaced").read_bytes() == before != path.read_bytes()


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(
    "classes", [("007", "NA"), (True, False), (-1, 1), (1.0, 2.0), ("=a", "é ")]
)
def test_an_earlier_export_is_brought_up_to_date_with_no_copy(tmp_path, name, classes):
    low, high = classes
    frame = pd.DataFrame(X, pd.Index(list("abcd"), name="id"))
    session = Session(frame, SVM, {0: low, 1: high, 3: high})
    with warnings.catch_warnings(action="ignore"):  # of the apostrophe before =a
        session.export(tmp_path / name)
        session.relabel(1, low)
        session.tell(2, high)
        session.export(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]
