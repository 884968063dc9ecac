"""What Python gives the playground: a pool, a test set and the rivals' curves."""

from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from alteach import datasets
from alteach.evaluation import Fold, Folds, deficiency, simulate
from alteach.models import KernelSVM
from alteach.palette import style_of
from alteach.session import Learner
from alteach.strategies import KFF, Comb, Random, Simple

__book__ = ["race"]

_RARE = "Only one dot in ten is a square."
# Each one's title, and what the reader is told. It must not give the layout away.
PROBLEMS = {
    "xor": ("XOR", "Half of the dots are circles and half are squares."),
    "ring": ("Ring", _RARE),
    "satellites": ("Satellites", _RARE),
    "concentric_rings": ("Concentric Rings", _RARE),
}
POOL_ROWS = 400  # few enough to tell apart on a phone
TEST_ROWS = 1000
GAMMA = 5.0  # the width that cross-validation picks on these problems
# One lucky random run could leave no area to divide by, so Random is a mean.
RANDOM_RUNS = 20
STARTS = 3  # each takes the rivals about half a second a problem


def fold_of(name: str, seed: int, start: int = 0) -> Fold:
    """A problem's fold, rounded so that the page holds the very numbers the rivals saw.

    Every start has the same pool, and its own free label of each class.
    """
    data = datasets.load(name)
    fold = Folds(data.X, data.y, 1, pool_size=POOL_ROWS, seed=seed)[0]
    if start:
        rng = np.random.default_rng([fold.seed, start])
        free = [rng.choice(np.flatnonzero(fold.y == label)) for label in (-1, 1)]
        fold = replace(fold, start=np.array(free), seed=int(rng.integers(2**31)))
    X_test, y_test = fold.X_test[:TEST_ROWS].round(3), fold.y_test[:TEST_ROWS]
    return replace(fold, X=fold.X.round(3), X_test=X_test, y_test=y_test)


def race(name: str, budget: int, seed: int, start: int = 0) -> dict[str, Any]:
    """Everything that the page needs for one start of one problem, ready for JSON."""
    fold, model = fold_of(name, seed, start), KernelSVM(GAMMA)
    repeats = [replace(fold, seed=fold.seed + run) for run in range(RANDOM_RUNS)]
    passive = [simulate(each, Learner(model, Random()), budget) for each in repeats]
    curves = {"Random": np.mean([run.accuracy for run in passive], axis=0)}
    for strategy in (Simple(), KFF(), Comb()):
        curves[strategy.name] = simulate(fold, Learner(model, strategy), budget).accuracy
    ceiling = model.fit(fold.X, fold.y).score(fold.X_test, fold.y_test)
    rivals = [
        {
            "name": rival,
            "colour": style_of(rival)["color"],
            "marker": style_of(rival)["marker"],
            "accuracy": curve.round(8).tolist(),
            # This refuses a race in which the reader's deficiency would be undefined.
            "deficiency": deficiency(curve[1:], curves["Random"][1:], ceiling),
        }
        for rival, curve in curves.items()
    ]
    title, clue = PROBLEMS[name]
    return {
        "title": title,
        "clue": clue,
        "budget": budget,
        "svm": model.get_params(),
        "pool": {"X": fold.X.tolist(), "y": fold.y.tolist()},
        "test": {"X": fold.X_test.tolist(), "y": fold.y_test.tolist()},
        "start": fold.start.tolist(),
        "ceiling": ceiling,
        "randomRuns": RANDOM_RUNS,
        "rivals": rivals,
    }


def races(name: str, budget: int, seed: int) -> dict[str, Any]:
    """A problem's first race, and what differs in each of the others."""
    with threadpool_limits(1):  # on matrices this small, more threads are slower
        first, *others = (race(name, budget, seed, start) for start in range(STARTS))
    changes = [{"start": other["start"], "rivals": other["rivals"]} for other in others]
    return first | {"otherStarts": changes}
