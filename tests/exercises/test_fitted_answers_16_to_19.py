"""An answer that has learned one run of a check by heart must fail the next."""

from itertools import cycle

import numpy as np
import pytest
from sklearn.metrics import f1_score

from alteach.exercises import check
from alteach.plain.badge import badge
from alteach.plain.bald import bald_batch
from alteach.plain.cal import cal
from alteach.plain.committee import mean_kl
from alteach.plain.max_herding import max_herding, pool_kernel
from alteach.plain.prob_cover import prob_cover


def rarest(state):
    counts = np.unique(state.y, return_counts=True)[1]
    return state.model.proba(state.unlabelled)[:, counts.argmin()]


def disagreement(members, X, classes):
    spread = [m.predict_proba(X) @ (m.classes_[:, None] == classes) for m in members]
    return mean_kl(np.array(spread))


RIGHT = {
    "16.2": lambda state: all(abs(state.model.decision(state.unlabelled)) >= 1),
    "16.3": rarest,
    "17.2": disagreement,
    "17.3": lambda X, w, A, size: bald_batch(X @ w, X @ np.linalg.solve(A, X.T), size),
    "18.2": lambda distances, radius, size: prob_cover(distances, radius, [], size),
    "18.3": badge,
    "18.6": lambda X, gamma, *rest: max_herding(pool_kernel(X, gamma), *rest),
    "19.2": cal,
    "19.3": f1_score,
}


@pytest.mark.parametrize("number", RIGHT)
def test_a_replay_is_rejected(number):
    answers = []

    def recording(*arguments):
        answers.append(RIGHT[number](*arguments))
        return answers[-1]

    check(number, recording)
    replay = cycle(answers)
    with pytest.raises(AssertionError):
        check(number, lambda *_: next(replay))
