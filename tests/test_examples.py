"""The protocol of the three examples, against a plain scikit-learn fit."""

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.base import clone

from alteach.evaluation import simulate
from alteach.replication.baram.cem_runs import ExampleRun
from alteach.replication.baram.examples import (
    EXAMPLES,
    example_folds,
    example_learners,
    run_example,
)
from alteach.replication.printed import printed


@pytest.mark.parametrize("name", EXAMPLES)
def test_folds_have_the_sizes_in_the_captions(name):
    fold = example_folds(name, 1)[0]
    assert (len(fold.y), len(fold.y_test)) == (1500, 2000)
    assert sorted(fold.y[fold.start]) == [-1, 1]
    assert np.mean(np.r_[fold.y, fold.y_test] == -1) == 0.9


def test_the_measures_match_a_model_fitted_afresh():
    learner, fold = example_learners("ring")["KFF"], example_folds("ring", 1)[0]
    rows = simulate(fold, learner, 4).steps[-1].labelled
    model = clone(learner.model).fit(fold.X[rows], fold.y[rows])
    share = np.mean(model.predict(np.delete(fold.X, rows, axis=0)) == -1)
    expected = [np.mean(fold.y[rows] == -1), share, entropy([share, 1 - share], base=2)]
    accuracy = model.score(fold.X_test, fold.y_test)

    curves = run_example("ring", 1, budget=4, progress=False).measures
    assert [curve["KFF"][0, -1] for curve in curves.values()] == pytest.approx(expected)
    record = ExampleRun("ring", "KFF", 1, queries=4).run(0, {})
    in_per_cent = np.multiply([*expected, accuracy], [100, 100, 1, 100])
    assert [record[m] for m in printed("table6")] == pytest.approx(in_per_cent, abs=1e-4)


def test_another_data_set_is_refused():
    with pytest.raises(ValueError, match="not an example"):
        run_example("banana", 2)
