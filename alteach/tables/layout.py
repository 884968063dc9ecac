"""Where the table stands in a grid: titles, the header, the data and what follows it."""

import re
from collections import Counter
from statistics import median_low

from alteach.grids.cells import MISSING, NO_NUMBER, Cell, key, readings
from alteach.grids.sources import Grid, Row
from alteach.phrases import listed

_TOTAL = re.compile(r"(grand )?totals?:?|(sum|mean|average):?")
# A table of nothing but texts shows its header by no other sign.
_USUAL_HEADING = re.compile(
    r"(\w+[ _])?(id|text|message|body|comment|review|description|question|sentence)s?"
)
_SAMPLE_ROWS = 500


class Body:
    """What the columns hold further down, by which to tell a header from data."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self.numeric: list[int] = []
        self.categories: dict[int, Counter[str]] = {}
        for at in range(width):
            cells = [row.cells[at] for row in rows[:_SAMPLE_ROWS] if at < len(row.cells)]
            cells = [cell for cell in cells if not _is_blank(cell)]
            counts = Counter(map(key, cells))
            if 2 * sum(bool(readings(cell)) for cell in cells) > len(cells):
                self.numeric.append(at)
            elif 2 * len(counts) <= len(cells) + 2:
                self.categories[at] = counts

    def over_numbers(self, row: Row) -> tuple[int, int]:
        """How many words, and how many numbers, the row has in the numeric columns."""
        cells = [row.cells[at] for at in self.numeric if at < len(row.cells)]
        numbers = [bool(readings(cell)) for cell in cells if not _is_blank(cell)]
        return numbers.count(False), numbers.count(True)

    def is_header(self, row: Row) -> bool | None:
        """Whether the row is unlike the data; None if the signs disagree."""
        words, numbers = self.over_numbers(row)
        recurs = [
            self.categories[at][key(cell)] > 1
            for at, cell in enumerate(row.cells)
            if at in self.categories and not _is_blank(cell)
        ]
        unlike, like = words + recurs.count(False), numbers + recurs.count(True)
        if unlike > 2 * like:
            return True
        if words == 0 and like > 0 and (any(recurs) or not recurs):
            # pandas names the columns of an array 0, 1, 2 and so on.
            counts = [cell for cell in row.cells if cell != ""][:3] == ["0", "1", "2"]
            return None if counts else False
        return None


def find_table(grid: Grid, label: str, header: bool | None) -> list[str]:
    """Cut the grid's rows down to the data, all of one length. Returns the columns' names."""
    rows = _without_empty_edges(grid.rows)
    usual = median_low(row.filled for row in rows)
    body = Body(rows, median_low(len(row.cells) for row in rows))
    head, start = _find_header(rows, body, usual, label, header)
    data = [row for row in rows[start:] if head is None or row.cells != head.cells]
    while head and data and _holds_units(data[0], body):
        del data[0]
    while len(data) > 1 and _is_footer(data, usual):
        del data[-1]
    if not data:
        raise ValueError("The file has a header but no rows of data. Export it again.")
    kept = {row.number for row in [*data, head] if row}
    if passed := [row.number for row in rows if row.number not in kept]:
        grid.notes.append(f"Passed over as a title, units or totals: row {listed(passed)}.")
    if head is None:
        grid.notes.append(
            "There is no header (or say --header), so columns are named by position."
        )
    names = list(map(str, head.cells)) if head else []
    width = len(names) or median_low(len(row.cells) for row in data)
    names += [""] * (width - len(names))
    label_is_last = key(label) in (key(names[-1]), str(width))
    grid.rows = [_fitted(row, width, label_is_last) for row in data]
    return names


def _without_empty_edges(rows: list[Row]) -> list[Row]:
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell != ""}
    first, last = min(used), max(used)
    return [Row(row.number, row.cells[first : last + 1]) for row in rows]


def _find_header(
    rows: list[Row], body: Body, usual: int, label: str, header: bool | None
) -> tuple[Row | None, int]:
    """The header, if there is one, and the position of the first row after the top matter."""
    # Down to the first row that could be data. A title fills few cells.
    wide: list[int] = []
    for at, row in enumerate(rows[:_SAMPLE_ROWS]):
        if 2 * row.filled > usual or (not wide and _is_sparse_data(row, body, usual)):
            wide.append(at)
            if row.filled >= usual and not body.is_header(row):
                break
    wide = wide or [0]
    if header is False:
        return None, wide[0]
    verdicts = {at: body.is_header(rows[at]) for at in wide}
    heads = [at for at in wide if verdicts[at]]
    named = [
        at
        for at in wide
        if key(label) in map(key, rows[at].cells)
        and not label.isdecimal()
        and verdicts[at] is not False
    ]
    if named or heads or header:
        at = max(named[:1] or heads or wide, key=lambda at: rows[at].filled)
        return rows[at], at + 1
    if verdicts[wide[0]] is None:
        first = rows[wide[0]]
        if any(_USUAL_HEADING.fullmatch(key(cell)) for cell in first.cells):
            return first, wide[0] + 1
        raise ValueError(
            f"Row {first.number} ({listed(first.cells)}) could be the header or data. Say "
            "which with --header or --no-header, or pass over it with --skip."
        )
    return None, wide[0]


def _is_sparse_data(row: Row, body: Body, usual: int) -> bool:
    """A row with many gaps, which still reaches the last columns as no title does."""
    return (
        any(cell != "" for cell in row.cells[usual - 1 :]) and body.is_header(row) is False
    )


def _holds_units(row: Row, body: Body) -> bool:
    words, numbers = body.over_numbers(row)
    only_dashes = bool(body.numeric) and all(map(_is_blank, row.cells))
    return only_dashes or (words > 0 and numbers == 0 and body.is_header(row) is True)


def _is_footer(data: list[Row], usual: int) -> bool:
    last = data[-1]
    at, cell = next((at, cell) for at, cell in enumerate(last.cells) if cell != "")
    if last.filled == 1 and at == 0 and usual > 2 and not readings(cell):
        return True
    if not _TOTAL.fullmatch(key(cell)):
        return False
    return not any(key(cell) in map(key, row.cells[at : at + 1]) for row in data[:-1])


def _fitted(row: Row, width: int, label_is_last: bool) -> Row:
    cells = row.cells + [""] * (label_is_last and len(row.cells) == width - 1)
    if len(cells) < width or any(cell != "" for cell in cells[width:]):
        raise ValueError(
            f"Row {row.number} has {len(row.cells)} cells, but the table has {width} columns. "
            "Look for a cell that is lost, or that holds the separator without quotes. Correct "
            f"it, pass over it with --skip {row.number}, or name the --separator."
        )
    return Row(row.number, cells[:width])


def _is_blank(cell: Cell) -> bool:
    return key(cell) in MISSING or key(cell) in NO_NUMBER
