"""`compare_table` with its defaults on 77 classes, and its verdict on a copy of Random."""

from functools import partial

import pandas as pd

from alteach import compare_table
from alteach.arrays import Floats
from alteach.core import State
from alteach.datasets import banking, read_table
from benchmarks.timing import at_most, seconds

LIMIT = 200  # seconds of processor time: about two minutes on two cores
TRIALS = 40


def many_classes() -> None:
    """The bundled questions are enough for the pool and test set that all 10,003 get."""
    questions = banking.load()
    table = read_table(pd.DataFrame({"text": questions.texts, "y": questions.y}), "y")
    work = partial(compare_table, table, pool_size=3_080, progress=False)
    at_most("77 classes, TF-IDF", seconds(work, repeats=1), LIMIT, " s")


def false_savings() -> None:
    """How often a strategy that asks at random is said to save labels."""
    questions = banking.group(0)
    rows = questions.y <= questions.intents[4]
    frame = pd.DataFrame({"text": questions.texts[rows], "y": questions.y[rows]})
    run = partial(compare_table, read_table(frame, "y"), [copy], progress=False)
    found = [
        run(folds=5, budget=60, batch_size=3, seed=seed).labels_needed["copy"]
        for seed in range(TRIALS)
    ]
    print(
        f"A copy of Random, {TRIALS} trials: said to save labels in "
        f"{sum(needed.saves for needed in found)}, and to do worse in "
        f"{sum(needed.low is None for needed in found)}. The estimate is below the budget "
        f"in {sum((n.labels or n.random) < n.random for n in found)}."
    )


def copy(state: State) -> Floats:
    """Random scores, from another stream than Random's."""
    return state.rng.spawn(1)[0].random(len(state.unlabelled))


if __name__ == "__main__":
    many_classes()
    false_savings()
