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
        ("import absent", "error", "This needs the module 'absent'"),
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


@pytest.mark.parametrize(("code", "verdict"), [(RIGHT, "correct"), (WRONG, "not yet")])
def test_an_answer_that_ends_with_the_calls_is_judged_and_drawn_once(code, verdict):
    assert run("\n".join([code, *CALLS]), CALLS) == run(code, CALLS)
    assert run(code, CALLS)["verdict"] == verdict


def test_races_on_single_problems_take_the_place_of_the_whole_race():
    races = "race(score, 'image')\nrace(\n    score, 'xor'\n)\n# race(score)"
    code = f"def score(state): return state.unlabelled\n{races}"
    pictures = run(code, ["race(score)"])["pictures"]
    assert [each["sentence"].split(",")[0] for each in pictures] == ["On Image", "On XOR"]


def test_the_box_above_is_not_raced_again():
    report = run("", [], above="def score(state): 1 / 0\nrace(score)")
    assert report["verdict"] == "correct"


@pytest.mark.parametrize(
    "slip",
    [
        "np.random.default_rng = 0",
        "del np.linalg.norm",
        "np.seterr(all='raise'); np.set_printoptions(precision=1)",
        "import sys; sys.stdout = None; exit()",
        "from alteach.exercises import checking; checking.import_module = None",
    ],
)
def test_a_slip_does_not_spoil_the_next_run(slip, capsys):
    run(slip, CALLS)
    code = f"{RIGHT}\nnp.random.default_rng(0)\nnp.array([0.125, 1e-200]) ** 2"
    assert run(code, CALLS)["verdict"] == "correct"
    assert capsys.readouterr().out == "array([0.015625, 0.      ])\n"
