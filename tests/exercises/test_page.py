"""What an exercise box reports, tried in an ordinary Python."""

import json

import pytest

from alteach.exercises.page import run, run_json

CALLS = ['check("5.2", farthest_first)', 'watch("5.2", farthest_first)']
RIGHT = """def farthest_first(X, first, count):
    rows = [first]
    while len(rows) < count:
        rows.append(np.linalg.norm(X[rows, None] - X, axis=2).min(0).argmax())
    return rows
"""
WRONG = "def farthest_first(X, first, count): return [first] * count"


def test_a_right_answer_is_drawn_and_nothing_is_printed_for_it(capsys):
    report = run(RIGHT, CALLS)
    assert (report["verdict"], len(report["pictures"])) == ("correct", 1)
    assert capsys.readouterr().out == ""


def test_a_wrong_answer_is_reported_before_it_is_drawn():
    heard = []
    request = json.dumps({"code": WRONG, "calls": CALLS})
    report = json.loads(run_json(request, lambda early: heard.append(json.loads(early))))
    assert report["message"].startswith("Not yet: ")
    assert heard == [report | {"pictures": []}]
    assert len(report["pictures"]) == 1


def test_a_traceback_has_the_students_lines_and_no_others():
    code = "def helper(X):\n    np.linalg.inv(X)\ndef farthest_first(X, *_):\n    helper(X)"
    lines = run(code, CALLS)["message"].splitlines()
    assert [line for line in lines if "^" not in line][:-1] == [
        "In your code, line 4, in farthest_first",
        "    helper(X)",
        "In your code, line 2, in helper",
        "    np.linalg.inv(X)",
    ]
    assert "LinAlgError" in lines[-1]


@pytest.mark.parametrize(
    ("code", "verdict", "said"),
    [
        ("", "not yet", "Not yet: Your code must define farthest_first"),
        ("x = 1\ndef f(:", "error", "In your code, line 2\n    def f(:"),
        ("def farthest_first(X): 1", "error", "Compare your function's arguments"),
        ("input()", "error", "input() does not work in the page"),
        ("import absent", "error", "The page has no module 'absent'"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("raise ValueError('x' * 10**6)", "error", "ValueError: xxx"),
        ("def f(): g()\ndef g(): f()\nf()", "error", "RecursionError"),
        (f"{WRONG}\ncheck = watch = print", "not yet", "is farthest"),
    ],
)
def test_a_fault_gets_a_short_message(code, verdict, said):
    report = run(code, CALLS)
    assert (report["verdict"], said in report["message"]) == (verdict, True), report
    assert len(report["message"]) < 2_200


def test_a_run_forgets_the_one_before_but_knows_the_box_above():
    assert run(RIGHT, CALLS)["verdict"] == "correct"
    assert run("", CALLS)["verdict"] == "not yet"
    assert run("", CALLS, above=RIGHT)["verdict"] == "correct"
    assert run("", CALLS, above="1 / 0")["message"].startswith("In the box above, line 1\n")


def test_the_last_lines_value_and_the_students_warnings_are_shown_at_every_run(capsys):
    for _ in range(2):
        run("np.log(np.zeros(1))", [])
        warning, value = capsys.readouterr().out.splitlines()
        assert warning == "Warning in your code, line 1: divide by zero encountered in log"
        assert value == "array([-inf])"


def test_a_pasted_solution_with_its_own_calls_is_drawn_once():
    assert len(run(RIGHT + "\n".join(CALLS), CALLS)["pictures"]) == 1


def test_a_race_on_one_problem_takes_the_place_of_the_whole_race():
    code = "def score(state): return state.unlabelled\nrace(score, 'image')\n"
    (picture,) = run(code, ["race(score)"])["pictures"]
    assert picture["sentence"].startswith("On Image")
