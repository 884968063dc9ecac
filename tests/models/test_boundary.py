"""What a strategy sees of a model does not depend on how the model or its data is wrapped."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from alteach import Learner, Session
from alteach.core import Fit
from alteach.models import KernelSVM, Logistic, Ridge, svm
from alteach.strategies import Comb, Simple

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(120, 3))
Y = (X[:, 0] + X[:, 1] ** 2 > 0.7).astype(int)
THREE = np.digitize(X[:, 0], [-0.5, 0.5])
ALL = np.arange(len(X))


def fit_of(model, y=Y, count=20, X=X):
    return Session(X, Learner(model), dict(enumerate(y[:count]))).model


@pytest.mark.parametrize("model", [KernelSVM(), Logistic(), Ridge()], ids=repr)
@pytest.mark.parametrize("rows", [[3, 3, *range(12)], [*range(20), 4, 4]])
def test_a_repeated_row_counts_twice(model, rows):
    fit = fit_of(model).refit(rows, Y[rows])
    expected = type(model)().fit(X[rows], Y[rows]).decision_function(X)
    assert fit.decision(ALL) == pytest.approx(expected)
    assert fit.decision_new(X) == pytest.approx(expected)


def test_a_search_keeps_the_scaler_and_the_kernel_of_its_pipeline():
    search = GridSearchCV(
        make_pipeline(StandardScaler(), KernelSVM()), {"kernelsvm__gamma": [0.3]}
    )
    space = fit_of(search, X=9 * X).space
    assert space.features == pytest.approx(
        StandardScaler().fit(9 * X[:20]).transform(9 * X)
    )
    assert (space.kernel.gamma, space.kernel.bias) == (0.3, 1)


@pytest.mark.parametrize("model", [KernelSVM(), Logistic(), Ridge()], ids=repr)
@pytest.mark.parametrize("y", [Y, THREE], ids=["two classes", "three"])
def test_the_fast_paths_equal_refitting(model, y):
    fit, candidates, part_of = fit_of(model, y), ALL[30:34], np.arange(20) % 4
    after = Fit.look_ahead(fit, candidates, ALL)
    doubt = -(after * np.log2(after)).sum(axis=-1).mean(axis=-1)
    assert fit.doubt_ahead(candidates, ALL) == pytest.approx(doubt, abs=1e-6)
    assert (fit.predict_held_out(part_of) == Fit.predict_held_out(fit, part_of)).all()


@pytest.mark.parametrize("y", [Y, THREE], ids=["two classes", "three"])
def test_a_kept_factor_gives_the_plain_svm_through_answers_and_undo(y, monkeypatch):
    monkeypatch.setattr(svm, "MANY_LABELS", 10)
    monkeypatch.setattr("alteach.models.svm_kept_factor.MAX_MOVES", 25)
    model = KernelSVM(correction=0.1)
    session = Session(X, Learner(model), dict(enumerate(y[:15])))
    for row in range(15, 80):
        if row % 20 == 0:
            session.tell(119, 1 - min(y[119], 1))
            session.ask()
            session.undo()
        session.tell(row, y[row])
        plain = model.fit(X[: row + 1], y[: row + 1]).decision_function(X)
        assert session.model.decision(ALL) == pytest.approx(plain, abs=1e-8)


@pytest.mark.parametrize("model", [KernelSVM(), Logistic(), LogisticRegression()], ids=repr)
def test_a_sample_of_a_large_pool_gets_the_values_of_the_whole(model):
    large, rows = np.tile(X, (50, 1)), np.array([5999, 7, 130])
    fit = fit_of(model, X=large)
    assert fit.decision(rows) == pytest.approx(fit.decision_new(large[rows]))
    assert fit.decision(rows) == pytest.approx(
        fit.decision_new(large[rows])
    )  # now looked up


def test_a_forests_certainty_does_not_flatten_simples_advice():
    learner = Learner(RandomForestClassifier(20), Comb(experts=[Simple()]))
    session = Session(X, learner, dict(enumerate(THREE[:30] > 0)))
    session.ask()
    doubt = session.model.proba(session.state.unlabelled).min(axis=1)
    assert doubt.min() == 0
    advice = session.choice.notes["advice"][0, session.state.unlabelled]
    assert advice[doubt == doubt.max()].sum() > 0.8


@pytest.mark.parametrize("names", [[0, 1, 2], ["low", "middle", "top"]])
def test_xgboost_gets_codes_and_gives_labels(names):
    xgboost = pytest.importorskip("xgboost")
    y, outer = np.array(names)[THREE], np.flatnonzero(THREE != 1)[:30]
    session = Session(
        X, Learner(xgboost.XGBClassifier(n_estimators=5)), {r: y[r] for r in outer}
    )
    assert session.predict(X[outer]).tolist() == y[outer].tolist()
    assert len(session.ask()) == 1
    session.tell(rest := np.delete(ALL, outer), y[rest])
    assert (session.predict(X) == y).mean() > 0.95


def test_a_model_that_cannot_fit_yet_warns_once():
    session = Session(X, Learner(CalibratedClassifierCV(LogisticRegression())))
    with pytest.warns(UserWarning, match="cannot learn") as caught:  # noqa: PT031
        while not session.model.trained:
            session.tell(rows := session.ask(), Y[rows])
    assert sum("cannot learn" in str(warning.message) for warning in caught) == 1


def test_a_polars_frame_is_read_as_a_pandas_one():
    frame = pl.DataFrame(X, schema=["u", "v", "w"])
    with pytest.raises(ValueError, match="in the same order"):
        fit_of(KernelSVM(), X=frame).predict_new(frame.select("w", "v", "u"))
    model = make_pipeline(
        make_column_transformer((StandardScaler(), ["u", "v"])), KernelSVM()
    )
    expected = fit_of(model, X=pd.DataFrame(X, columns=frame.columns)).predict(ALL)
    assert (
        fit_of(model, X=frame).predict_new(frame.select("w", "v", "u")) == expected
    ).all()


def test_a_masked_cell_is_missing():
    masked, model = np.ma.masked_greater(X, 2), make_pipeline(SimpleImputer(), KernelSVM())
    with pytest.raises(ValueError, match="NaN in row"):
        Session(masked, Learner(KernelSVM()))
    expected = fit_of(model, X=masked.filled(np.nan)).decision(ALL)
    assert fit_of(model, X=masked).decision_new(masked) == pytest.approx(expected)


def test_images_are_told_how_to_become_rows():
    with pytest.raises(ValueError, match=r"reshape\(len\(X\), -1\)"):
        Session(np.ones((9, 8, 8)), Learner(KernelSVM()))
