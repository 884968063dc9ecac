"""Ranks and ties, on curves whose truth is known."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import sem

from course.contest.contest import Board
from course.contest.entries import Entry
from course.contest.leaderboard import headline
from course.contest.limits import Limits
from course.contest.reference import Reference
from course.contest.sets import Draw
from course.contest.standings import share_of_wins, standings
from course.contest.supervisor import Outcome

FOLDS = 20
RNG = np.random.default_rng(0)
HARDNESS = RNG.uniform(0.2, 1, FOLDS)  # shared by all, so that pairing matters
WOBBLE = np.resize([1, -1], FOLDS)
DEFICIENCIES = {
    "first": HARDNESS,
    "copy": HARDNESS,
    "close": HARDNESS + 0.02 + 0.1 * WOBBLE,
    "steadily behind": HARDNESS + 0.03 + 0.01 * WOBBLE,
}


def rows_of(*names):
    """Random is 0.2 below the ceiling everywhere, so a deficiency is a plain mean."""

    def curves(deficiencies):
        return np.tile((1 - 0.2 * deficiencies)[:, None], (1, 1, 31))

    reference = Reference({"Random": curves(np.ones(FOLDS))}, np.ones((1, FOLDS)))
    finished = [(Outcome(Entry(n, Path(), n), []), curves(DEFICIENCIES[n])) for n in names]
    return standings(Draw.of("s", ["xor"], FOLDS), reference, finished)


def test_ranks_errors_and_paired_ties():
    copy, first, close, behind, random = rows = rows_of(*DEFICIENCIES)
    assert [row.rank for row in rows] == [1, 1, 3, 4, None]
    assert first.deficiency == pytest.approx((HARDNESS.mean(), sem(HARDNESS)))
    assert first.lead_over(close) == pytest.approx((0.02, sem(0.1 * WOBBLE)))
    assert (first.twins, first.ties, random.ties) == ([copy], [copy, close], [])
    # Their error bars overlap, but one is worse on every fold.
    assert behind.deficiency.value - first.deficiency.value < first.deficiency.error
    assert behind.ties == [close]


def test_the_share_of_wins_is_what_the_normal_curve_gives():
    assert share_of_wins(rows_of("first", "copy", "steadily behind")[:3]) == 1
    # A lead of 0.02 with a spread of 0.1 / √20 is 0.89 standard errors, give or take a tie.
    assert share_of_wins(rows_of("first", "close")[:2]) == pytest.approx(0.81, abs=0.07)


@pytest.mark.parametrize(
    ("names", "start", "end"),
    [
        ([], "No entry", "finished."),
        (["first", "close"], "first leads", "Too close to call: close."),
        (["first", "copy", "steadily behind"], "copy and first share", "clearly behind."),
    ],
)
def test_the_headline_claims_no_more_than_the_folds_show(names, start, end):
    sentence = headline(Board(rows_of(*names), [], Limits(30, 1024)))
    assert sentence.startswith(start)
    assert sentence.endswith(end)
