"""One small table, saved in the ways in which people and spreadsheets save it."""

import csv
import io
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from alteach.datasets import read_table
from alteach.grids import sources

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
N = 30
INCOME = RNG.uniform(500, 90_000, N).round(2)
SCORE = RNG.normal(size=N).round(2)
SCORE[[4, 9]] = np.nan
CITY = RNG.choice(["Zürich", "São Paulo", "Oslo"], N).tolist()
OUTCOME = RNG.choice(["stay", "leave"], N).tolist()
DAYS = [date(2021, 1, 3) + timedelta(11 * i) for i in range(N)]
NAMES = ["id", "joined", "income", "score", "city", "outcome"]


def grid(number=str, gap="", day=str):
    def cell(value):
        return gap if np.isnan(value) else number(float(value))

    rows = zip(range(101, 101 + N), DAYS, INCOME, SCORE, CITY, OUTCOME, strict=True)
    return [NAMES.copy()] + [
        [i, day(d), cell(a), cell(b), c, y] for i, d, a, b, c, y in rows
    ]


def edited(row, column, value):
    rows = grid()
    rows[row][NAMES.index(column)] = value
    return rows


def text(rows, separator=",", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **dialect).writerows(rows)
    return file.getvalue()


def german(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.fixture
def read(tmp_path):
    def read(content, label="outcome", name="table.csv", **options):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path := path.with_suffix(".xlsx"))
        else:
            content = text(content) if isinstance(content, list) else content
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, label, **options)

    return read


def assert_clean(table):
    assert table.X.shape == (N, 3)
    np.testing.assert_array_equal(table.X[table.numeric], np.c_[INCOME, SCORE])
    assert table.X[table.categorical[0]].tolist() == CITY
    assert table.labels == dict(enumerate(OUTCOME))


