"""A classifier that comes fitted, and stands in until the session can train its own."""

import warnings
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from alteach.arrays import Floats, Labels, Rows
from alteach.core.fit import Trainer
from alteach.models.adapter import Adapter, AdapterFit, trainer_for
from alteach.models.prepared import PreparedPool


class HeadStart(AdapterFit):
    """A fit that no label changes."""

    _looks_ahead_quickly = True

    def beside(self, rows: Rows, y: Labels) -> Self | None:
        """This fit with those labels on record, unless one is of a class that it lacks."""
        if not set(y.tolist()) <= set(self.classes.tolist()):
            return None
        same = copy(self)
        same.rows, same.y = rows, y
        return same

    def look_ahead(self, candidates: Rows, rows: Rows) -> Floats:
        return np.tile(self.proba(rows), (len(candidates), len(self.classes), 1, 1))


def head_start(model: Any, trainer: Trainer) -> HeadStart | None:
    """The model as it came, if it is fitted and can read the pool."""
    if not hasattr(model, "classes_"):
        return None
    if isinstance(trainer.pool, PreparedPool):  # the model brings its own preparation
        trainer = Adapter(clone(model), trainer.pool.raw, 0)
        trainer.maker = trainer_for
    no_rows, classes = np.empty(0, np.intp), np.asarray(model.classes_)
    fit = HeadStart(trainer, no_rows, classes[:0], classes, deepcopy(model))
    try:
        fit.predict_new(trainer.pool.take(np.arange(1)))
    except ValueError as error:
        warnings.warn(
            f"The model was fitted to other columns ({error}), so it cannot choose the "
            "first rows. It has no say until it is trained on this pool.",
            stacklevel=2,
        )
        return None
    return fit if len(classes) > 1 else None
