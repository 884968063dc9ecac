"""The contest's command, on a class that makes every mistake at once."""

import csv
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from alteach import Folds, Learner, compare, datasets, deficiency
from alteach.models import KernelSVM
from alteach.strategies import KFF, Random
from course.contest.__main__ import main
from course.contest.entries import Entry
from course.contest.limits import Limits, Meter
from course.contest.reference import RANDOM_RUNS
from course.contest.sets import NEW, Draw
from course.contest.supervisor import supervise

ROOT = Path(__file__).parents[2]
SEED = "--quiet märmalade 42"
DRAW = Draw.of(SEED, ["xor", "banana"], 2)
SIMPLE = "def score(state):\n    return -abs(state.model.decision(state.unlabelled))\n"
MIXED = """def score(state):
    gaps = state.model.space.squared_gaps(state.labelled)[state.unlabelled]
    return gaps * state.rng.random(len(gaps))
"""
STRAY = """import pathlib, subprocess, sys
nap = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
child = subprocess.Popen(nap, start_new_session={detached})
pathlib.Path(__file__).with_suffix(".pid").write_text(str(child.pid))
"""
FINISHERS = {
    "Élève 01.py": f"\ufeff# γ\n{MIXED}\nprint(race(score))\n".replace("\n", "\r\n"),
    "numpy.py": f"{SIMPLE}\nreveal(score, guess)\n" + STRAY.format(detached=True),
    "=1+1/random.py": "def doubt(state):\n    return abs(state.model.decision(state.unlabelled))\n",
    "=1+1/entry.py": """import sys
sys.modules.pop("random")
import random
random.Random
from weights import SIGN
def score(state):
    print("noise" * 100_000)
    return SIGN * abs(state.model.decision(state.unlabelled))
""",
    "=1+1/weights.py": "SIGN = -1\n",
    "007.py": "from alteach.exercises import race\n"
    + SIMPLE.replace("score", "mine")
    + "race(mine, 'no such set')\n",
}
# The body of `score`, from line 3; what the row must say; and whether it can name that line.
FAULTS = {
    "syntax": ("return (1 +* 2)", "SyntaxError", True),
    "raises": ("raise KeyError('<b>')", "KeyError: '<b>'", True),
    "shape": ("return state.X[:, 0]", "scored the whole pool", False),
    "nan": ("return np.nan * state.unlabelled", "every score is NaN", False),
    "endless": ("while True: print('more')", "too slow, or never ends", True),
    "asleep": ("time.sleep(600)", "It sleeps", True),
    "asks": ("input()", "calls input()", True),
    "exits": ("sys.exit(0)", "calls exit()", True),
    "vanishes": ("os._exit(0)", "ended Python", True),
    "crashes": ("faulthandler._sigsegv()", "crashed", True),
}
if sys.platform == "linux":
    FAULTS["grabs"] = ("np.empty(10**9)", "400 MB", True)


def command(*arguments):
    return {
        "args": [sys.executable, "-P", "-m", "course.contest", *arguments],
        "env": os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        "encoding": "utf-8",
    }