SHEET = grid(float, None, lambda day: day)
TITLE = [["Customers, 2021"], ["Exported on 2022-01-05"], []]
SAME_TABLE = {
    "plain": text(grid()),
    "BOM": "\ufeff" + text(grid()),
    "old Mac line ends": text(grid(), lineterminator="\r"),
    "tabs": text(grid(), "\t"),
    "bars": text(grid(), "|"),
    "semicolons and decimal commas": text(grid(lambda v: str(v).replace(".", ",")), ";"),
    "quoted decimal commas": text(grid(german)),
    "thousands points": text(grid(german), ";"),
    "thousands commas": text(grid("{:,.2f}".format)),
    "thousands spaces": text(grid(lambda v: german(v).replace(".", "\xa0")), ";"),
    "currency": text(grid(lambda v: f"{german(v)} €"), ";"),
    "negatives in brackets": text(grid(lambda v: f"({-v})" if v < 0 else v)),
    "trailing minus": text(grid(lambda v: f"{-v}-" if v < 0 else v)),
    "Excel's sep line": "sep=;\n" + text(grid(), ";"),
    "all quoted": text(grid(), quoting=csv.QUOTE_ALL),
    "stray spaces": text([[f" {cell} " for cell in row] for row in grid()]),
    "header in capitals": text([[name.upper() for name in NAMES], *grid()[1:]]),
    "label in capitals": text(edited(3, "outcome", OUTCOME[2].upper())),
    "label with a full stop": text(edited(3, "outcome", OUTCOME[2] + ".")),
    "category in lower case": text(edited(3, "city", CITY[2].lower())),
    "title": text(TITLE + grid()),
    "padded title": text([row + [""] * (6 - len(row)) for row in TITLE + grid()]),
    "empty rows": text([*grid()[:9], [], [""] * 6, *grid()[9:], [], []]),
    "empty edge columns": text([["", *row, ""] for row in grid()]),
    "units": text([NAMES, ["", "", "EUR", "points", "", ""], *grid()[1:]]),
    "dashes for units": text([NAMES, ["", "", "-", "-", "", ""], *grid()[1:]]),
    "total": text([*grid(), ["Total", "", 1e6, 3, "", ""]]),
    "repeated header": text([*grid()[:9], NAMES, *grid()[9:]]),
    "index written by pandas": pd.DataFrame(grid()[1:], columns=NAMES).to_csv(),
    **{f"{gap} for missing": text(grid(gap=gap)) for gap in ("?", "NA", "#N/A", "-")},
    **{
        f"dates as {form}": text(grid(day=lambda day, form=form: day.strftime(form)))
        for form in ("%d.%m.%Y", "%m/%d/%y %H:%M", "%d %b %Y")
    },
    "xlsx": {"Data": SHEET},
    "xlsx with a title": {"Data": TITLE + SHEET},
    "xlsx with numbers as text": {"Data": grid(german)},
    "xlsx with notes": {"Notes": TITLE, "Data": SHEET, "Empty": []},
    "xlsx with another table": {"Prices": [["a", "b"], [1, 2]], "Data": SHEET},
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_gives_the_clean_table(read, form):
    assert_clean(read(SAME_TABLE[form]))


@pytest.mark.parametrize("label", [6, "6", " Outcome "])
def test_the_label_is_a_name_or_a_position(read, label):
    assert_clean(read(grid(), label))


def test_a_table_needs_no_header(read):
    table = read(grid(gap="?")[1:], 6)
    assert_clean(table)
    assert table.label == "column 6"


def test_a_data_frame_keeps_its_positions():
    frame = pd.DataFrame(SHEET[1:], columns=NAMES, index=np.arange(N)[::-1])
    assert_clean(read_table(frame.convert_dtypes(), "outcome"))


NEEDS_AN_OPTION = [
    (
        edited(5, "score", "tbd"),
        "row 6 of 'score' has 'tbd'.*--missing",
        {"missing": "tbd"},
    ),
    ([*grid()[:5], ["page", 2], *grid()[5:]], "Row 6 has 2 cells.*--skip 6", {"skip": 6}),
    ({"2020": SHEET[:9], "2021": SHEET}, "'2020', '2021'.*--sheet", {"sheet": "2021"}),
]


@pytest.mark.parametrize(
    ("content", "message", "cure"),
    NEEDS_AN_OPTION,
    ids=[str(c[2]) for c in NEEDS_AN_OPTION],
)
def test_the_cure_that_a_message_names_works(read, content, message, cure):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert_clean(read(content, **cure))


@pytest.mark.parametrize(("decimal", "first"), [(".", 1234), (",", 1.234)])
def test_a_number_with_two_readings_is_not_guessed(read, decimal, first):
    content = "mass;kind\n1,234;a\n2,500;b\n7,125;a\n"
    with pytest.raises(ValueError, match=r"row 2 of 'mass' has '1,234'.*--decimal"):
        read(content, "kind")
    assert read(content, "kind", decimal=decimal).X["mass"][0] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ([NAMES], "no rows of data"),
        ([row[-1:] for row in grid()], "only one column"),
        ([row[:-1] for row in grid()], "no column 'outcome'.*1 to 5.*'city'"),
        ([[*row, row[-1]] for row in grid()], "several columns.*'column 6' or 'column 7'"),
        ([[row[0], row[-1]] for row in grid()], r"No column is left.*id \(identifiers\)"),
        (grid(lambda v: f"{v} kg"), r"of 'income' has '[\d.]+ kg'"),
        (grid(lambda v: f"about {v}" if 0 < v < 1 else v), "of 'score' has 'about"),
        (
            grid(lambda v: "x" if v < -1 else "1,5" if v < 1 else "2,5"),
            "of 'score' has 'x'",
        ),
        (edited(5, "score", "inf"), "row 6 of 'score' has 'inf'"),
        (text(grid(german), ";").replace(";", ","), "Row 2 has 8 cells.*without quotes"),
        (text(grid()).replace("Oslo", '"Oslo', 1), "stray quote"),
        (text(grid()).replace("Oslo", "long " * 30_000, 1), "over 131,072 characters"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("name", "message"), [("a.xls", "Save the table as CSV"), ("a.xlsx", "not an xlsx")]
)
def test_other_files_are_refused(read, name, message):
    with pytest.raises(ValueError, match=message):
        read(grid(), name=name)


def test_it_says_what_it_read(read):
    rows = edited(2, "outcome", "NA")
    for number, row in enumerate(rows):
        row += [f"rang on day {number} to ask why" if number else "remark"]
    rows[1][5] = ""
    report = " ".join(str(read(rows)).split())
    for fact in [
        "Rows: 30, of which 2 without a label",
        f"stay ({OUTCOME[2:].count('stay')})",
        "Numeric columns: 2 (income, score)",
        "Categorical columns: 1 (city)",
        "Missing cells: 2 (2 in score)",
        "Left out: id (identifiers), joined (dates or times), remark (free text)",
        "'NA' counts as no label",
    ]:
        assert fact in report


def test_the_report_cannot_drive_a_terminal(read):
    assert "\x1b" not in str(read(edited(2, "outcome", "\x1b[2Jgone")))


def test_options_overrule_the_guesses(read):
    table = read(
        edited(3, "outcome", "STAY"),
        numeric="id",
        categorical=[2],
        ignore="city",
        match_case=True,
    )
    assert (table.numeric, table.categorical) == (["id", "income", "score"], ["joined"])
    assert set(table.labels.values()) == {"stay", "STAY", "leave"}


def test_whole_numbers_are_the_same_label_however_spelt(read):
    table = read("x,y\n0.5,1\n0.7,1.0\n0.1,+1\n0.2,-1\n", "y")
    assert table.labels == {0: 1, 1: 1, 2: 1, 3: -1}


def test_arff_declares_its_categories(read):
    content = (
        "% a comment\n@relation r\n@attribute size numeric\n@attribute doors {2,4}\n"
        "@attribute class {yes,no}\n@data\n1.5,2,yes\n?,4,no\n2.5,2,?\n"
    )
    table = read(content, "class", "cars.arff")
    np.testing.assert_array_equal(table.X["size"], [1.5, np.nan, 2.5])
    assert table.categorical == ["doors"]
    assert table.labels == {0: "yes", 1: "no"}


def test_libsvm_stays_sparse_and_needs_no_extension(read):
    table = read("+1 1:0.5 3:2\n-1 2:1\n", None, "a1a")
    assert sparse.issparse(table.X)
    assert table.X.toarray().tolist() == [[0.5, 0, 2], [0, 1, 0]]
    assert table.labels == {0: 1, 1: -1}
    with pytest.raises(ValueError, match="LIBSVM file cannot be read"):
        read("+1 1:0.5\n-1 3:1 2:1\n", None)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_COLUMNS"])
@pytest.mark.parametrize("form", ["plain", "xlsx"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, limit, form):
    monkeypatch.setattr(sources, limit, 5)
    with pytest.raises(ValueError, match=r"the limit is .*sample"):
        read(SAME_TABLE[form])


@pytest.mark.parametrize("encoding", ["cp1252", "utf_16"])
def test_another_encoding_is_read_and_reported(read, encoding):
    content = text(grid(), ";").encode(encoding)
    assert_clean(table := read(content))
    assert encoding in table.notes[0]
    with pytest.raises(ValueError, match=r"not utf-8 text.*--encoding"):
        read(content, encoding="utf-8")


@pytest.mark.parametrize("word", ["é", "Łódź", "東京", "¿€?", "👍", "Ünïcödé" * 5])
def test_utf_8_is_never_taken_for_another_encoding(read, word):
    assert read(f"x,y\n1.5,{word}\n2.5,b\n", "y").labels[0] == word


def test_text_is_kept_if_there_is_nothing_else(read):
    rows = [
        ["note", "thème"],
        *([f"le café n° {i} est prêt", "ab"[i % 2]] for i in range(N)),
    ]
    table = read(text(rows, ";").encode("cp1252"), "thème")
    assert (table.text, table.X["note"][1]) == (["note"], "le café n° 1 est prêt")


def test_none_among_numbers_is_a_class_unless_it_is_called_missing(read):
    content = "x,harm\n0.5,none\n0.7,1\n0.1,2\n0.2,None\n"
    assert len(set(read(content, "harm").labels.values())) == 3
    assert read(content, "harm", missing="none").labels == {1: 1, 2: 2}


def test_no_word_is_taken_for_a_gap_in_silence(read):
    notes = " ".join(read("x,y\n0.5,unknown\nnone,1\n0.1,2\n0.3,1\n", "y").notes)
    assert "In y, 'unknown' counts as no label" in notes
    assert "In x, 'none' counts as a missing number" in notes


@pytest.mark.parametrize(
    "rows",
    [
        "1.5, 'fin é', '2021-01-03', yes\n0, clay, '2021-02-01', no",
        "{0 1.5, 1 'fin é', 2 '2021-01-03'}\n{2 '2021-02-01', 3 no}",
    ],
    ids=["spaces", "sparse"],
)
def test_arff_as_weka_allows_it(read, rows):
    head = (
        "@RELATION r\n@attribute 'a size' REAL\n@attribute soil {clay, 'fin é'}\n"
        "@attribute day date 'yyyy-MM-dd'\n@attribute class {yes,no}\n@data\n"
    )
    table = read(head + rows, "class", "t.arff")
    assert table.X.to_numpy().tolist() == [[1.5, "fin é"], [0, "clay"]]
    assert (table.labels, table.left_out) == (
        {0: "yes", 1: "no"},
        {"day": "dates or times"},
    )


def test_a_data_frames_dtypes_are_trusted():
    even = np.arange(60) % 2 == 0
    frame = pd.DataFrame(
        {
            "id": range(60),
            "dose": range(60),
            "smokes": ~even,
            "ward": pd.Categorical(np.where(even, 1, 2)),
            "zip": np.where(even, "0123", "4567"),
            "wait": pd.to_timedelta(np.arange(60) % 3, "D"),
            "cured": even,
        }
    )
    table = read_table(frame, "cured")
    assert (table.numeric, table.categorical) == (["dose"], ["smokes", "ward", "zip"])
    assert table.X.iloc[0].tolist() == [0, False, 1, "0123"]
    assert [type(label) for label in table.labels.values()] == [bool] * 60
    assert read_table(frame, "zip").labels[0] == "0123"
    with pytest.raises(ValueError, match="Give label= a position"):
        read_table(frame, "healed")


@pytest.mark.parametrize("word", ["é", "£", "niño", "São Paulo", "größe"])
def test_a_single_accent_from_excel_is_read_rightly(read, word):
    assert read(f"x,y\n1.5,{word}\n2.5,b\n".encode("cp1252"), "y").labels[0] == word
