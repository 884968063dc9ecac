import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alteach import Learner, Session, table_model
from alteach.models import KernelSVM, Logistic, Ridge

LABELLED = 30


def data(rows=90, classes=3):
    X = np.random.default_rng(0).normal(size=(rows, 4))
    y = np.array(["ham", "eggs", "spam"])[X[:, :classes].argmax(axis=1)]
    X[LABELLED:] *= 3  # so that the pool's width is not that of the labelled rows
    return pd.DataFrame(X, columns=list("abcd")), y


def session_of(X, y, model):
    return Session(X, Learner(model), dict(enumerate(y[:LABELLED].tolist())))


def boosted():
    return pytest.importorskip("xgboost").XGBClassifier(n_estimators=3, n_jobs=1)


MODELS = {
    "logistic": lambda X: Logistic(),
    "ridge": lambda X: Ridge(intercept=False),
    "scaled width": lambda X: KernelSVM("scale"),
    "linear kernel": lambda X: KernelSVM(kernel="linear"),
    "scaled width in a pipeline": lambda X: make_pipeline(
        StandardScaler(), KernelSVM("scale")
    ),
    "forest": lambda X: RandomForestClassifier(5),
    "svc": lambda X: SVC(),
    "no probabilities": lambda X: RidgeClassifier(),
    "labels only": lambda X: OutputCodeClassifier(LogisticRegression(), code_size=4),
    "search": lambda X: GridSearchCV(SVC(), {"C": [1, 10]}, cv=2),
    "codes only": lambda X: boosted(),
    "table": table_model,
    "table svm": lambda X: table_model(X, "svm"),
    "table svc": lambda X: table_model(X, SVC()),
    "table of codes": lambda X: table_model(X, boosted()),
    "search of tables": lambda X: GridSearchCV(
        table_model(X), {"classifier__mu": [1]}, cv=2
    ),
}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", MODELS)
def test_it_answers_as_the_session_does_after_pickling(name, classes):
    X, y = data(classes=classes)
    session = session_of(X, y, MODELS[name](X))
    stored = pickle.dumps(session.final_model())
    model, rows = pickle.loads(stored), np.arange(len(X))
    assert model.classes_.tolist() == sorted(set(y))
    assert model.predict(X).tolist() == session.model.predict(rows).tolist()
    assert np.allclose(model.predict_proba(X), session.model.proba(rows), atol=1e-9)
    assert b"Pool" not in stored
    assert set(clone(model).fit(X, y).predict(X)) <= set(y)


@pytest.mark.parametrize("name", ["logistic", "scaled width", "forest", "svc", "table svm"])
def test_its_size_does_not_grow_with_the_pool(name):
    pools = [data(rows) for rows in (100, 5_000)]
    models = [session_of(X, y, MODELS[name](X)).final_model() for X, y in pools]
    small, large = (len(pickle.dumps(model)) for model in models)
    assert large < 1.1 * small < 20_000


@pytest.mark.parametrize("model", [Logistic(), Ridge()])
def test_words_that_no_labelled_row_has_take_no_room(model):
    X, y = data()
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((len(X), 20_000))], "csr")
    final = session_of(wide, y, model).final_model()
    stored = pickle.dumps(final)
    assert len(stored) < 2_000
    assert np.array_equal(pickle.loads(stored).coef_, final.coef_)
    assert final.coef_.shape == (3, 20_004)


@pytest.mark.parametrize("model", [Logistic(), KernelSVM(0.05), LogisticRegression()])
def test_a_sparse_pool_gives_the_plain_estimator_of_the_labelled_rows(model):
    X, y = data()
    X = sparse.csr_array(X.to_numpy())
    final = session_of(X, y, model).final_model()
    direct = clone(model).fit(X[:LABELLED], y[:LABELLED])
    assert type(final) is type(model)
    assert np.allclose(final.predict_proba(X), direct.predict_proba(X))


@pytest.mark.parametrize("name", ["logistic", "forest", "table"])
def test_it_and_the_session_go_their_own_ways(name):
    X, y = data()
    session = session_of(X, y, MODELS[name](X))
    kept, spoilt, before = session.final_model(), session.final_model(), session.predict(X)
    getattr(spoilt, "preparation_", spoilt).fit(X + 9, y[::-1])
    assert session.predict(X).tolist() == before.tolist()
    session.tell(range(LABELLED, len(X)), ["ham"] * (len(X) - LABELLED))
    assert kept.predict(X).tolist() == before.tolist() != session.predict(X).tolist()


def test_columns_in_another_order_are_not_misread():
    X, y = data()
    with pytest.raises(ValueError, match="same order"):
        session_of(X, y, Logistic()).final_model().predict(X[list("dcba")])


def test_a_frozen_classifier_keeps_the_classes_that_it_came_with():
    X, y = data()
    frozen = FrozenEstimator(RidgeClassifier().fit(X, y))
    final = session_of(X, data(classes=2)[1], frozen).final_model()
    assert final.predict(X).tolist() == frozen.predict(X).tolist()
    assert final.predict_proba(X).shape == (len(X), 3)
