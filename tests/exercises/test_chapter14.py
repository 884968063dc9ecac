from itertools import cycle

import numpy as np
import pytest
from scipy.stats import spearmanr
from scipy.stats import t as student

from alteach import Learner, compare, datasets
from alteach.evaluation import Fold, paired_t_test
from alteach.exercises import check, watch
from alteach.exercises.builds.halves import halves
from alteach.models import Logistic
from alteach.strategies import Simple


def test_accepts_scipys_answer(capsys):
    check("14.2", lambda a, b: spearmanr(a, b).statistic)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (lambda a, b: np.corrcoef(a, b)[0, 1], "their ranks"),
        (lambda a, b: np.corrcoef(a.argsort(), b.argsort())[0, 1], "twice"),
        (lambda a, b: np.corrcoef(a, b), "shape"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("14.2", wrong)


def paired_error(a, b):
    return (a - b).std(axis=0, ddof=1) / np.sqrt(len(a))


def scaled(divisor):
    return lambda a, b: (a - b).std(axis=0, ddof=1) / divisor(*a.shape)


def duelling(error=paired_error, counted=(1,), restart=True):
    def duel(first, second, limit, swaps):
        def verdicts(a, b):
            t = (a - b).mean(axis=0) / error(a, b)
            return [1 if each > limit else -1 if each < -limit else 0 for each in t]

        real, lucky = verdicts(first, second), []
        for swapped in swaps:
            a, b = (first.copy(), second.copy()) if restart else (first, second)
            a[swapped], b[swapped] = b[swapped], a[swapped]
            lucky.append(sum(verdict in counted for verdict in verdicts(a, b)))
        return real, lucky

    return duel


duel = duelling()


def by_p_values(first, second, limit, swaps):
    def verdicts(a, b):
        test = paired_t_test(a, b)
        return np.sign(test.difference) * (test.p_value < 2 * student.sf(limit, len(a) - 1))

    swapped = (np.where(each[:, None], [second, first], [first, second]) for each in swaps)
    return [verdicts(first, second), np.array([sum(verdicts(*s) > 0) for s in swapped])]


@pytest.mark.parametrize("right", [duel, by_p_values])
def test_accepts_the_packages_test_and_a_plain_one(right, capsys):
    check("14.4", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (
            duelling(lambda a, b: np.hypot(paired_error(a, 0), paired_error(b, 0))),
            "not paired",
        ),
        (duelling(lambda a, b: (a - b).std(axis=0) / np.sqrt(len(a))), "ddof=1"),
        (duelling(lambda a, b: (a - b).std(axis=0, ddof=1)), "root of the number"),
        (duelling(lambda a, b: 1), "verdict on the leads"),
        (duelling(scaled(lambda folds, steps: np.sqrt(steps))), "number of steps"),
        (duelling(scaled(lambda folds, steps: folds)), "takes the root of that"),
        (duelling(scaled(lambda folds, steps: np.sqrt(folds - 1))), "twice"),
        (lambda a, b, limit, swaps: duel(a, b, 2.1, swaps), "argument `limit`"),
        (duelling(counted=(1, -1)), "only the wins"),
        (duelling(counted=(-1,)), "marked False"),
        (duelling(counted=(0,)), "agree with ours in all 8 cases"),
        (duelling(restart=False), "pile up"),
        (lambda a, b, limit, swaps: duel(a, b, 2, swaps), "argument `limit`"),
        (lambda a, b, *rest: duel(b, a, *rest), "second learner's"),
        (lambda a, b, limit, swaps: (a[0] * np.nan, swaps[:, 0]), "is a tie"),
        (lambda *given: (duel(*given)[0], 3), "shape"),
        (lambda *_: "12/8/0", "two things"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_the_duel(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("14.4", wrong)


def test_a_wrong_verdict_on_a_late_case_comes_before_a_wrong_count_on_the_first():
    def wrong(first, second, limit, swaps):
        verdicts, lucky = duel(first, second, limit, swaps)
        return np.multiply(verdicts, -1 if len(first) > 8 else 1), np.add(lucky, 1)

    with pytest.raises(AssertionError, match=r"^For the verdict on the leads"):
        check("14.4", wrong)


def test_watch_shows_the_verdicts_that_it_is_given():
    assert "12/8/0" in watch("14.4", duel).sentence
    backwards = watch("14.4", lambda a, b, *rest: duel(b, a, *rest))
    assert "0/8/12. Of your 200 swapped experiments, 200 have" in backwards.sentence
    assert len(backwards.parts()["panels"]) == 2


def test_the_watched_curves_are_those_of_the_packages_learner():
    seen, data = [], datasets.load("australian")
    watch("14.4", lambda *given: seen.append(given[0]) or duel(*given))
    folds = [Fold(*halves(data, seed), start=[0, 1]) for seed in range(2)]
    learner = Learner(Logistic(0.1, intercept=False), Simple(), batch_size=5)
    result = compare(folds, {"unsure": learner}, budget=100, progress=False)
    assert np.allclose(seen[0][:2], result.accuracy["unsure"][:, 1:])


def test_rejects_a_table_of_earlier_answers():
    table = []
    check("14.4", lambda *given: table.append(duel(*given)) or table[-1])
    again = cycle(table)
    with pytest.raises(AssertionError):
        check("14.4", lambda *_: next(again))
