"""The features and the classifier with which a table's comparison is run."""

from dataclasses import replace
from os import fspath
from typing import Any

import numpy as np
from scipy import sparse

from alteach.arrays import Rows
from alteach.core.matrices import squared_distances
from alteach.core.pool import Pool
from alteach.core.scores import Metric
from alteach.evaluation.folds import Fold
from alteach.evaluation.metrics import scorer_for
from alteach.models.adapter import trainer_for
from alteach.models.svm import TunedSVM
from alteach.tables.classifiers import table_model
from alteach.tables.preparation import MAX_CATEGORIES, embed_ahead, preparation
from alteach.tables.sentence_model import model_name
from alteach.tables.table import Table

TUNING_ROWS = 250
# As multiples of 1 / (the mean squared distance between rows).
GAMMAS = (0.5, 1, 2, 4, 8, 16)
_TUNING_PARTS = 5


def classifier_for(table: Table, model: Any, embed: Any) -> Any:
    """The classifier that a real job would have, or None if each fold is to tune an SVM."""
    classifier = table_model(table, model, embed=embed).classifier
    return None if model is None and not table.text else classifier


def encoded(table: Table, rows: Rows, embed: Any, progress: bool) -> tuple[Any, Any]:
    """Some rows of the table, and an unfitted transformer that turns them into features."""
    if sparse.issparse(table.X):
        X = table.X[rows]
        used, columns = np.unique(X.indices, return_inverse=True)  # most may be empty
        shape = (len(rows), max(len(used), 1))
        X = sparse.csr_array((X.data, columns, X.indptr), shape=shape)
        is_full = 4 * X.nnz > shape[0] * shape[1]
        return (X.toarray() if is_full else X), preparation(table, embed)
    part = replace(table, X=table.X.iloc[rows])
    transformer = preparation(part, embed)
    if embed:
        embed_ahead(part, embed, progress)
    return part.X, transformer


def suitable_svm(fold: Fold, metric: Metric = "accuracy") -> TunedSVM:
    """The smoothest SVM that comes within a point of the best in cross-validation."""
    rows, classes = np.arange(len(fold.y))[:TUNING_ROWS], np.unique(fold.y)  # shuffled
    if metric != "accuracy":  # a rare class needs a say
        each = TUNING_ROWS // (2 * len(classes))
        rows = np.union1d(
            rows, np.hstack([np.flatnonzero(fold.y == c)[:each] for c in classes])
        )
    X, y, scorer = fold.X[rows], fold.y[rows], scorer_for(metric, fold)
    spread = squared_distances(X, X).mean() or 1.0
    models = [TunedSVM(gamma / spread, **_svm_settings(metric)) for gamma in GAMMAS]
    part_of = np.random.default_rng(fold.seed).permutation(len(y)) % _TUNING_PARTS
    fits = (trainer_for(m, Pool(X), fold.seed).fit(np.arange(len(y)), y) for m in models)
    scores = np.array([scorer(y, fit.predict_held_out(part_of)) for fit in fits])
    return models[int(np.argmax(scores >= scores.max() - 0.01))]


def _svm_settings(metric: Metric) -> dict[str, Any]:
    """KernelSVM's usual correction is so smooth that it seldom predicts a rare class."""
    return {} if metric == "accuracy" else {"correction": 0.2}


def model_arguments(
    model: Any, embed: Any, gamma: float | None, metric: Metric
) -> list[str]:
    """What `table_model` needs beside the table to make the same model, as Python."""
    arguments = []
    if gamma is not None:
        others = "".join(f", {key}={value}" for key, value in _svm_settings(metric).items())
        arguments.append(f"models.KernelSVM({gamma:.2g}{others})")
    elif model is not None:
        arguments.append(repr(model) if isinstance(model, str) else "model")
    if embed:
        arguments.append(f"embed={embed if embed is True else fspath(embed)!r}")
    return arguments


def describe_features(table: Table, embed: Any) -> str:
    """What the preparation does, in words."""
    texts = "the TF-IDF of its words and their runs of three letters"
    if embed:
        texts = f"embedded by {model_name(embed)}"
    steps = [
        (table.text, f"Each text is {texts}."),
        (table.numeric, "Numbers are standardised, and missing ones take the median."),
        (
            table.categorical,
            f"Each category is a 0/1 feature, up to {MAX_CATEGORIES} a column.",
        ),
    ]
    if sparse.issparse(table.X):
        steps = [(["all"], "Each is divided by its largest size.")]
    return " ".join(
        [*(step for names, step in steps if names), "Test rows have no say in it."]
    )


def describe_model(classifier: Any) -> str:
    """The classifier, in words."""
    if classifier is None:
        return (
            "KernelSVM. In each fold, cross-validation on rows of the pool chooses one "
            "kernel width for all strategies. Those labels are not counted in the budget."
        )
    return " ".join(repr(classifier).split())
