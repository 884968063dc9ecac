"""From a file to a grid of cells. Libraries do the parsing."""

import csv
import io
import math
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import arff
import charset_normalizer
import pandas as pd
from pandas.api.types import infer_dtype

from alteach.grids.cells import Cell, Kind, key, tidy
from alteach.phrases import listed

MAX_BYTES = 50_000_000
MAX_CELLS = 3_000_000
MAX_COLUMNS = 5_000

# In order of preference: a file that has semicolons in every line has them for a reason.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SAMPLE_ROWS = 200
# In order of preference. With more to choose from, a table's few words are often misread.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ARFF_DATE = re.compile(r"""(?im)^(\s*@attribute\s+(?:'.*?'|".*?"|\S+))\s+date\b.*""")
_KINDS = {
    "categorical": Kind.CATEGORY,
    "boolean": Kind.CATEGORY,
    "string": Kind.TEXT,
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], Kind.NUMBER),
    **dict.fromkeys(["datetime64", "timedelta64", "period"], Kind.TIME),
}
_UNREAD = {".xls", ".ods", ".numbers", ".parquet", ".json", ".zip", ".gz"}
_NAME_ENCODING = (
    "Name its encoding with --encoding, such as cp1252 or utf-16, or save it as UTF-8."
)
_NAME_SEPARATOR = "name the right one with --separator"


class Row(NamedTuple):
    """A row of the file, numbered from 1 as a spreadsheet shows it."""

    number: int
    cells: list[Cell]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass
class Grid:
    """A file's rows, and what its format says of them."""

    rows: list[Row]
    names: list[str] | None = None  # None: they are to be looked for among the rows
    kinds: list[Kind | None] = field(default_factory=list)  # what each column declares
    values: list[list[Any]] | None = None  # a DataFrame's own, row by row
    separator: str | None = None
    notes: list[str] = field(default_factory=list)


def check_file(path: Path) -> None:
    """Refuse, before reading it, a file that cannot be a table or is too large."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a table in it.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Check its name and its folder.")
    if path.suffix.lower() in _UNREAD:
        raise ValueError(
            f"{path.suffix} files are not read. Save the table as CSV or xlsx."
        )
    _check_bytes(path.stat().st_size)


def read_text(
    path: Path, encoding: str | None, cure: str = _NAME_ENCODING
) -> tuple[str, list[str]]:
    """The file's text, with one kind of line end, and a note on an unusual encoding."""
    named = encoding
    if encoding is None:
        fits = charset_normalizer.from_path(
            path, cp_isolation=_ENCODINGS, threshold=math.inf
        )
        names = [name for fit in fits for name in fit.could_be_from_charset]
        encoding = min(names, key=_ENCODINGS.index, default="utf_8")
    try:
        text = path.read_text(encoding)
    except LookupError:
        raise ValueError(f"There is no text encoding called {encoding!r}. {cure}") from None
    except UnicodeError as error:
        raise ValueError(f"{path} is not {encoding} text ({error}). {cure}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} holds a NUL, so this is not {encoding} text. {cure}")
    sample = re.search(r"\w{0,12}[^\0-\x7f]\w{0,12}", text)
    example = f", as in {sample[0]!r}" if sample else ""
    note = (
        f"The text is read as {encoding}{example}. If that is wrong, name the --encoding."
    )
    return text.removeprefix("\ufeff"), [] if named or encoding == "utf_8" else [note]


def from_text(text: str, separator: str | None, cure: str = _NAME_SEPARATOR) -> Grid:
    """Separated values."""
    if declared := re.match(r'"?sep=(.)"?.*', text, re.IGNORECASE):  # Excel's first line
        separator, text = separator or declared[1], text[declared.end() :]
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
    if separator is not None and (len(separator) != 1 or separator in '"\n'):
        raise ValueError(
            f"--separator takes one character, tab or space, not {separator!r}."
        )
    separator = separator or _likeliest_separator(text)
    # Spaces after a closing quote, or at the end of a line, would stop the parser.
    text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    if separator != " ":
        text = re.sub(f'" +(?={re.escape(separator)})', '"', text)
    width = max(_widths(text, separator), default=0)
    if width == 0:
        return Grid([])
    _check_shape(text.count("\n"), width)
    try:
        frame = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            header=None,
            names=range(width),
            dtype=object,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            engine="python",  # the other cannot tell a short row from empty cells
        )
    except (ValueError, csv.Error) as error:
        if "field limit" in str(error):
            raise ValueError(
                f"A cell has over {csv.field_size_limit():,} characters. If it is one long "
                "text, shorten it. If not, look for a quote that is never closed."
            ) from None
        raise ValueError(
            f"The rows cannot be split at {separator!r}: {str(error).rstrip('.')}. Look for a "
            f"stray quote or separator, or {cure}."
        ) from None
    records = ([c for c in row if isinstance(c, str)] for row in frame.to_numpy().tolist())
    note = f"Cells are separated by {_SEPARATORS.get(separator, repr(separator))}."
    return Grid(_rows(records), separator=separator, notes=[note] * (separator != ","))


