import math
from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import entropy

from alteach.exercises import check, watch
from alteach.exercises.sample import sample_state
from alteach.plain.look_ahead import futures, probabilities
from alteach.plain.self_conf import expected_loss, pool_doubt
from alteach.plain.svm import rbf, solve
from alteach.strategies import SelfConf


def answer(weight=lambda p: p, over_rows="mean"):
    def expected_error(model, candidates, rows):
        wrong = 1 - model.look_ahead(candidates, rows).max(axis=3)
        return (weight(model.proba(candidates)) * getattr(wrong, over_rows)(axis=2)).sum(1)

    return expected_error


def test_accepts_the_right_answer(capsys):
    check("4.2", answer())
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (answer(weight=lambda p: 0.5), "not equally likely"),
        (answer(over_rows="sum"), "Average over the rows"),
        (answer(weight=lambda p: 1 - p), "should be"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("4.2", wrong)


def test_an_expected_error_that_ignores_an_argument_is_rejected():
    def all_unlabelled(model, candidates, rows):
        return answer()(model, candidates, np.arange(12, rows[-1] + 1))

    with pytest.raises(AssertionError, match="should be"):
        check("4.2", all_unlabelled)


def looking_ahead(
    weight=lambda now, then: now,
    judged=lambda rest, row, candidates, n: rest,
    doubt=lambda p: entropy([p, 1 - p], base=2).mean(),
    refits=True,
):
    def expected_losses(K, labelled, y, candidates):
        def f(rows, labels):
            return K[:, rows] @ solve(K[np.ix_(rows, rows)], np.array(labels))

        rest = [row for row in range(len(K)) if row not in labelled]
        now, losses = f(labelled, y), np.zeros(len(candidates))
        for (at, row), label in product(enumerate(candidates), (-1, 1)):
            then = f([*labelled, row], [*y, label]) if refits else now
            left = doubt(expit(then[judged(rest, row, candidates, len(K))]))
            losses[at] += weight(expit(label * now[row]), expit(label * then[row])) * left
        return losses

    return expected_losses


def with_plain_loops(K, labelled, y, candidates):
    """It changes its lists as it goes, and guards its logarithms."""

    def chances():
        c = solve(K[labelled][:, labelled], np.array(y))
        return [1 / (1 + math.exp(-f)) for f in K[:, labelled] @ c]

    now, rest, losses = chances(), set(range(len(K))) - set(labelled), []
    while candidates:
        row, loss = candidates.pop(), 0
        labelled.append(row)
        for label, chance in ((1, now[row]), (-1, 1 - now[row])):
            y.append(label)
            p = chances()
            bits = sum(q * math.log2(q + 1e-9) for i in rest for q in (p[i], 1 - p[i]))
            loss -= chance * bits / len(rest)
            y.pop()
        labelled.pop()
        losses.insert(0, loss)
    return losses


RIGHT = [looking_ahead(), with_plain_loops]


@pytest.mark.parametrize("right", RIGHT)
def test_accepts_any_right_look_ahead(right, capsys):
    check("4.4", right)
    assert "correct" in capsys.readouterr().out


IN_NATS = looking_ahead(doubt=lambda p: entropy([p, 1 - p]).mean())


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (IN_NATS, "nats"),
        (looking_ahead(doubt=lambda p: entropy([p, 1 - p], base=2).sum()), "add them up"),
        (looking_ahead(doubt=lambda p: np.mean(-p * np.log2(p))), "both labels"),
        (looking_ahead(weight=lambda now, then: -now), "are positive"),
        (looking_ahead(weight=lambda now, then: 0.5), "not equally likely"),
        (looking_ahead(weight=lambda now, then: 1), "Weight each future"),
        (looking_ahead(weight=lambda now, then: 1 - now), "other answer's chance"),
        (looking_ahead(weight=lambda now, then: then), "not the refitted one"),
        (looking_ahead(judged=lambda rest, row, c, n: list(range(n))), "rows alone"),
        (looking_ahead(judged=lambda rest, row, c, n: c), "not only the candidates"),
        (looking_ahead(judged=lambda rest, row, *_: list({*rest} - {row})), "still counts"),
        (looking_ahead(refits=False), "present doubt"),
        (lambda K, rows, y, c: looking_ahead()(K, rows, y, sorted(c)), "should be"),
        (lambda K, rows, y, c: looking_ahead()(K, rows, y, [1, 2]), "one loss"),
        (lambda K, rows, y, c: [np.nan] * len(c), "NaN"),
        (lambda K, rows, y, c: np.zeros_like(c), "are integers"),
    ],
)
def test_says_what_is_wrong_with_a_look_ahead(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("4.4", wrong)


def test_the_reference_is_the_packages_self_conf():
    state = sample_state(np.random.default_rng(0))
    K, rows, y = rbf(state.X, state.X, gamma=1), state.unlabelled, state.y
    after = futures(K, state.labelled, y, rows)[:, :, rows]
    assert np.allclose(after, state.model.look_ahead(rows, rows))
    losses = expected_loss(probabilities(K, state.labelled, y)[rows], pool_doubt(after))
    assert np.allclose(-losses, SelfConf().score(state))


def test_the_picture_follows_the_answers_own_losses():
    right, wrong = (watch("4.4", each).parts() for each in (looking_ahead(), IN_NATS))
    assert right["panels"][0] == wrong["panels"][0]  # the unit changes no query
    assert "For 12 of the 12" in wrong["sentence"]
    assert "For 12 of the 12" not in right["sentence"]
    worst = watch("4.4", looking_ahead(weight=lambda now, then: -now)).parts()
    assert worst["panels"][0] != right["panels"][0]
