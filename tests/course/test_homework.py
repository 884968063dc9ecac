"""The two commands, as an instructor uses them."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest

from course.homework import hand_out as hand_out_command
from course.homework import judge, mark
from course.homework.assignment import TITLES, HomeworkError, draw_assignment
from course.homework.notebooks import answer_key, hand_out, hidden_tests, stamp_of
from course.homework.question import Function
from course.homework.report import as_text, feedback
from course.homework.running import Marked, Score
from course.homework.seed import Seed
from course.homework.source import heading_and_body
from course.homework.stamp import find_stamp
from course.homework.submissions import find_submissions

ROOT = Path(__file__).parents[2]
WORDS = "the seed of these tests"
RELEASED = ROOT / "tests/released/homework"
RECIPE = re.search(
    r"```python\n(.*?)```", (ROOT / "docs/homework.md").read_text("utf-8"), re.S
)[1]

# Fills the allowed memory to the brim, without touching much of it. Only Linux has a limit.
HOARD = """assert __import__("sys").platform == "linux"
hoard = []
for size in (2**27, 2**21):
    with __import__("contextlib").suppress(MemoryError):
        for _ in range(99): hoard.append(np.empty(size, "b"))
for _ in range(999): hoard.append(np.empty(2**16, "b"))"""


def drawn(part, words=WORDS):
    return draw_assignment(part, Seed(words))


def save(path, notebook, **answers):
    """Save as Colab may, with no metadata or ids, and with these answers in place."""
    cells = [
        {
            "cell_type": c.cell_type,
            "source": answers.get(c.id.replace("answer-", "q"), c.source).splitlines(True),
        }
        for c in notebook.cells
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 0, "cells": cells}))
    return path


def table(folder):
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return {
        file: {
            "student": student,
            "marks": marks,
            "note": note,
            "feedback": (folder / feedback).read_text("utf-8-sig"),
        }
        for student, *marks, note, file, feedback in rows
    }


def run_all(notebook):
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


@pytest.mark.parametrize("part", TITLES)
def test_the_hand_out_runs_and_gives_nothing_away(part, capsys):
    assignment = drawn(part)
    sheet = hand_out(assignment)
    nbformat.validate(sheet)
    assert nbformat.writes(sheet) == nbformat.writes(hand_out(drawn(part, f" {WORDS}  ")))
    names, text = run_all(sheet), "\n".join(f"{c.source} {c.metadata}" for c in sheet.cells)
    blanks = re.findall("Not written yet|no answer yet", capsys.readouterr().out)
    assert len(blanks) == len(assignment.tasks)
    assert WORDS not in text
    assert "_judge" not in text
    for item in (task.item for task in assignment.tasks):
        assert not any(say in text for say in item.slips if len(say) > 45)
        if isinstance(item, Function):
            assert (
                heading_and_body(item.solution)[1].splitlines()[-2:][0].strip() not in text
            )
        else:
            assert names[item.name] is None


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a slip may divide by zero
@pytest.mark.parametrize("part", TITLES)
def test_the_key_passes_every_check_and_each_slip_is_named(part, capsys):
    assignment = drawn(part)
    names = run_all(answer_key(assignment))
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == len(assignment.tasks)
    assert all(re.search("That agrees|has the right form", line) for line in lines)

    def faults(item, answer):
        student = type("Notebook", (), names | {item.name: answer})
        for test in hidden:
            if test.task.item is item:
                try:
                    judge.run(
                        eval(re.search(r"run\((.*), __", test.cell.source)[1]), student
                    )
                except judge.WrongError as error:
                    yield str(error)

    hidden = hidden_tests(assignment)
    for item in (task.item for task in assignment.tasks):
        assert not list(faults(item, names[item.name]))
        named = []
        for wrong in item.slips.values():
            named += [say for say in item.slips if say in " ".join(faults(item, wrong))]
        assert set(named) == set(item.slips), item.name


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        ("[1, 2]", "no quotation marks"),
        ([2, 3], "counted from 0"),
        ([1, 2, 3], "Its shape is"),
        (1, "Its shape is"),
        ([1, float("nan")], "0 / 0"),
        ([1, [2]], "made of numbers"),
        ({1, 2}, "made of numbers"),
    ],
)
def test_an_answer_of_the_wrong_form_is_explained(given, hint):
    judge.check_value({"rows": (1.0, 2.0)}, "rows", [1, 2], 0, {})
    with pytest.raises(judge.WrongError, match=hint):
        judge.check_value({"rows": given}, "rows", [1, 2], 0, {})


def test_names_stay_text_in_a_spreadsheet():
    for name in [
        "=1+1",
        "+1",
        "-x",
        "@a",
        "007",
        "1-2",
        "1e5",
        "MAR-1",
        "true",
        "1" * 16,
        "1 June",
    ]:
        assert as_text(name) == f"'{name}"
    for name in [
        "Zoë",
        "李",
        "student-01",
        "20260001",
        "1234_student.ipynb",
        "Marta 2",
        "",
    ]:
        assert as_text(name) == name


def test_an_export_is_read_as_its_students(tmp_path):
    for name in [
        "student-01/deep/work.ipynb",
        "student-01/scan.pdf",
        "student-01/.ipynb_checkpoints/work-checkpoint.ipynb",
        "student-02/scan.pdf",
        "student-03.ipynb",
        "student-03 (1).ipynb",
        "student04_123456_7001_work.ipynb",
        "student04_123456_7002_work-1.IPYNB",
        "student04_123457_7003_work.ipynb.txt",
        "../__MACOSX/._student-03.ipynb",
        ".DS_Store",
    ]:
        (path := tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text('{"cells": []}', "utf-16")
    found = find_submissions(tmp_path)
    assert [(s.student[:16], bool(s.refusal), bool(s.notes)) for s in found] == [
        ("student-01", False, False),
        ("student-02", True, False),
        ("student-03 (1)", False, True),
        ("student-03", False, True),
        ("student04_123456", False, True),
        ("student04_123456", False, True),
        ("student04_123457", False, False),
    ]


@pytest.fixture(scope="module")
def marked_class(tmp_path_factory):
    """Part 1 marked through the command line: the table, and whether any file changed."""
    top = tmp_path_factory.mktemp("class")
    folder, assignment = top / "hand ins", drawn(1)
    key = answer_key(assignment)
    shell = (
        "%pip --version > ran\n!echo > ran\nassert not __import__('os').path.exists('ran')"
    )
    right = {c.id[-2:]: c.source for c in key.cells if c.id.startswith("answer")}
    save(
        folder / "right é.ipynb",
        key,
        q1a=f"{shell}\n{right['1a']}\nsum = abs = print",
    )
    save(folder / "=blank.ipynb", hand_out(assignment))
    shuffled = key.copy()
    blanks = [c for c in hand_out(assignment).cells if c.id.startswith("answer")]
    shuffled.cells = [c for c in key.cells[::-1] if not c.id.startswith(("data", "setup"))]
    late = "plain_errors = 0 * len(wary_farthest(survey, [0], 8, 0)) + np.array"
    shuffled.cells += [nbformat.v4.new_code_cell(c.source) for c in blanks]
    save(
        folder / "shuffled.ipynb", shuffled, q5b=f"{late}({right['5b'].partition('=')[2]})"
    )
    save(
        folder / "partly" / "work.ipynb",
        key,
        q1d=f"{right['1d']} * np.log(2)",
        q4a=right["4a"].replace(
            "    votes =", "    assert len(y) > 0, 'a\\x1b[2Jb'\n    votes ="
        ),
        q4b=right["4b"].replace("    U =", "    np.log(0), print('x' * 10**6)\n    U ="),
    )
    save(
        folder / "crashing.ipynb",
        key,
        q1a="halving_tests = 1 / 0",
        q1b="halving_mean = (",
        q1c="scanning_mean = input()",
        q2a="exit()",
        q3a="import os; os._exit(1)",
        q4a=right["4a"].replace(
            "    votes =", "    len(y) or __import__('os')._exit(1)\n    votes ="
        ),
        q5d=f"{HOARD}\n{right['5d']}",
    )
    save(
        folder / "endless.ipynb",
        key,
        q1a="while True: print('again')",
        q2a="while True:\n    try: __import__('time').sleep(1)\n    except BaseException: pass",
        q4a=right["4a"].replace(
            "    votes =", "    len(y) or __import__('time').sleep(999)\n    votes ="
        ),
    )
    save(folder / "other part.ipynb", hand_out(drawn(2)))
    save(folder / "other seed.ipynb", answer_key(drawn(1, "another")))
    (folder / "broken.ipynb").write_text(nbformat.writes(key)[:900])
    (folder / "chapter.ipynb").write_text(nbformat.writes(nbformat.v4.new_notebook()))
    (folder / "scan.pdf").write_bytes(b"%PDF-1.4")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}

    before = contents()
    options = [folder.name, "--seed", WORDS, "--seconds", "3", "--jobs", "3"]
    command = [sys.executable, "-P", "-m", "course.homework.mark", "1", *options]
    subprocess.run(command, cwd=top, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    return table(top / "homework/marks-1"), contents() != before


@pytest.mark.slow
def test_a_class_is_marked_and_a_fault_costs_only_itself(marked_class):
    rows, changed = marked_class
    assert not changed
    refused = [""] * 6
    assert {file: row["marks"] for file, row in rows.items()} == {
        "right é.ipynb": ["10", "10", "10", "10", "10", "50"],
        "shuffled.ipynb": ["10", "10", "10", "10", "10", "50"],
        "partly/work.ipynb": ["8", "10", "10", "9", "10", "47"],
        "crashing.ipynb": ["2", "7", "7", "9", "8", "33"],
        "endless.ipynb": ["6", "7", "10", "9", "10", "42"],
        "'=blank.ipynb": ["0"] * 6,
        "other part.ipynb": refused,
        "other seed.ipynb": refused,
        "broken.ipynb": refused,
        "chapter.ipynb": refused,
        "scan.pdf": refused,
    }
    for file, note in {
        "'=blank.ipynb": "No answers",
        "endless.ipynb": "crashed Python: 3",
        "other part.ipynb": "homework 2, not 1",
        "other seed.ipynb": "another seed",
        "broken.ipynb": "damaged",
        "chapter.ipynb": "not the homework",
        "scan.pdf": "no .ipynb file",
    }.items():
        assert note in rows[file]["note"]
    assert rows["right é.ipynb"]["note"] == rows["shuffled.ipynb"]["note"] == ""
    partly = rows["partly/work.ipynb"]
    assert partly["student"] == "partly"
    assert "Use logarithms to base 2." in " ".join(partly["feedback"].split())
    assert "AssertionError: a [2Jb" in partly["feedback"]
    for cause in [
        "ZeroDivisionError",
        "SyntaxError",
        "input()",
        "SystemExit",
        "crashed Python",
    ]:
        assert cause in rows["crashing.ipynb"]["feedback"]
    assert rows["endless.ipynb"]["feedback"].count("stopped after 3 s") == 3


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("old", "new", "words", "message"),
    [
        ("", "", "a slip", "another seed"),
        ("version 1", "version 2", WORDS, "newer alteach"),
        (r"(questions \w+\.)\w+", r"\1abcdef", WORDS, "wording of Q2 changed"),
    ],
)
def test_another_hand_out_is_refused_and_nothing_written(here, old, new, words, message):
    path = save(here / "in/student-01.ipynb", answer_key(drawn(1)))
    path.write_text(re.sub(old, new, path.read_text()))
    with pytest.raises(HomeworkError, match=message):
        mark.main(["1", "in", "--seed", words])
    assert not (here / "homework").exists()


@pytest.mark.parametrize(
    ("old", "new", "added", "message"),
    [
        ("", "", [], "6 questions, not 5; give the same --add"),
        ("Least confidence.", "A new title.", ["--add", "mine.py"], "other data .* Q6"),
        ("mean_doubt", "renamed", ["--add", "mine.py"], "or names in Q6"),
    ],
)
def test_allow_changed_never_gives_false_zeros(here, old, new, added, message):
    (mine := Path("mine.py")).write_text(RECIPE)
    save(here / "in/student-01.ipynb", answer_key(draw_assignment(4, Seed(WORDS), [mine])))
    mine.write_text(RECIPE.replace(old, new))
    with pytest.raises(HomeworkError, match=message):
        mark.main(["4", "in", "--seed", WORDS, "--allow-changed", *added])


def test_new_wording_leaves_the_data_as_they_were(here):
    stamps = []
    for text in RECIPE, RECIPE.replace("Find the mean", "Work out the mean"):
        Path("mine.py").write_text(text)
        stamps.append(stamp_of(draw_assignment(4, Seed(WORDS), [Path("mine.py")])))
    assert stamps[0].questions != stamps[1].questions
    assert stamps[0].data == stamps[1].data


def test_a_damaged_stamp_gives_way_to_its_copy():
    stamp = stamp_of(drawn(4))
    assert find_stamp(f"# {str(stamp)[:40]}\n<!-- {stamp} -->") == stamp


def test_feedback_points_back_to_the_first_wrong_part_of_the_same_question():
    assignment = draw_assignment(3, Seed("any words"))
    scores = [Score(test, 0, "You gave 1.") for test in hidden_tests(assignment)]
    student = SimpleNamespace(student="student-01", file="a.ipynb")
    second = feedback(assignment, student, Marked(scores)).split("\nQuestion ")[2]
    assert re.findall(r"builds on (\S+),", second) == ["2(a)"] * 3


def test_a_percentage_is_named():
    with pytest.raises(judge.WrongError, match="not a percentage"):
        judge.check_value({"share": 28.1}, "share", 18 / 64, 0.002, {})


def test_the_top_rows_earn_no_marks_as_a_batch():
    (item,) = (t.item for t in drawn(5).tasks if t.item.name == "informative_batch")
    top_rows = item.slips["Those are the top rows. Score the batch as a whole."]
    for call in (call for test in item.tests for call in test.calls):
        assert list(top_rows(*call)) != item.solution(*call)


def test_marks_go_neither_over_old_ones_nor_among_the_submissions(here):
    save(here / "in/student-01.ipynb", hand_out(drawn(1)))
    with pytest.raises(HomeworkError, match="among the submissions"):
        mark.main(["1", ".", "--seed", WORDS])
    (here / "homework/marks-1").mkdir(parents=True)
    (here / "homework/marks-1/marks.csv").write_text("edited")
    with pytest.raises(HomeworkError, match="may hold your edits"):
        mark.main(["1", "in", "--seed", WORDS])
    with pytest.raises(HomeworkError, match="may hold your edits"):
        mark.main(["1", "in", "--seed", WORDS, "--out", "homework/marks-1/marks.csv"])


def test_without_a_seed_a_strong_one_is_offered(here):
    with pytest.raises(HomeworkError, match=r"--seed (\w{5}-){3}\w{5}"):
        hand_out_command.main(["1"])


@pytest.mark.slow
def test_the_manuals_question_is_handed_out_and_marked(here):
    Path("mine.py").write_text(RECIPE)
    options = ["--seed", WORDS, "--add", "mine.py"]
    hand_out_command.main(["III", *options])
    sheet = Path("homework/homework-3.ipynb")
    assert "Question 6: Least confidence" in sheet.read_text("utf-8")
    assert "np.max(P" not in sheet.read_text("utf-8")
    assert Path("homework/keys/.gitignore").read_text() == "*\n"
    answer = "def least_confidence(P):\n    return [1 - max(row) for row in P]"
    save(here / "in/student-01.ipynb", nbformat.read(sheet, 4), q6b=answer)
    mark.main(["3", "in", *options])
    (row,) = table(here / "homework/marks-3").values()
    assert row["marks"] == ["0"] * 5 + ["3", "3"]

    sheet.write_text("edited")
    with pytest.raises(HomeworkError, match="exists, and differs"):
        hand_out_command.main(["3", *options])
    assert sheet.read_text() == "edited"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 - np.max", "1 - np.min", "example expects"),
        pytest.param(
            "def least_confidence(P):\n    return 1",
            "ONE = 1\ndef least_confidence(P):\n    return ONE",
            "NameError: name 'ONE'",
            marks=pytest.mark.slow,
        ),
        ("size=5),)", "size=5)[0],)", r"mine.py.*AxisError"),
        ("size=4", "size=four", r"mine.py, line \d+: NameError"),
        ("(b) ", "", "2 items, but 1 paragraphs"),
        ('"mean_doubt"', '"past_wells"', "`past_wells` is taken"),
        ('"mean_doubt"', '"mean doubt"', "no Python name"),
        ("marks=2", "marks=1.5", "whole number"),
        ("rng.multinomial", "np.random.multinomial", "Draw them from `rng`"),
        ("size=5),)", "size=5))", "needs a comma"),
        ("0.3]]),)", "0.3]]))", "needs a comma"),
        ("mean, marks=2", "mean > 0, marks=2", "number the options"),
        ("mean, marks=2", "np.nan, marks=2", "finite numbers"),
        ("def question", "def make", r"a function `question\(rng\)`"),
        pytest.param(
            'r"""',
            '"""',
            "spoil the maths",
            marks=pytest.mark.filterwarnings("ignore:.*invalid escape"),
        ),
    ],
)
def test_a_faulty_question_is_explained(here, old, new, message):
    assert old in RECIPE
    Path("mine.py").write_text(RECIPE.replace(old, new))
    with pytest.raises(HomeworkError, match=message):
        hand_out_command.main(["1", "--seed", WORDS, "--add", "mine.py"])
    assert not (here / "homework").exists()


