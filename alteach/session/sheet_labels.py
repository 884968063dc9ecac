"""From what was typed in the column `label` to the classes of the job."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from alteach.core.spreadsheets import unguarded
from alteach.grids.cells import ERRORS, MONTHS, Cell, is_date, key
from alteach.grids.likeness import legible
from alteach.grids.worksheets import Formula
from alteach.phrases import listed
from alteach.session.classes import not_a_class, spelling
from alteach.session.progress import Progress
from alteach.session.sheet_lines import Fault, Line, quoted

NO_VALUE = (
    "a formula with no stored value. Open the sheet in a spreadsheet and save it, or type "
    "the value in its place."
)
_TYPING_ERROR = 0.8  # how alike two spellings are, if one may be a slip for the other
_WHOLE = re.compile(r"([+-]?(?:0|[1-9][0-9]{0,99}))(?:[.,]0{1,2})?")
_DAY_OR_MONTH = re.compile(rf"\d\d?-({MONTHS})|({MONTHS})-\d\d")


class Spellings:
    """Some classes, and the ways in which a cell may spell each."""

    def __init__(self, classes: Iterable[Any]) -> None:
        self.classes = list(dict.fromkeys(classes))
        self._exact = self._by(lambda known: known)
        self._seen = self._by(legible)
        self._loose = self._by(_loosely)
        self._numbers = self._by(_number)

    def meant(self, cell: Cell) -> list[Any]:
        """The classes that a cell may stand for: those of the strictest way that has any."""
        text = legible(cell)
        return (
            self._exact.get(text)
            or self._seen.get(unguarded(text))
            or self._loose.get(_loosely(text))
            or self._numbers.get(_plain_number(text))
            or []
        )

    def _by(self, form: Callable[[Any], Any]) -> dict[Any, list[Any]]:
        classes = defaultdict(list)
        for known in self.classes:
            classes[form(known)].append(known)
        classes.pop(None, None)
        return classes


def labels_on(
    lines: list[Line], now: Progress
) -> tuple[list[tuple[Line, Any]], list[Fault]]:
    """Each filled line with its label, and the lines whose labels cannot be accepted."""
    known = Spellings(now.classes or now.y.tolist())
    lost: dict[int, list[Any]] = {}  # a row may still show a class that was corrected away
    for row, label in now.corrected:
        if label not in known.classes:
            lost.setdefault(row, []).append(label)
    meant = [
        (
            line,
            Spellings(lost.get(line.row, ())).meant(line.label)[:1]
            or known.meant(line.label),
        )
        for line in lines
        if legible(line.label)
    ]
    new = _new_classes([line for line, found in meant if not found], known.classes)
    labels, faults = [], []
    for line, found in meant:
        if len(found) == 1:
            labels.append((line, found[0]))
        elif fault := _fault(line, found, now, new):
            faults.append(Fault(line, fault))
        else:
            labels.append((line, new[_loosely(line.label)]))
    return labels, faults


def news_of_classes(labels: dict[int, Any], now: Progress) -> str | None:
    """What to say of the classes that these labels add, if they add any."""
    known = dict.fromkeys(now.classes or now.y.tolist())
    counts = Counter(label for label in labels.values() if label not in known)
    if not counts:
        return None
    notes, earlier = [], {spelling(label): label for label in known}
    for label, _ in counts.most_common():  # a slip is rarer than what was meant
        near = get_close_matches(spelling(label), earlier, 1, _TYPING_ERROR)
        if near and isinstance(label, str):
            rows = listed([row for row in labels if labels[row] == label])
            meant = quoted(earlier[near[0]])
            notes.append(f"Is {quoted(label)} (row {rows}) a typing error for {meant}?")
        earlier[spelling(label)] = label
    what = "a new class" if len(counts) == 1 else f"{len(counts):,} new classes"
    return " ".join(
        [
            f"The sheet has {what}: {listed(list(map(quoted, counts)))}.",
            *notes,
            "Mend a mistake with relabel or undo. To have such labels refused, give the "
            "Session classes=[...].",
        ]
    )


def _fault(line: Line, found: list[Any], now: Progress, new: dict[str, Any]) -> str | None:
    """Why a label that is not exactly one of the classes cannot be a new one."""
    text = legible(line.label)
    has = f"Row {line.row} has the label {quoted(text)}"
    if found:
        return f"{has}, which could be any of {listed(list(map(repr, found)))}. Type it exactly."
    if isinstance(line.label, Formula):
        return f"Row {line.row} has {quoted(text)}, {NO_VALUE}"
    if key(text) in ERRORS:
        return f"{has}, which is a spreadsheet's error. Type the label, or clear the cell."
    if is_date(text) or _DAY_OR_MONTH.fullmatch(key(text)):
        return (
            f"{has}, which a spreadsheet seems to have turned into a date. Format the column "
            "as text and type it again, or if a date is meant, make it one of the classes."
        )
    if now.classes:
        return not_a_class(line.row, text[:200], now.classes)
    if _loosely(text) not in new:
        kind = "True or False" if now.y.dtype == bool else "whole numbers"
        return f"{has}, but this job's labels are {kind}."
    return None


def _new_classes(lines: list[Line], known: Sequence[Any]) -> dict[str, Any]:
    """A class for each loose spelling: its commonest form, of the kind of those known."""
    in_order = sorted(lines, key=lambda line: line.row)  # however the sheet is sorted
    texts = Counter(unguarded(legible(line.label)) for line in in_order)
    forms = {_loosely(text): text for text, _ in reversed(texts.most_common())}
    numbers = {form: int(n[1]) for form in forms if (n := _WHOLE.fullmatch(form))}
    truths = {form: form == "true" for form in forms if form in ("true", "false")}
    if not known:
        return next(k for k in (numbers, truths, forms) if len(k) == len(forms))
    if isinstance(known[0], bool):
        return truths | {form: bool(n) for form, n in numbers.items() if n in (0, 1)}
    return forms if isinstance(known[0], str) else numbers


def _loosely(cell: Any) -> str:
    return spelling(legible(cell).removeprefix("'"))


def _number(label: Any) -> float | None:
    """The number that a spreadsheet would make of a class, such as 7 of "007"."""
    if not isinstance(label, str):
        return label
    if re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+", label):
        return float(label)
    return {"true": 1, "false": 0}.get(key(label))


def _plain_number(text: str) -> float | None:
    """The number in a cell that is spelt as a spreadsheet or pandas spells numbers."""
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])
    return float(text) if re.fullmatch(r"-?(0|[1-9][0-9]*)\.[0-9]*[1-9]", text) else None
