"""Make alteach/exercises/capstone/rivals.npz: the curves that a reader's strategy races.

A browser cannot run the package's strategies, so this runs them beforehand. Run it again
when one of them, or a problem of the capstone, changes:

    python book/_tools/store_rivals.py
"""

from pathlib import Path
from typing import Any

import numpy as np

from alteach.exercises import capstone
from alteach.exercises.capstone.problems import FURTHER, PRACTICE, Problem
from alteach.exercises.capstone.results import RIVALS, STORE
from alteach.exercises.capstone.rivals import folds_of, run_rivals

TARGET = Path(capstone.__file__).with_name(STORE)


def arrays_of(problem: Problem) -> dict[str, Any]:
    """All that is stored of one problem."""
    folds = folds_of(problem)
    ran = run_rivals(problem, folds)
    return {
        f"{problem.name}.curves": np.array([ran.accuracy[name] for name in RIVALS]),
        f"{problem.name}.ceiling": ran.ceiling["Random"],
        f"{problem.name}.sums": np.array([fold.X.sum() for fold in folds]),
    }


if __name__ == "__main__":
    arrays: dict[str, Any] = {}
    for each in [*PRACTICE, FURTHER]:
        arrays |= arrays_of(each)
    np.savez_compressed(TARGET, **arrays)
    print(f"Wrote {TARGET}: {TARGET.stat().st_size / 1000:.0f} kB.")
