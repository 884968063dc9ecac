"""The race's NumPy-only parts, against the package that they stand in for."""

import gc
import runpy
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np
import pytest

from alteach import Folds, Learner, Session, compare, datasets, simulate
from alteach.exercises.capstone.problems import BUDGET, FURTHER, PRACTICE, splits_of
from alteach.exercises.capstone.results import results_of
from alteach.exercises.capstone.run import run
from alteach.models import KernelSVM
from alteach.plain.self_conf import expected_loss
from alteach.strategies import Random

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "book/_tools/store_rivals.py"))
XOR, IMAGE = PRACTICE[0], PRACTICE[-1]
each_problem = pytest.mark.parametrize(
    "problem", [*PRACTICE, FURTHER], ids=lambda problem: problem.name
)


def simple(state):
    return -abs(state.model.decision(state.unlabelled))


def kff(state):
    space = state.model.space
    return space.kernel.distance(space.squared_gaps(state.labelled)[state.unlabelled])


def random(state):
    return state.rng.random(len(state.unlabelled))


def take_turns(state):
    return (simple if state.round % 2 else kff)(state)


def tied(state):
    """A list of booleans, after a draw that moves the generator which breaks the tie."""
    return list(state.model.predict(state.unlabelled) == state.rng.choice([-1, 1]))


def infinite(state):
    return np.where(state.X[state.unlabelled, 1] > 0, np.inf, np.nan)


def committee(state):
    """It refits, to repeated rows and at times to one class."""
    samples = state.rng.integers(len(state.y), size=(3, len(state.y)))
    fits = [state.model.refit(state.labelled[at], state.y[at]) for at in samples]
    return -abs(sum(fit.predict(state.unlabelled) for fit in fits))


def look_ahead(state):
    model, scores = state.model, np.full(len(state.X), np.nan)
    tried = state.rng.choice(state.unlabelled, 2, replace=False)
    doubt = model.doubt_ahead(tried, state.unlabelled)
    scores[tried] = -expected_loss(model.proba(tried), doubt)
    return scores[state.unlabelled]


def assert_runs_alike(score, problem, count):
    folds = SCRIPT["folds_of"](problem)[:count]
    for fold, split in zip(folds, splits_of(problem, 0), strict=False):
        real = simulate(fold, Learner(KernelSVM(problem.gamma), score), BUDGET)
        ours = run(score, problem, split)
        np.testing.assert_array_equal(ours.queries, real.steps[-1].labelled[2:])
        np.testing.assert_array_equal(ours.accuracy, real.accuracy)


@pytest.mark.parametrize("problem", [XOR, IMAGE], ids=lambda problem: problem.name)
@pytest.mark.parametrize(
    "score", [simple, kff, random, take_turns, tied, infinite, committee, look_ahead]
)
def test_a_function_asks_the_same_rows_here_and_in_the_package(score, problem):
    assert_runs_alike(score, problem, count=2)


@each_problem
def test_each_problem_has_the_packages_folds_and_model(problem):
    for fold, split in zip(SCRIPT["folds_of"](problem), splits_of(problem, 0), strict=True):
        assert (split.seed, list(fold.start)) == (fold.seed, [0, 1])
        for part in ("X", "y", "X_test", "y_test"):
            np.testing.assert_allclose(
                getattr(split, part), getattr(fold, part), atol=1e-14
            )
    assert_runs_alike(take_turns, problem, count=1)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_deficiency_is_that_of_compare_on_stored_and_fresh_folds(seed):
    data, model = datasets.load(FURTHER.name), KernelSVM(FURTHER.gamma)
    folds = Folds(data.X, data.y, FURTHER.count, pool_size=FURTHER.pool_size, seed=seed)
    learners = {"Random": Learner(model, Random()), "Yours": Learner(model, random)}
    real = compare(folds, learners, BUDGET, progress=False).deficiency("Yours")
    assert results_of(random, [FURTHER], seed)[0].deficiency() == pytest.approx(real)


@pytest.mark.slow
@each_problem
def test_the_stored_rivals_are_not_stale(problem):
    with np.load(SCRIPT["TARGET"]) as stored:
        for name, fresh in SCRIPT["arrays_of"](problem).items():
            cure = "Run book/_tools/store_rivals.py."
            np.testing.assert_allclose(stored[name], fresh, rtol=1e-9, err_msg=cure)


