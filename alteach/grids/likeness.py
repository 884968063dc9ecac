"""Whether a cell still says what was written to it, once spreadsheets have had it."""

import math
import re
import unicodedata
from collections import Counter
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from typing import Any

from alteach.grids.cells import MISSING, MONTHS, Cell, is_date, key, readings, tidy
from alteach.grids.worksheets import Formula

_MENDED = 0.7  # the share of its letters that a text keeps when its typing is mended
_COMPARED = 300  # letters, since the time to compare grows as their square
_READ = 4_000  # characters, which fit in a cell even if each is an escape
_DAY_ZERO = datetime(1899, 12, 30)
_TRUTH = {"true": "1", "false": "0"}
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\u200b\u2060\ufeff]")
_CLOCK = re.compile(r"t?\d\d?:(\d\d)(:\d\d)?([.,]\d+)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?")
_DATE_PARTS = re.compile(rf"(\d|({MONTHS})[a-z]{{0,6}}|[-/., ])*")
_WESTERN = set(bytes(range(256)).decode("cp1252", "replace")) | set(map(chr, range(256)))


def legible(cell: Any) -> str:
    """A cell as its reader sees it: with no escapes, and nothing that has no width."""
    text = str(tidy(cell)).replace("x005F_", "")  # as openpyxl does, in some files
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return str(tidy(_UNSEEN.sub("", text[:_READ])))


def letters(cell: Any) -> str:
    """A cell whatever its case, its spaces and an apostrophe in front."""
    return key(legible(cell)).replace(" ", "").lstrip("'")


def says_nothing(cell: Cell) -> bool:
    """Whether a cell is empty, or shows only that its content was lost."""
    return isinstance(cell, Formula) or key(cell).rstrip("#") in MISSING


def is_same(cell: Cell, value: Any) -> bool:
    """Whether a spreadsheet could have made this cell of that value."""
    if cell == (was := tidy(value)) or letters(cell) == letters(was):
        return True
    if key(was) in _TRUTH:  # which may have been translated
        said = _TRUTH.get(key(cell), str(cell))
        return said.isalpha() or is_same(said, _TRUTH[key(was)])
    if readings(cell) and readings(was):
        return _same_number(cell, was)
    if isinstance(value, datetime) and (days := readings(cell)):
        day = value.toordinal() - _DAY_ZERO.toordinal()
        return any(0 <= number - day <= 1 for number in days.values())
    if isinstance(value, datetime):  # seconds may have been rounded up
        moments = value, value + timedelta(seconds=0.5)
        return any(_same_date(key(cell), f"{m:%Y-%m-%d %H:%M}") for m in moments)
    return _same_date(key(cell), key(was)) or _is_garbled(legible(cell), legible(was))


def is_mended(cell: Cell, value: Any) -> bool:
    """Whether the cell is that text, corrected or with a note added, or fills a gap."""
    if says_nothing(tidy(value)):
        return True
    now, was = letters(cell)[:_COMPARED], letters(value)[:_COMPARED]
    is_alike = SequenceMatcher(None, now, was, autojunk=False).ratio() >= _MENDED
    return isinstance(value, str) and (is_alike or (len(was) >= 10 and now.startswith(was)))


def _same_number(cell: Cell, was: Cell) -> bool:
    """To as many digits as the cell shows."""
    scale = 100.0 ** (("%" in str(cell)) - ("%" in str(was)))
    return any(
        math.isclose(shown, true * scale, rel_tol=1e-14, abs_tol=_rounding(cell, mark))
        for mark, shown in readings(cell).items()
        for true in readings(was).values()
    )


def _rounding(cell: Cell, mark: str) -> float:
    """Half a unit of a number's last digit."""
    digits, _, exponent = re.sub(r"[^\d.,e-]", "", key(cell)).partition("e")
    if len(digits) > 11 and digits.isdecimal():  # it may have been shown as 1.23457E+11
        return 0.51 * 10.0 ** min(len(digits) - len(digits.rstrip("0")), len(digits) - 6)
    decimals = digits.partition("." if isinstance(cell, float) else mark)[2]
    return float(f"0.51e{int(exponent.rstrip('-') or 0) - len(decimals.rstrip('-'))}")


def _same_date(cell: str, was: str) -> bool:
    """In any order of day, month and year, of which either may lack one."""
    if max(len(cell), len(was)) > 50:
        return False
    days = [_CLOCK.sub("", text) for text in (cell, was)]
    if not (is_date(was) or all(map(_DATE_PARTS.fullmatch, days))):
        return False
    minutes = [clock[1] for text in (cell, was) if (clock := _CLOCK.search(text))]
    fewer, more = sorted(map(_date_parts, days), key=Counter.total)
    if not days[0].strip():  # Excel shows an exact moment as minutes and seconds alone
        return len(minutes) == 2 and minutes[1] in cell
    return fewer.total() > 1 and fewer <= more and len(set(minutes)) < 2


def _date_parts(day: str) -> Counter[int]:
    months = [MONTHS.split("|").index(month) + 1 for month in re.findall(MONTHS, day)]
    numbers = map(int, re.findall(r"\d+", day))
    return Counter(months + [n % 100 if 1900 <= n < 2100 else n for n in numbers])


def _is_garbled(cell: str, was: str) -> bool:
    """Whether they differ only where an encoding lost letters, or was mistaken."""
    if was.isascii():
        return False
    # Two texts in another script have the same ASCII too, so there it is no proof.
    is_latin = 2 * len(_ascii(was)) > sum(map(str.isalnum, was))
    forms = _ascii(was), _ascii(unicodedata.normalize("NFKD", was))
    return _ascii(cell) in forms and (is_latin or set(cell) <= _WESTERN)


def _ascii(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", text).lower()
