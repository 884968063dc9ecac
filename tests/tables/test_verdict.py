"""How many labels match random sampling, and what the report makes of that."""

import numpy as np
import pytest

from alteach.evaluation import Comparison, TableComparison
from alteach.tables.verdict import LabelsNeeded, labels_needed

COUNTS = np.arange(2, 103, 2)
SHAPES = {
    "rising": lambda n: 0.9 - 0.4 * np.exp(-n / 60),
    "levelling": lambda n: 0.9 - 0.4 * np.exp(-n / 8),
    "flat": lambda n: np.full(len(n), 0.7),
}


def noisy(curve, rng, folds=8):
    return (
        curve + rng.normal(0, 0.02, (folds, 1)) + rng.normal(0, 0.02, (folds, len(curve)))
    )


def test_a_case_worked_by_hand():
    # The lead is -0.3, -0.1, 0.1, 0.3, give or take 0.01 × t(1) = 0.127.
    passive = np.array([[0.1, 0.2, 0.3, 0.4]] * 2)
    active = np.array([0.1, 0.3, 0.5, 0.7]) + np.array([[0.01], [-0.01]])
    needed = labels_needed(np.array([10, 110, 210, 310]), active, passive)
    assert needed == (160, 97, 224, 310)
    assert str(needed) == "160 (97 to 224): it saves 48%"


def test_an_early_spike_is_not_a_match():
    passive = np.array([[0.1, 0.2, 0.3, 0.4, 0.5]] * 2)
    active = np.array([[0.1, 0.55, 0.2, 0.3, 0.7]] * 2)
    assert labels_needed(np.arange(0, 50, 10), active, passive).labels > 30


@pytest.mark.parametrize("shape", SHAPES)
def test_random_sampling_saves_nothing_against_a_copy_of_itself(shape):
    rng, curve = np.random.default_rng(0), SHAPES[shape](COUNTS)
    pairs = [(noisy(curve, rng), noisy(curve, rng)) for _ in range(400)]
    found = [labels_needed(COUNTS, *pair) for pair in pairs]
    assert np.mean([needed.saves for needed in found]) < 0.05
    assert np.mean([needed.low is None for needed in found]) < 0.05
    # An estimate with no bias is below the budget half the time. First crossings lean.
    below = np.mean([(needed.labels or 102) < 102 for needed in found])
    first = np.mean([a.mean(axis=0)[:-1].max() > b[:, -1].mean() for a, b in pairs])
    assert below < min(0.56, first)


def test_a_true_saving_is_found_and_its_interval_holds_it():
    rng, rising = np.random.default_rng(0), SHAPES["rising"]
    found = [
        labels_needed(COUNTS, noisy(rising(2 * COUNTS), rng), noisy(rising(COUNTS), rng))
        for _ in range(400)
    ]
    assert np.median([needed.labels for needed in found]) == pytest.approx(51, abs=2)
    assert np.mean([needed.low <= 51 <= (needed.high or 102) for needed in found]) > 0.93
    assert np.mean([needed.saves for needed in found]) > 0.85


def test_curves_that_are_the_same_show_no_saving():
    perfect = np.ones((5, len(COUNTS)))
    assert not labels_needed(COUNTS, perfect, perfect).saves


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((80, 60, None), "80 (60 to over 102): any saving may be chance"),
        ((80, 60, 102), "80 (60 to 102): any saving may be chance"),
        ((None, 90, None), "over 102: it falls short, but that may be chance"),
        ((None, None, None), "over 102: it does worse than random sampling"),
    ],
)
def test_what_is_unsure_is_said_to_be(counts, words):
    assert str(LabelsNeeded(*counts, random=102)) == words


def report(passive, active, ceiling):
    rng = np.random.default_rng(0)
    curves = {"Random": noisy(passive, rng), "Mine": noisy(active, rng)}
    ceilings = {"Random": np.full(8, ceiling)}
    found = Comparison(dict.fromkeys(curves, COUNTS), curves, {}, ceilings, "f1")
    return " ".join(str(TableComparison(found, {}, 0.98, chance=0.04)).split())


def test_no_saving_is_claimed_against_random_sampling_that_learns_nothing():
    text = report(np.full(len(COUNTS), 0.1), np.linspace(0.1, 0.6, len(COUNTS)), 0.7)
    assert "matching it means little" in text
    assert text.endswith("ahead")
    assert "saves" not in text
    assert "Caution" not in text  # an F1 below the commonest class's share is no fault


def test_random_sampling_that_levels_off_is_pointed_out():
    level, rising = SHAPES["levelling"](COUNTS), SHAPES["rising"](COUNTS)
    assert "levels off" in report(np.minimum(level, 0.85) - COUNTS / 5000, level, 0.95)
    assert "Caution" not in report(rising, level, 0.95)
