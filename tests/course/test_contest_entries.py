"""Which files are entries, and which of their code runs."""

import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from student_copy import student_copy

from alteach.exercises.checking import NotYet
from course.contest.cells import code_of
from course.contest.entries import find_entries, printable
from course.contest.loading import GIVEN

CAPSTONE = Path(__file__).parents[2] / "book/capstone.ipynb"
SCORE = "def score(state):\n    return 1\n"


def value_of(code):
    names = {"race": print}
    for source in code.cells.values():
        exec(source, names)
    return names["score"](None)


def test_each_file_is_entered_or_named_as_left_out(tmp_path):
    files = {
        "student 01.PY": SCORE,
        "student-02.py": SCORE,
        "student-02.ipynb": json.dumps(SCORE),
        "random.py": SCORE,
        "student-03/week 9/final.py": SCORE,
        "student-03/helpers.py": "",
        "student-03/.ipynb_checkpoints/final-checkpoint.py": SCORE,
        "student-04/a.py": SCORE,
        "student-04/b.py": SCORE,
        "student-05_8841_assignsubmission_file_/misspelt.py": "def scroe(state): ...",
        "student-06/essay.docx": "",
        "student-06/week1.py": "",
        "student-06/week2.py": "def score(self, state): ...",
        "student-07.zip": "",
        "student-08.py.txt": SCORE,
        "__MACOSX/._student 01.PY": "",
        ".DS_Store": "",
        "leaderboard.html": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "student-09").mkdir()
    entries, left_out = find_entries(tmp_path, [tmp_path / "leaderboard.html"])
    assert [each.name for each in entries] == [
        *("random.py", "student 01", "student-02.ipynb", "student-02.py", "student-03"),
        *("student-04/a.py", "student-04/b.py", "student-05"),
    ]
    assert [each.name for each in entries if each.notes] == [
        "student-04/a.py",
        "student-04/b.py",
    ]
    assert list(left_out) == [
        *("student-03/helpers.py", "student-06/essay.docx", "student-06/week1.py"),
        *("student-06/week2.py", "student-07.zip", "student-08.py.txt", "student-09"),
    ]


def test_a_name_cannot_steer_the_terminal_or_spoil_the_page():
    assert printable("e\u0301\n\x1b[2J\udce9\u202e") == "é �[2J��"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_script_is_read_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a.py").write_text(f"# Café\n{SCORE}", encoding, newline=newline)
    assert value_of(code_of(tmp_path / "a.py", GIVEN)) == 1


def test_a_second_definition_counts_and_is_pointed_out(tmp_path):
    (tmp_path / "a.py").write_text(SCORE + SCORE.replace("1", "2"))
    code = code_of(tmp_path / "a.py", GIVEN)
    assert value_of(code) == 2
    assert "2 times" in code.notes[0]


OTHER = "# %% Exercise 5.2: solved\nraise RuntimeError\n\n"
RACED = f"# %% Exercise 20.1: solved\n{SCORE}\n"
REVEALED = f"# %% Exercise 20.2: solved\n{SCORE.replace('1', '2')}\n"
DRAFT = "# %% Exercise 20.1: {}\n# def score(state):\n#     return 3\n\n"


@pytest.mark.parametrize(
    ("text", "value", "notes"),
    [
        (OTHER + RACED + REVEALED, 1, 0),
        (OTHER + RACED + DRAFT.format("a later draft"), 1, 1),
        (OTHER + DRAFT.format("not solved yet") + REVEALED, 2, 0),
    ],
)
def test_of_all_a_students_answers_only_the_capstones_runs(tmp_path, text, value, notes):
    (tmp_path / "a.py").write_text(text)
    code = code_of(tmp_path / "a.py", GIVEN)
    assert (value_of(code), len(code.notes)) == (value, notes)
    (lines,) = (source.split("\n") for source in code.cells.values())
    assert lines.index(f"    return {value}") == text.split("\n").index(
        f"    return {value}"
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.py", OTHER + DRAFT.format("not solved yet"), "Run Exercise 20.1 to its end"),
        ("a.ipynb", "<html>", "not a notebook"),
        ("a.ipynb", "[]", "not a notebook"),
    ],
)
def test_a_file_with_nothing_to_run_says_so(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(NotYet, match=message):
        code_of(tmp_path / name, GIVEN)


def test_of_the_capstones_notebook_only_what_score_needs_runs(tmp_path):
    notebook = nbformat.from_dict(student_copy(CAPSTONE.read_text("utf-8"), lambda m: m[0]))
    (starter,) = (c for c in notebook.cells if c.source.startswith("def score"))
    starter.source = (
        "%%time\ndef score(state):\n    model = np if state else 1\n"
        "    return helper() + model\n%time race(score)"
    )
    needed = ["from math import *", "W = {}", "W['a'] = 10", "W.update(b=floor(5.5))"]
    needed += ["def helper():\n    return sum(W[key] for key in 'ab')"]
    spare = ["%pip install something", "1 / 0", "def unfinished(:", "race(better)"]
    notebook.cells += map(new_code_cell, [*spare, *needed])
    nbformat.write(notebook, tmp_path / "a.ipynb")
    code = code_of(tmp_path / "a.ipynb", GIVEN)
    assert list(code.cells.values())[1:] == needed
    assert value_of(code) == 16
    assert code.notes == ["It also races `better`, but `score` is what counts."]
