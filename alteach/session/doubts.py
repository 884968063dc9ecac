"""The labels that the model finds hardest to believe."""

import numpy as np
import pandas as pd

from alteach.arrays import Floats
from alteach.core import Fit

PARTS = 10
_LEAST = 1e-6  # a forest can give a label no probability at all


def doubted(model: Fit, count: int, seed: int) -> pd.DataFrame:
    """The labels that lose by the most to another class, in cross-validation.

    The score is a ratio of probabilities. A difference would put hard rows first, whose
    right labels come second, and a learner asks for many of those.
    """
    proba = _unseen_proba(model, seed)
    every, own = np.arange(len(proba)), np.searchsorted(model.classes, model.y)
    table = pd.DataFrame(
        {
            "row": model.rows,
            "label": model.y,
            "suggested": model.classes[proba.argmax(axis=1)],
            "doubt": proba.max(axis=1) / np.maximum(proba[every, own], _LEAST),
        }
    )
    has_peers = np.bincount(own)[own] > 1  # or no model that judged it knew its class
    ranked = table[has_peers & (table["doubt"] > 1)].sort_values(
        "doubt", ascending=False, kind="stable"
    )
    return ranked.head(count).reset_index(drop=True)


def _unseen_proba(model: Fit, seed: int) -> Floats:
    """Each labelled row's probabilities, from a model that was not told its label."""
    shuffled = np.random.default_rng(seed).permutation(len(model.y))
    by_class = shuffled[np.argsort(model.y[shuffled], kind="stable")]
    proba = np.zeros((len(model.y), len(model.classes)))
    for part in range(min(PARTS, len(by_class))):
        out = by_class[part::PARTS]  # dealt in turn, so that no part takes a whole class
        without = model.refit(np.delete(model.rows, out), np.delete(model.y, out))
        if without.trained:
            columns = np.searchsorted(model.classes, without.classes)
            proba[np.ix_(out, columns)] = without.proba(model.rows[out])
    return proba
