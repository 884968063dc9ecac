"""Declared classes keep typing errors out, and never cost a saved label."""

import numpy as np
import pytest

from alteach import Learner, Session
from alteach.models import Logistic
from alteach.strategies import LogisticBound

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(20, 2))
LEARNER, CLASSES = Learner(Logistic()), ["card_arrival", "card_linking", "refund"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("card_arriva", "card_arrival"), ("REFUND ", "refund"), ("linking", "card_linking")],
)
def test_a_typing_error_is_refused_with_its_row_and_the_nearest_class(typed, meant):
    session = Session(X, LEARNER, {0: "refund"}, classes=CLASSES)
    message = f"Row 7 has the label '{typed}'.*nearest is '{meant}'"
    with pytest.raises(ValueError, match=message):
        session.tell([3, 7], ["refund", typed])
    with pytest.raises(ValueError, match=f"Row 0.*'{meant}'"):
        session.relabel(0, typed)
    with pytest.raises(ValueError, match=message):
        Session(X, LEARNER, {7: typed}, classes=CLASSES)
    assert (session.labels, session.can_undo) == ({0: "refund"}, False)


def test_the_classes_fix_the_kind_of_label():
    session = Session(X, LEARNER, classes=range(3))
    session.tell(0, 2.0)
    assert type(session.labels[0]) is int
    with pytest.raises(ValueError, match="mix"):
        session.tell(1, "2")
    with pytest.raises(ValueError, match="mix"):
        session.tell(1, True)


@pytest.mark.parametrize(
    ("classes", "message"),
    [("spam", "as a list"), (2, "as a list"), (["a", "a"], "two"), (["a", None], "None")],
)
def test_bad_classes_are_refused(classes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Session(X, LEARNER, classes=classes)


def test_a_two_class_strategy_refuses_a_third_before_any_label():
    with pytest.raises(ValueError, match="handles two classes"):
        Session(X, Learner(Logistic(), LogisticBound()), classes=CLASSES)


def test_an_added_class_outlives_running_the_first_cell_again(tmp_path):
    def opened(**options):
        return Session(X, LEARNER, autosave=tmp_path / "s.json", **options)

    opened(classes=CLASSES).add_class("other")
    assert opened().classes == [*CLASSES, "other"]
    opened().tell(0, "other")
    assert opened(classes=CLASSES).classes == [*CLASSES, "other"]
    with pytest.raises(ValueError, match="not one of the classes"):
        Session.load(tmp_path / "s.json", X, LEARNER).tell(1, "othre")
    with pytest.raises(ValueError, match="accepts any label"):
        Session(X, LEARNER).add_class("other")


def test_a_saved_typing_error_is_kept_and_pointed_out(tmp_path):
    path, told = tmp_path / "s.json", {4: "refund", 9: "card_arriva"}
    Session(X, LEARNER, told, autosave=path)
    with pytest.warns(UserWarning, match="Row 9.*'card_arrival'.*relabel"):
        session = Session(X, LEARNER, told, autosave=path, classes=CLASSES)
    assert session.labels == told
    session.relabel(9, "card_arrival")
    again = Session(X, LEARNER, told, autosave=path, classes=CLASSES)
    assert again.labels == told | {9: "card_arrival"}


def test_a_label_that_is_like_no_class_gets_the_list_and_no_guess():
    with pytest.raises(ValueError, match=r"'\?'.* They are 'yes', 'no'\."):
        Session(X, LEARNER, classes=["yes", "no"]).tell(0, "?")
