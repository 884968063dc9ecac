"""Build a paired experiment, and measure its deficiency with an error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach import datasets
from alteach.arrays import Floats, Rows
from alteach.exercises.builds.svm_runs import fits, in_unit_box
from alteach.exercises.chapter02 import PEAK, require_jackknife, with_peaks
from alteach.exercises.checking import (
    cases,
    matches,
    require,
    require_match,
    require_numbers,
    require_rows,
)
from alteach.exercises.panel import Panel
from alteach.exercises.picture import Picture
from alteach.palette import style_of
from alteach.plain.deficiency import (
    Estimate,
    deficiency,
    gaps_below_ceiling,
)
from alteach.plain.svm import rbf

# From a sorted pool, a test set, and whether the learner is the active one.
Curve = Callable[[Rows, Rows, bool], Floats]
# One learner's curve on each pool that it was given.
Runs = dict[tuple[int, ...], Floats]


def exercise_4(measure: Callable[..., Any]) -> None:
    """The result is judged on the folds that the answer drew, however it drew them."""
    for at, rng in enumerate(cases()):
        n, size = int(rng.integers(80, 120)), int(rng.integers(12, 20))
        count = int(rng.integers(4, 12)) if at else 3
        curve = _made_up(int(rng.integers(2**30)), speed=rng.uniform(0.5, 3))
        (value, error), fast, slow = _experiment(measure, curve, n, size, count, rng)
        require(
            fast.keys() == slow.keys(),
            "Your runs are not paired. In each fold, give both learners the same pool and "
            "test set.",
        )
        active, passive = _in_order(fast), _in_order(slow)
        _require_deficiency(value, active, passive, f"On your {count} folds,")
        require_jackknife(error, active, passive, f"On your {count} folds, for the error,")


def watch_4(measure: Callable[..., Any]) -> Picture:
    heart, size, count = datasets.load("heart"), 30, 20
    X, y = in_unit_box(heart.X), heart.y
    K = rbf(X, X, gamma=0.1)

    def curve(pool: Rows, test: Rows, is_active: bool) -> Floats:
        require(len(set(y[pool])) == 2, "One of your pools has only one class. Shuffle.")
        order = np.random.default_rng(pool).permutation(pool)
        steps = list(fits(K, y, order, size - 2, is_active))[1:]
        coefficients = np.zeros((len(steps), size))
        for step, (rows, c) in enumerate(steps):
            coefficients[step, : len(rows)] = c
        return (np.sign(coefficients @ K[rows][:, test]) == y[test]).mean(axis=1)

    rng = np.random.default_rng(0)
    yours, fast, slow = _experiment(measure, curve, len(y), size, count, rng)
    active, passive = _in_order(fast), _in_order(slow)
    queries, ceiling = np.arange(1, size - 1), passive[:, -1].mean()
    curves = Panel(
        f"The means of your {count} folds",
        "The learning curves of SIMPLE and random sampling, below the ceiling.",
        "queries",
        "test accuracy (%)",
    )
    curves.level("Ceiling", 100 * ceiling).curve("Random", 100 * passive, queries)
    areas = len(queries) * np.array(gaps_below_ceiling(active, passive, None))
    above_simple, above_random = areas.mean(axis=1)
    return Picture(
        [curves.curve("SIMPLE", 100 * active, queries), _areas_panel(areas, yours.value)],
        f"You report a deficiency of {yours}, which is the slope of your line. The mean area "
        f"is {above_simple:.2f} for SIMPLE and {above_random:.2f} for random sampling. In "
        f"{np.sum(areas[0] > areas[1])} of your {count} folds SIMPLE's is the larger: those "
        "lie above the dashed diagonal.",
    )


def _in_order(runs: Runs) -> Floats:
    """The curves, in an order that sets paired runs in the same row."""
    return np.array([runs[pool] for pool in sorted(runs)])


def _areas_panel(areas: Floats, slope: float) -> Panel:
    panel = Panel(
        "Each fold's two areas",
        "A mark for each fold, and a line through the origin whose slope is your deficiency.",
        "area above Random",
        "area above SIMPLE",
    )
    ends = np.array([min(areas.min(), 0), areas.max()])
    panel.curve("Random", ends, ends).curve("Yours", slope * ends, ends)
    return panel.dots("A fold", areas[::-1].T, style_of("SIMPLE")["color"])


def _made_up(seed: int, speed: float) -> Curve:
    """Noisy curves, which rise above a ceiling that depends on the pool, and end on it."""

    def curve(pool: Rows, test: Rows, is_active: bool) -> Floats:
        rng, t = np.random.default_rng([seed, *pool.tolist()]), np.arange(len(pool) - 2)
        ceiling, depth = rng.uniform(0.7, 0.85), rng.uniform(0.1, 0.4, 2)[int(is_active)]
        gap = depth * (1 - t / t[-1]) ** (speed if is_active else 1)
        gap *= np.minimum(3 - 4 * t / t[-1], 1)  # below 0 in the last quarter
        return ceiling - gap * rng.uniform(0.6, 1.4, (2, len(t)))[int(is_active)]

    return curve


def _experiment(
    measure: Callable[..., Any],
    curve: Curve,
    n: int,
    size: int,
    count: int,
    rng: np.random.Generator,
) -> tuple[Estimate, Runs, Runs]:
    """The answer's result, and the runs that it made of the active and the passive learner."""
    case = f"With n = {n} and pool_size = {size},"

    def learner(runs: Runs, is_active: bool) -> Callable[[Any, Any], Floats]:
        def run(pool: Any, test: Any) -> Floats:
            sizes = np.shape(pool), np.shape(test)
            require(
                sizes == ((size,), (n - size,)),
                f"{case} a pool has {size} positions and the test set the other {n - size}. "
                f"Yours have the shapes {sizes[0]} and {sizes[1]}.",
            )
            require(
                set(np.asarray(pool).tolist()) | set(np.asarray(test).tolist())
                == set(range(n)),
                f"{case} each position from 0 to {n - 1} must be in either the pool or the "
                "test set, once. A learner must never be tested on a row that it can ask.",
            )
            pool = np.sort(require_rows(pool, size, n, case))
            if (key := tuple(pool.tolist())) not in runs:  # a rerun is no new fold
                runs[key] = curve(pool, np.asarray(test, np.intp), is_active)
            return runs[key].copy()

        return run

    fast: Runs = {}
    slow: Runs = {}
    got = measure(learner(fast, True), learner(slow, False), n, size, count, rng)
    result = require_numbers(got, (2,), "Return the deficiency and its error:")
    require(
        len(fast) == len(slow) == count,
        f"With a count of {count}, you ran `active` on {len(fast)} different pools and "
        f"`passive` on {len(slow)}. Draw a fresh split for each fold, and run both.",
    )
    return Estimate(*map(float, result)), fast, slow


def _require_deficiency(got: float, active: Floats, passive: Floats, case: str) -> None:
    wanted = deficiency(active, passive)
    if matches(got, wanted):
        return
    above_active, above_passive = gaps_below_ceiling(active, passive, None)
    slips = {
        "You averaged the folds' ratios. Average the curves first, and divide once.": (
            np.mean(above_active / above_passive)
        ),
        "The ratio is upside down. The active learner's area goes on top.": 1 / wanted,
        "The ceiling is the accuracy with the whole pool labelled, and not 1.": (
            deficiency(active, passive, ceiling=1)
        ),
    }
    for hint, slip in slips.items():
        require(not matches(got, slip), hint)
    require(not any(matches(got, slip) for slip in with_peaks(active, passive)), PEAK)
    require_match(got, wanted, f"{case} for the deficiency,")
