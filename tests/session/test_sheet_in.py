"""Taking back a sheet as people return it: the same labels, or every fault and no change."""

import re
import zipfile
from contextlib import nullcontext
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from alteach import Learner, Session
from alteach.datasets import banking
from alteach.strategies import Random

pytestmark = pytest.mark.filterwarnings("error")

BLIND = FunctionTransformer(lambda X: np.ones((np.shape(X)[0], 1)))  # reads any pool
ANY = Learner(make_pipeline(BLIND, DummyClassifier()), Random())
BANK = banking.load()
TEXTS = BANK.texts[:1300].tolist()
TEXTS[12], TEXTS[40] = (
    'Café; "£5", twice,\nand a second line',
    "=SUM(1) is all that it says",
)
TABLE = pd.DataFrame(
    {"message": TEXTS}, pd.Index([f"{n:05}" for n in range(1300)], name="id")
)
ROWS = [1234, 12, 1000, 7, 40, 1, 555, 300]
ANSWERS = {row: str(BANK.y[row]) for row in ROWS[:6]}


def job(data=TABLE, **options):
    return Session(data, ANY, **{"classes": BANK.intents} | options)


def filled(session, path, answers=ANSWERS, rows=ROWS):
    session.hand_out(path, rows=rows)
    sheet = pd.read_csv(path, dtype={"id": str})
    return sheet.assign(label=pd.Series(map(answers.get, sheet["row"]), dtype=object))


def back(session, sheet, path, **options):
    sheet.to_csv(path, index=False)
    return session.take_back(path, **options)


def refusal(session, sheet, path):
    before = session.labels, session.handed_out
    with pytest.raises(ValueError, match="othing was recorded") as caught:
        back(session, sheet, path)
    assert (session.labels, session.handed_out) == before
    return str(caught.value)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "batch.csv"


def text(sheet, **options):
    return sheet.to_csv(**{"index": False} | options)


AS_TEXT = {
    "sorted": lambda s: text(s.sort_values("message")),
    "rows deleted": lambda s: text(s.dropna()),
    "columns moved": lambda s: text(s.iloc[:, ::-1]),
    "notes": lambda s: text(s.assign(Notes=["a; b; c", *[""] * 7])),
    "data deleted": lambda s: text(
        s[["label", "row"]].assign(by="Ann", note=[1, *[""] * 7])
    ),
    "data renamed": lambda s: text(
        s.drop(columns="id").rename(columns={"message": "Frage"})
    ),
    "title": lambda s: "Batch 3; by Ann\n2024\n\n,,\n" + text(s) + "\n,,,\nDone,,,\n",
    "header's case": lambda s: text(s.rename(columns=lambda name: f" {name.upper()}\xa0")),
    "header sorted last": lambda s: text(s, header=False) + text(s[:0]),
    "labels' case": lambda s: text(
        s.assign(label="\xa0" + s["label"].str.upper() + " \u200b")
    ),
    "blanks with spaces": lambda s: text(s.fillna(" \xa0")),
    "row as 12.0": lambda s: text(s.astype({"row": float})),
    "row as 1,234": lambda s: text(s.assign(row=s["row"].map("{:,}".format))),
    "row as 12.000": lambda s: text(s.assign(row=s["row"].map("{:.3f}".format))),
    "row as 1.234": lambda s: text(
        s.assign(row=[f"{r:,}".replace(",", ".") for r in ROWS])
    ),
    "zeros dropped": lambda s: text(s.astype({"id": int})),
    "pandas' index": lambda s: text(s.reset_index(), index=True),
    "pasted": lambda s: text(s[:5]) + "\ufeff" + text(s.iloc[3:, ::-1]),
    "semicolons": lambda s: text(s, sep=";", lineterminator="\r\n").encode("cp1252"),
    "tabs": lambda s: text(s, sep="\t").encode("utf-16"),
    "byte order mark": lambda s: text(s, quoting=1).encode("utf-8-sig"),
    "mistaken encoding": lambda s: text(s).encode().decode("cp1252"),
}


@pytest.mark.parametrize("form", AS_TEXT)
def test_a_csv_sheet_gives_the_same_labels_however_it_is_saved(path, form):
    content = AS_TEXT[form](filled(session := job(), path))
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    session.take_back(path)
    assert (session.labels, session.handed_out) == (ANSWERS, [])


