"""The labels that the model finds hardest to believe."""

import numpy as np
import pandas as pd

from alteach.arrays import Floats
from alteach.core import Fit

PARTS = 10


def doubted(model: Fit, count: int, seed: int) -> pd.DataFrame:
    """The labels that lose by the most to another class, in cross-validation.

    The library cleanlab ranks labels by such a score, which it calls the normalized margin.
    """
    proba = _unseen_proba(model, seed)
    every, own = np.arange(len(proba)), np.searchsorted(model.classes, model.y)
    table = pd.DataFrame(
        {
            "row": model.rows,
            "label": model.y,
            "suggested": model.classes[proba.argmax(axis=1)],
            "doubt": proba.max(axis=1) - proba[every, own],
        }
    )
    ranked = table[table["doubt"] > 0].sort_values("doubt", ascending=False, kind="stable")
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
