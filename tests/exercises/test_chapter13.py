import re
from itertools import combinations, product

import numpy as np
import pytest

from alteach import Learner, Session
from alteach.bounds import slope
from alteach.exercises import check, watch
from alteach.exercises.builds.chapter13 import Round
from alteach.models import Logistic
from alteach.strategies import LogisticBound


def bounding(sign=-1, order=1, back=1, tangent=1, power=1):
    def tangent_bound(Z, M, A0, s, b):
        P = np.linalg.inv(A0 + Z.T * s**power @ Z)
        slopes = sign * np.array([z @ P @ M @ P @ z for z in Z])
        change = np.sort(slopes)[::order][:b].sum() - back * slopes @ s
        return np.trace(M @ P) + tangent * change

    return tangent_bound


def test_accepts_the_right_answer(capsys):
    check("13.3", bounding())
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (bounding(sign=1), "minus sign"),
        (bounding(order=-1), "most negative"),
        (bounding(back=0), "subtract"),
        (bounding(tangent=0), "itself"),
        (bounding(power=2), "should be"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("13.3", wrong)


def criterion(Z, M, A0, rows):
    return np.trace(M @ np.linalg.inv(A0 + Z[list(rows)].T @ Z[list(rows)]))


def swapping(sweeps=20, twice=False, take_out=True, choose=min, backwards=False):
    def with_swaps(Z, M, A0, batch):
        places = list(range(len(batch)))[:: -1 if backwards else 1]
        for place in places * sweeps:
            rest = batch[:place] + batch[place + 1 :]
            free = [i for i in range(len(Z)) if twice or i not in rest]
            kept = rest if take_out else batch
            J = {i: criterion(Z, M, A0, [*kept, i]) for i in free}
            batch[place] = choose(J, key=J.get)
        return batch

    return with_swaps


def exhaustive(Z, M, A0, batch):
    every = combinations(range(len(Z)), len(batch))
    return np.array(min(every, key=lambda rows: criterion(Z, M, A0, rows)))


@pytest.mark.parametrize(
    "right",
    [
        swapping(),
        swapping(backwards=True),
        exhaustive,
        lambda *given: set(exhaustive(*given)),
    ],
)
def test_accepts_any_batch_that_no_swap_improves(right, capsys):
    check("13.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (swapping(sweeps=0), "would still lower"),
        (swapping(sweeps=1), "until nothing changes"),
        (swapping(take_out=False), "old row out"),
        (swapping(twice=True), "twice"),
        (swapping(choose=max), "larger J"),
        (lambda Z, M, A0, batch: Z[batch], "positions"),
        (lambda Z, M, A0, batch: batch[1:], "positions"),
        (lambda *_: 0.4, "positions"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_the_swaps(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("13.5", wrong)


def rounds(power=0.5, in_M=None, summed="free", known=True, update=True, divide=True):
    def logistic_bound(X, labelled, w, mu, b):
        D, batch = slope(X @ w)[:, None], []
        Z, V = D**power * X, D ** (power if in_M is None else in_M) * X
        for _ in range(b):
            told = Z[labelled * known + batch * update]
            solved = np.linalg.solve(mu * np.eye(len(w)) + told.T @ told, Z.T)
            left_out = {"free": labelled, "all": [], "left": labelled + batch}[summed]
            gain = ((np.delete(V, left_out, axis=0) @ solved) ** 2).sum(axis=0)
            gain /= 1 + divide * np.diag(Z @ solved)
            gain[labelled + batch] = -np.inf
            batch.append(gain.argmax())
        return batch

    return logistic_bound


def by_trying_each_row(X, labelled, w, mu, b):
    """It breaks ties the other way, and changes its inputs."""
    X *= np.sqrt(slope(X @ w))[:, None]
    free = sorted(set(range(len(X))) - set(labelled), reverse=True)
    M, A0 = X[free].T @ X[free], mu * np.eye(len(w))
    for _ in range(b):
        labelled.append(min(free, key=lambda row: criterion(X, M, A0, [*labelled, row])))
        free.remove(labelled[-1])
    return np.array(labelled[-b:])


def among_candidates(X, labelled, *rest):
    return np.delete(np.arange(len(X)), labelled).searchsorted(rounds()(X, labelled, *rest))


@pytest.mark.parametrize("right", [rounds(), by_trying_each_row])
def test_accepts_a_greedy_round(right, capsys):
    check("13.6", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (rounds(update=False), "they overlap"),
        (rounds(power=0), "TED's batch"),
        (rounds(power=1), "takes √D"),
        (rounds(in_M=0), "raw rows"),
        (rounds(known=False), "leaves out the labelled"),
        (rounds(summed="all"), "includes the labelled"),
        (rounds(summed="left"), "Keep M fixed"),
        (rounds(divide=False), "numerator"),
        (among_candidates, "whole pool"),
        (lambda X, labelled, w, mu, b: rounds()(X, labelled, w, 0.1, b), "would gain"),
        (lambda *_: (1,), "shape"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_the_round(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("13.6", wrong)


def test_watch_shows_the_batch_that_it_is_given():
    assert "all 6 to 33." in watch("13.6", rounds()).sentence
    unsure = watch("13.6", lambda X, _, w, mu, b: 10 + np.argsort(abs(X[10:] @ w))[:b])
    assert "all 6 to 51. Uncertainty's 6 leave 51" in unsure.sentence
    assert len(unsure.parts()["panels"]) == 2


def test_no_picks_number_hides_another_or_a_ring():
    circles = re.findall(
        r'<circle cx="(\S+)" cy="(\S+)" r="(\S+)"', watch("13.6", rounds()).panels[0].svg()
    )
    rings, numbers = np.array(circles, float).reshape(2, 6, 3)
    for a, b in [*combinations(numbers, 2), *product(numbers, rings)]:
        assert np.hypot(*(a - b)[:2]) > a[2] + b[2] - 1


def test_the_reference_is_the_packages_logistic_bound():
    X, y = np.random.default_rng(0).normal(size=(40, 3)), [1, -1, 1, 1, -1]
    strategy, model = LogisticBound(optimiser="greedy"), Logistic(0.3, intercept=False)
    session = Session(X, Learner(model, strategy, batch_size=6), dict(enumerate(y)))
    reference = Round(X, list(range(5)), model.fit(X[:5], y).coef_[0], 0.3)
    assert np.allclose(reference.gains([])[5:], strategy.score(session.state))
    assert reference.design().greedy(6).tolist() == session.ask().tolist()


def test_rejects_a_table_of_earlier_answers():
    table = []
    check("13.6", lambda *given: table.append(rounds()(*given)) or table[-1])
    with pytest.raises(AssertionError):
        check("13.6", lambda *_: table.pop(0))
