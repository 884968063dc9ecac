"""Handing out a sheet: what it shows, that text stays text, and what it never replaces."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from alteach import Learner, Session
from alteach.strategies import Random

pytestmark = pytest.mark.filterwarnings("error")

BLIND = FunctionTransformer(lambda X: np.ones((np.shape(X)[0], 1)))  # reads any pool
ANY = Learner(make_pipeline(BLIND, DummyClassifier()), Random())
TABLE = pd.DataFrame(
    {
        "message": [f"Note {n * 'very '}long" for n in range(30)],
        "amount": np.arange(30) / 8,
    },
    pd.Index([f"{n:03}" for n in range(30)], name="ticket"),
)
HOSTILE = ["=1+1", "@a", "-x", "#N/A", "a\x00\x07\ufffeb\ud800", "_x0041_", "😀" * 20_000]


def job(data=TABLE, **options):
    return Session(data, ANY, **{"classes": ["ham", "spam"]} | options)


def fill(path, *labels, **more):
    sheet = pd.read_csv(path, dtype=str).assign(**more)
    sheet.loc[: len(labels) - 1, "label"] = labels
    sheet.to_csv(path, index=False)


@pytest.mark.parametrize(
    ("name", "read"), [("a.xlsx", pd.read_excel), ("a.CSV", pd.read_csv)]
)
def test_pandas_reads_the_rows_with_their_ids_and_data(tmp_path, name, read):
    rows = job(labels={0: "ham", 1: "spam"}).hand_out(tmp_path / name, 5)
    sheet = read(tmp_path / name, dtype={"ticket": str})
    assert list(sheet) == ["row", "label", "ticket", "message", "amount"]
    assert sheet["row"].tolist() == rows.tolist()
    assert sheet["label"].isna().all()
    pd.testing.assert_frame_equal(sheet.set_index("ticket").iloc[:, 2:], TABLE.iloc[rows])


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (["a", "b"], {"text": "b"}),
        (pd.Series(["a", "b"], [7, 9], name="body"), {"index": "9", "body": "b"}),
        (np.float32([[1, 2], [0.1, 4]]), {"x0": "0.1", "x1": "4.0"}),
        (np.arange(4).reshape(2, 1, 2), {"x0": "2", "x1": "3"}),
        (sparse.csr_array([[1, 0, 0], [0, 2.5, 3]]), {"values": "x1=2.5 x2=3"}),
        (
            pd.DataFrame(
                [[1, 2, 3, 4], [5, 6, 7, None]], columns=["Row ", "label", "a", "A"]
            ),
            {"Row _": "5", "label_": "6", "a": "7", "A_": ""},
        ),
        (
            pd.Series([[1], [2, 3]], pd.MultiIndex.from_tuples([("a", 1), ("b", 2)])),
            {"level_0": "b", "level_1": "2", "text": "[2, 3]"},
        ),
    ],
    ids=["texts", "series", "array", "images", "sparse", "taken names", "two levels"],
)
def test_each_kind_of_pool_goes_out_and_comes_back(tmp_path, data, shown):
    (session := job(data)).hand_out(path := tmp_path / "a.csv", rows=[1])
    lines = list(csv.DictReader(path.read_text().splitlines()))
    assert lines == [{"row": "1", "label": ""} | shown]
    fill(path, "spam")
    assert session.take_back(path).labels == {1: "spam"}


def test_a_wide_pool_keeps_its_words_and_says_what_is_left_out(tmp_path):
    data = pd.DataFrame(np.ones((3, 384))).rename(columns=str).assign(message=list("abc"))
    with pytest.warns(UserWarning, match="100 of the pool's columns.*285") as caught:
        job(data).hand_out(tmp_path / "a.csv", 2)
    assert list(pd.read_csv(tmp_path / "a.csv"))[2:] == [*map(str, range(99)), "message"]
    assert caught[0].filename == __file__


def test_the_workbook_is_laid_out_for_labelling(tmp_path):
    classes = [f"a long name, with a comma, number {n}" for n in range(77)]
    job(classes=classes).hand_out(tmp_path / "a.xlsx", rows=[29, 3, 4])
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    sheet = book.worksheets[0]
    (rule,) = sheet.data_validations.dataValidation
    title, cells = rule.formula1.split("!")
    assert [cell.value for (cell,) in book[title][cells]] == classes
    assert (rule.type, str(rule.sqref), rule.showErrorMessage) == ("list", "B2:B4", True)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("C2", "A1:E4")
    assert {cell.number_format for cell in sheet["B"][1:]} == {"@"}
    assert sheet["D2"].alignment.wrap_text
    assert [sheet.row_dimensions[line].height for line in (2, 3)] == [45, 15]
    assert len(classes[0]) < sheet.column_dimensions["B"].width < len(sheet["D2"].value)
    assert sheet.column_dimensions["D"].width < len(sheet["D2"].value)


def test_without_declared_classes_the_drop_down_offers_those_seen_and_any_other(tmp_path):
    job(classes=None, labels={0: 2, 1: 1}).hand_out(tmp_path / "a.xlsx", 2)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert list(book["classes"].values) == [("1",), ("2",)]
    assert not book["labels"].data_validations.dataValidation[0].showErrorMessage


def test_text_stays_text_in_cells_headers_and_classes(tmp_path):
    data = pd.DataFrame({"=head\x01": HOSTILE}, dtype=object)
    session = job(data, classes=HOSTILE)
    session.hand_out(path := tmp_path / "a.xlsx", rows=range(7))
    book = openpyxl.load_workbook(path)
    for cells in book["labels"]["C"][1:], book["classes"]["A"]:
        assert {cell.data_type for cell in cells} == {"s"}
        assert [unescape(cell.value) for cell in cells] == [
            *HOSTILE[:6],
            "😀" * 16_383 + "…",
        ]
    assert (book["labels"]["C1"].value, book["labels"]["C1"].data_type) == (
        "=head_x0001_",
        "s",
    )
    for cell, choice in zip(book["labels"]["B"][1:], book["classes"]["A"], strict=True):
        cell.value, cell.data_type = choice.value, "s"
    book.save(path)
    assert session.take_back(path).labels == dict(enumerate(HOSTILE))


def test_a_csv_sheet_runs_no_formula(tmp_path):
    session = job(pd.DataFrame({"=head": HOSTILE}, dtype=object))
    session.hand_out(path := tmp_path / "a.csv", rows=range(7))
    texts = [line[2] for line in csv.reader(path.read_text("utf-8-sig").splitlines())]
    assert texts[:4] == ["'=head", "'=1+1", "'@a", "'-x"]
    assert texts[6:] == ["_x0041_", "😀" * 16_383 + "…"]
    assert session.take_back(path).rows == list(range(7))


def test_a_sheet_is_replaced_only_when_nothing_would_be_lost(tmp_path):
    session, path = job(), tmp_path / "a.csv"
    first = session.hand_out(path, 3)
    with pytest.raises(FileExistsError, match="still out, with 3 rows"):
        session.hand_out(path, 3)
    session.hand_out(path, rows=first)  # the same cell, run again
    fill(path, "ham")
    with pytest.raises(FileExistsError, match="labels that are not on record"):
        session.hand_out(path, rows=first)
    session.take_back(path)
    session.relabel(first[0], "spam")
    rows = session.hand_out(path, 4)
    assert pd.read_csv(path)["row"].tolist() == rows.tolist()
    fill(path, "ham", notes="ask Ann")
    session.take_back(path)
    with pytest.raises(FileExistsError, match="added 'notes'"):
        session.hand_out(path, 3)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: TABLE.to_csv(path),
        lambda path: TABLE.assign(row=range(30), label=None).to_csv(path),
        lambda path: path.write_text("row,label\n0,ham\n"),
        lambda path: path.write_bytes(bytes(range(256))),
        lambda path: job(labels={0: "ham"}).export(path),
        lambda path: job().save(path),
        lambda path: job(TABLE[::-1]).hand_out(path, 5),
    ],
    ids=["data", "data with row", "labels", "binary", "export", "session", "another job"],
)
def test_no_other_file_is_written_over(tmp_path, write):
    write(path := tmp_path / "a.csv")
    before, session = path.read_bytes(), job(labels={0: "ham"})
    with pytest.raises((FileExistsError, ValueError), match=r"Use another"):
        session.hand_out(path, 3)
    assert (path.read_bytes(), session.handed_out) == (before, [])


def test_a_sheet_that_cannot_be_recorded_leaves_the_path_as_it_was(tmp_path):
    session = job(autosave=tmp_path / "s.json")
    session.hand_out(old := tmp_path / "old.csv", 3)
    session.take_back(old)
    before = old.read_bytes()
    job(autosave=tmp_path / "s.json").tell(0, "ham")
    for path in old, tmp_path / "new.xlsx":
        with pytest.raises(RuntimeError, match="Another session"):
            session.hand_out(path, 5)
    assert old.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"s.json", "old.csv"}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.xls", ["a", "b"], r"End its name in \.xlsx or \.csv"),
        ("a.xlsx", np.zeros((2_500, 100)), "2,450 of these rows"),
        ("a.xlsx", ["a" * 30_000] * 400, "12.0 MB of text"),
    ],
    ids=["suffix", "cells", "text"],
)
def test_what_cannot_be_a_sheet_is_refused(tmp_path, name, data, message):
    with pytest.raises(ValueError, match=message):
        job(data).hand_out(tmp_path / name, rows=range(len(data)))
    assert not list(tmp_path.iterdir())
