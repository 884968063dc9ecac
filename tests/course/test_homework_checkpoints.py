"""The numbers that a hand-out gives students to check their work by, worked out again."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

from alteach.plain import design, exp3, exp4
from alteach.plain.logistic import weighted_rows
from course.homework.assignment import QUESTIONS, draw_question
from course.homework.seed import Seed


@pytest.fixture(scope="module")
def seeds():
    return [Seed(f"seed {number}") for number in range(4)]


def data(path, seeds):
    for seed in seeds:
        yield SimpleNamespace(**draw_question(1, QUESTIONS / path, seed).data)


def test_the_weights_after_five_trials_are_exp4s(seeds):
    for d in data("part2/5_greedy_on_trial.py", seeds):
        logs = np.zeros(3)
        for rewards, coin in zip(d.payouts[:5], d.coins[:5], strict=True):
            p = exp4.probabilities(softmax(logs), d.panel, 0.3)
            arm = np.searchsorted(np.cumsum(p), coin)
            credits = exp4.estimates(d.panel[:, arm], p[arm], rewards[arm])
            logs = exp3.reweigh(logs, credits, 0.3, 4)
        assert d.weights_after_five == pytest.approx(softmax(logs), abs=1e-5)


def test_the_trial_information_is_the_variance_of_the_push(seeds):
    for d in data("part3/2_counts.py", seeds):
        push = 50 * 10**2 * stats.poisson(np.exp(10 * d.true_weight)).var()
        assert d.trial_information == pytest.approx(push, abs=0.005)


def test_there_are_counts_enough_for_the_delta_method(seeds):
    for d in data("part3/2_counts.py", seeds):
        assert d.repeats @ np.exp(d.true_weight * d.sites) >= 30


def test_the_first_batchs_j_is_the_packages(seeds):
    for d in data("part3/5_a_wrong_fit.py", seeds):
        Z = weighted_rows(d.clinic, d.w_fitted)
        J = design.criterion(Z, design.inverse_information(0.1, Z[:3]))
        assert d.first_batch_j == pytest.approx(J, abs=1e-4)
