"""Every step of a job, in a random order, against a plain ledger and a reopened twin."""

import json
import os
import shutil
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pytest

from alteach import Learner, Session, strategies
from alteach.core import Strategy
from alteach.models import KernelSVM

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(150, 2)).round(3)
Y = np.where(X[:, 0] > X[:, 1] ** 2 - 1, "in", "out")
OTHER = {"in": "out", "out": "in"}
EXPORTED = [getattr(strategies, name) for name in strategies.__all__]
STRATEGIES = [s() for s in EXPORTED if isinstance(s, type) and issubclass(s, Strategy)]


@dataclass(frozen=True)
class Ledger:
    labels: dict = field(default_factory=dict)
    skipped: frozenset = frozenset()
    out: frozenset = frozenset()

    @classmethod
    def of(cls, session):
        return cls(
            session.labels, frozenset(session.skipped), frozenset(session.handed_out)
        )

    def told(self, rows):
        new = {int(row): str(Y[row]) for row in rows}
        return Ledger(self.labels | new, self.skipped - set(new), self.out - set(new))


class Clerk:
    """Takes steps on a session, and keeps its own account of what they should do."""

    def __init__(self, folder, learner):
        self.folder, self.learner, self.size, self.sheets = folder, learner, 90, []
        options = {"classes": ["in", "out"], "holdout": 10, "autosave": folder / "s.json"}
        self.session, self.past = Session(X[:90], learner, **options), [Ledger()]

    def tell(self):
        rows = self.session.ask(3)[:2]
        self.session.tell(rows, Y[rows])
        self.past.append(self.past[-1].told(rows))

    def test(self):
        rows = [row for row in self.session.holdout if row not in self.past[-1].labels][:1]
        self.session.tell(rows, Y[rows])
        self.past += [self.past[-1].told(rows)] * len(rows)

    def skip(self):
        self.session.skip(row := self.session.ask()[0])
        self.past.append(replace(self.past[-1], skipped=self.past[-1].skipped | {row}))

    def relabel(self):
        for row, label in list(self.past[-1].labels.items())[-1:]:
            self.session.relabel(row, OTHER[label])
            labels = self.past[-1].labels | {row: OTHER[label]}
            self.past.append(replace(self.past[-1], labels=labels))

    def undo(self):
        if len(self.past) > 1:
            self.session.undo()
            self.past.pop()
            self.sheets = [
                (p, rows) for p, rows in self.sheets if rows <= self.past[-1].out
            ]

    def add_rows(self):
        self.session.add_rows(X[self.size : self.size + 5])
        self.size += 5

    def hand_out(self):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.csv"
        rows = set(self.session.hand_out(path, 4).tolist())
        now = self.past[-1]
        assert not rows & {*now.labels, *now.skipped, *now.out, *self.session.holdout}
        self.sheets.append((path, rows))
        self.past.append(replace(now, out=now.out | rows))

    def take_back(self):
        if self.sheets:
            path, rows = self.sheets.pop(0)
            sheet = pd.read_csv(path).sort_values("row")
            filled = sheet["row"][:3].tolist()
            sheet.assign(label=[*Y[filled], ""]).to_csv(path, index=False)
            self.session.take_back(path)
            then = self.past[-1].told(filled)
            self.past.append(replace(then, out=then.out - rows))


STEPS = ["tell", "test", "skip", "relabel", "add_rows", "hand_out", "take_back", "undo"]


@pytest.mark.parametrize("at", range(len(STRATEGIES)), ids=lambda at: STRATEGIES[at].name)
def test_a_reopened_job_is_the_same_job(at, tmp_path):
    learner = Learner(KernelSVM(gamma="scale"), STRATEGIES[at], buffer=at % 2)
    clerk = Clerk(tmp_path, learner)
    for step in ["tell"] * 3 + np.random.default_rng(at).permutation(STEPS * 3).tolist():
        getattr(clerk, step)()
        twin = Session.load(tmp_path / "s.json", X[: clerk.size], learner)
        assert Ledger.of(clerk.session) == Ledger.of(twin) == clerk.past[-1], step
        assert twin.ask().tolist() == clerk.session.ask().tolist(), step
        assert twin.strategy.memory == clerk.session.strategy.memory
    for ledger in clerk.past[-2:-20:-1]:
        twin.undo()
        assert Ledger.of(twin) == ledger


def test_comb_learns_from_a_sheet_as_from_the_same_batch_told(tmp_path):
    learner, start = Learner(KernelSVM(), strategies.Comb()), dict(enumerate(Y[:10]))
    by_hand = Session(X, learner, start)
    rows = np.sort(by_hand.ask(5))
    by_hand.tell(rows, Y[rows])
    Session(X, learner, start, autosave=tmp_path / "s.json").hand_out(tmp_path / "b.csv", 5)
    sheet = pd.read_csv(tmp_path / "b.csv")
    sheet.assign(label=Y[sheet["row"]]).to_csv(tmp_path / "b.csv", index=False)
    by_sheet = Session(X, learner, autosave=tmp_path / "s.json")
    by_sheet.take_back(tmp_path / "b.csv")
    assert by_sheet.strategy.memory == by_hand.strategy.memory != learner.strategy.memory


def test_a_crash_in_any_step_leaves_the_job_as_before_it_or_after(tmp_path, monkeypatch):
    (live := tmp_path / "live").mkdir()
    clerk, wrecks = Clerk(live, Learner(KernelSVM())), []

    def copy_the_disk(_):  # just before each file is replaced, and just after
        dead_lock = shutil.ignore_patterns("*.lock")  # test_saving.py kills a real process
        wrecks.append(shutil.copytree(live, tmp_path / str(len(wrecks)), ignore=dead_lock))

    monkeypatch.setattr(os, "fsync", copy_the_disk)
    for step in STEPS:
        before, first = (clerk.size, clerk.past[-1]), len(wrecks)
        getattr(clerk, step)()
        after, found = (clerk.size, clerk.past[-1]), []
        for path in (wreck / "s.json" for wreck in wrecks[first:]):
            size = json.loads(path.read_text())["pool"]["size"]
            found.append((size, Ledger.of(Session.load(path, X[:size], clerk.learner))))
        assert found[0] == before, step
        assert all(each in (before, after) for each in found), step


def test_a_sheet_frees_its_own_blank_rows_and_no_others(tmp_path):
    session = Session(X, Learner(KernelSVM()), classes=["in", "out"])
    old, new, other, pasted = (tmp_path / f"{name}.csv" for name in "abcd")
    session.hand_out(old, rows=[1, 2, 3, 4])
    pd.read_csv(old).assign(label=["in", "", "", ""]).to_csv(old, index=False)
    session.take_back(old)
    session.hand_out(new, rows=[2, 3])
    session.hand_out(other, rows=[4, 5])
    session.take_back(old)
    assert session.handed_out == [2, 3, 4, 5]
    pd.concat([pd.read_csv(new)[:1], pd.read_csv(other)[1:]]).to_csv(pasted, index=False)
    session.take_back(pasted)
    assert session.handed_out == []