def test_a_workbook_may_have_titles_and_more_worksheets(path):
    sheet = filled(session := job(), path).assign(message=TABLE["message"].iloc[ROWS].array)
    with pd.ExcelWriter(book := path.with_suffix(".xlsx")) as writer:
        pd.DataFrame({"label": ["a"], "meaning": ["b"]}).to_excel(
            writer, sheet_name="Guide"
        )
        sheet[:5].to_excel(writer, sheet_name="Ann", startrow=3, startcol=2)
        sheet[4:].to_excel(writer, sheet_name="Bo")
        writer.sheets["Ann"]["A1"] = "Labels for March"
    assert session.take_back(book).labels == ANSWERS


def test_the_account_and_the_same_sheet_again(path):
    sheet = filled(session := job(holdout=[300]), path)
    assert repr(back(session, sheet, path)) == (
        "6 labels recorded. 1 row blank and free to be asked again. 1 row blank, but "
        "skipped or in the test sample, and so not asked."
    )
    session.relabel(12, "age_limit")
    again = str(session.take_back(path))
    assert again.startswith("0 labels recorded. 5 rows already on record. 1 row corrected")
    with pytest.warns(UserWarning, match="row 12.*correction stays.*relabel"):
        session.take_back(path, correct=True)
    assert session.labels == ANSWERS | {12: "age_limit"}
    session.undo()  # the repeats were no steps
    assert session.labels == ANSWERS


def test_a_label_on_record_changes_only_with_correct(path):
    sheet = filled(session := job(), path)
    session.tell(7, "age_limit")
    assert re.search(
        r"line 5: Row 7 .*'age_limit'.*correct=True", refusal(session, sheet, path)
    )
    returned = session.take_back(path, correct=True)
    assert (returned.corrected, session.labels) == ({7: ANSWERS[7]}, ANSWERS)
    assert str(returned).startswith("5 labels recorded, and 1 corrected.")


def test_every_fault_is_listed_at_once_with_its_line(path):
    sheet = filled(session := job(), path, ANSWERS | {1000: "card_arriva", 1: "02-Jan"})
    sheet = sheet.astype({"row": object})
    sheet.loc[8] = sheet.loc[0].to_dict() | {"label": "age_limit"}
    for row in (None, 1300, -1, 2.5, "x"):
        sheet.loc[len(sheet)] = [row, "age_limit", None, None]
    expected = [
        "8 faults",
        "line 4: Row 1000 .*'card_arriva'.*nearest is 'card_arrival'",
        "line 7: Row 1 .*into a date",
        "line 10: Row 1234 .*'age_limit' here.*on line 2",
        "line 11: .*no row number",
        *(f"There is no row {row}:" for row in (1300, -1, 2.5)),
        "line 15: .*no row number, but 'x'",
        "add_class",
    ]
    for pattern, line in zip(
        expected, refusal(session, sheet, path).split("\n"), strict=True
    ):
        assert re.search(pattern, line)


def test_a_long_list_of_faults_is_cut_short(path):
    sheet = filled(session := job(), path, dict.fromkeys(range(45), "oops"), range(45))
    assert refusal(session, sheet, path).split("\n")[31] == "  And 15 more."


@pytest.mark.parametrize("declared", [True, False], ids=["declared", "seen"])
@pytest.mark.parametrize(
    ("classes", "typed"),
    [
        ([1, 0, -1, 20], ["1.0", "0", "-1", " 20,0"]),
        ([True, False, True, False], ["TRUE", "false", "1.0", "0"]),
        ([2.0, 3.0], ["2", "3.0"]),
        (["None", "NA", "null", "#N/A"], ["None", "na", "NULL", "#N/A"]),
        (["007", "1.50", "true", "1-2"], ["7", "1.5", "TRUE", "1-2"]),
        (["007", "7", "007"], ["007", "7", "'007"]),
        (["=x", "-ve", "+ve", "'tis"], ["'=x", "-VE", "'+ve", "'tis"]),
        (["us", "US", "Großes Ä"], ["us ", "US", "GROSSES  A\u0308"]),
    ],
    ids=lambda each: str(each[0]),
)
def test_awkward_classes_come_back_as_they_are(path, classes, typed, declared):
    known = {} if declared else dict(enumerate(classes, 100))
    session = job(classes=classes if declared else None, labels=known)
    sheet = filled(session, path, dict(enumerate(typed)), range(5))
    back(session, sheet, path)
    assert repr([session.labels[row] for row in range(len(typed))]) == repr(classes)


