import operator
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import entropy

from alteach.exercises import check, watch


def lead(truth, labels):
    """By how much the true majority class outnumbers the other among some labels."""
    return np.sign(truth.sum()) * labels.sum()


def test_accepts_the_right_answer(capsys):
    check("9.2", lambda truth, predicted: lead(truth, predicted) >= lead(truth, truth))
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (lambda truth, predicted: lead(truth, predicted) > lead(truth, truth), "Equal"),
        (lambda truth, predicted: lead(truth, predicted) > 0, "not enough"),
        (lambda truth, predicted: abs(predicted.sum()) >= abs(truth.sum()), "other class"),
        (lambda truth, predicted: predicted.sum() <= truth.sum(), "Find it from"),
        (lambda truth, predicted: truth == predicted, "single True or False"),
        (lambda truth, predicted: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("9.2", wrong)


def test_a_test_fitted_to_eight_in_ten_is_rejected():
    with pytest.raises(AssertionError, match="should be False"):
        check(
            "9.2", lambda truth, predicted: lead(truth, predicted) >= 6 * (len(truth) == 10)
        )


def bits(q):
    return entropy([q, 1 - q], base=2)


def by_the_theorem(truth, models):
    """Accuracy from Eq. (9.1), in whole rows, and all the pairs at once."""
    plus = (models == 1).sum(axis=1)
    gain = plus - 2 * (models > truth).sum(axis=1)
    cem = bits(plus / len(truth))
    favoured, fooled = cem[:, None] > cem, gain[:, None] < gain
    biased = (plus > (truth == 1).sum())[:, None]
    return [
        (favoured & each).sum() for each in (~fooled, fooled & biased, fooled & ~biased)
    ]


def auditing(score=bits, skip=True, right=operator.ge, biased=operator.gt):
    def audit(truth, models):
        counts = np.zeros(3)
        for pair in combinations(models, 2):
            other, favourite = sorted(pair, key=lambda model: score(np.mean(model == 1)))
            if skip and other.sum() == favourite.sum():
                continue
            if right(np.mean(favourite == truth), np.mean(other == truth)):
                counts[0] += 1
            else:
                counts[1 if biased(favourite.sum(), truth.sum()) else 2] += 1
        return counts

    return audit


@pytest.mark.parametrize("right", [by_the_theorem, auditing()])
def test_accepts_any_audit(right, capsys):
    check("9.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (auditing(score=lambda q: q), "more even split"),
        (auditing(skip=False), "Skip a pair"),
        (auditing(right=operator.gt), "equally accurate"),
        (auditing(biased=operator.ge), "q equal to π"),
        (auditing(biased=operator.le), "minority bias second"),
        (lambda *given: 2 * auditing()(*given), "each pair twice"),
        (lambda *given: auditing()(*given) / 10, "whole numbers"),
        (lambda *_: (4, 4, 1), "result should be"),
        (lambda *_: (4, 4), "shape"),
        (lambda *_: [np.nan] * 3, "whole numbers"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_an_audit(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("9.5", wrong)


@pytest.mark.parametrize("unguarded", [0, 1])
def test_a_model_may_put_every_row_in_either_class(unguarded):
    with pytest.raises(AssertionError):
        check("9.5", auditing(score=lambda q: np.nan if q == unguarded else bits(q)))


def test_the_picture_is_of_the_students_own_verdicts():
    assert watch("9.5", by_the_theorem).parts() == watch("9.5", auditing()).parts()
    trusting = watch("9.5", auditing(right=lambda *_: True))
    assert [row[1:] for row in trusting.table[1:]] == [["100%", "0%", "0%"]] * 3
