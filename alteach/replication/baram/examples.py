"""The three examples in section 9 of Baram, El-Yaniv and Luz (2004)."""

from functools import cache

import numpy as np

from alteach import datasets
from alteach.core import Step
from alteach.criteria import cem
from alteach.evaluation import Comparison, Folds, compare
from alteach.models import KernelSVM
from alteach.replication.baram.protocol import tuned_svm
from alteach.session import Learner
from alteach.strategies import KFF, Random, SelfConf, Simple

__book__ = ["example_folds", "example_learners", "run_example"]

EXAMPLES = ("ring", "satellites", "concentric_rings")
_MAJORITY = -1  # the label of nine rows in ten, in all three
_TUNING_ROWS = 500
TABLE_QUERIES = 30


def example_folds(name: str, count: int) -> Folds:
    """Seeded splits into a pool of 1500 rows and a test set of 2000, scaled to [−1, 1]."""
    data = _load(name)
    return Folds(data.X, data.y, count, pool_size=data.training_size)


def example_learners(name: str) -> dict[str, Learner]:
    """The paper's four learners, with no buffer.

    The paper gives no kernel width for these examples. All folds share the one that
    `tuned_svm` picks on 500 rows of a separate sample.
    """
    model = KernelSVM(_tuned_gamma(name))
    return {s.name: Learner(model, s) for s in (Random(), Simple(), KFF(), SelfConf())}


def run_example(
    name: str,
    count: int,
    budget: int = TABLE_QUERIES,
    *,
    n_jobs: int | None = None,
    progress: bool = True,
) -> Comparison:
    """Run the four learners on `count` folds, and record the MEASURES."""
    folds, learners = example_folds(name, count), example_learners(name)
    return compare(
        folds, learners, budget, measures=MEASURES, n_jobs=n_jobs, progress=progress
    )


def _load(name: str, seed: int = 0) -> datasets.Dataset:
    data = datasets.load(name, seed)
    if data.name not in EXAMPLES:
        raise ValueError(f"{name!r} is not an example. Choose from: {', '.join(EXAMPLES)}.")
    return data


@cache
def _tuned_gamma(name: str) -> float:
    other = _load(name, seed=1)
    return float(tuned_svm(Folds(other.X, other.y, 1, tune_size=_TUNING_ROWS)[0]).gamma)


def _unlabelled(step: Step) -> np.ndarray:
    return np.delete(np.arange(len(step.scores)), step.labelled)


def _pool_share(step: Step) -> float:
    predicted = step.model.predict(_unlabelled(step))
    return float(np.mean(predicted == _MAJORITY)) if len(predicted) else np.nan


# The majority class's share of the labels, and of the predictions on the unlabelled rows.
MEASURES = {
    "training share": lambda step: float(np.mean(step.model.y == _MAJORITY)),
    "pool share": _pool_share,
    "CEM": lambda step: cem(step.model, _unlabelled(step)),
}
