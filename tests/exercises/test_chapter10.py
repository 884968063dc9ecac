import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import entropy

from alteach import Learner, Session, datasets
from alteach.exercises import check, page, watch
from alteach.exercises.builds.chapter10 import reference_trial
from alteach.models import KernelSVM
from alteach.strategies import KFF, Comb, Simple


def advising(exponent=lambda s: s - 1, stretch=True, normalise=True):
    def advise(scores, beta):
        s = (scores - scores.min()) / np.ptp(scores) if stretch else scores
        advice = np.exp(beta * exponent(s))
        return advice / advice.sum() if normalise else advice

    return advise


def test_accepts_the_right_answer(capsys):
    check("10.3", advising())
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (advising(stretch=False), "First stretch"),
        (advising(exponent=lambda s: -s), "highest score"),
        (advising(normalise=False), "adds up to 1"),
        (advising(exponent=lambda s: s), "overflows"),
        (lambda scores, beta: advising()(scores, 2), "β = 1000"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_says_what_is_wrong(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("10.3", wrong)


def test_advice_fitted_to_four_scores_is_rejected():
    with pytest.raises(AssertionError, match="shape"):
        check("10.3", lambda scores, beta: advising()(np.resize(scores, 4), beta))


def test_the_starter_makes_the_generator_that_the_text_uses():
    cells = json.loads((Path(__file__).parents[2] / "book/10-comb.ipynb").read_bytes())
    starter = next(
        code
        for cell in cells["cells"]
        if "def advise(" in (code := "".join(cell["source"]))
    )
    assert page.run(f"{starter}\nrng.random(3)", [])["verdict"] == "correct"


def bits(predicted):
    return entropy(np.unique(predicted, return_counts=True)[1], base=2)


def unguarded(label):
    """A CEM that is NaN when every row is of this one class."""
    return lambda y, row: np.nan if (y == label).all() else bits(np.delete(y, row))


def halving(keenest, alpha):
    passed = [i for i, advice in enumerate(keenest) if advice >= alpha]
    return passed[::-1] or halving(keenest, alpha / 2)


def trial(
    advise=lambda scores, beta: np.array([advising()(row, beta) for row in scores]),
    keep=halving,
    share=lambda weights: weights / weights.sum(),
    explore=lambda eta, m, n: eta / m,
    choose=lambda arms, p: arms[np.argmax(p)],
    cem=lambda predicted, row: bits(np.delete(predicted, row)),
    gain=lambda old, new: np.exp(new) - np.exp(old),
    credit=lambda backing, g, p: backing * g / p,
    divisor=lambda m, n: m,
    done=5,
):
    def comb_trial(scores, weights, before, ask, eta, alpha, beta):
        advice = advise(scores, beta)
        arms = keep(advice.max(axis=0), alpha)
        sizes = len(arms), len(before)
        p = [(1 - eta) * share(weights) @ advice[:, i] + explore(eta, *sizes) for i in arms]
        row = choose(arms, p)
        g = 0.5 + gain(cem(before, row), cem(ask(row), row)) / (2 * np.e - 2)
        weights *= np.exp(eta * credit(advice[:, row], g, max(p)) / divisor(*sizes))
        return [advice, arms, p, g, share(weights)][:done] + [None] * (5 - done)

    return comb_trial


@pytest.mark.parametrize("right", [reference_trial, trial()])
def test_accepts_any_trial(right, capsys):
    check("10.5", right)
    assert "correct" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        (trial(advise=lambda s, beta: softmax(beta * s, axis=1)), "Step 1: first stretch"),
        (
            trial(advise=lambda s, beta: softmax(beta * s / np.ptp(s), axis=1)),
            "its own least",
        ),
        (trial(advise=lambda s, beta: advising()(s, beta)), "Steps 1 and 2: for expert 0"),
        (trial(keep=lambda keenest, alpha: halving(keenest, 0)), "Step 3"),
        (trial(keep=lambda keenest, alpha: halving(keenest, 0.1)), "Step 3"),
        (trial(keep=lambda keenest, a: np.flatnonzero(keenest >= a)), "Step 3.*Halve"),
        (trial(keep=lambda k, a: np.flatnonzero(k >= min(a, k.max()))), "Step 3"),
        (trial(share=lambda weights: weights), "Step 5: divide the weights"),
        (trial(explore=lambda eta, m, n: eta / n), "Step 5: m is the number of arms"),
        (trial(choose=lambda arms, p: np.argmax(p)), "Step 6.*among the arms"),
        (trial(choose=lambda arms, p: arms[np.argmin(p)]), "Step 6"),
        (trial(choose=lambda arms, p: -1), "Step 7"),
        (trial(cem=lambda predicted, row: bits(predicted)), "Step 9.*without the row"),
        (trial(cem=lambda y, row: bits(np.delete(y, row)) * np.log(2)), "Step 9.*bits"),
        (trial(cem=lambda y, row: bits(np.delete(y, row)) or np.nan), "Step 9.*log 0"),
        (trial(cem=unguarded(1)), "Step 9.*log 0"),
        (trial(cem=unguarded(-1)), "Step 9.*log 0"),
        (trial(gain=lambda old, new: np.exp(old) - np.exp(new)), "Step 10: a rise"),
        (trial(gain=lambda old, new: new - old), "Steps 9 and 10: CEM goes"),
        (trial(credit=lambda b, g, p: b * g), "Step 11: divide"),
        (trial(credit=lambda b, g, p: b * (b == b.max()) * g / p), "Step 11: credit every"),
        (trial(credit=lambda b, g, p: b * 0.5 / p), "Steps 11 and 12"),
        (trial(credit=lambda b, g, p: b * np.nan), "positive numbers"),
        (trial(divisor=lambda m, n: n), "Step 12: divide"),
        (trial(done=0), "Begin with steps 1 and 2"),
        (trial(done=1), "Next, write step 3"),
        (trial(done=2), "Next, write step 5"),
        (trial(done=3), "Next, write steps 9 and 10"),
        (trial(done=4), "Next, write steps 11 and 12"),
        (lambda s, w, y, ask, *rest: trial()(s, w, y, lambda _: y, *rest), "call ask"),
        (lambda s, w, y, ask, *rest: [ask(0), ask(1)], "only once"),
        (lambda *_: ["advice"] * 5, "should be numbers"),
        (lambda *_: (1, 2), "five things"),
        (lambda *_: None, "returns nothing"),
    ],
)
def test_names_the_first_wrong_step(wrong, hint):
    with pytest.raises(AssertionError, match=hint):
        check("10.5", wrong)