@pytest.mark.parametrize(
    ("known", "typed", "message"),
    [
        (["us", "US"], "Us", "any of 'us', 'US'"),
        ([1, 2], "1.5", "labels are whole numbers"),
        ([True, False], "yes", "True or False"),
        (["a", "b"], "#N/A", "spreadsheet's error"),
    ],
)
def test_what_cannot_be_a_new_class_is_refused(path, known, typed, message):
    session = job(classes=None, labels=dict(enumerate(known, 100)))
    assert message in refusal(session, filled(session, path, {7: typed}), path)


def test_a_new_class_is_never_silent(path):
    session = job(classes=None, labels={100: "card_arrival"})
    typed = ["Card_Arrival", "TOP UP", "top  up", "top up", "card_arriva"]
    sheet = filled(session, path, dict(enumerate(typed)), range(5))
    news = (
        r"2 new classes.*'card_arriva' \(row 4\) a typing error for 'card_arrival'\? Mend"
    )
    with pytest.warns(UserWarning, match=news) as caught:
        labels = back(session, sheet, path).labels
    assert list(labels.values()) == ["card_arrival", *["top up"] * 3, "card_arriva"]
    assert caught[0].filename == __file__
    session.relabel(4, "card_arrival")
    assert session.take_back(path).labels == {}  # and the slip is not a new class again


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        (["1.0", "2"], [1, 2]),
        (["TRUE", "False"], [True, False]),
        (["007", "1"], ["007", "1"]),
    ],
)
def test_the_first_sheet_settles_the_kind_of_label(path, typed, labels):
    sheet = filled(session := job(classes=None), path, dict(enumerate(typed)), range(3))
    with pytest.warns(UserWarning, match="2 new classes"):
        back(session, sheet, path)
    assert repr(list(session.labels.values())) == repr(labels)


def test_a_formula_counts_by_its_stored_value(tmp_path):
    session, path = job(classes=["a", "=b"]), tmp_path / "a.xlsx"
    session.hand_out(path, rows=[1, 2, 3])
    book = openpyxl.load_workbook(path)
    book.active["B2"], book.active["B3"], book.active["B4"] = "=X1", "=X2", "=b"
    book.save(path)
    with pytest.raises(ValueError, match=r"2 faults.*\n  line 2: Row 1 .*no stored value"):
        session.take_back(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():  # as a spreadsheet saves them, once it has run them
            part = re.sub(
                rb"><f>X1</f>.*?</c>", b' t="str"><f>X1</f><v>a</v></c>', old.read(name)
            )
            new.writestr(name, re.sub(rb"><f>X2</f>", b' t="str"><f>X2</f>', part))
    assert session.take_back(tmp_path / "b.xlsx").labels == {1: "a", 3: "=b"}


TEMPLATED = [f"Your order number {n} has been sent" for n in range(1300)]
NUMBERS = np.random.default_rng(0).normal(size=(1300, 2))
POOLS = {"table": TABLE, "texts": TEXTS, "much alike": TEMPLATED, "numbers": NUMBERS}


@pytest.mark.parametrize("kind", POOLS)
def test_rows_that_were_sorted_apart_from_their_data_are_caught(path, kind):
    sheet = filled(session := job(POOLS[kind]), path)
    assert "sorted apart" in refusal(session, sheet.assign(row=sorted(ROWS)), path)
    swapped = sheet.assign(row=[*ROWS[:5], 555, 1, 300])
    assert re.search(r"2 faults.*\n  line 7: Row 555 has", refusal(session, swapped, path))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (TABLE, TABLE.assign(message=TEXTS[::-1])),
        (TEMPLATED, TEMPLATED[::-1]),
        (NUMBERS, NUMBERS + 0.01),
        (TEXTS, NUMBERS),
        (["卡还没到"] * 1300, ["我要退款"] * 1300),
    ],
    ids=["same ids", "much alike", "numbers", "other columns", "another script"],
)
def test_a_sheet_from_another_job_is_caught(path, ours, theirs):
    (session := job(ours)).hand_out(path.with_stem("own"), rows=ROWS)
    assert "another job" in refusal(session, filled(job(theirs), path), path)


def test_a_typing_error_in_a_message_may_be_mended(path):
    texts = ["wher is my crad", "Where is my card?", "i ned a refnud", "Hello", None]
    sheet = filled(session := job(texts), path, {0: "card_arrival"}, range(5))
    sheet.loc[[0, 2], "text"] = ["Where is my card?", "I need a refund"]
    assert back(session, sheet, path).labels == {0: "card_arrival"}
    sheet = filled(session, path.with_stem("next"), {1: "card_arrival"}, [1])
    noted = sheet.assign(text="Where is my card? (the same as the one above, I think)")
    assert back(session, noted, path).labels == {1: "card_arrival"}


