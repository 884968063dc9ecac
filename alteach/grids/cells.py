"""What one cell says: nothing, a number, a date or a word."""

import math
import re
import unicodedata
from enum import Enum, auto
from typing import Any, TypeAlias

# A fraction that a spreadsheet stores as a number stays a float. All else is text.
Cell: TypeAlias = str | float

ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", *ERRORS})
# Among words these may be categories. Among numbers they can only mean "missing".
NO_NUMBER = frozenset({"-", "--", "–", "—", ".", "..", "??", "none", "missing", "unknown"})

_INTEGER = re.compile(r"[+-]?[0-9]{1,300}")
_SIGNS = re.compile(r"^([+-]?)[$€£¥₹] ?| ?[$€£¥₹%]$")
_NEGATIVE = re.compile(r"^\((.+)\)$|^(.*\d)-$")  # as accountants write it
_MEASURE = re.compile(r"[+-]?[0-9][0-9.,]* ?([a-zµ°][a-z²³/]{0,7})")
_NUMBER = {
    decimal: re.compile(
        rf"[+-]?([1-9]\d?\d?([{thousands} '’]\d{{3}})+|\d+|(?=[{decimal}]\d))"
        rf"([{decimal}]\d*)?([eE][+-]?\d+)?"
    )
    for decimal, thousands in (".,", ",.")
}
_PLAIN = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"({MONTHS})[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"""(\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](\d\d){{1,2}}
        | \d\d?(st|nd|rd|th|\.)?[- ]{_MONTH}[-, ]+(\d\d){{1,2}}
        | {_MONTH}[ ]\d\d?(st|nd|rd|th)?,?[ ]\d{{4}}
        )([t, ]+{_TIME.replace(" ", "[ ]")})? | {_TIME.replace(" ", "[ ]")}""",
    re.IGNORECASE | re.VERBOSE,
)


class Kind(Enum):
    """What a column is declared to hold, by a DataFrame's dtype or an ARFF header."""

    NUMBER = auto()
    CATEGORY = auto()
    TEXT = auto()
    TIME = auto()


def tidy(value: Any) -> Cell:
    """A cell without the differences that nobody means, such as spaces round it."""
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        return "" if math.isnan(value) else float(value)
    text = "" if value is None else str(value)
    return " ".join(unicodedata.normalize("NFC", text).split())


def key(cell: Cell) -> str:
    """The cell as text, whatever the case and the width of its letters."""
    return unicodedata.normalize("NFKC", str(cell)).casefold()


def readings(cell: Cell) -> dict[str, float]:
    """The number in a cell for each decimal mark under which it is one.

    "1,5" and "1.5" have one reading each, "1,500" has two that differ, and a word has none.
    """
    if isinstance(cell, float) or _INTEGER.fullmatch(cell):
        return dict.fromkeys(".,", float(cell)) if math.isfinite(float(cell)) else {}
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    text = _SIGNS.sub(r"\1", _NEGATIVE.sub(r"-\1\2", text))
    values = {
        mark: float(text.translate(_PLAIN[mark]))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def unit(cell: Cell) -> str | None:
    """What follows the number in a cell such as "12 kg"."""
    measure = _MEASURE.fullmatch(str(cell).lower())
    return measure[1] if measure else None


def is_date(cell: Cell) -> bool:
    """Whether the cell is a date or a time, in any common spelling."""
    return isinstance(cell, str) and _DATE.fullmatch(cell) is not None
