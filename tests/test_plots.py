"""What the plots draw, read back from their axes."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs

from alteach import Folds, Learner, datasets, simulate
from alteach.evaluation import Estimate
from alteach.models import KernelSVM
from alteach.plots import (
    plot_boundary,
    plot_by_set,
    plot_curves,
    plot_estimates,
    plot_pool,
    plot_step,
)
from alteach.strategies import Simple


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_curve_is_the_mean_in_a_band_of_one_standard_error(ax):
    plot_curves(ax, [1, 2], {"SIMPLE": [[0.0, 1.0], [2.0, 5.0]]})
    assert ax.lines[0].get_ydata().tolist() == [1, 3]
    band = set(map(tuple, ax.collections[0].get_paths()[0].vertices.round(9)))
    assert band == {(1, 0), (1, 2), (2, 1), (2, 5)}


def test_many_names_of_ones_own_all_look_different(ax):
    plot_curves(ax, [0, 1], {f"mine {i}": [0, i] for i in range(12)})
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 12


def test_an_estimate_has_a_bar_unless_its_error_is_unknown(ax):
    plot_estimates(ax, {"a": Estimate(2, 0.5), "b": Estimate(7, np.nan)})
    drawn = [line.get_xydata().tolist() for line in ax.lines]
    assert drawn == [[[1.5, 0], [2.5, 0]], [[2, 0]], [[7, 1]]]


def test_estimates_go_on_their_own_sets_line(ax):
    first = {"heart": Estimate(1, 0.1), "xor": Estimate(2, 0.1)}
    plot_by_set(ax, {"KFF": first, "COMB": dict(reversed(first.items()))})
    assert [label.get_text() for label in ax.get_yticklabels()] == ["heart", "xor"]
    for line in ax.lines:
        assert line.get_xydata().round().tolist() == [[1, 0], [2, 1]]


def test_names_stay_text(ax):
    names = ["$x^$", "_first"]
    plot_curves(ax, [0, 1], dict.fromkeys(names, (0, 1)))
    plot_estimates(ax, dict.fromkeys(names, Estimate(1, np.inf)))
    ax.figure.draw_without_rendering()  # "$x^$" is not valid maths
    assert len(ax.get_legend().get_texts()) == 2


def test_a_step_shows_the_true_boundary_and_the_query(ax):
    xor = datasets.load("xor")
    fold = Folds(xor.X, xor.y, pool_size=80)[0]
    step = simulate(fold, Learner(KernelSVM(), Simple()), budget=9).steps[8]
    plot_step(ax, step, fold.y)
    boundary = ax.collections[1].get_paths()[0].vertices
    assert np.abs(step.model.decision_new(boundary)).max() < 1e-3
    assert ax.collections[-1].get_offsets().tolist() == fold.X[step.query].tolist()


@pytest.mark.parametrize("y", [None, [1, 1, 1, 1]])
def test_labelled_rows_are_drawn_large_with_or_without_their_classes(ax, y):
    X = np.arange(8).reshape(4, 2)
    plot_pool(ax, X, y, labelled=[3, 1])
    pool, labelled = ax.collections
    assert labelled.get_offsets().tolist() == [[6, 7], [2, 3]]
    assert labelled.get_sizes().min() > 3 * pool.get_sizes().max()


@pytest.mark.parametrize("classes", [2, 3])
def test_each_place_is_tinted_as_the_model_predicts(ax, classes):
    X, y = make_blobs(60, centers=classes, random_state=0)
    fold = Folds(X, y, pool_size=40)[0]
    model = simulate(fold, Learner(KernelSVM(), Simple()), budget=9).steps[8].model
    plot_boundary(ax, model)
    tints = ax.collections[0]
    inside = np.array([region.contains_points(fold.X) for region in tints.get_paths()])
    assert np.mean(model.classes[inside.argmax(axis=0)] == model.predict_new(fold.X)) > 0.9
    assert len(np.unique(tints.get_facecolor()[:classes], axis=0)) == classes


def test_a_pool_needs_two_features(ax):
    with pytest.raises(ValueError, match="two features"):
        plot_pool(ax, np.zeros((5, 3)))
