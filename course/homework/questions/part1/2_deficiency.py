r"""Deficiency on a budget.

*On paper. Reread "Two areas", "A standard error" and "Where it fails" in chapter 2.*

An active learner and random sampling ran on the same three folds, and stopped after four
queries. In `active_runs` and `passive_runs`, each row is a fold, and each column is the
accuracy after one query. `ceilings` holds each fold's accuracy with its whole pool labelled,
and their mean is $\mathrm{Acc}_\text{all}$.

(a) Find the deficiency over these four queries, by Eq. (2.1), using all three folds. To save
work, first find each learner's area below the ceiling on each fold. Those six numbers will
serve for (b) too.

(b) Find it three times more: without fold 0, without fold 1, and without fold 2. A fold that
is left out takes its ceiling with it.

(c) Find the standard error of your answer to (a), by Eq. (2.2).

(d) The runs now go on for 20 more queries, making 24. On every fold, random sampling is at
its ceiling for all 20. The active learner has stalled, and stays at its accuracy after
query 4. What is the deficiency over all 24 queries? Compare it with (a).
"""

import numpy as np

from course.homework.question import Question, Rng, Value, require


def question(rng: Rng) -> Question:
    ceilings = rng.integers(88, 98, 3) / 100
    short = -np.sort(-rng.integers(2, 22, (3, 4))) / 100
    long = -np.sort(-rng.integers(3, 34, (3, 4))) / 100
    active, passive = short.sum(axis=1), long.sum(axis=1)
    deficiency = active.sum() / passive.sum()
    without = (active.sum() - active) / (passive.sum() - passive)
    error = np.sqrt(2 * without.var())
    stalled = (active.sum() + 20 * short[:, -1].sum()) / passive.sum()
    require(deficiency < 0.85 and stalled > 1.1)
    runs = {"active_runs": short, "passive_runs": long}
    data = {name: np.round(ceilings[:, None] - gap, 2) for name, gap in runs.items()}
    slips = {
        "Average the curves over the folds first, and then divide.": np.mean(
            active / passive
        ),
        "The active learner's area goes on top.": 1 / deficiency,
        "Measure down from the ceiling, not from 1.": (1 - data["active_runs"]).sum()
        / (1 - data["passive_runs"]).sum(),
    }
    errors = {
        "That is their standard deviation. Eq. (2.2) multiplies by (N - 1) / N.": without.std(
            ddof=1
        ),
        "That is the error of a plain mean. Eq. (2.2) has another factor.": error / 2,
        "Take the square root.": error**2,
    }
    return Question(
        data | {"ceilings": ceilings},
        [
            Value("deficiency_at_4", deficiency, 3, slips, within=0.002),
            Value(
                "deficiency_without",
                without,
                3,
                {"Those are the single folds. Use the other two.": active / passive},
                within=0.002,
            ),
            Value("deficiency_error", error, 2, errors, within=0.003),
            Value(
                "deficiency_at_24",
                stalled,
                2,
                {"A stalled run keeps adding to its area.": deficiency},
            ),
        ],
    )
