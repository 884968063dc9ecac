"""Folds, simulated runs and comparisons, against loops written out in full."""

import numpy as np
import pytest

from alteach import Folds, Learner, compare, datasets, deficiency, simulate
from alteach.models import KernelSVM
from alteach.strategies import Comb, Random, Simple

HEART = datasets.load("heart")
FOLDS = Folds(HEART.X, HEART.y, 4, pool_size=30)
LEARNERS = {s.name: Learner(KernelSVM(0.1), s) for s in (Random(), Simple(), Comb())}


def test_a_fold_splits_the_rows_and_starts_from_each_class():
    y = np.arange(40) % 3
    fold = Folds(np.arange(40)[:, None], y, pool_size=12, tune_size=5, preprocess=None)[3]
    rows = np.r_[fold.X, fold.X_tune, fold.X_test].ravel()
    assert sorted(rows) == list(range(40))
    assert np.r_[fold.y, fold.y_tune, fold.y_test].tolist() == y[rows].tolist()
    assert (len(fold.y), len(fold.y_tune)) == (12, 5)
    assert sorted(fold.y[fold.start]) == [0, 1, 2]


def test_scaling_never_sees_the_test_rows():
    assert (FOLDS[0].X.min(), FOLDS[0].X.max()) == pytest.approx((-1, 1))
    assert FOLDS[0].X_test.max() > 1


def test_a_fold_does_not_depend_on_the_count():
    assert (Folds(HEART.X, HEART.y, 50, pool_size=30)[2].X == FOLDS[2].X).all()
    assert (FOLDS[1].X != FOLDS[2].X).any()


def test_a_run_equals_the_plain_loop():
    fold, run = FOLDS[0], simulate(FOLDS[0], LEARNERS["SIMPLE"], budget=10)
    labelled = list(fold.start)
    for step, accuracy in zip(run.steps, run.accuracy, strict=True):
        model = KernelSVM(0.1).fit(fold.X[labelled], fold.y[labelled])
        assert step.labelled.tolist() == labelled
        assert step.predictions.tolist() == model.predict(fold.X).tolist()
        assert accuracy == pytest.approx(model.score(fold.X_test, fold.y_test))
        scores = -np.abs(model.decision_function(fold.X))
        scores[labelled] = np.nan
        if len(step.query):
            assert step.scores == pytest.approx(scores, nan_ok=True)
        labelled.append(np.nanargmax(scores))
    assert run.n_labels.tolist() == list(range(2, 13))


def test_the_last_batch_is_cut_to_the_budget():
    run = simulate(FOLDS[0], Learner(KernelSVM("scale"), Simple(), batch_size=4), budget=10)
    assert run.n_labels.tolist() == [2, 6, 10, 12]


def test_any_number_of_workers_gives_the_runs_of_simulate():
    one, two = (compare(FOLDS, LEARNERS, n_jobs=n, progress=False) for n in (1, 2))
    for name, learner in LEARNERS.items():
        expected = [simulate(fold, learner).accuracy.tolist() for fold in FOLDS]
        assert one.accuracy[name].tolist() == two.accuracy[name].tolist() == expected
    after_start = (one.accuracy[name][:, 1:] for name in ("COMB", "Random"))
    assert one.deficiency("COMB").value == pytest.approx(deficiency(*after_start))


def test_a_short_run_still_has_the_whole_pools_ceiling():
    result = compare(FOLDS, LEARNERS, budget=3, progress=False)
    expected = [KernelSVM(0.1).fit(f.X, f.y).score(f.X_test, f.y_test) for f in FOLDS]
    assert result.ceiling["Random"] == pytest.approx(expected)


def test_learners_are_compared_at_equal_numbers_of_labels():
    learners = LEARNERS | {"by 5": Learner(KernelSVM(0.1), Simple(), batch_size=5)}
    result = compare(FOLDS, learners, budget=10, progress=False)
    batches, singles = result.at_equal_labels("by 5", "Random")
    assert batches.tolist() == result.accuracy["by 5"][:, 1:].tolist()
    assert singles.tolist() == result.accuracy["Random"][:, [5, 10]].tolist()


def test_there_is_a_progress_bar(capsys):
    compare(FOLDS, LEARNERS, budget=1)
    assert "/4" in capsys.readouterr().err


def test_deficiency_needs_a_random_baseline():
    result = compare(FOLDS, {"SIMPLE": LEARNERS["SIMPLE"]}, budget=2, progress=False)
    with pytest.raises(ValueError, match="Random"):
        result.deficiency("SIMPLE")


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_an_error_names_its_learner_and_fold(n_jobs):
    def fragile(state, unlucky=FOLDS[2].seed):
        return state.unlabelled + 1 // int(state.seed != unlucky)

    learners = {"Random": LEARNERS["Random"], "Mine": Learner(KernelSVM(0.1), fragile)}
    with pytest.raises(ZeroDivisionError) as caught:
        compare(FOLDS, learners, budget=2, n_jobs=n_jobs, progress=False)
    assert caught.value.__notes__ == [
        "This came from the run of the learner 'Mine', on folds[2]."
    ]
