import numpy as np
import pytest

from alteach import Learner, Session
from alteach.exercises import check, watch
from alteach.exercises.builds.chapter11 import Design
from alteach.exercises.builds.greedy_picks import Attempt, require_greedy
from alteach.models import Logistic
from alteach.strategies import TED


def gains_with(denominator):
    def gains(X, A):
        shared = X @ np.linalg.solve(A, X.T)
        return (shared**2).sum(axis=0) / denominator(np.diag(shared))

    return gains


def through_M(X, A):
    return [p @ X.T @ X @ p / (1 + p @ A @ p) for p in np.linalg.solve(A, X.T).T]


@pytest.mark.parametrize("right", [gains_with(lambda variance: 1 + variance), through_M])
def test_accepts_the_right_answer(right, capsys):
    check("11.3", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (gains_with(lambda variance: 1), "numerator"),
        (gains_with(lambda variance: variance), "noise"),
        (gains_with(lambda variance: -1 - variance), "how far J falls"),
        (gains_with(lambda variance: 2 + variance), "should be"),
        (lambda X, A: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("11.3", wrong)


def updating(memory=slice(None), noise=lambda variance: 1 + variance, barred=(0, 1)):
    def ted(X, V, labelled, mu, b):
        batch = []
        for _ in range(b):
            told = X[labelled + batch[memory]]
            solved = np.linalg.solve(mu * np.eye(X.shape[1]) + told.T @ told, X.T)
            gain = ((V @ solved) ** 2).sum(axis=0) / noise(np.diag(X @ solved))
            for which in barred:
                gain[(labelled, batch)[which]] = -np.inf
            batch.append(gain.argmax())
        return batch

    return ted


ted = updating()


def by_trying_each_row(X, V, labelled, mu, b):
    """It breaks ties the other way, and changes its input."""

    def criterion(row):
        A = mu * np.eye(X.shape[1]) + sum(np.outer(X[i], X[i]) for i in [*labelled, row])
        return np.trace(V.T @ V @ np.linalg.inv(A))

    for _ in range(b):
        labelled.append(
            min(sorted(set(range(len(X))) - set(labelled))[::-1], key=criterion)
        )
    return np.array(labelled[-b:])


def forgets_the_labelled(X, V, labelled, mu, b):
    free = np.delete(np.arange(len(X)), labelled)
    return free[ted(X[free], V, [], mu, b)]


@pytest.mark.parametrize("right", [ted, by_trying_each_row])
def test_accepts_a_greedy_batch(right, capsys):
    check("11.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (updating(memory=slice(0)), "they overlap"),
        (updating(memory=slice(-1, None)), "latest pick"),
        (updating(noise=lambda variance: 1), "numerator"),
        (updating(noise=lambda variance: variance), "would gain"),
        (updating(barred=[0]), "twice"),
        (updating(barred=[1]), "labelled rows.*Either they are not ruled out, or"),
        (forgets_the_labelled, "leaves out the labelled"),
        (lambda X, V, *rest: ted(X, X, *rest), "rows of V"),
        (lambda X, V, labelled, mu, b: ted(X, V, labelled, 1, b), "would gain"),
        (lambda X, V, labelled, mu, b: ted(X, V, labelled, mu, 3), "shape"),
        (lambda *given: sorted(ted(*given)), "order taken"),
        (lambda *given: [np.nan] * given[-1], "positions"),
        (lambda *_: "rows", "numbers"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong_with_the_batch(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("11.5", wrong)


def test_names_every_slip_that_gives_the_same_batches():
    problem = Design(np.diag([3.0, 2, 1]), np.eye(3), [], 1.0)
    mistakes = {
        "Shortest.": lambda d, _: -d.X.sum(axis=1),
        "Longest.": lambda d, _: d.X.sum(axis=1),
        "Last.": lambda d, _: np.arange(3.0),
    }
    with pytest.raises(AssertionError, match=r"one slip.* Shortest\. Or else: Last\.$"):
        require_greedy([Attempt(problem, "", [2, 1])], mistakes)


def test_watch_shows_the_batch_that_it_is_given():
    assert "to 397." in watch("11.5", ted).sentence
    overlapping = watch("11.5", updating(memory=slice(0)))
    assert (
        "to 1183. The 10 with the top gains at the start leave 1183" in overlapping.sentence
    )
    assert len(overlapping.parts()["panels"]) == 2


def test_the_reference_is_the_packages_ted():
    X = np.random.default_rng(0).normal(size=(40, 4))
    learner = Learner(Logistic(0.3, intercept=False), TED(), batch_size=6)
    session, reference = Session(X, learner, {0: -1, 1: 1}), Design(X, X, [0, 1], 0.3)
    assert np.allclose(reference.gains([])[2:], TED().score(session.state))
    assert reference.greedy(6).tolist() == session.ask().tolist()


def test_rejects_a_table_of_earlier_answers():
    table = []
    check("11.5", lambda *given: table.append(ted(*given)) or table[-1])
    with pytest.raises(AssertionError):
        check("11.5", lambda *_: table.pop(0))