@pytest.mark.parametrize(("alpha", "beta"), [(0.05, 100), (0.3, 3)])
def test_the_reference_is_the_packages_comb(alpha, beta):
    xor, compared = datasets.load("xor"), 0
    learner = Learner(KernelSVM(), Comb(alpha, beta, experts=[Simple(), KFF()]))
    session = Session(xor.X[:80], learner, dict(enumerate(xor.y[:6])))
    for _ in range(20):
        comb, state = session.strategy, session.state
        free, scores = state.unlabelled, np.array([e.score(state) for e in comb.experts])

        def ask(at, free=free):
            assert list(session.ask()) == [free[at]]
            session.tell([free[at]], xor.y[[free[at]]])
            return session.state.model.predict(free)

        given = scores, comb.weights, state.model.predict(free), ask, comb.bandit.eta
        advice, arms, p, reward, weights = reference_trial(*given, alpha, beta)
        real = comb.trial(scores, state)
        assert np.allclose(advice, real.advice)
        assert np.array_equal(arms, real.arms)
        assert np.allclose(p, real.p)
        assert reward == pytest.approx(session.strategy.last_reward)
        if session.strategy.bandit.epoch == comb.bandit.epoch:  # else the weights restart
            assert np.allclose(weights / weights.sum(), session.strategy.weights)
            compared += 1
    assert compared >= 15


def test_the_picture_is_of_the_students_own_queries():
    def accuracy(comb_trial):
        return int(re.search(r"COMB is (\d+)%", watch("10.5", comb_trial).sentence)[1])

    in_pool_order = trial(keep=lambda keenest, alpha: [0], choose=lambda arms, p: 0)
    assert accuracy(trial()) == accuracy(reference_trial) > accuracy(in_pool_order)
