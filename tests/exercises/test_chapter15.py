import numpy as np
import pytest

from alteach import Learner, Session, datasets
from alteach.exercises import check, watch
from alteach.exercises.builds.chapter15 import Round
from alteach.models import KernelSVM
from alteach.plain.svm import rbf
from alteach.strategies import BoundaryVariance


def by_adding_precision(C, i, noise):
    return np.linalg.inv(np.linalg.inv(C) + np.diag(np.arange(len(C)) == i) / noise)


def in_place(C, i, noise):
    C -= np.outer(C[i], C[i]) / (C[i, i] + noise)
    return C


def entry_by_entry(C, i, noise):
    slopes = C[i] / (C[i, i] + noise)
    return [[C[a, b] - slopes[a] * C[i, b] for b in range(len(C))] for a in range(len(C))]


@pytest.mark.parametrize("right", [by_adding_precision, entry_by_entry])
def test_accepts_a_right_answer(right, capsys):
    check("15.2", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (lambda C, i, noise: C - np.outer(C[i], C[i]) / C[i, i], "no noise"),
        (lambda C, i, noise: C - C[i] * C[i] / (C[i, i] + noise), "np.outer"),
        (lambda C, i, noise: by_adding_precision(C, i, 2), "Use the argument"),
        (lambda C, i, noise: by_adding_precision(C, i, noise**2), "do not square"),
        (lambda C, i, noise: by_adding_precision(C, 1, noise), "with i = 2"),
        (lambda C, i, noise: C - by_adding_precision(C, i, noise), "what remains"),
        (lambda C, i, noise: C - np.diag(C[i] ** 2 / (C[i, i] + noise)), "only the var"),
        (lambda C, i, noise: None, "nothing yet"),
        (in_place, "changes the C"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("15.2", wrong)


def doubts(p, reach, shift=1):
    gap = abs(2 * p - 1)
    margin = gap - shift * gap.min()
    return np.exp(-margin / (reach * margin.mean()))


def over_the_mean_gap(p, reach):
    gap = abs(2 * p - 1)
    return np.exp(-(gap - gap.min()) / (reach * gap.mean()))


def gains(C, doubt):
    return doubt @ C**2 / (np.diag(C) + 2)


def filling(doubts=doubts, gains=gains, noise=2, known=True, stays=True):
    def boundary_batch(K, L, U, p, reach, b):
        for row in L * known:
            K = K - np.outer(K[row], K[row]) / (K[row, row] + 2)
        C, doubt, picks = K[U][:, U], doubts(p, reach), []
        for _ in range(b):
            gain = gains(C, doubt)
            gain[picks] = -np.inf
            picks.append(i := gain.argmax())
            C = C - np.outer(C[i], C[i]) / (C[i, i] + noise or 1)
            doubt[i] *= stays
        return [U[i] for i in picks]

    return boundary_batch


def by_solving_afresh(K, L, U, p, reach, b):
    """It breaks ties the other way, and changes its input."""

    def variance_left(row):
        told = [*L, row]
        across = K[told][:, U]
        slopes = np.linalg.solve(K[told][:, told] + 2 * np.eye(len(told)), across)
        return doubts(p, reach) @ (K[U, U] - (across * slopes).sum(axis=0))

    for _ in range(b):
        L.append(min((row for row in U[::-1] if row not in L), key=variance_left))
    return np.array(L[-b:])


@pytest.mark.parametrize("right", [filling(), by_solving_afresh])
def test_accepts_a_greedy_batch(right, capsys):
    check("15.4", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (filling(noise=np.inf), "they overlap"),
        (filling(noise=0), "free of noise"),
        (filling(known=False), "starts as the kernel"),
        (filling(stays=False), "stays there"),
        (filling(doubts=lambda p, reach: np.ones(len(p))), "every row alike"),
        (filling(doubts=lambda p, reach: doubts(p, reach, shift=0)), "never subtract"),
        (
            filling(doubts=over_the_mean_gap),
            "or you do, but still take the mean of the gaps",
        ),
        (filling(doubts=lambda p, reach: doubts(p, 1 / 3)), "argument `reach`"),
        (filling(gains=lambda C, doubt: doubt @ C**2), "numerator"),
        (filling(gains=lambda C, doubt: doubt * gains(C, doubt**0)), "each row v"),
        (filling(gains=lambda C, doubt: doubt @ C / (np.diag(C) + 2)), "would gain"),
        (
            lambda K, L, U, *rest: np.searchsorted(U, filling()(K, L, U, *rest)),
            "whole pool",
        ),
        (lambda *_: (1,), "shape"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_the_batch(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("15.4", wrong)


def test_watch_runs_the_function_that_it_is_given():
    assert "your test accuracy is 95 ± 1%" in watch("15.4", filling()).sentence
    simple = watch(
        "15.4", lambda K, L, U, p, _, b: np.array(U)[np.argsort(abs(p - 0.5))[:b]]
    )
    assert "is 88 ± 4%. SIMPLE's is 88 ± 4%" in simple.sentence
    assert len(simple.parts()["panels"]) == 2


def test_the_reference_is_the_packages_boundary_variance():
    xor, labelled = datasets.load("xor"), list(range(8))
    learner = Learner(KernelSVM(gamma=1), BoundaryVariance(), batch_size=6)
    session = Session(xor.X[:60], learner, dict(enumerate(xor.y[:8])))
    p = session.state.model.proba(session.state.unlabelled)[:, 1]
    reference, batch = Round(rbf(xor.X[:60], xor.X[:60], 1), labelled, p), []
    for _ in range(6):
        gain = reference.gains(batch)
        gain[batch] = 0
        batch.append(int(gain.argmax()))
    assert batch == session.ask().tolist()


def test_rejects_a_table_of_earlier_answers():
    table = []
    check("15.4", lambda *given: table.append(filling()(*given)) or table[-1])
    with pytest.raises(AssertionError):
        check("15.4", lambda *_: table.pop(0))
