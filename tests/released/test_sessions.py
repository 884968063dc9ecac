"""Sessions that the release saved, under pandas 2, go on as they would have there.

Those of version 1 were saved after five answers, in the middle of a batch. asked.json has
what the release went on to ask.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic
from alteach.strategies import Comb, Exp3Master, LogisticBound, Simple

pytestmark = pytest.mark.filterwarnings("error")

FOLDER = Path(__file__).parent / "sessions"
X = np.sin(np.arange(60.0) ** 2).reshape(30, 2).round(3)
Y = X.sum(axis=1) > 0
DAYS = [f"2021-01-{day:02}" for day in np.argsort(X[:, 0]) + 1]


def gaps(every, gap):
    return [gap if row % every == 0 else "word" for row in range(30)]


def by_index(frame):
    return X[frame.index]


TABLE = Learner(make_pipeline(FunctionTransformer(by_index), KernelSVM()), Simple(), 3)
CASES = {
    "default": (X, Learner(KernelSVM(), batch_size=3, buffer=2)),
    "masters": (X, Learner(KernelSVM(), Exp3Master([Comb(), Comb(beta=10)]), 3)),
    "sparse": (sparse.csr_array(X), Learner(Logistic(), LogisticBound(), 3)),
    "none": (pd.DataFrame({"a": gaps(4, None), "x": X[:, 0]}), TABLE),
    "none-and-nan": (pd.DataFrame({"a": gaps(4, None), "b": gaps(5, np.nan)}), TABLE),
    "dates": (pd.DataFrame({"day": pd.to_datetime(DAYS)}), TABLE),
}


def answer(session, count):
    for _ in range(count):
        session.tell(row := session.ask()[0], Y[row])
    return list(session.labels)


@pytest.mark.parametrize("name", CASES)
def test_it_resumes_and_can_be_undone(name):
    asked = json.loads((FOLDER / "asked.json").read_text())[name]
    session = Session.load(FOLDER / f"{name}.json", *CASES[name])
    assert session.labels == {row: Y[row] for row in asked[:7]}
    session.undo()
    session.undo()
    assert answer(session, 9) == asked


@pytest.mark.parametrize("name", ["none", "dates"])
def test_other_values_are_still_refused(name):
    with pytest.raises(ValueError, match="saved for other data"):
        Session.load(FOLDER / f"{name}.json", CASES[name][0][::-1], TABLE)


def test_what_is_saved_now_does_not_depend_on_how_pandas_holds_it(tmp_path):
    def digest(column):
        (tmp_path / "s.json").unlink(missing_ok=True)
        Session(pd.DataFrame({"a": column}), TABLE).save(tmp_path / "s.json")
        return json.loads((tmp_path / "s.json").read_text())["pool"]["sha256"]

    texts = (pd.Series(gaps(4, gap), dtype=object) for gap in (None, np.nan, pd.NA))
    assert len(set(map(digest, texts))) == 1
    assert len({digest(pd.to_datetime(DAYS).as_unit(unit)) for unit in ("s", "ns")}) == 1


@pytest.mark.parametrize("name", CASES)
def test_version_1_goes_on_as_version_2_with_nothing_lost(name, tmp_path):
    old = json.loads((FOLDER / f"{name}.json").read_text())
    path = Path(shutil.copy(FOLDER / f"{name}.json", tmp_path))
    session = Session(*CASES[name], autosave=path)
    session.relabel(old["rows"][0], not old["labels"][0])
    Session(*CASES[name], autosave=path).undo()
    new = json.loads(path.read_text())
    assert (old["version"], new["version"]) == (1, 2)
    for field in ("seed", "strategy", "rows", "labels", "skipped"):
        assert new[field] == old[field]
    for was, now in zip(old["history"], new["history"], strict=True):
        assert was.items() <= now.items()


def test_version_2_opens_with_its_sheet_still_out():
    session = Session.load(FOLDER / "version-2.json", X, Learner(KernelSVM(), Comb(), 3))
    assert list(session.labels) == [16, 12, 17, 13, 3, 15, 22, 11, 7]
    assert (session.classes, session.holdout.tolist()) == (["low", "high"], [16, 12, 17, 4])
    assert (session.skipped, session.handed_out) == ([10], [1, 19, 9, 8])
    returned = session.take_back(FOLDER / "version-2.csv")
    assert returned.labels == dict.fromkeys([1, 19, 9], "low")
    assert session.ask().tolist() == [23, 6, 5]
    assert session.strategy.weights == pytest.approx([0.3948, 0.3366, 0.2686], abs=1e-4)
    assert session.labels[3] == "high"
    for _ in ("take_back", "hand_out", "relabel"):
        session.undo()
    assert (session.labels[3], session.handed_out) == ("low", [])
