"""A comparison of strategies on a user's table, with every setting chosen for it."""

from collections import Counter
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from alteach.arrays import Labels, Rows
from alteach.checks import as_labels, check_count
from alteach.core import Step
from alteach.core.scores import Metric, name_of, rarest_first
from alteach.evaluation.experiment import Comparison, run_folds
from alteach.evaluation.folds import Fold, Folds, evenly_spread
from alteach.evaluation.metrics import chance_level, scorer_for
from alteach.phrases import listed
from alteach.session import Learner
from alteach.tables.judging import TINY, Judge, class_sizes, rare_classes
from alteach.tables.model import (
    classifier_for,
    describe_features,
    describe_model,
    encoded,
    model_arguments,
    suitable_svm,
)
from alteach.tables.plan import (
    BATCH_SIZE,
    BUDGET,
    FOLDS,
    MAX_TEST,
    Plan,
    Strategies,
    plan_for,
)
from alteach.tables.report import RealJob, TableComparison
from alteach.tables.table import Table


def compare_table(
    table: Table,
    strategies: Strategies | None = None,
    *,
    metric: Metric | None = None,
    model: Any = None,
    embed: bool | str | PathLike[str] | None = None,
    folds: int = FOLDS,
    budget: int = BUDGET,
    pool_size: int | None = None,
    batch_size: int = BATCH_SIZE,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> TableComparison:
    """Compare strategies with random sampling on the labelled rows of a table.

    Each fold prepares the features as `table_model` does, without its test rows. The
    defaults take a minute or two. Those of `folds`, `budget` and `batch_size` give way when
    classes are many: over 30, or over 10 with text. A number that you pass is kept.

    Args:
        table: From `datasets.read_table`. Give that `text=True` to use free text.
        strategies: Strategies or scoring functions. By default Cover First, Boundary
            Variance, SIMPLE and KFF, and where they are quick SELF-CONF and COMB. Random
            is always added.
        metric: As in `compare`. By default accuracy, unless one class is nine times as
            large as another: then "f1" for two classes, and "balanced_accuracy" for more.
        model: "logistic", "svm", "forest", or a classifier of the features. By default
            `table_model`'s if there is text, and else a KernelSVM that each fold tunes.
        embed: A sentence model to read the texts, as in `table_model`.
        folds: The number of random splits; 5 beyond 30 classes.
        budget: How many labels each run buys. With many classes, ten a class, up to 800.
        pool_size: The rows in each pool. By default half of them, and at most 1,000, or
            with many classes four times the budget. Up to 2,000 others are the test set.
        batch_size: How many rows to ask at a time. With many classes, or a forest or
            other classifier that is not ours, a tenth of the budget.
        seed: Another seed gives other folds.
        n_jobs: The number of joblib workers; −1 for all cores. It never changes the result.
        progress: Whether to show a progress bar.
    """
    if not isinstance(table, Table):
        raise TypeError(
            f"Got a {type(table).__name__}. Pass datasets.read_table(source, label)."
        )
    check_count("seed", seed, least=0)
    judge, classifier = (
        Judge(class_sizes(table), metric),
        classifier_for(table, model, embed),
    )
    labels = as_labels(list(table.labels.values()))
    plan = plan_for(
        len(labels),
        len(judge.sizes),
        bool(table.text),
        classifier,
        strategies,
        folds,
        budget,
        pool_size,
        batch_size,
    )
    # Numbered in order of appearance, so that the spelling of a label changes no run.
    classes = list(judge.sizes)
    kept = _sample(_codes(labels, classes), plan.pool_size + MAX_TEST, judge, seed)
    rarest = rarest_first(labels[kept])[0]
    if judge.metric == "f1" and len(classes) == 2:
        classes.sort(key=lambda label: label == rarest)  # a tie goes to the last
    y, scoring = _codes(labels[kept], classes), judge.of_codes(classes)
    if classifier is model is not None:  # its settings may name a class
        y, scoring = labels[kept], judge.metric
    chance = _chance(scoring, y)
    X, encoder = encoded(table, np.array(list(table.labels))[kept], embed, progress)
    splits = Folds(
        X,
        y,
        plan.folds,
        pool_size=plan.pool_size,
        stratify=judge.stratifies,
        preprocess=encoder,
        seed=seed,
    )
    comparison, gamma = _run(splits, plan, classifier, scoring, n_jobs, progress)
    settings = _describe_runs(plan, len(kept), len(labels), judge.stratifies) | {
        "Features": describe_features(table, embed),
        "Model": describe_model(classifier),
        "Metric": judge.describe(rarest),
    }
    if rare_classes(judge.sizes):
        settings["Runs"] += " A real job must first find a row of each rare class."
    if plan.savings:
        settings["To save time"] = plan.savings
    if tiny := [label for label, size in judge.sizes.items() if size < TINY]:
        settings["Rare classes"] = (
            f"{listed(tiny)}: under five rows each. Check the spelling."
        )
    tested = 1 - plan.pool_size / len(kept)
    sizes = Counter(labels[kept].tolist())
    return TableComparison(
        replace(comparison, metric=name_of(judge.metric)),
        settings,
        max(judge.sizes.values()) / len(labels),
        chance,
        judge.cautions({c: max(1, round(n * tested)) for c, n in sizes.items() if n > 1}),
        RealJob(
            model_arguments(model, embed, gamma, scoring), len(labels) < table.X.shape[0]
        ),
    )


def _codes(labels: Labels, classes: list[Any]) -> Labels:
    number = {label: at for at, label in enumerate(classes)}
    return np.array([number[label] for label in labels.tolist()])


def _sample(y: Labels, most: int, judge: Judge, seed: int) -> Rows:
    """At most `most` positions, which include every class: twice, if stratified."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(y))
    if judge.stratifies and most < len(y):
        order = np.roll(order[evenly_spread(y[order], rng)], sum(np.bincount(y) > 1))
    firsts = np.unique(y[order], return_index=True)[1]
    return np.sort(np.concatenate([order[firsts], np.delete(order, firsts)])[:most])


def _chance(metric: Metric, y: Labels) -> float:
    """The best score without the features. A metric that rewards errors is refused."""
    if metric == "balanced_accuracy":  # a class of one row is in no test set
        return 1 / max(1, sum(size > 1 for size in Counter(y.tolist()).values()))
    scorer = scorer_for(metric, Fold(y, y, y, y))
    chance, perfect = chance_level(scorer, y), scorer(y, y)
    if perfect < chance:
        raise ValueError(
            f"The metric gives perfect predictions {perfect:.2f} and guessing {chance:.2f}, "
            "but a comparison takes higher to be better. Negate the metric."
        )
    return chance


def _run(
    splits: Folds,
    plan: Plan,
    classifier: Any,
    metric: Metric,
    n_jobs: int | None,
    progress: bool,
) -> tuple[Comparison, float | None]:
    """The curves, and if the folds tuned an SVM, their median gamma."""
    learners = partial(_learners, plan, classifier, metric)
    measures = {"gamma": _gamma} if classifier is None else {}
    beside = [] if metric == "accuracy" else ["accuracy"]
    found = run_folds(
        splits, learners, plan.budget, measures, n_jobs, progress, metric, beside
    )
    gammas = found.measures.pop("gamma", None)
    return found, float(np.median(gammas["Random"])) if gammas else None


def _learners(
    plan: Plan, classifier: Any, metric: Metric, fold: Fold
) -> dict[str, Learner]:
    model = suitable_svm(fold, metric) if classifier is None else classifier
    return {
        name: Learner(model, strategy, plan.batch_size)
        for name, strategy in plan.strategies.items()
    }


def _gamma(step: Step) -> float:
    return float(step.model.trainer.estimator.gamma)


def _describe_runs(plan: Plan, kept: int, rows: int, stratified: bool) -> dict[str, str]:
    return {
        "Folds": f"{plan.folds} {'stratified' if stratified else 'random'} splits of "
        f"{'all' if kept == rows else 'a random'} {kept:,} labelled rows into a pool of "
        f"{plan.pool_size:,} and a test set of {kept - plan.pool_size:,}.",
        "Runs": f"Each starts from one label of every class, and buys {plan.budget:,} "
        f"more, {plan.batch_size} at a time.",
    }