@pytest.fixture(scope="module")
def state():
    """The last state of a run on the first fold of Image."""
    seen = []
    run(lambda state: seen.append(state) or random(state), IMAGE, splits_of(IMAGE, 0)[0])
    return seen[-1]


@pytest.mark.parametrize(
    "member",
    [
        *("X", "labelled", "y", "unlabelled", "batch_size", "seed", "skipped"),
        *("model.rows", "model.y", "model.classes", "model.trained"),
        "model.decision([5, 300, 5])",
        "model.proba([5, 300])",
        "model.predict([5, 300])",
        "model.refit([4, 9, 4, 7], [-1, 1, -1, 1]).decision([5, 300])",
        "model.refit([4, 9], [1.0, -1.0]).predict([4, 9])",
        "model.refit([4, 9], [1, 1]).trained",
        "model.refit(np.append(state.labelled, 5), np.append(state.y, 1)).decision([5])",
        "model.space.squared_gaps([7, 3]).flags.writeable",
        "model.look_ahead(np.array([100, 200, 300]), np.arange(50))",
        "model.space.features",
        "model.space.kernel.gamma",
        "model.space.kernel(state.X[:3], state.X)",
        "model.space.squared_gaps([7, 3])",
        "model.space.squared_gaps([])",
    ],
)
def test_each_member_means_what_it_does_in_the_package(state, member):
    labels = dict(zip(state.labelled, state.y, strict=True))
    real = Session(state.X, Learner(KernelSVM("scale"), random), labels, state.seed).state
    ours, theirs = (eval(f"state.{member}", {"state": s, "np": np}) for s in (state, real))
    np.testing.assert_allclose(ours, theirs, atol=1e-9, strict=True)


def test_the_arrays_cannot_be_changed(state):
    model = state.model
    arrays = state.X, state.labelled, state.y, state.unlabelled, model.classes
    assert not any(array.flags.writeable for array in arrays)
    before = model.decision(state.unlabelled).copy()
    model.decision(state.unlabelled).fill(0)
    np.testing.assert_array_equal(model.decision(state.unlabelled), before)
    assert replace(state, round=0).round == 0


def test_no_hidden_label_or_test_row_can_be_reached(state):
    split, waiting, found = splits_of(IMAGE, 0)[0], [state], {}
    while waiting:
        each = waiting.pop()
        if id(each) not in found and not isinstance(each, type | ModuleType | FunctionType):
            found[id(each)] = each
            waiting += (
                [each.base] if isinstance(each, np.ndarray) else gc.get_referents(each)
            )
    arrays = [each for each in found.values() if isinstance(each, np.ndarray)]
    assert any(array is state.model.space.features for array in arrays)
    for array in arrays:
        for hidden in (split.y, split.X_test, split.y_test):
            assert not np.shares_memory(array, hidden)
            assert not np.array_equal(array, hidden)


@pytest.mark.parametrize(
    ("use", "error", "message"),
    [
        (lambda s: s.unlabeled, AttributeError, "state has no 'unlabeled'.*unlabelled"),
        (lambda s: s.model.bagged, AttributeError, "state.model has no 'bagged'.*refit"),
        (lambda s: s.model.space.X, AttributeError, "space has no 'X'.*features"),
        (lambda s: s.model.decision(s.X), IndexError, "positions in the pool"),
        (lambda s: s.model.space.squared_gaps(s.X), ValueError, "positions in the pool"),
        (lambda s: s.model.space.kernel(s.X[0], s.X), ValueError, "two tables"),
        (lambda s: s.model.refit([1, 2], [1]), ValueError, "one label for each"),
        (lambda s: s.model.refit(s.labelled, s.y + 1), ValueError, r"\[0 2\].*np.append"),
        (lambda s: s.model.refit([1, 2], ["a", "b"]), ValueError, "the labels"),
        (lambda s: s.model.refit([1, 400], [1, -1]), ValueError, "row 400.*np.append"),
        (lambda s: s.model.refit([1, -1], [1, -1]), ValueError, "row -1"),
        (lambda s: s.model.refit([1.0, 2.5], [1, -1]), ValueError, "float64 values"),
        (lambda s: s.model.refit([1, 2], [1, 1]).proba([0]), ValueError, "not trained"),
    ],
)
def test_a_misuse_is_explained(state, use, error, message):
    with pytest.raises(error, match=message):
        use(state)
