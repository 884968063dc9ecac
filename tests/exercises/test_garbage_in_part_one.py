import numpy as np
import pytest

from alteach.exercises import check, watch
from alteach.exercises.checking import NotYet

BUILDS = ["1.4", "2.4", "3.6", "4.4", "5.2"]
GARBAGE = [None, "three", (), (1,), np.nan, [np.nan] * 2, np.ones((2, 2)), [[1], 2], {1: 2}]


@pytest.mark.parametrize("result", GARBAGE, ids=repr)
@pytest.mark.parametrize(
    ("call", "exercise"),
    [(check, number) for number in [*BUILDS, "1.2", "2.2", "3.3", "4.2"]]
    + [(watch, number) for number in BUILDS],
)
def test_garbage_is_not_yet_right(call, exercise, result):
    with pytest.raises(NotYet):
        call(exercise, lambda *_: result)
