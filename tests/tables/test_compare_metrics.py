"""A comparison on a rare class, and in metrics other than accuracy."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import f1_score, zero_one_loss

from alteach import Folds, compare_table
from alteach.cli import main
from alteach.datasets import read_table
from alteach.models import Logistic
from alteach.strategies import Simple

pytestmark = pytest.mark.filterwarnings("error")

QUICK = {"strategies": [Simple()], "folds": 3, "budget": 8, "progress": False}


def frame(gap=3.0, **sizes):
    kind = np.repeat(list(sizes), list(sizes.values()))
    centres = gap * np.repeat(np.arange(len(sizes)), list(sizes.values()))
    noise = np.random.default_rng(0).normal(size=(2, len(kind)))
    return pd.DataFrame({"a": centres + noise[0], "b": noise[1], "kind": kind})


def run(data, **options):
    return compare_table(read_table(data, "kind"), **QUICK | options)


def words(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("sizes", "metric"),
    [
        ({"ok": 90, "bad": 10}, "f1"),
        ({"ok": 89, "bad": 11}, "accuracy"),
        ({"ok": 60, "fair": 30, "bad": 6}, "balanced_accuracy"),
        ({"ok": 50, "bad": 50, "bda": 2}, "accuracy"),
    ],
)
def test_a_rare_class_changes_the_metric_and_the_report_says_why(sizes, metric):
    result = run(frame(**sizes))
    assert result.comparison.metric == metric
    assert ("of the class 'bad', and accuracy" in words(result)) == (metric != "accuracy")


def test_accuracy_on_a_rare_class_blames_the_metric_and_not_the_data():
    data = frame(ok=490, bad=10)
    assert "Try the metric f1" in (text := words(run(data, metric="accuracy")))
    assert "label column" not in text
    assert "label column" not in words(result := run(data))
    assert "about 5 rows of the class 'bad'" in words(result)
    assert result.chance == pytest.approx(2 * 10 / (500 + 10))  # always answering "bad"


def test_the_tuned_svm_finds_a_rare_class_and_so_does_the_real_jobs():
    X, y = make_classification(
        1500, 10, n_informative=5, weights=[0.98], flip_y=0, random_state=0
    )
    result = run(pd.DataFrame(X).assign(kind=y), strategies=[])
    assert result.comparison.ceiling["Random"].mean() > 0.3
    assert "correction=0.2" in str(result).partition("Session(")[2]


def test_the_file_keeps_accuracy_and_adds_the_metric(tmp_path):
    data = frame(ok=190, bad=10)
    for metric in ("f1", "accuracy"):
        run(data, metric=metric, model="svm").to_csv(tmp_path / f"{metric}.csv")
    both, plain = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("f1", "accuracy"))
    assert list(both) == [*plain, "f1", "f1_standard_error"]
    pd.testing.assert_frame_equal(both[list(plain)], plain)
    curve = run(data, model="svm").comparison.values["SIMPLE"].mean(axis=0)
    np.testing.assert_allclose(both.f1[both.strategy == "SIMPLE"], curve, atol=1e-6)


@pytest.mark.parametrize("model", ["logistic", Logistic()])
@pytest.mark.parametrize(("sizes", "positive"), [((57, 3), "bad"), ((30, 30), "ok")])
def test_f1_is_of_the_class_named_and_a_function_gets_the_labels(model, sizes, positive):
    data, options = frame(1, ok=sizes[0], bad=sizes[1]), {"model": model, "strategies": []}
    ours = run(data, metric="f1", **options)
    theirs = run(data, metric=partial(f1_score, pos_label=positive), **options)
    assert f"F1 of the class {positive!r}" in words(ours)
    assert "Final f1_score" in words(theirs)
    np.testing.assert_allclose(*(r.comparison.values["Random"] for r in (ours, theirs)))


def test_two_rows_in_thousands_reach_every_pool_and_test_set():
    result = run(frame(20, ok=6000, bad=2), pool_size=30, model="logistic", folds=6)
    assert result.comparison.ceiling["Random"].min() > 0


def test_stratified_folds_keep_the_shares_and_differ():
    y = np.repeat([0, 1, 2, 3], [170, 27, 2, 1])
    folds = Folds(np.arange(200)[:, None], y, 30, stratify=True, preprocess=None)
    for fold in folds:
        assert sorted(np.append(fold.X, fold.X_test)) == list(range(200))
        assert sorted(fold.y[fold.start]) == [0, 1, 2, 3]
        assert np.bincount(fold.y)[2:].tolist() == [1, 1]
        assert abs(np.sum(fold.y == 1) - 13.5) < 2
    assert len({fold.X[fold.y == 2].item() for fold in folds}) == 2
    with pytest.raises(ValueError, match="test set of 3 cannot hold"):
        Folds(y[:, None], y, pool_size=197, stratify=True)


def test_a_metric_that_cannot_work_is_refused():
    with pytest.raises(ValueError, match="Negate the metric"):
        run(frame(ok=30, bad=30), metric=zero_one_loss)
    with pytest.raises(ValueError, match="Only one row has the class 'bad'"):
        run(frame(ok=30, bad=1), metric="f1")


def test_the_command_forgives_spelling_and_names_the_metric(tmp_path, capsys, monkeypatch):
    axes = []
    monkeypatch.setattr(
        "matplotlib.figure.Figure.savefig", lambda figure, _: axes.extend(figure.axes)
    )
    frame(ok=30, bad=30).to_csv(path := tmp_path / "t.csv", index=False)
    options = "--label kind --metric Balanced-Accuracy --model SVM --budget 2 --jobs 1"
    assert main(["compare", str(path), "--out", str(tmp_path), *options.split()]) == 0
    assert "Final balanced accuracy" in capsys.readouterr().out
    assert axes[0].get_ylabel() == "Test balanced accuracy"
