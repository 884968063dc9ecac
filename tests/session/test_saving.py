"""Never lose a label. Resuming with every strategy is in tests/test_contract.py."""

import errno
import inspect
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from filelock import SoftFileLock

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic
from alteach.strategies import Comb, Simple

X = np.array([(u, v) for v, u in product(range(6), repeat=2)]) / 5
Y = np.where(X.sum(axis=1) > 1.1, "high", "low")
START = {0: "low", 35: "high"}
COMB = Learner(KernelSVM(), Comb(), batch_size=3)


def answer(session, count):
    for _ in range(count):
        row = session.ask()[0]
        session.tell(row, Y[row])
    return list(session.labels.items())


@pytest.fixture
def path(tmp_path):
    """A saved session in the middle of its second batch."""
    answer(Session(X, COMB, START, seed=3, autosave=tmp_path / "s.json"), 4)
    return tmp_path / "s.json"


CHILD = f"""
import os, sys
import numpy as np
from alteach import Learner, Session
from alteach.models import KernelSVM
from alteach.strategies import Comb
X, Y = np.array({X.tolist()}), np.array({Y.tolist()})
{inspect.getsource(answer)}
learner = Learner(KernelSVM(), Comb(), batch_size=3)
session = Session(X, learner, {START}, seed=3, autosave=sys.argv[1])
answer(session, 4)
os.fsync = lambda _: (print("writing", flush=True), sys.stdin.read())
answer(session, 1)
"""


def test_a_process_killed_while_it_writes_loses_no_confirmed_label(tmp_path):
    command, pipe = [sys.executable, "-c", CHILD, tmp_path / "s.json"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as child:
        assert child.stdout.readline() == "writing\n"
        child.kill()
    steady = Session(X, COMB, START, seed=3)
    resumed = Session(X, COMB, autosave=tmp_path / "s.json")
    assert answer(resumed, 0) == answer(steady, 4)
    assert len(resumed.ask()) == 2
    assert answer(resumed, 10) == answer(steady, 10)
    np.testing.assert_allclose(resumed.strategy.weights, steady.strategy.weights)


def test_skips_and_undo_are_saved_too(path):
    session = Session(X, COMB, autosave=path)
    asked = session.ask().tolist()
    session.skip(asked[0])
    reopened = Session(X, COMB, autosave=path)
    assert (reopened.skipped, reopened.ask().tolist()) == (asked[:1], asked[1:])
    reopened.undo()
    assert Session.load(path, X, COMB).ask().tolist() == asked


def test_version_1_is_still_read():
    session = Session.load(Path(__file__).parent / "fixtures" / "version-1.json", X, COMB)
    assert session.labels == START | {5: "low", 30: "low", 15: "low", 29: "high"}
    assert (session.skipped, session.ask().tolist()) == ([34], [28])
    assert session.strategy.last_reward == pytest.approx(0.5703, abs=1e-4)
    session.undo()
    assert session.ask().tolist() == [29, 28]
    session.tell([29, 28], ["high", "high"])
    assert session.state.round == 2


def rewritten(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged.*not whole JSON"),
        (lambda text: "", "damaged"),
        (lambda text: "[1, 2]", "not a saved session"),
        (lambda text: text.replace('"low"', '"lov"', 1), "checksum"),
        (lambda text: text.replace('"memo": {', '"memo": {"x": 1, '), "checksum"),
        (rewritten(history=None), "checksum"),
        (rewritten(version="one"), "no version"),
        (rewritten(version=3), "version 3, newer.*Upgrade"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(path, spoil, message):
    path.write_text(content := spoil(path.read_text()))
    with pytest.raises(ValueError, match=message):
        Session.load(path, X, COMB)
    with pytest.raises(ValueError, match=message):
        Session(X, COMB, START, autosave=path)
    assert path.read_text() == content


def test_layout_is_not_damage(path):
    labels = Session.read_labels(path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True))
    assert Session.load(path, X, COMB).labels == labels


@pytest.mark.parametrize("other", [X[::-1], X[:-1], X + 1e-9 * (X == 1)])
def test_other_data_is_refused_and_the_file_left_alone(path, other):
    content = path.read_bytes()
    with pytest.raises(ValueError, match=r"other data.*read_labels"):
        Session(other, COMB, autosave=path)
    assert path.read_bytes() == content


def test_the_labels_can_always_be_recovered(path):
    labels = dict(answer(Session(X, COMB, START, seed=3), 4))
    with pytest.warns(UserWarning, match="keeps every label"):
        other = Session.load(path, pd.DataFrame(X), Learner(Logistic(), Simple()))
    assert other.labels == labels
    assert len(answer(other, 1)) == 7
    path.write_text(rewritten(history="lost", pool=None)(path.read_text()))
    assert Session.read_labels(path) == labels


def test_running_the_same_cell_again_keeps_the_labels(path):
    assert len(Session(X, COMB, START, autosave=path).labels) == 6
    with pytest.raises(ValueError, match="row 0 the label 'high'"):
        Session(X, COMB, {0: "high"}, autosave=path)


def test_a_stale_session_cannot_overwrite_newer_labels(path):
    stale, newer = (Session(X, COMB, autosave=path) for _ in range(2))
    answer(newer, 2)
    with pytest.raises(RuntimeError, match="Another session has changed"):
        answer(stale, 1)
    assert Session.read_labels(path) == newer.labels


def test_save_keeps_a_copy_of_labels_that_it_would_destroy(path):
    labels = Session.read_labels(path)
    with pytest.warns(UserWarning, match="kept as s-replaced.json"):
        Session(X, COMB, START).save(path)
    assert Session.read_labels(path) == START
    assert Session.read_labels(path.with_name("s-replaced.json")) == labels


def test_an_answer_that_cannot_be_written_does_not_count(path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    session, twin = Session(X, COMB, autosave=path), Session.load(path, X, COMB)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="nothing was recorded"):
            answer(session, 1)
    assert session.labels == Session.read_labels(path) == twin.labels
    assert list(path.parent.iterdir()) == [path]
    assert answer(session, 4) == answer(twin, 4)


def test_a_path_that_cannot_be_written_fails_before_any_label(tmp_path):
    with pytest.raises(FileNotFoundError, match="Create it first"):
        Session(X, COMB, autosave=tmp_path / "nowhere" / "s.json")


def test_a_disk_without_flock_can_be_saved_to(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    if os.name == "posix":
        monkeypatch.setattr("fcntl.flock", unsupported)
    answer(Session(X, COMB, START, autosave=tmp_path / "s.json"), 1)
    assert len(Session.read_labels(tmp_path / "s.json")) == 3


def test_a_session_waits_for_another_that_is_writing(path, monkeypatch):
    monkeypatch.setattr("alteach.session.file.PATIENCE", 0.05)
    session, failures = Session(X, COMB, autosave=path), ThreadPoolExecutor(1)
    with failures, SoftFileLock(path.with_name(".s.json.lock")):
        error = failures.submit(answer, session, 1).exception()
    assert "Another session has been writing" in str(error)
    assert len(answer(session, 1)) == 7


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    session = Session(X, COMB, START, autosave="~/s.json")
    session.export("~/out.csv")
    assert Session.read_labels("~/s.json") == Session.load("~/s.json", X, COMB).labels
    assert {p.name for p in tmp_path.iterdir()} == {"s.json", "out.csv"}
