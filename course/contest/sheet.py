"""The leaderboard as a CSV file."""

import csv
from pathlib import Path
from typing import Any

from course.contest.contest import Board
from course.contest.standings import Row
from course.contest.supervisor import Outcome


def write_sheet(board: Board, path: Path) -> None:
    records = [*map(_ranked, board.rows), *map(_about, board.failed)]
    first = ["rank", "name", "status", "deficiency", "error", "ties_with_leader"]
    last = ["identical_to", "ties_with", "fault", "notes", "file"]
    sets = [column for column in records[0] if column not in first + last]
    for row, record in zip(board.rows, records, strict=False):
        if board.entries:
            is_level = row is board.entries[0] or board.entries[0] in row.ties
            record["ties_with_leader"] = "yes" if is_level else "no"
    # The mark at the start tells Excel that this is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, first + sets + last, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows({key: _cell(record[key]) for key in record} for record in records)


def _ranked(row: Row) -> dict[str, Any]:
    record: dict[str, Any] = {"rank": row.rank or "", "name": row.name, "status": "rival"}
    record["deficiency"], record["error"] = row.deficiency
    for result in row.results:
        name = result.problem.name
        record[name], record[f"{name}_error"] = result.deficiency()
    record["identical_to"] = "; ".join(each.name for each in row.twins)
    record["ties_with"] = "; ".join(each.name for each in row.ties)
    return record | (_about(row.outcome) if row.outcome else {})


def _about(outcome: Outcome) -> dict[str, Any]:
    return {
        "name": outcome.entry.name,
        "status": "did not finish" if outcome.fault else "finished",
        "fault": str(outcome.fault or ""),
        "notes": " ".join(outcome.notes),
        "file": outcome.entry.file,
    }


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 4)
    # A spreadsheet would run =1+1, drop the zeros of 007 and take 1-2 for a date.
    if isinstance(value, str) and value and not value[0].isalpha():
        return f"'{value}"
    return value
