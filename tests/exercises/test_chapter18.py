import numpy as np
import pytest
from scipy.spatial.distance import cdist

from alteach import Learner, Session
from alteach.exercises import check, watch
from alteach.models import Logistic
from alteach.plain.badge import badge
from alteach.plain.prob_cover import prob_cover
from alteach.strategies import MaxHerding


def balls(remembered=slice(None), repeats=False, last_of_ties=False):
    def cover_with_balls(distances, radius, size):
        inside, taken = distances <= radius, []
        for _ in range(size):
            gains = (inside & ~inside[taken[remembered]].any(axis=0)).sum(axis=1)
            if not repeats:
                gains[taken] = -1
            taken.append(np.flatnonzero(gains == gains.max())[-1 if last_of_ties else 0])
        return taken

    return cover_with_balls


def seeding(power=2, combine=np.min, first=None, greedy=False):
    def spread_out(G, size, rng):
        taken = [np.linalg.norm(G, axis=1).argmax() if first is None else first]
        while len(taken) < size:
            gaps = combine(cdist(G[taken], G) ** power, axis=0)
            drawn = rng.choice(len(G), p=gaps / gaps.sum())
            taken.append(gaps.argmax() if greedy else drawn)
        return taken

    return spread_out


def herding(metric="sqeuclidean", combine=np.max, floor=0, heeds=True, repeats=False):
    def next_batch(X, gamma, labelled, size):
        K, batch = np.exp(-gamma * cdist(X, X, metric)), []
        for _ in range(size):
            covering = labelled + batch if heeds else batch
            gains = np.maximum(K - combine(K[covering], axis=0, initial=0), floor).sum(1)
            if not repeats:
                gains[labelled + batch] = -np.inf
            batch.append(gains.argmax())
        return batch

    return next_batch


def by_total_cover(X, gamma, labelled, size):
    """Tries each row in turn, from the last, and adds to the list that it was given."""
    K = np.exp(-gamma * cdist(X, X) ** 2)
    for _ in range(size):
        free = [row for row in reversed(range(len(X))) if row not in labelled]
        labelled.append(max(free, key=lambda row: K[[*labelled, row]].max(axis=0).sum()))
    return np.array(labelled[-size:])


def with_a_session(X, gamma, labelled, size):
    learner = Learner(Logistic(), MaxHerding(gamma=gamma), size)
    return Session(X, learner, dict.fromkeys(labelled, 1)).ask()


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("18.2", balls()),
        ("18.2", balls(last_of_ties=True)),
        ("18.2", lambda distances, radius, size: prob_cover(distances, radius, [], size)),
        ("18.3", seeding()),
        ("18.3", badge),
        ("18.6", herding()),
        ("18.6", by_total_cover),
        ("18.6", with_a_session),
    ],
)
def test_accepts_a_right_answer(exercise, answer, capsys):
    check(exercise, answer)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("exercise", "answer", "hint"),
    [
        ("18.2", lambda *_: None, "nothing yet"),
        ("18.2", lambda *_: [1, 2], "row numbers"),
        ("18.2", balls(remembered=slice(0)), "none of the balls"),
        ("18.2", balls(remembered=slice(-1, None)), "none of the balls"),
        ("18.2", balls(repeats=True), "no row twice"),
        ("18.3", lambda G, size, rng: G[:size], "row numbers"),
        ("18.3", seeding(first=1), "longest"),
        ("18.3", seeding(power=1), "squared distance"),
        ("18.3", seeding(greedy=True), "squared distance"),
        ("18.3", seeding(combine=np.sum), "taken twice"),
        ("18.3", seeding(first=0), "longest"),
        ("18.6", lambda *_: None, "nothing yet"),
        ("18.6", lambda *_: "rows", "should be numbers"),
        ("18.6", lambda X, gamma, labelled, size: X[:size], "shape"),
        ("18.6", herding(metric="euclidean"), "^Your likeness has the distance"),
        (
            "18.6",
            lambda X, gamma, *rest: herding("euclidean")(X, 1, *rest),
            "Square it, and",
        ),
        ("18.6", lambda X, gamma, *rest: herding()(X, 1 / gamma, *rest), "divides"),
        ("18.6", lambda X, gamma, *rest: herding()(X, gamma**2, *rest), "squares γ"),
        ("18.6", lambda X, gamma, *rest: herding()(X, -gamma, *rest), "minus sign"),
        ("18.6", herding(metric="cityblock"), r"would gain [\d.]+$"),
        ("18.6", herding(combine=np.sum), "greatest likeness"),
        ("18.6", herding(floor=-np.inf), "adds 0"),
        ("18.6", herding(heeds=False), "before the batch begins"),
        ("18.6", herding(repeats=True), "gain 0.*a row twice"),
        (
            "18.6",
            lambda X, gamma, *rest: herding()(X, 1, *rest),
            "^Your likeness leaves out γ",
        ),
    ],
)
def test_says_what_is_wrong(exercise, answer, hint):
    with pytest.raises(AssertionError, match=hint):
        check(exercise, answer)


def test_the_picture_follows_the_batches():
    assert "meet 8 of the 8" in watch("18.6", herding()).sentence
    forgetful = watch("18.6", herding(heeds=False))
    assert "meet 4 of the 8" in forgetful.sentence
    assert len(forgetful.parts()["panels"]) == 2
