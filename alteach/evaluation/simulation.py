"""A run in which the teacher is a column of known labels."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from alteach.arrays import Floats
from alteach.checks import as_labels, as_rows, check_count
from alteach.core import Run, Step
from alteach.core.fit import predict_with_each
from alteach.evaluation.folds import Fold
from alteach.evaluation.metrics import Metric, Scorer, chance_level, name_of, scorer_for
from alteach.session import Learner, Session


def simulate(
    fold: Fold, learner: Learner, budget: int | None = None, *, metric: Metric = "accuracy"
) -> Run:
    """Let a learner work through a fold, and record every step.

    Args:
        fold: The pool with its hidden labels, the start, and the test set.
        learner: The model and the strategy.
        budget: How many labels to buy; by default all. The last batch is cut to fit.
        metric: What to measure on the test set, as in `compare`.
    """
    scorer = scorer_for(metric, fold)
    steps = tuple(play(fold, learner, budget))
    return Run(steps, values_of(steps, fold, [scorer])[0], name_of(metric))


def play(fold: Fold, learner: Learner, budget: int | None) -> Iterator[Step]:
    """The steps of a run, one at a time."""
    y = as_labels(fold.y)
    start = as_rows(fold.start, len(y))
    left = len(y) - len(start)
    if budget is not None:
        check_count("budget", budget, least=0)
        left = min(left, budget)
    session = Session(fold.X, learner, dict(zip(start, y[start], strict=True)), fold.seed)
    while left > 0:
        state, query = session.state, session.ask()[:left]
        choice = session.choice
        assert choice is not None
        scores = np.full(len(y), np.nan)
        if choice.scores is not None:
            scores[state.unlabelled] = choice.scores
        yield Step(
            state.labelled, state.model, session.strategy, query, scores, choice.notes
        )
        session.tell(query, y[query])
        left -= len(query)
    session.flush()
    state, no_scores = session.state, np.full(len(y), np.nan)
    yield Step(state.labelled, state.model, session.strategy, start[:0], no_scores, {})


def values_of(steps: Sequence[Step], fold: Fold, scorers: Sequence[Scorer]) -> Floats:
    """The test scores, as (scorers, steps). A model of no class gets 0, or chance if lower."""
    knows = [len(step.model.classes) > 0 for step in steps]
    models = [step.model for step in compress(steps, knows)]
    truth = np.asarray(fold.y_test)
    if models:
        truth = as_labels(truth, known=models[0].classes)
    predictions = predict_with_each(models, fold.X_test)
    values = np.zeros((len(scorers), len(steps)))
    for curve, scorer in zip(values, scorers, strict=True):
        if not all(knows):  # for a negated loss, 0 would be a perfect score
            curve += min(0, chance_level(scorer, as_labels(truth)))
        curve[knows] = [scorer(truth, predicted) for predicted in predictions]
    return values
