"""What every strategy owes its users. A new name in `alteach.strategies` is tested here."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from alteach import Learner, Session, datasets, models, strategies
from alteach.core import Strategy


def least_confident(state):
    return 1 - state.model.proba(state.unlabelled).max(axis=1)


EXPORTED = [getattr(strategies, name) for name in strategies.__all__]
STRATEGIES = [s() for s in EXPORTED if isinstance(s, type) and issubclass(s, Strategy)]
MODELS = [getattr(models, name)() for name in models.__all__]

WRAPPERS = {
    "pipeline": lambda model: make_pipeline(FunctionTransformer(), model),
    "search": lambda model: GridSearchCV(make_pipeline(model), {}, cv=2),
}

pytestmark = [
    pytest.mark.parametrize(
        "strategy",
        [*STRATEGIES, least_confident],
        ids=lambda s: getattr(s, "__name__", type(s).__name__),
    ),
    pytest.mark.filterwarnings("error"),
]

X = np.random.default_rng(0).normal(size=(24, 3))
Y = np.where(X[:, 0] + 0.5 * X[:, 1] ** 2 > 0.4, "spam", "ham")
START = {int(np.argmax(label == Y)): label for label in ("ham", "spam")}


def learner(strategy, **options):
    return Learner(models.KernelSVM(gamma=0.5), strategy, **options)


def answer(session, y, rounds=1000):
    batches = []
    while len(batches) < rounds and len(rows := session.ask()):
        batches.append(rows.tolist())
        session.tell(rows, y[rows])
    return batches


def flat(batches):
    return [row for batch in batches for row in batch]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("batch_size", [1, 5, 100])
def test_asks_every_row_once_and_then_nothing(strategy, model, batch_size):
    session = Session(X, Learner(model, strategy, batch_size), START)
    batches = answer(session, Y)
    assert sorted([*flat(batches), *START]) == list(range(len(X)))
    assert all(len(batch) == batch_size for batch in batches[:-1])
    assert session.ask().shape == (0,)
    assert session.ask().dtype.kind == "i"
    assert set(session.predict(X)) == {"ham", "spam"}


def test_works_with_a_scikit_learn_model(strategy):
    session = Session(X[:12], Learner(LogisticRegression(), strategy, 4), START)
    assert sorted([*flat(answer(session, Y)), *START]) == list(range(12))


def test_the_same_seed_gives_the_same_queries(strategy):
    shared = learner(strategy, batch_size=2)
    first, again = (answer(Session(X, shared, START, seed=3), Y) for _ in range(2))
    assert first == again


def test_ties_fall_by_the_seed(strategy):
    pool = np.vstack([X[list(START)], np.ones((22, 3))])
    sessions = (
        Session(pool, learner(strategy), {0: "ham", 1: "spam"}, s) for s in range(6)
    )
    assert len({session.ask()[0] for session in sessions}) > 1


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapper_changes_nothing(strategy, model, wrap):
    known = dict(enumerate(Y[:10]))
    bare, wrapped = (
        Session(X, Learner(m, strategy, 2), known) for m in (model, wrap(model))
    )
    assert [set(b) for b in answer(wrapped, Y, 2)] == [set(b) for b in answer(bare, Y, 2)]


def test_a_fitted_model_chooses_the_first_batch(strategy):
    fitted = LogisticRegression().fit(X, Y)
    for model in (fitted, FrozenEstimator(fitted)):
        session = Session(X, Learner(model, strategy, 3))
        own = session.strategy.select(session.state).rows
        assert session.ask().tolist() == own.tolist()
        assert session.predict(X).tolist() == fitted.predict(X).tolist()
        assert sorted(flat(answer(session, Y))) == list(range(len(X)))


def test_asks_the_same_until_told(strategy):
    session = Session(X, learner(strategy, batch_size=3), START)
    rows = session.ask()
    assert session.ask().tolist() == rows.tolist()
    session.tell(rows[1], Y[rows[1]])
    assert session.ask().tolist() == [rows[0], rows[2]]


@pytest.mark.parametrize("batch_size", [1, 20])
def test_survives_duplicate_rows_with_conflicting_labels(strategy, batch_size):
    titanic = datasets.load("titanic")
    rows = np.random.default_rng(0).choice(len(titanic.y), 60, replace=False)
    pool, y = titanic.X[rows], titanic.y[rows]
    assert len(np.unique(np.c_[pool, y], axis=0)) > len(np.unique(pool, axis=0))
    session = Session(pool, learner(strategy, batch_size=batch_size))
    assert sorted(flat(answer(session, y))) == list(range(60))


@pytest.mark.parametrize("value", [0.0, 1.0])
def test_survives_a_pool_of_identical_rows(strategy, value):
    session = Session(np.full((9, 2), value), learner(strategy, batch_size=2), {0: 0, 1: 1})
    assert sorted(flat(answer(session, np.arange(9) % 2))) == list(range(2, 9))


@pytest.mark.parametrize("known", [{}, {0: Y[0]}], ids=["no labels", "one class"])
def test_starts_before_two_classes_are_known(strategy, known):
    session = Session(X, learner(strategy), known)
    assert sorted([*flat(answer(session, Y)), *known]) == list(range(len(X)))


@pytest.mark.parametrize("names", [(False, True), (-7, 10**12)])
def test_the_labels_names_do_not_matter(strategy, names):
    y = np.array(names)[(Y == "spam").astype(int)]
    renamed = Session(X, learner(strategy), {row: y[row] for row in START})
    assert answer(renamed, y, 8) == answer(Session(X, learner(strategy), START), Y, 8)
    assert renamed.predict(X).dtype == y.dtype


@pytest.mark.parametrize(
    "form",
    [sparse.csr_matrix, lambda X: pd.DataFrame(X, index=np.arange(len(X))[::-1] * 2)],
)
def test_the_form_of_the_table_does_not_matter(strategy, form):
    plain, other = (
        Session(x, learner(strategy, batch_size=2), START) for x in (X, form(X))
    )
    assert [set(b) for b in answer(other, Y, 4)] == [set(b) for b in answer(plain, Y, 4)]


def test_a_third_class_is_handled_or_refused(strategy):
    session = Session(X, learner(strategy), START)
    row = session.ask()
    if session.strategy.binary_only:
        with pytest.raises(ValueError, match="handles two classes"):
            session.tell(row, ["eggs"])
        assert session.labels == START
        assert session.ask() == row
    else:
        session.tell(row, ["eggs"])
        assert len(flat(answer(session, Y))) == len(X) - 3
        assert session.model.classes.tolist() == ["eggs", "ham", "spam"]


def test_a_refused_answer_changes_nothing(strategy):
    session, twin = (Session(X, learner(strategy, batch_size=2), START) for _ in range(2))
    a, b = session.ask()
    for rows, labels, cause in [
        ([a, next(iter(START))], ["ham", "ham"], "already labelled"),
        ([a, a], ["ham", "ham"], "given twice"),
        ([a, b], ["ham"], "2 rows and 1 labels"),
        ([a, b], [["ham"], ["ham"]], "shape"),
        ([a, b], ["ham", np.nan], "nan is not a class label"),
        ([a, b], ["ham", 1], "mix text"),
        ([a, len(X)], ["ham", "ham"], "no row 24"),
        ([a, -1], ["ham", "ham"], "no row -1"),
        ([a, 1.5], ["ham", "ham"], "not an integer"),
    ]:
        with pytest.raises(ValueError, match=cause):
            session.tell(rows, labels)
    assert session.labels == START
    assert answer(session, Y, 4) == answer(twin, Y, 4)


def test_bad_data_is_refused_at_once(strategy):
    holed = X.copy()
    holed[5, 2] = np.nan
    with pytest.raises(ValueError, match="NaN in row 5, column 2"):
        Session(holed, learner(strategy))
    with pytest.raises(ValueError, match="must be 2-D"):
        Session(X[:, 0], learner(strategy))


@pytest.mark.parametrize("buffer", [0, 3])
def test_a_resumed_session_goes_on_as_if_never_stopped(strategy, buffer, tmp_path):
    recipe = learner(strategy, batch_size=2, buffer=buffer)
    steady, resumed = Session(X, recipe, START, seed=5), Session(X, recipe, START, seed=5)
    for _ in range(13):
        rows = resumed.ask()
        assert rows.tolist() == steady.ask().tolist()
        for session in (steady, resumed):
            session.tell(rows[0], Y[rows[0]])
        resumed.save(tmp_path / "session.json")
        resumed = Session.load(tmp_path / "session.json", X, recipe)
    assert resumed.predict(X).tolist() == steady.predict(X).tolist()


def test_undo_leaves_no_trace(strategy):
    session, twin = (Session(X, learner(strategy, buffer=2), START) for _ in range(2))
    assert answer(session, Y, 3) == answer(twin, Y, 3)
    answer(session, np.where(Y == "ham", "spam", "ham"), 2)
    session.undo()
    session.undo()
    assert answer(session, Y, 6) == answer(twin, Y, 6)
