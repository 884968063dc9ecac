"""Asking for a count, correcting labels, and adding rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from alteach import Learner, Session
from alteach.models import KernelSVM, Logistic
from alteach.strategies import Random

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(60, 2))
Y = np.where(X[:, 0] > 0, "east", "west")
LEARNER = Learner(KernelSVM())
_BLANK = FunctionTransformer(lambda data: np.zeros((np.shape(data)[0], 1)))
READER = Learner(
    make_pipeline(_BLANK, KernelSVM(kernel="linear")), Random()
)  # reads anything
START = dict(enumerate(Y[:10].tolist()))


def test_a_count_gives_the_batch_that_a_learner_of_that_size_would():
    session = Session(X, LEARNER, START)
    session.ask()
    batch = Session(X, Learner(KernelSVM(), batch_size=7), START).ask().tolist()
    assert session.ask(7).tolist() == session.ask(7).tolist() == batch
    assert session.ask(3).tolist() == batch[:3]
    session.tell(batch[:2], Y[batch[:2]])
    assert session.ask().tolist() == batch[2:]
    assert len(session.ask(7)) == 7
    assert len(session.ask(1000)) == 48
    with pytest.raises(ValueError, match="count must be a whole number"):
        session.ask(0)


def test_a_correction_retrains_the_model_and_can_be_undone():
    session = Session(X, LEARNER, START)
    before = session.model.decision_new(X)
    session.relabel(3, "a longer name")
    session.relabel([3, 4], ["north", "north"])
    session.relabel(4, "north")  # no change, so no step
    fresh = Session(X, LEARNER, START | {3: "north", 4: "north"})
    assert list(session.labels.items()) == list(fresh.labels.items())
    np.testing.assert_allclose(session.model.decision_new(X), fresh.model.decision_new(X))
    session.undo()
    assert session.labels == START | {3: "a longer name"}
    session.undo()
    np.testing.assert_allclose(session.model.decision_new(X), before)
    with pytest.raises(ValueError, match="Row 20 has no label to change"):
        session.relabel([3, 20], ["west", "west"])
    assert (session.labels, session.can_undo) == (START, False)


def test_doubts_match_scikit_learns_cross_validation():
    told = np.array(list("aabbccabca"))  # ten labels, so each part is one row
    model = LogisticRegression()
    table = Session(X, Learner(model), dict(enumerate(told))).doubted(100)
    proba = cross_val_predict(model, X[:10], told, cv=LeaveOneOut(), method="predict_proba")
    doubt = proba.max(axis=1) / proba[range(10), np.unique(told, return_inverse=True)[1]]
    assert table["row"].tolist() == np.argsort(-doubt)[: (doubt > 1).sum()].tolist()
    np.testing.assert_allclose(table["doubt"], doubt[table["row"]])


def test_wrong_labels_head_the_list_but_never_one_of_the_test_sample():
    clear = np.argsort(X[:, 0])[[0, -1, 1]]
    told = dict(enumerate(Y)) | dict(zip(clear, ["east", "west", "east"], strict=True))
    told[np.abs(X[:, 0]).argmin()] = "the only one"
    table = Session(X, Learner(Logistic()), told, holdout=clear[2:]).doubted(2)
    assert set(table["row"]) == set(clear[:2])
    assert table["suggested"].tolist() == Y[table["row"]].tolist()
    with pytest.raises(ValueError, match="1 label of 1 class"):
        Session(X, LEARNER, {0: "east"}).doubted()


FRAME = pd.DataFrame({"x": X[:, 0], "word": Y})
FORMS = {
    "array": X,
    "sparse": sparse.csr_array(X),
    "texts": [f"text {row}" for row in range(60)],
    "frame": FRAME,
    "ids": FRAME.set_axis(pd.Index([f"{row:03}" for row in range(60)], name="id")),
    "series": FRAME["word"],
}


@pytest.mark.parametrize("form", FORMS)
def test_added_rows_keep_labels_skips_and_undo(form, tmp_path):
    data, path = FORMS[form], tmp_path / "s.json"
    session = Session(data[:40], READER, START, autosave=path, holdout=[30])
    session.skip(20)
    session.tell(21, "east")
    session.add_rows(data[40:])
    for each in (session, Session.load(path, data, READER)):
        assert (each.labels, each.skipped) == (START | {21: "east"}, [20])
        each.undo()
        assert set(each.ask(100)) == set(range(10, 60)) - {20, 30}
    if hasattr(data, "iloc"):
        assert session.state.X.equals(data)


def test_a_job_that_has_grown_says_how_to_open_it(tmp_path):
    session = Session(X[:40], LEARNER, START, autosave=(path := tmp_path / "s.json"))
    with pytest.raises(ValueError, match=r"pass X\[:40\] and give the rest to add_rows"):
        Session(X, LEARNER, autosave=path)
    session.add_rows(X[40:])
    with pytest.raises(ValueError, match=r"60 rows; X has 40.*add_rows added at the end"):
        Session(X[:40], LEARNER, autosave=path)


def test_new_rows_are_matched_by_column_name_and_counted_on():
    session = Session(FRAME[:40], READER)
    session.add_rows(FRAME[40:][["word", "x"]].reset_index(drop=True))
    assert session.state.X.equals(FRAME)


@pytest.mark.parametrize(
    ("form", "more", "message"),
    [
        ("array", np.zeros((2, 3)), "same columns"),
        ("array", [[0, np.nan]], "NaN in row 60"),
        ("array", FRAME, "same form"),
        ("texts", "one text", "as a list"),
        ("frame", FRAME.rename(columns={"x": "y"}), "Lacking: x. Extra: y"),
        ("frame", FRAME[:0], "at least one row"),
        ("ids", FORMS["ids"][58:], "already has the id 058, 059"),
        ("ids", FRAME, "such as '000'.*set_index"),
    ],
)
def test_rows_that_do_not_fit_change_nothing(form, more, message, tmp_path):
    learner, path = LEARNER if form == "array" else READER, tmp_path / "s.json"
    session = Session(FORMS[form], learner, START, autosave=path)
    with pytest.raises((TypeError, ValueError), match=message):
        session.add_rows(more)
    assert len(session.state.unlabelled) == 50
    assert Session.load(path, FORMS[form], learner).labels == START


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sparse.csr_matrix])
def test_rows_that_the_pool_has_just_got_are_not_added_again(form):
    session = Session(form(X[:40]), LEARNER, START)
    with pytest.raises(ValueError, match=r"whole pool.*X\[40:\]"):
        session.add_rows(form(X))
    session.add_rows(form(X[40:]))
    with pytest.raises(ValueError, match="already ends with these 20 rows"):
        session.add_rows(form(X[40:]))
    assert "of 60 rows" in repr(session)
    session.add_rows(form(X[40:41]))
    session.add_rows(form(X[41:]))
    assert "of 80 rows" in repr(session)
