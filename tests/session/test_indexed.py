"""Labels with a pandas index reach the rows that they name."""

import numpy as np
import pandas as pd
import pytest

from alteach import Learner, Session
from alteach.models import KernelSVM

pytestmark = pytest.mark.filterwarnings("error")

LEARNER = Learner(KernelSVM())
INDEXES = [range(5), [4, 0, 2, 1, 3], [0, 2, 3, 7, 9], list("edcba")]


def table(index):
    return pd.DataFrame({"x": np.arange(5.0), "y": list("abcde")}, index=index)


@pytest.mark.parametrize("index", INDEXES)
def test_a_series_of_starting_labels_goes_by_its_index(index):
    X, y = table(index)[["x"]], table(index)["y"]
    for labels in (y.where(y.isin(["b", "e"])), y.iloc[[4, 1]]):
        assert Session(X, LEARNER, labels).labels == {1: "b", 4: "e"}


def test_a_column_with_gaps_keeps_whole_numbers_and_may_have_repeated_ids():
    frame = table([7, 7, 8, 8, 9]).assign(y=[None, 1, None, 0, None])
    assert repr(Session(frame[["x"]], LEARNER, frame["y"]).labels) == "{1: 1, 3: 0}"
    with pytest.raises(ValueError, match="id is repeated"):
        Session(frame[["x"]], LEARNER, frame["y"].dropna())


def test_ids_that_the_pool_lacks_are_refused():
    with pytest.raises(ValueError, match="ids that X lacks: 1"):
        Session(table(INDEXES[2])[["x"]], LEARNER, pd.Series(["a", "b"]))


def test_the_keys_of_a_dict_are_positions_whatever_the_index():
    X = table(INDEXES[2])[["x"]]
    assert Session(X, LEARNER, {0: "a", 2: "b"}).labels == {0: "a", 2: "b"}


def test_the_label_column_left_in_the_pool_gets_a_warning():
    frame = table(range(5)).assign(y=[0, 1, 0, 1, 0])
    with pytest.warns(UserWarning, match="still has the column 'y'"):
        Session(frame, LEARNER, frame["y"][:2])


@pytest.mark.parametrize("index", INDEXES)
def test_told_labels_reach_their_rows_however_they_were_picked(index):
    X, y, rows = table(index)[["x"]], table(index)["y"], [4, 1, 2]
    by_mask, by_place = y[y.index.isin(y.index[rows])], pd.Series(y.to_numpy())[rows]
    for labels in (y.iloc[rows], by_mask, by_place, pd.Series(list("ebc"))):
        session = Session(X, LEARNER)
        session.tell(rows, labels)
        assert session.labels == {4: "e", 1: "b", 2: "c"}
        session.relabel(rows, labels.str.upper())
        assert session.labels == {4: "E", 1: "B", 2: "C"}
