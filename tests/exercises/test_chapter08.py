import re
import warnings

import numpy as np
import pytest

from alteach import Learner, Session, datasets, simulate
from alteach.criteria import cem, leave_one_out
from alteach.evaluation.folds import Fold
from alteach.exercises import check, watch
from alteach.exercises.builds.small_fold import SmallFold
from alteach.models import KernelSVM
from alteach.plain.svm import rbf, solve
from alteach.strategies import KFF, Simple


def splitting(log=np.log2, sign=-1, skip_zero=True):
    def split_entropy(predicted):
        shares = [np.mean(predicted == 1), np.mean(predicted == -1)]
        return sign * sum(q * log(q) for q in shares if q > 0 or not skip_zero)

    return split_entropy


def test_accepts_the_right_answer(capsys):
    check("8.2", splitting())
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (splitting(log=np.log), "nats"),
        (splitting(sign=1), "sign is wrong"),
        (splitting(skip_zero=False), "0 · log 0"),
        (lambda predicted: 1 - abs(predicted.mean()), "2 rows to 6"),
        (lambda predicted: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("8.2", wrong)


def test_a_table_of_the_fixed_splits_is_rejected():
    def fitted(predicted):
        return splitting()(predicted) if len(predicted) in (5, 8, 10) else 1

    with pytest.raises(AssertionError, match="For a split"):
        check("8.2", fitted)


def by_the_package(X, rows, y, gammas):
    labels, free = dict(zip(rows, y, strict=True)), np.delete(np.arange(len(X)), rows)
    with warnings.catch_warnings(action="ignore"):  # some widths are bad on purpose
        fits = [Session(X, Learner(KernelSVM(gamma)), labels).model for gamma in gammas]
    return [leave_one_out(fit) for fit in fits], [cem(fit, free) for fit in fits]


def rating(hide=True, judged=lambda free: free, score=np.mean, bits=None):
    def rate_widths(X, rows, y, gammas):
        free, scores = ~np.isin(np.arange(len(X)), rows), []
        for gamma in gammas:
            K, right = rbf(X, X[rows], gamma), []
            for i, row in enumerate(rows):
                keep = (rows != row) | (not hide)
                f = K[row, keep] @ solve(K[rows[keep]][:, keep], y[keep])
                right.append(y[i] * f > 0)
            predicted = np.sign(K[judged(free)] @ solve(K[rows], y))
            scores.append([score(right), (bits or splitting())(predicted)])
        return np.transpose(scores)

    return rate_widths


@pytest.mark.parametrize("right", [by_the_package, rating()])
def test_accepts_any_rating_of_the_widths(right, capsys):
    check("8.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (rating(hide=False), "accuracy on the training labels"),
        (rating(score=np.sum), "is a share"),
        (rating(score=lambda right: 1 - np.mean(right)), "not the wrong"),
        (rating(judged=lambda free: free | True), "not the whole pool"),
        (rating(judged=lambda free: ~free), "not the labelled ones"),
        (rating(bits=splitting(log=np.log)), "nats"),
        (rating(bits=splitting(sign=1)), "wrong sign"),
        (rating(bits=splitting(skip_zero=False)), "0 · log 0"),
        (lambda *given: rating()(*given)[::-1], "estimates first"),
        (lambda *given: rating()(*given)[0], "Return two lists"),
        (lambda X, rows, y, gammas: rating()(X, rows, y, [1] * len(gammas)), "should be"),
        (lambda *_: ([1], "two"), "should be numbers"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_a_rating(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("8.5", wrong)


def by_the_formula(
    share=lambda predicted: np.mean(predicted == 1), is_pure=lambda q: False
):
    def split_entropy(predicted):
        q = share(predicted)
        with np.errstate(all="ignore"):
            return 0 if is_pure(q) else -q * np.log2(q) - (1 - q) * np.log2(1 - q)

    return split_entropy


@pytest.mark.parametrize(
    ("bits", "hint"),
    [
        (by_the_formula(is_pure=lambda q: q == 1), "0 · log 0"),
        (by_the_formula(is_pure=lambda q: q == 0), "0 · log 0"),
        (by_the_formula(np.mean, is_pure=lambda q: q in (0, 1)), "q is the share"),
        (by_the_formula(np.mean, is_pure=lambda q: not 0 < q < 1), "q is the share"),
        (
            lambda y: sum(-s * np.log2(s) for s in (y.mean(), 1 - y.mean()) if s > 0),
            "q is the share",
        ),
    ],
)
def test_both_exercises_name_a_slip_in_the_entropy(bits, hint):
    with pytest.raises(AssertionError, match=hint):
        check("8.2", bits)
    with pytest.raises(AssertionError, match=hint):
        check("8.5", rating(bits=bits))


def test_the_picture_shows_the_bias_of_the_students_own_estimate():
    def errors(rate_widths):
        sentence = watch("8.5", rate_widths).sentence
        pairs = re.findall(r"(\d+)% where the truth is (\d+)%", sentence)
        return [int(estimate) - int(truth) for estimate, truth in pairs]

    on_random, on_simple = errors(rating())
    assert on_simple < -20 < -10 < on_random < 10
    assert errors(rating(hide=False))[0] > 10


@pytest.mark.parametrize("strategy", [Simple(), KFF()])
def test_a_small_fold_runs_as_the_package_does(strategy):
    small = SmallFold.of(datasets.load("xor"), seed=1, size=60)
    fold = Fold(small.X, small.y, small.X_test, small.y_test, start=[0, 1])
    run = simulate(fold, Learner(KernelSVM(gamma=2), strategy), budget=10)
    rows = small.run(strategy.name, budget=10, gamma=2)
    assert rows[2:].tolist() == np.ravel(run.queries).tolist()
    assert small.accuracy(rows, gamma=2) == run.accuracy[-1]
    assert (small.predict(rows, gamma=2) == run.steps[-1].predictions).all()