@pytest.mark.slow
def test_a_released_submission_keeps_its_marks(here):
    shutil.copytree(RELEASED, here / "in", ignore=shutil.ignore_patterns("*.json"))
    mark.main(["1", "in", "--seed", "the released sample", "--allow-changed"])
    assert table(here / "homework/marks-1")["version-1.ipynb"]["marks"] == [
        "10",
        "10",
        "10",
        "0",
        "0",
        "30",
    ]


@pytest.mark.parametrize("part", TITLES)
def test_a_released_hand_out_keeps_its_data_and_answers(part):
    """If this fails, see "What a later release may change" in docs/homework.md."""
    released = json.loads((RELEASED / "answers.json").read_bytes())[str(part)]
    assignment = drawn(part, "the released sample")
    assert ".".join(stamp_of(assignment).data) == released["data"]
    for item in (task.item for task in assignment.tasks):
        then = released["answers"][item.name]
        if isinstance(item, Function):
            arguments = eval(then["arguments"], {"np": np})
            assert judge.agrees(item.solution(*arguments), then["result"], 1e-6), item.name
        else:
            assert judge.agrees(item.right, then, 1e-6), item.name


@pytest.mark.slow
def test_the_settings_for_jupyterlab_turn_nbgrader_off():
    ask = (
        "from jupyter_server.serverapp import ServerApp as App; app = App();"
        "app.find_server_extensions();"
        "from jupyterlab_server.config import get_static_page_config as page;"
        "print([n for n, on in app.jpserver_extensions.items() if on and 'nbgrader' in n],"
        " page(level='all')['disabledExtensions']['@jupyter/nbgrader'])"
    )
    settings = {"JUPYTER_CONFIG_PATH": str(ROOT / "course/homework/without_menus")}
    said = subprocess.check_output(
        [sys.executable, "-c", ask], env=os.environ | settings, text=True
    )
    assert said.strip() == "[] True"
