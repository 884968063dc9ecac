import re

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, recall_score

from alteach.exercises import check, watch


def asking(remembered):
    def ask_when_split(predictions, y):
        asked = []
        for t in range(len(y)):
            known = asked[remembered]
            fits = (predictions[known] == y[known, None]).all(axis=0)
            if len(set(predictions[t, fits])) > 1:
                asked.append(t)
        return asked

    return ask_when_split


def mean_of_both(mean):
    def f1(rare, flagged):
        hits = np.sum(rare & flagged)
        return mean(hits / flagged.sum(), hits / rare.sum())

    return f1


def weight(n, T, t, p):
    return 1 if n == T else 1 + (n - T) / (n - t) * (1 / ((n - t + 1) * p) - 1)


def active_test(weigh=weight, power=1, narrows=True, removes=True):
    def running_lure(loss_of, appeal, budget, rng):
        n, whole, bought, estimates = len(appeal), appeal.sum(), [], []
        for T in range(1, budget + 1):
            pull = np.where(appeal > 0, appeal**power, 0)
            row = rng.choice(n, p=pull / pull.sum())
            p = float(appeal[row] / (appeal.sum() if narrows else whole))
            bought.append((T, p, loss_of(row)))
            appeal[row] *= not removes
            estimates.append(sum(weigh(n, T, t, p) * loss for t, p, loss in bought) / T)
        return estimates

    return running_lure


def evenly(loss_of, appeal, budget, rng):
    """Its weights are right for its draws, which ignore the appeal."""
    return active_test()(loss_of, np.ones(len(appeal)), budget, rng)


def by_shares(loss_of, appeal, budget, rng):
    """The chapter's other form: an average of one unbiased estimate for each draw."""
    n, order = len(appeal), np.argsort(rng.exponential(1 / appeal))
    L = np.array([loss_of(row) for row in order[:budget]])
    p = (appeal[order] / appeal[order][::-1].cumsum()[::-1])[:budget]
    each, estimates = (L.cumsum() - L + L / p) / n, np.full(budget, L.mean())
    for T in range(1, min(budget, n - 1) + 1):
        t = np.arange(1, T + 1)
        estimates[T - 1] = n * (n - T) / T * (1 / (n - t) - 1 / (n - t + 1)) @ each[:T]
    return estimates


@pytest.mark.parametrize(
    ("number", "right"),
    [
        ("19.2", asking(slice(None))),
        ("19.3", f1_score),
        ("19.5", active_test()),
        ("19.5", by_shares),
    ],
)
def test_accepts_the_right_answer(number, right, capsys):
    check(number, right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("number", "wrong", "hint"),
    [
        ("19.2", asking(slice(0)), "only the survivors"),
        ("19.2", asking(slice(-1, None)), "every label bought"),
        ("19.2", lambda predictions, y: None, "returns nothing"),
        ("19.3", mean_of_both(lambda p, r: (p + r) / 2), "harmonic"),
        ("19.3", mean_of_both(lambda p, r: 2 * p * r / (p + r)), "0/0"),
        ("19.3", accuracy_score, "That is accuracy"),
        ("19.3", recall_score, "should be 0.4"),
        ("19.3", lambda rare, flagged: None, "returns nothing"),
        ("19.2", lambda predictions, y: [[1], 2], "but you return"),
        ("19.3", lambda rare, flagged: 0.4 * flagged.any(), "With TP"),
        ("19.5", lambda *_: None, "returns nothing"),
        ("19.5", lambda *_: 0.5, "shape"),
        ("19.5", lambda loss_of, appeal, budget, rng: [0.5] * budget, "buy only 0"),
        ("19.5", active_test(lambda *_: 1), "plain mean"),
        ("19.5", active_test(lambda *_: np.nan), "yours is nan"),
        ("19.5", active_test(lambda n, T, t, p: weight(n, t, t, p)), "earlier ones"),
        ("19.5", active_test(lambda n, T, t, p: weight(n, T, t - 1, p)), "counts from 1"),
        (
            "19.5",
            active_test(lambda n, T, t, p: weight(n, T, t, p) + 0 / (n - t)),
            "0/0",
        ),
        (
            "19.5",
            active_test(lambda n, T, t, p: T * weight(n, T, t, p)),
            "divides that sum",
        ),
        (
            "19.5",
            active_test(lambda n, T, t, p: weight(n, T - 1, t - 1, p)),
            "t and T count",
        ),
        ("19.5", active_test(lambda n, T, t, p: weight(n, T, t, p) + t - 1), "and compare"),
        ("19.5", evenly, "in proportion"),
        ("19.5", active_test(narrows=False), "that was left"),
        ("19.5", active_test(removes=False), "twice|that was left"),
        ("19.5", lambda loss_of, *_: [loss_of(0), loss_of(0)], "row 0 twice"),
        ("19.5", active_test(power=0), "in proportion"),
        ("19.5", active_test(power=2), "in proportion"),
    ],
)
def test_says_what_is_wrong(number, wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check(number, wrong)


def test_the_picture_follows_the_estimates():
    def shares(answer):
        picture = watch("19.5", answer)
        assert len(picture.parts()["panels"]) == 2
        return [float(share) for share in re.findall(r"([\d.]+)%", picture.sentence)]

    truth, right, plain = shares(active_test())
    assert abs(right - truth) < 1 < plain - truth
    assert shares(active_test(lambda *_: 1)) == [truth, plain, plain]
