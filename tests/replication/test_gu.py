"""Gu et al.'s protocol, against scikit-learn and plain NumPy."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from alteach import datasets
from alteach.evaluation import Folds
from alteach.replication.gu.protocol import TABLES, WidePCA, gu_folds


@pytest.mark.parametrize("name", [*TABLES, "text2"])
def test_halves_of_unit_rows_start_from_one_label_a_class(name):
    fold = gu_folds(name)[0]
    total = 1000 if name == "splice" else len(datasets.load(name).y)
    assert (len(fold.y), len(fold.y_test)) == (total // 2, total - total // 2)
    assert np.linalg.norm(np.r_[fold.X, fold.X_test], axis=1) == pytest.approx(1)
    assert sorted(fold.y[fold.start]) == [-1, 1]


def test_the_test_rows_are_scaled_by_the_pool_alone():
    data = datasets.load("heart")
    raw = Folds(data.X, data.y, preprocess=None)[3]
    scaled = (raw.X_test - raw.X.mean(axis=0)) / raw.X.std(axis=0)
    expected = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
    assert gu_folds("heart")[3].X_test == pytest.approx(expected)


def test_splice_is_the_same_subset_every_time():
    assert np.array_equal(gu_folds("splice")[1].X, gu_folds("splice", 2)[1].X)


def test_wide_pca_is_scikit_learns_up_to_signs():
    counts = np.random.default_rng(0).poisson(0.3, size=(60, 200)).astype(float)
    expected = PCA(0.95, svd_solver="full").fit(counts[:40]).transform(counts)
    rows = sparse.csr_array(counts)
    got = WidePCA(0.95).fit(rows[:40]).transform(rows)
    assert got * np.sign(got[0] * expected[0]) == pytest.approx(expected, abs=1e-9)


def test_another_data_set_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="wdbc, wpbc"):
        gu_folds("banana")
