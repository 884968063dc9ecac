"""The leaderboard as one page, which needs no other file."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from alteach.exercises.capstone.problems import BUDGET
from alteach.exercises.capstone.results import RIVALS
from alteach.palette import NAMED
from course.contest.contest import Board
from course.contest.reference import RANDOM_RUNS
from course.contest.sets import NEW
from course.contest.standings import Row, share_of_wins

_NAMED_AT_MOST = 5  # in the headline; the section on ties names them all
_WORST_DRAWN = 1.2  # or one poor entry would squash the bars of all the rest


def write_page(board: Board, left_out: dict[str, str], title: str, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"listed": _listed, "ranks": _ranks}
    rows, entries = board.rows, board.entries
    problems = [result.problem for result in rows[0].results]
    page = templates.get_template("leaderboard.html").render(
        title=title,
        headline=headline(board),
        board=board,
        leader=entries[0] if entries else None,
        wins=share_of_wins(entries) if len(entries) > 1 else None,
        twins=[[row, *row.twins] for row in _first_twins(rows)],
        noted=[e for e in [*(r.outcome for r in entries), *board.failed] if e and e.notes],
        left_out=left_out,
        problems=problems,
        new=[p.title for p in problems if p.name in {each.name for each in NEW}],
        budget=BUDGET,
        random_runs=RANDOM_RUNS,
        bars=_bars(rows),
        data=_chart_data(rows),
    )
    path.write_text(page, encoding="utf-8")


def headline(board: Board) -> str:
    """Who leads, and whether that is clear."""
    if not board.entries:
        return "No entry finished."
    leader = board.entries[0]
    first = [row for row in board.entries if row.rank == 1]
    level = [row for row in leader.ties if row.rank and row not in first]
    verb = "leads" if len(first) == 1 else "share first place"
    lead = f"{_listed(first, _NAMED_AT_MOST)} {verb}, with {leader.deficiency}."
    if level:
        return f"{lead} Too close to call: {_listed(level, _NAMED_AT_MOST)}."
    if len(first) < len(board.entries):
        return f"{lead} Every other entry is clearly behind."
    return lead


def _listed(rows: Sequence[Row], most: int | None = None) -> str:
    names = [row.name for row in rows]
    if most and len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _ranks(row: Row, entries: Sequence[Row]) -> str:
    """The span of ranks that a row ties with, its own included, such as "1–4, 7"."""
    spans = []
    for is_tied, group in groupby(entries, lambda each: each is row or each in row.ties):
        ranks = [str(each.rank) for each in group]
        if is_tied:
            spans.append("–".join(dict.fromkeys([ranks[0], ranks[-1]])))
    return ", ".join(spans) if any(each.rank for each in row.ties) else "none"


def _first_twins(rows: list[Row]) -> list[Row]:
    return [row for at, row in enumerate(rows) if row.twins and row.twins[0] in rows[at:]]


def _bars(rows: Sequence[Row]) -> dict[str, Any]:
    """Where each row's error bar starts and ends, and where 1 is, in percent of the column."""
    values, errors = np.nan_to_num([row.deficiency for row in rows], posinf=0).T
    scale = [(values - errors).min(), _WORST_DRAWN], [0, 100]
    ends = np.interp(np.column_stack([values - errors, values + errors]), *scale)
    return {"ends": ends.round(1).tolist(), "one": np.interp(1, *scale).round(1)}


def _chart_data(rows: list[Row]) -> dict[str, Any]:
    """For curves.js. Accuracies are in hundredths of a percent, from the first query on."""

    def whole(values: Any) -> Any:
        return np.rint(10_000 * values).astype(int).tolist()

    folds = rows[0].curves.shape[1]
    return {
        "sets": [
            {"title": result.problem.title, "ceiling": whole(result.ceiling.mean())}
            for result in rows[0].results
        ],
        "rows": [
            {
                "name": row.name,
                "rank": row.rank,
                "colour": NAMED[row.name][0] if row.name in RIVALS else None,
                "overall": f"{row.deficiency}",
                "deficiencies": [f"{result.deficiency()}" for result in row.results],
                "ties": [rows.index(each) for each in row.ties],
                "means": whole(row.curves[..., 1:].mean(axis=1)),
                "errors": whole(row.curves[..., 1:].std(axis=1, ddof=1) / np.sqrt(folds)),
            }
            for row in rows
        ],
    }