def is_running(pid_file):
    """Whether a process is still alive after it has had time to die."""
    for _ in range(100):
        try:
            if psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
        time.sleep(0.1)
    return True


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contest")
    files = FINISHERS | {"report.pdf": "", "nothing.py": "x = 1\n"}
    for name, (body, _, _) in FAULTS.items():
        files[f"{name}.py"] = (
            f"import faulthandler, os, sys, time\ndef score(state):\n {body}\n"
        )
    files["crashes.py"] += STRAY.format(detached=False)
    late = f"1 // (state.seed != {DRAW.pools()[3][1].seed})"
    files["late.py"] = f"def score(state):\n    return state.unlabelled + {late}\n"
    files["meddles.py"] = (
        f"import alteach.exercises.capstone.run as r\nr.BUDGET = 3\n{SIMPLE}"
    )
    (folder / "=1+1").mkdir()
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    options = "--sets", "xor", "banana", "--folds=2", "--seconds=15", "--memory=400"
    ran = subprocess.run(
        **command(".", f"--seed={SEED}", "--jobs=2", *options),
        cwd=folder,
        capture_output=True,
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    with (folder / "leaderboard.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    return SimpleNamespace(folder=folder, printed=ran.stdout, rows=rows)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_its_own_row_which_says_why_and_where(contest, name):
    body, cause, has_line = FAULTS[name]
    row = contest.rows[name]
    assert (row["status"], row["rank"], row["deficiency"]) == ("did not finish", "", "")
    assert cause in row["fault"]
    assert (f"line 3: {body})" in row["fault"]) == has_line
    assert f"{name}: did not finish. {row['fault']}" in contest.printed


def test_an_entry_that_fills_its_memory_bit_by_bit_is_stopped(tmp_path):
    # Not in the class: fresh memory can be so slow to fill that the time would run out first.
    path = tmp_path / "a.py"
    body = "held = [np.ones(10**7) for _ in range(6)]; time.sleep(99)"
    path.write_text(f"import time\ndef score(state):\n {body}\n")
    fault = supervise(Entry("", path, ""), DRAW.pools(), Limits(300, 400), Event()).fault
    assert "400 MB" in fault.cause
    assert (fault.place, fault.line) == ("XOR, fold 1, line 3", body)


def test_a_fault_names_its_fold_and_a_file_with_no_function_is_told_so(contest):
    assert "(Banana, fold 2, line 2: return" in contest.rows["late"]["fault"]
    assert "def score(state)" in contest.rows["nothing"]["fault"]


def test_queries_that_cannot_be_scored_cost_one_row(contest):
    assert "could not be scored" in contest.rows["meddles"]["fault"]


def test_the_rest_finish_and_their_names_stay_text_in_a_spreadsheet(contest):
    finished = {name for name, row in contest.rows.items() if row["status"] == "finished"}
    assert finished == {"Élève 01", "numpy", "'=1+1", "'007"}
    assert "`mine`" in contest.rows["'007"]["notes"]


def test_identical_entries_share_a_rank_and_are_named(contest):
    assert contest.rows["SIMPLE"]["identical_to"] == "'007; =1+1; numpy"
    assert len({contest.rows[name]["rank"] for name in ("numpy", "'=1+1", "'007")}) == 1
    assert contest.rows["Élève 01"]["identical_to"] == ""


def test_the_numbers_are_those_of_compare_on_the_same_folds(contest):
    names = {"np": np}
    exec(MIXED, names)
    expected = {"Élève 01": [], "KFF": []}
    for name, gamma in [("xor", 5), ("banana", "scale")]:
        data, model = datasets.load(name), KernelSVM(gamma)
        folds = [
            replace(fold, X_test=fold.X_test[:1000], y_test=fold.y_test[:1000])
            for fold in Folds(data.X, data.y, 2, pool_size=400, seed=DRAW.seed)
        ]
        ours = {"Élève 01": Learner(model, names["score"]), "KFF": Learner(model, KFF())}
        active = compare(folds, ours, 30, progress=False).accuracy
        reruns = [replace(f, seed=f.seed + n) for f in folds for n in range(RANDOM_RUNS)]
        random = compare(reruns, {"Random": Learner(model, Random())}, 30, progress=False)
        curves = random.accuracy["Random"][:, 1:], random.ceiling["Random"]
        for who, values in expected.items():
            values.append(deficiency(active[who][:, 1:], *curves))
            assert float(contest.rows[who][name]) == pytest.approx(values[-1], abs=1e-4)
    for who, values in expected.items():
        mean = float(contest.rows[who]["deficiency"])
        assert mean == pytest.approx(np.mean(values), abs=1e-4)


def test_it_warns_names_what_it_leaves_out_and_keeps_the_seed(contest):
    assert "no sandbox" in contest.printed
    assert "Left out report.pdf" in contest.printed
    assert "noise" not in contest.printed
    written = [path.read_text("utf-8") for path in contest.folder.glob("leaderboard.*")]
    assert len(written) == 2
    for text in [contest.printed, *written]:
        assert not re.search(f"märmalade|{DRAW.seed}", text)


def test_no_stray_process_or_file_is_left(contest):
    assert not is_running(contest.folder / "numpy.pid")
    if sys.platform != "win32":  # which cannot trace the orphans of a quick crash
        assert not is_running(contest.folder / "crashes.pid")
    assert not list(contest.folder.rglob("__pycache__"))


def test_the_new_sets_are_as_the_capstone_promises():
    widths = sorted(datasets.load(problem.name).X.shape[1] for problem in NEW)
    promise = f"three other sets, which have from {widths[0]} to {widths[-1]} features"
    assert len(widths) == 3
    assert promise in (ROOT / "book/capstone.ipynb").read_text("utf-8")


def test_an_entry_is_given_no_test_row():
    for _, split in DRAW.pools():
        np.testing.assert_array_equal(split.X_test, split.X[:2])
        np.testing.assert_array_equal(split.y_test, split.y[:2])


def test_the_seed_alone_decides_even_for_an_entry_with_its_own_random_numbers(tmp_path):
    path = tmp_path / "entry.py"
    path.write_text("""import random
rng = np.random.default_rng()
def score(state):
    n = len(state.unlabelled)
    noise = np.random.rand(n) + rng.random(n) + np.random.default_rng().random(n)
    return np.roll(noise, random.randrange(n) + hash("text") % n)
""")
    first, again = (
        supervise(Entry("", path, ""), DRAW.pools(), Limits(30, 1024), Event())
        for _ in "12"
    )
    assert len(first.queries) == 4
    assert first.queries == again.queries
    other = Draw.of(f"{SEED}!", ["xor"], 2)
    assert not np.array_equal(other.pools()[0][1].X, DRAW.pools()[0][1].X)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_the_contest_leaves_nothing_running(tmp_path, name):
    own = "import os\npathlib.Path(__file__ + '.pid').write_text(str(os.getpid()))\n"
    code = STRAY.format(detached=True) + own + "import time\ntime.sleep(600)\n"
    (tmp_path / "a.py").write_text(code)
    started = command(".", "--seed=s", "--sets=xor", "--seconds=900")
    started["env"]["TMPDIR"] = str(tmp_path)
    with subprocess.Popen(
        **started,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        # A job in the background inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(path.read_text() for path in tmp_path.glob("a.py.pid")):
            assert process.poll() is None
            time.sleep(0.1)
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1]
    assert not is_running(tmp_path / "a.py.pid")
    assert not is_running(tmp_path / "a.pid")
    assert not (tmp_path / "leaderboard.html").exists()


@pytest.mark.parametrize(
    ("working", "waiting", "clock", "memory", "done", "verdict"),
    [
        (5.9, 0, 100, 2**30, 0, None),  # a busy machine costs it nothing
        (6.1, 0, 7, 0, 0, "too slow"),
        (14.9, 0, 15, 0, 45, None),
        (29.9, 0, 30, 0, 89, None),
        (30.1, 0, 31, 0, 89, "too slow"),
        (1, 6, 7, 0, 0, "sleeps"),
        (20, 0, 301, 0, 80, "on the clock"),
        (0, 0, 0, 2**30 + 1, 0, "1024 MB"),
    ],
)
def test_the_limits(working, waiting, clock, memory, done, verdict):
    used = SimpleNamespace(working=working, waiting=waiting, clock=clock, memory=memory)
    excess = Meter.excess(used, Limits(30, 1024), done, 90)
    assert excess is None if verdict is None else verdict in excess


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--help"], "no sandbox"),
        (["."], "required: --seed"),
        ([".", "--seed", " "], "--seed is empty"),
        (["absent", "--seed", "s"], "not a folder"),
        ([".", "--seed", "s"], "holds no entry"),
        ([".", "--seed", "s", "--out", "marks.csv"], "must name a page"),
        ([".", "--seed", "s", "--folds", "1"], "give 2 or more"),
        ([".", "--seed", "s", "--seconds", "nan"], "give 1 or more"),
    ],
)
def test_a_wrong_command_is_explained(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main(arguments)
    assert message in " ".join("".join(capsys.readouterr()).split())
    assert not list(tmp_path.iterdir())