@contextmanager
def reading_workbook(path: Path) -> Iterator[None]:
    """Refuse an xlsx file that unpacks to too much, or that the block finds damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_bytes(sum(part.file_size for part in archive.infolist()))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles
            yield
    except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError) as error:
        raise ValueError(
            f"{path} is damaged, locked with a password or not an xlsx file ({error}). Save "
            "it again as xlsx or CSV."
        ) from None


def from_workbook(path: Path, sheet: str | None, label: str) -> Grid:
    """One sheet of an xlsx file."""
    with reading_workbook(path), pd.ExcelFile(path, engine="openpyxl") as workbook:
        sheets = workbook.book.worksheets
        chosen = _choose_sheet(sheets, sheet, label)
        _check_shape(chosen.max_row or 0, chosen.max_column or 0)
        frame = pd.read_excel(
            workbook, chosen.title, header=None, dtype=object, na_filter=False
        )
    _check_shape(*frame.shape)
    note = f"Of {len(sheets)} sheets, {chosen.title!r} is read."
    return Grid(_rows(frame.to_numpy().tolist()), notes=[note] * (len(sheets) > 1))


def from_arff(text: str) -> Grid:
    """Weka's format, which declares its columns."""
    _check_shape(text.count("\n") - (width := text.lower().count("@attribute")), width)
    try:
        document = arff.loads(_ARFF_DATE.sub(r"\1 string", text))  # it knows no dates
    except (arff.ArffException, ValueError, LookupError) as error:
        raise ValueError(
            f"This ARFF file cannot be read: {str(error).rstrip('.')}. Correct it, or save "
            "the data as CSV."
        ) from None
    names = [str(tidy(name)) for name, _ in document["attributes"]]
    kinds = [Kind.CATEGORY if type(k) is list else None for _, k in document["attributes"]]
    return Grid(_rows(document["data"]), names, kinds)


def from_frame(frame: Any) -> Grid:
    """A DataFrame, whose dtypes are trusted. Every row is kept, and so its position."""
    _check_shape(*frame.shape)
    frame = frame.infer_objects()
    records = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    kinds = [_KINDS.get(infer_dtype(column)) for _, column in frame.items()]
    rows = [Row(i, list(map(tidy, record))) for i, record in enumerate(records, 1)]
    return Grid(rows, [str(tidy(name)) for name in frame.columns], kinds, records)


def _rows(records: Any) -> list[Row]:
    rows = (Row(i, list(map(tidy, record))) for i, record in enumerate(records, 1))
    return [row for row in rows if row.filled]


def _widths(text: str, separator: str) -> list[int]:
    """The number of cells in each of the first rows that hold something."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    widths: list[int] = []
    with suppress(csv.Error):  # the parse proper reports it
        widths.extend(islice(filter(None, map(len, reader)), _SAMPLE_ROWS))
    return widths


def _likeliest_separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""
    start = text[:2_000_000]

    def regularity(separator: str) -> float:
        widths = _widths(start, separator)
        counts = Counter(width for width in widths if width > 1)
        share = max(counts.values(), default=0) / max(len(widths), 1)
        return share / 2 if separator == " " else share  # words have spaces too

    return max(_SEPARATORS, key=regularity)


def _choose_sheet(sheets: list[Any], wanted: str | None, label: str) -> Any:
    """The sheet asked for, or else the only table, or the only one with the label."""
    titles = listed([repr(sheet.title) for sheet in sheets])
    if wanted is not None:
        for sheet in sheets:
            if sheet.title.casefold() == wanted.casefold():
                return sheet
        raise ValueError(f"There is no sheet {wanted!r}. --sheet takes one of {titles}.")
    tops = {s: _rows(s.iter_rows(max_row=50, values_only=True)) for s in sheets}
    tables = [s for s in sheets if sum(row.filled > 1 for row in tops[s]) > 1]
    named = [s for s in tables if any(key(label) in map(key, r.cells) for r in tops[s])]
    found = named if named and not label.isdecimal() else tables
    if len(found) > 1:
        raise ValueError(
            f"The workbook has several sheets: {titles}. Pick one with --sheet."
        )
    return (found or sheets)[0]


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"The file holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB. "
            "Save a random sample of its rows: a few thousand are enough."
        )


def _check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells in {MAX_COLUMNS:,} columns. Keep fewer columns, or a random "
            "sample of the rows: a few thousand are enough."
        )
