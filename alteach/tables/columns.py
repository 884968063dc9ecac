"""What a column holds: numbers, categories, labels, or nothing to learn from."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from alteach.grids.cells import (
    MISSING,
    NO_NUMBER,
    Cell,
    Kind,
    is_date,
    key,
    readings,
    unit,
)
from alteach.phrases import listed

# Up to this many numbers, beside a common word such as "5 or more", make a scale.
_STEPS_OF_A_SCALE = 5
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^ {UNSPACED}]+")
_ID_NAME = re.compile(
    r"(^|[\W_])(id|index|key|code|number|no|nr|row)\.?$|^id[\W_]|^unnamed"
)


class Column:
    """The cells under one name. Each distinct cell is looked at once."""

    kind: Kind | None = None
    values: list[Any] | None = None  # a DataFrame's own

    def __init__(
        self, name: str, cells: Sequence[Cell], rows: list[int], missing: set[str]
    ) -> None:
        self.name, self.cells, self.rows = name, cells, rows
        absent = MISSING | missing
        self.counts = {c: n for c, n in Counter(cells).items() if key(c) not in absent}
        self.filled = sum(self.counts.values())
        self.numbers = {cell: read for cell in self.counts if (read := readings(cell))}
        self.words = [
            c for c in self.counts if c not in self.numbers and key(c) not in NO_NUMBER
        ]

    @property
    def keeps_values(self) -> bool:
        """Whether it is a DataFrame's column of categories, which need no tidying."""
        return self.values is not None and self.kind is Kind.CATEGORY

    @property
    def is_numeric(self) -> bool:
        """Whether it holds numbers and nothing else."""
        return bool(self.numbers) and not self.words

    @property
    def holds_numbers(self) -> bool:
        """Whether to read it as numbers, unless the user says otherwise."""
        looks_so = self.is_numeric or self.has_stray_words
        if self.kind is Kind.TEXT:  # numbers held as text, if as text they are of no use
            return looks_so and self.useless_as_text() is not None
        return looks_so and self.kind in (None, Kind.NUMBER)

    @property
    def has_stray_words(self) -> bool:
        """Whether it looks like numbers, but some cells are words or carry a unit."""
        units = Counter(u for cell in self.words if (u := unit(cell)))
        if max(units.values(), default=0) > max(_STEPS_OF_A_SCALE, len(self.words) / 2):
            return True
        if not (self.numbers and self.words):
            return False
        in_words = self._total(self.words)
        fractions = any(v % 1 for read in self.numbers.values() for v in read.values())
        if fractions and in_words < self.filled / 2:
            return True
        if len(self.numbers) <= _STEPS_OF_A_SCALE:
            return in_words < min(max(2, self.filled / 20), self.filled / 2)
        few_kinds = len(self.words) <= max(3, len(self.numbers) / 10)
        return few_kinds or in_words < self.filled / 10

    @property
    def holds_text(self) -> bool:
        """Whether its cells are sentences or phrases, too varied to be categories."""
        why = self.useless_as_text()
        if why == "identifiers":  # most people's names are shorter
            return self.words_per_cell >= 2.5
        is_varied = len(self.counts) > min(20, self.filled / 2)
        is_varied &= self.kind is not Kind.CATEGORY
        return why == "free text" or (not why and is_varied and self.words_per_cell >= 4)

    @property
    def words_per_cell(self) -> float:
        """Their mean number, over the distinct cells."""
        words = sum(len(_WORD.findall(str(cell))) for cell in self.words)
        return words / max(len(self.counts), 1)

    def distrust_dtype(self) -> None:
        """Judge numbers as a file's: pandas counts ids as numbers, and "17,99" as text."""
        is_code = any(re.match("0[0-9]", str(cell)) for cell in self.numbers)
        is_spelt = self.kind is Kind.TEXT and self.is_numeric and not is_code
        if is_spelt or self.kind is Kind.NUMBER:
            self.kind = None

    def as_index(self) -> list[Any]:
        """The cells as the rows' own names, refused unless each has one to itself."""
        first: dict[Cell, int] = {}
        for cell, row in zip(self.cells, self.rows, strict=True):
            if cell == "" or first.setdefault(cell, row) != row:
                fault = f"repeats {cell!r} from row {first[cell]}" if cell else "is blank"
                raise ValueError(
                    f"{self.name!r} cannot be the index: row {row} {fault}. Give every row "
                    "an id of its own, or leave out index=."
                )
        return list(map(str, self.cells)) if self.values is None else self.values

    def example(self, cell: Cell) -> str:
        """Where a cell first stands, for a message."""
        return f"row {self.rows[self.cells.index(cell)]} of {self.name!r} has {cell!r}"

    def as_numbers(self, mark: str | None, strict: bool, notes: list[str]) -> list[float]:
        """The values, with NaN for missing ones.

        Args:
            mark: The decimal mark for cells such as "1,234"; None if it is not known.
            strict: Whether cells that use the other mark are refused.
            notes: Where to report what was taken for missing.
        """
        if self.words:
            word = self.words[0]
            raise ValueError(
                f"A column of numbers holds something else: {self.example(word)}. Correct it, "
                f"count it as missing with --missing {word!r}, pass over the row with --skip, "
                "or name the column in --categorical or --ignore."
            )
        if blanks := [repr(c) for c in self.counts if c not in self.numbers]:
            notes.append(f"In {self.name}, {listed(blanks)} counts as a missing number.")
        values = {cell: self._value(cell, mark, strict) for cell in self.numbers}
        return [values.get(cell, np.nan) for cell in self.cells]

    def as_categories(self, match_case: bool, notes: list[str]) -> list[Any]:
        """The cells as text, each in its commonest spelling, with None for missing ones."""
        if self.values and self.keeps_values:
            pairs = zip(self.values, self.cells, strict=True)
            return [value if cell in self.counts else None for value, cell in pairs]
        commonest: dict[str, str] = {}
        spelling = {}
        for cell in sorted(self.counts, key=lambda c: (-self.counts[c], str(c))):
            same = str(cell) if match_case else key(cell).removesuffix(".")
            spelling[cell] = commonest.setdefault(same, str(cell))
        if merged := [f"{c!r} as {to!r}" for c, to in spelling.items() if str(c) != to]:
            notes.append(
                f"In {self.name}, spellings are merged: {listed(merged)}. "
                "--match-case keeps them apart."
            )
        return [spelling.get(cell) for cell in self.cells]

    def as_labels(self, match_case: bool, notes: list[str]) -> list[Any]:
        """Whole numbers if every label is one, or else text; None where there is none."""
        whole = {cell: _whole(cell, read) for cell, read in self.numbers.items()}
        counts = None not in whole.values() and len(set(whole.values())) > 1
        is_declared = self.kind is Kind.TEXT or self.keeps_values
        nothing = next((cell for cell in self.counts if key(cell) == "none"), None)
        if counts and self.is_numeric and not is_declared and nothing is None:
            labels = [whole.get(cell) for cell in self.cells]
        else:
            labels = self.as_categories(match_case, notes)
        if self.is_numeric and nothing:
            notes.append(
                f"In {self.name}, {nothing!r} is a class. If it means no label, name it in "
                "--missing."
            )
        blanks = {cell for cell, y in zip(self.cells, labels, strict=True) if y is None}
        if marks := sorted(map(repr, blanks - {""})):
            notes.append(
                f"In {self.name}, {listed(marks)} counts as no label. If it is a class, "
                "rename it."
            )
        return labels

    def useless_as_text(self) -> str | None:
        """Why a column that is not numeric is left out, if it is."""
        kinds = len(set(map(key, self.counts)))
        if kinds == 0:
            return "empty"
        dates = self._total([cell for cell in self.words if is_date(cell)])
        if self.kind is Kind.TIME or 2 * dates > self.filled:
            return "dates or times"
        if kinds == 1 and self.filled == len(self.cells):
            return "one value only"
        if kinds > max(20, self.filled / 2) or kinds == self.filled >= 10:
            spaces = np.mean([str(cell).count(" ") for cell in self.counts])
            return "free text" if spaces >= 3 else "identifiers"
        return None

    def useless_as_numbers(self, values: list[float]) -> str | None:
        """Why a numeric column is left out, if it is."""
        known = np.array(values)[~np.isnan(values)]
        distinct = np.unique(known)
        if len(distinct) == 0:
            return "empty"
        if len(distinct) == 1 and len(known) == len(values):
            return "one value only"
        if (distinct % 1).any():
            return None
        unique, nearly = len(distinct) == len(values), len(distinct) >= 0.8 * len(values)
        span = distinct[-1] - distinct[0] + 1
        rising = (np.diff(known) > 0).all()
        signs = [
            self.name.casefold() == "id",
            nearly and _ID_NAME.search(self.name.casefold()),
            unique and self.name.casefold().endswith("id"),
        ]
        if self.kind is not Kind.NUMBER:  # a file's numbers may be anything
            signs += [
                unique and len(values) >= 20 and span <= len(values) * (2 if rising else 1),
                nearly and self.name == "column 1" and distinct[0] >= 10_000,
            ]
        return "identifiers" if any(signs) else None

    def _total(self, cells: list[Cell]) -> int:
        return sum(self.counts[cell] for cell in cells)

    def _value(self, cell: Cell, mark: str | None, strict: bool) -> float:
        read = self.numbers[cell]
        if mark in read:
            return read[mark]
        if strict:
            raise ValueError(
                f"With the decimal mark {mark!r}, {self.example(cell)}, which is no number. "
                "Correct it, or leave out --decimal."
            )
        if len(set(read.values())) > 1:
            raise ValueError(
                f"A number has two readings: {self.example(cell)}, which is {read['.']:g} "
                f"with a decimal point and {read[',']:g} with a decimal comma. Say which with "
                "--decimal . or --decimal ,"
            )
        return next(iter(read.values()))


def distinct_names(header: Sequence[str]) -> list[str]:
    """The names of the columns, with a position for those that are blank or repeated."""
    names: dict[str, None] = {}
    for at, name in enumerate(header, 1):
        name = name or f"column {at}"
        while name in names:
            name = f"{name} (column {at})"
        names[name] = None
    return list(names)


def decimal_mark(columns: list[Column], separator: str | None) -> str | None:
    """The mark that all the unambiguous numbers use, if they agree on one."""
    reads = [read for column in columns for read in column.numbers.values()]
    marks = {next(iter(read)) for read in reads if len(read) == 1}
    if marks:
        return marks.pop() if len(marks) == 1 else None
    commas = any("," in str(cell) for column in columns for cell in column.numbers)
    return "." if separator in (",", " ") and not commas else None


def _whole(cell: Cell, read: dict[str, float]) -> int | None:
    if isinstance(cell, str) and re.fullmatch(r"[+-]?[0-9]+", cell):
        return int(cell)  # a float would round the long ones
    value = read.get(".", read.get(","))
    return int(value) if value is not None and value.is_integer() else None