MOMENT = datetime(2021, 1, 5, 13, 4, 5)


@pytest.mark.parametrize(
    ("value", "same", "other"),
    [
        (
            1234.5678,
            ["1234.57", "1.234,57", "1,235", "$1,234.57", "1.23E+03", "###"],
            "1234.6e1",
        ),
        (0.153, ["15%", "0,153"], "0.16"),
        (-2.5e-7, ["-2.50E-07", "0.00"], "2.5E-07"),
        (123456789012345678, ["1.23457E+17", "123457000000000000"], "123456789012340678"),
        (1234567, ["1,234,567"], "1234568"),
        (MOMENT, ["05/01/2021 13:04", "1/5/21 1:04 PM", "5-Jan-21", "44201.54"], "6/1/21"),
        (MOMENT, ["04:05.0", "5. Januar 2021"], "05/01/2021 13:09"),
        ("2021-01-05", ["1/5/2021", "2021-01-05 00:00:00"], "2021-01-01"),
        ("1-2", ["02-Jan", "2026-01-02"], "03-Jan"),
        ("SEPT2", ["2-Sep"], "2-Oct"),
        ("12E3", ["1.20E+04"], "13E3"),
        (True, ["TRUE", "1.0", "WAHR"], "FALSE"),
        ("NA", [""], "EU"),
        ("-1 star", ["#NAME?", "'-1 star"], "5 stars"),
        ("Łódź 😀", ["?ód? ??", "Łódź 😀".encode().decode("latin-1")], "Kraków"),
        ("Привет", ["??????", "Привет".encode("cp1251").decode("cp1252")], "Пока"),
    ],
    ids=lambda each: ascii(each) if not isinstance(each, list) else "",
)
def test_an_id_may_change_only_as_spreadsheets_change_it(path, value, same, other):
    session = job(pd.Series(["a"], pd.Index([value], name="id")))
    for cell in [*same, other]:
        path.write_text(f'row,label,id\n0,,"{cell}"\n', "utf-8")
        with (
            pytest.raises(ValueError, match="under 'id'")
            if cell is other
            else nullcontext()
        ):
            session.take_back(path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no header"),
        ("a.csv", b"row,answer\n1,a\n", "no header"),
        ("a.csv", b"row,label\n", "no rows"),
        ("a.csv", b"row,label,Label\n1,a,b\n", "2 columns called label"),
        ("a.csv", b'row,label,note\n1,a,"oh\n2,b,\n', "stray quote"),
        ("a.csv", b"row,label\n1,\x81\x00\x8d", "save the sheet again"),
        ("a.xlsx", b"row,label\n1,a\n", "not an xlsx file"),
        ("a.ods", b"", "Save the table as CSV or xlsx"),
    ],
)
def test_a_file_that_is_no_sheet_is_refused_without_naming_flags(
    tmp_path, name, content, message
):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message) as caught:
        job().take_back(tmp_path / name)
    assert " --" not in str(caught.value)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_sheets_are_out_at_once_across_a_reopened_job(tmp_path, order):
    def reopened():
        return job(TABLE[:12], autosave=tmp_path / "job.json")

    paths = [tmp_path / "ann.xlsx", tmp_path / "bo.xlsx"]
    rows = [reopened().hand_out(path, 6).tolist() for path in paths]
    assert sorted(rows[0] + rows[1]) == list(range(12))
    told, free = {}, set()
    for at in order:
        book = openpyxl.load_workbook(paths[at])
        for line, row in enumerate(rows[at][:4], 2):
            book.active.cell(line, 2).value = told[row] = str(BANK.y[row])
        book.save(paths[at])
        reopened().take_back(paths[at])
        free |= set(rows[at][4:])
        assert (reopened().labels, set(reopened().ask(12))) == (told, free)


def test_answers_in_an_added_column_are_pointed_out(tmp_path):
    session = Session(
        np.eye(4), Learner(DummyClassifier(), Random()), classes=["ham", "spam"]
    )
    path = tmp_path / "a.csv"
    path.write_text("row,label,x0,note\n0,,1,ask Ann\n1,ham,0,spam\n")
    session.take_back(path)
    path.write_text("row,label,x0,Topic\n2,,0,Spam\n3,,0,ham\n")
    with pytest.warns(UserWarning, match="classes in the column 'topic'"):
        session.take_back(path)
    assert session.labels == {1: "ham"}
