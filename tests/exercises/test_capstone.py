"""The race and the reveal, as a student meets them."""

import re
import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from alteach.exercises import page, race, reveal
from alteach.exercises.capstone import results
from alteach.exercises.capstone.problems import FURTHER, PRACTICE
from alteach.exercises.capstone.results import RIVALS, mean_deficiency, results_of
from alteach.exercises.checking import NotYet

XOR = PRACTICE[0]


def simple(state):
    return -abs(state.model.decision(state.unlabelled))


def rows_of(picture):
    return {name: cells for name, *cells in picture.table[1:]}


@pytest.fixture(scope="module")
def raced():
    return race(simple)


def test_a_race_has_a_panel_for_each_problem_and_a_row_for_each_strategy(raced):
    assert [panel.title.split(":")[0] for panel in raced.panels] == [
        problem.title for problem in PRACTICE
    ]
    assert all(name in raced.panels[0].svg() for name in ["Yours", *RIVALS])
    assert set(rows_of(raced)) == {"Yours", *RIVALS}
    values = [float(row[1].split()[0]) for row in raced.table[1:]]
    assert values == sorted(values)
    assert FURTHER.title not in repr(raced)


def test_a_copy_of_a_rival_ties_with_it_exactly(raced):
    rows = rows_of(raced)
    assert rows["SIMPLE"] == [rows["Yours"][0], "+0.00 ± 0.00"]
    assert re.search("tie with [^;.]*SIMPLE", raced.sentence)


def test_the_sentence_agrees_with_the_table(raced):
    for rival in RIVALS:
        lead, error = map(float, rows_of(raced)[rival][1].replace("−", "-").split("±"))
        verb = "tie with" if abs(lead) <= 2 * error else "beat" if lead > 0 else "lose to"
        assert re.search(f"{verb} [^;.]*{rival}", raced.sentence)
    assert all(verb in raced.sentence for verb in ("beat", "tie with", "lose to"))


def test_the_paired_error_is_the_jackknife_of_the_difference():
    (result,) = results_of(simple, [XOR])
    gaps = {
        name: result.ceiling - curves[:, 1:].mean(axis=1)
        for name, curves in result.accuracy.items()
    }
    leads = [
        np.delete(gaps["KFF"] - gaps["Yours"], out).sum()
        / np.delete(gaps["Random"], out).sum()
        for out in range(10)
    ]
    value = result.deficiency("KFF").value - result.deficiency().value
    assert result.lead("KFF") == pytest.approx((value, 3 * np.std(leads)))


def test_the_mean_of_two_problems_adds_their_variances():
    both = results_of(simple, PRACTICE[:2])
    (a, a_error), (b, b_error) = (result.deficiency() for result in both)
    wanted = (a + b) / 2, np.hypot(a_error, b_error) / 2
    assert mean_deficiency(both) == pytest.approx(wanted)


@pytest.mark.parametrize(("name", "panels"), [("Concentric Rings", 2), ("australian", 1)])
def test_one_problem_shows_the_queries_if_it_can(name, panels):
    picture = race(simple, name)
    assert len(picture.parts()["panels"]) == panels
    assert (">30</text></g>" in picture.panels[-1].svg()) == (panels == 2)


@pytest.mark.parametrize("name", ["nowhere", FURTHER.name])
def test_only_the_practice_problems_can_be_raced(name):
    with pytest.raises(ValueError, match=r"Choose from: xor, .*, image\.$"):
        race(simple, name)


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (None, "needs a function"),
        (lambda state: None, "returns nothing"),
        (lambda state: "the first", "Return numbers"),
        (lambda state: [[1], [1, 2]], "Return numbers"),
        (lambda state: state.unlabelled[0], "not the best row"),
        (lambda state: state.X[:, 0], "whole pool"),
        (lambda state: state.model.proba(state.unlabelled), "one number a row"),
        (lambda state: np.ones(20), "NaN to any that you skip"),
        (lambda state: np.nan * state.unlabelled, "every score is NaN"),
        (lambda state: None if state.round == 7 else simple(state), "In round 7"),
    ],
)
def test_bad_scores_are_not_yet(score, message):
    with pytest.raises(NotYet, match=message):
        race(score)


@pytest.mark.parametrize("error", [ValueError("mine"), TypeError("mine")])
def test_the_students_own_error_passes_through(error):
    def score(state):
        raise error

    with pytest.raises(type(error)) as caught:
        race(score)
    assert caught.value is error


@pytest.mark.parametrize(("tick", "lines"), [(0.1, 0), (5, 2)])
def test_only_a_slow_race_reports_its_progress(monkeypatch, capsys, tick, lines):
    monkeypatch.setattr(results, "process_time", count(step=tick).__next__)
    results_of(simple, PRACTICE[:2])
    said = ["Raced 1 of 2: XOR.", "Raced 2 of 2: Ring."]
    assert capsys.readouterr().out.splitlines() == said[:lines]


def test_folds_that_differ_from_the_rivals_are_refused(monkeypatch):
    other = results.splits_of(XOR, 1)
    monkeypatch.setattr(results, "splits_of", lambda problem, seed: other)
    results._stored.cache_clear()
    with pytest.raises(RuntimeError, match="other folds"):
        race(simple, "xor")


@pytest.mark.parametrize("guess", [None, ..., "0.5", True, np.nan, 85])
def test_nothing_is_run_or_revealed_without_a_guess(guess):
    with pytest.raises(NotYet, match="guess") as caught:
        reveal(lambda state: 1 / 0, guess)
    assert FURTHER.name not in str(caught.value).lower()


@pytest.mark.parametrize(
    ("off", "verdict"), [(-3, "too hopeful"), (1, "within two"), (3, "too modest")]
)
def test_the_reveal_judges_the_guess_and_sets_the_rivals_beside_it(raced, off, verdict):
    further = results_of(simple, [FURTHER])[0].deficiency()
    picture = reveal(simple, further.value + off * further.error)
    assert f"was {verdict}" in picture.sentence
    rows = rows_of(picture)
    assert rows["Yours"] == rows["SIMPLE"] == [rows_of(raced)["Yours"][0], f"{further}"]
    moves = re.findall(r"[+−]\d\.\d\d", picture.sentence)
    mine, low, high = (float(move.replace("−", "-")) for move in moves)
    before, after = (float(cell.split()[0]) for cell in rows["Yours"])
    assert mine == pytest.approx(after - before, abs=0.016)
    assert low <= mine <= high  # as it must be, for a copy of a rival
    assert len(picture.parts()["panels"]) == 2


def test_the_page_runs_a_race_and_explains_a_missing_member():
    report = page.run("def score(state):\n    return state.y_test", ["race(score)"])
    assert report["verdict"] == "error"
    assert re.search("line 2.*state has no 'y_test'.*unlabelled", report["message"], re.S)


def test_it_all_runs_with_numpy_alone():
    code = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['scipy', 'sklearn', 'pandas', 'matplotlib']))\n"
        "from alteach.exercises import reveal\n"
        "print(len(reveal(lambda state: -state.unlabelled, 1).parts()['panels']))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1:] == ["2"], done.stderr


def test_adding_a_list_to_the_labels_fails_on_the_line_that_does_it():
    code = (
        "def score(state):\n"
        "    after = state.model.refit(state.labelled + [5], state.y + [1])\n"
        "    return after.decision(state.unlabelled)"
    )
    message = page.run(code, ["race(score)"])["message"]
    assert re.search(r"line 2.*labels \[0 2\].*np\.append", message, re.S)
