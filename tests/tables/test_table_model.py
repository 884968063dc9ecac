import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from alteach import Learner, Session, table_model
from alteach.datasets import read_table
from alteach.models import Logistic
from alteach.strategies import Committee
from alteach.tables.preparation import Preparation, preparation

ROWS = 60
Y = np.resize(["card", "loan", "app"], ROWS)
KNOWN = dict(enumerate(Y[:12].tolist()))


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    cities = ["Leeds", "York", "Hull", None]
    return pd.DataFrame(
        {
            "ticket": range(500, 500 + ROWS),
            "opened": pd.date_range("2020-01-01", periods=ROWS),
            "message": [f"my {y} has failed, for {n} days" for n, y in enumerate(Y)],
            "city": [cities[at] for at in rng.integers(4, size=ROWS)],
            "price": [f"{n % 9 + 10},99" if n % 7 else "?" for n in range(ROWS)],
            "age": np.where(rng.random(ROWS) < 0.1, np.nan, rng.normal(40, 9, ROWS)),
        }
    )


def test_it_says_what_it_does_with_each_column(frame):
    assert repr(table_model(frame)).splitlines()[1:-1] == [
        "    message: text, as TF-IDF",
        "    price, age: numbers, standardised",
        "    city: categories, one-hot",
        "    ticket: left out (identifiers)",
        "    opened: left out (dates or times)",
    ]


def test_the_features_are_those_of_a_handmade_column_transformer(frame):
    X = frame.drop(columns="message")
    prices = pd.to_numeric(X.price.str.replace(",", "."), errors="coerce")
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    cities = OneHotEncoder(categories=[["gap", *X.city.dropna().unique()]])
    handmade = make_column_transformer((numbers, ["price", "age"]), (cities, ["city"]))
    expected = handmade.fit_transform(X.assign(price=prices, city=X.city.fillna("gap")))
    assert np.allclose(preparation(X).fit_transform(X), expected)


@pytest.mark.parametrize("name", ["logistic", "svm"])
def test_it_is_an_ordinary_estimator(frame, name):
    assert cross_val_score(table_model(frame, name), frame, Y, cv=2).mean() > 0.9


def test_rows_are_read_by_name_however_they_are_typed(frame):
    model = pickle.loads(pickle.dumps(table_model(frame).fit(frame, Y)))
    typed = frame.assign(city=" " + frame.city.str.upper(), more=1).drop(columns="ticket")
    typed = typed.rename(columns={"age": "Age "}).iloc[:, ::-1]
    assert np.array_equal(model.predict_proba(typed), model.predict_proba(frame))
    one = {"message": "the loan", "city": "Paris", "price": None, "age": "n/a"}
    assert model.predict([one]).tolist() == ["loan"]


def test_bad_rows_are_refused_with_the_cause(frame):
    model = table_model(frame).fit(frame, Y)
    with pytest.raises(ValueError, match="lack 'city', which the model reads"):
        model.predict(frame.drop(columns="city"))
    with pytest.raises(ValueError, match="'age' holds numbers, but row 1 has 'old'"):
        model.predict(frame[:2].assign(age=[3, "old"]))
    with pytest.raises(TypeError, match="even for one row"):
        model.predict("my card")


def test_bad_settings_are_refused_at_once(frame):
    with pytest.raises(ValueError, match="Choose from logistic, svm, forest"):
        table_model(frame, "tree")
    with pytest.raises(ValueError, match="cannot read the sparse features"):
        table_model(frame, HistGradientBoostingClassifier())
    with pytest.raises(ValueError, match="no column of free text"):
        table_model(frame[["age"]], embed=True)
    with pytest.raises(ValueError, match=r"Pass table\.X"):
        Session(read_table(frame, False), Learner(table_model(frame)))


def test_a_model_of_a_table_reads_the_files_own_spellings(tmp_path):
    lines = [
        f"1.{n}00;{n % 3},5;{'-99' if n == 4 else n % 4};0{n % 2}" for n in range(1, 10)
    ]
    (path := tmp_path / "a.csv").write_text("\n".join(["big;small;gappy;code", *lines]))
    table = read_table(path, False, missing="-99", categorical="code")
    fitted = preparation(table).fit(table.X)
    raw = pd.read_csv(path, sep=";", dtype={"big": str})
    assert np.array_equal(fitted.transform(raw), fitted.transform(table.X))


@pytest.mark.parametrize(
    ("card", "loan", "new"),
    [
        ("我的银行卡丢了", "贷款利率是多少", "银行卡在哪里"),
        ("मेरा कार्ड खो गया", "ऋण की दर", "कार्ड कहाँ"),
        ("карта потеряна", "ставка кредита", "КАРТУ верните"),
        ("💳", "🏦", "💳💳!"),
    ],
)
@pytest.mark.parametrize("form", [list, pd.Series, np.array])
def test_texts_in_any_script_are_learned(card, loan, new, form):
    texts = form([card, loan, ""])
    model = table_model(texts).fit(texts, ["card", "loan", "blank"])
    assert model.predict([new, None]).tolist() == ["card", "blank"]


def test_a_session_prepares_the_whole_pool_once(frame, monkeypatch):
    features, calls, real = (
        preparation(frame).fit_transform(frame),
        [],
        Preparation._features,
    )
    monkeypatch.setattr(Preparation, "_features", lambda *a: calls.append(1) or real(*a))
    raw = Session(frame, Learner(table_model(frame)))
    ready = Session(features, Learner(Logistic(mu=1)))
    for _ in range(8):
        rows = raw.ask()
        assert rows.tolist() == ready.ask().tolist()
        raw.tell(rows, Y[rows])
        ready.tell(rows, Y[rows])
    assert len(calls) == 1
    assert np.allclose(raw.model.decision_new(frame), ready.model.decision_new(features))


def test_added_rows_give_the_session_that_all_the_rows_give(frame):
    frame.loc[50:, "city"] = "Bath"
    grown = Session(frame[:40], Learner(table_model(frame[:40])), KNOWN)
    grown.add_rows(frame[40:])
    whole = Session(frame, Learner(table_model(frame)), KNOWN)
    assert np.array_equal(grown.model.decision_new(frame), whole.model.decision_new(frame))
    assert grown.ask(3).tolist() == whole.ask(3).tolist()


def test_a_fitted_model_gives_the_next_session_a_head_start(frame):
    fitted = table_model(frame).fit(frame[:30], Y[:30])
    session = Session(frame[30:], Learner(fitted))
    assert session.predict(frame).tolist() == fitted.predict(frame).tolist()
    assert len(session.ask()) == 1


def test_a_committee_may_have_table_models_as_members(frame):
    members = Committee([table_model(frame, "svm"), Logistic()])
    assert len(Session(frame, Learner(table_model(frame), members), KNOWN).ask()) == 1


def written(tmp_path, **columns):
    pd.DataFrame(columns).to_csv(path := tmp_path / "table.csv", index=False)
    return path


@pytest.mark.parametrize(
    "texts",
    [
        [f'It said "no, {n}",\nand; then | it {y} stopped' for n, y in enumerate(Y)],
        [f"lost {y} {n}" for n, y in enumerate(Y)],
        [f"where is my new {y}, {n % 8}?" for n, y in enumerate(Y)],
        [f"我的银行卡丢了{n}次" for n in range(ROWS)],
    ],
    ids=["quoted", "short", "repeated", "unspaced"],
)
def test_free_text_is_kept_only_when_it_is_asked_for(tmp_path, texts):
    path = written(tmp_path, text=texts, size=np.arange(ROWS) % 5, category=Y)
    table = read_table(path, "category", text=True)
    assert (table.text, table.numeric) == (["text"], ["size"])
    assert table.X.text.tolist() == [" ".join(text.split()) for text in texts]
    assert list(table.labels.values()) == Y.tolist()
    assert read_table(path, "category").text == []


def test_names_are_not_text_unless_they_are_said_to_be(tmp_path, frame):
    names = [f"Ann Lee{n}" for n in range(ROWS)]
    path = written(tmp_path, name=names, message=frame.message, age=frame.age)
    assert "pass text=True" in " ".join(repr(read_table(path, False)).split())
    assert read_table(path, False, text=True).left_out == {"name": "identifiers"}
    assert read_table(path, False, text=[True, "Name"]).text == ["name", "message"]


def test_an_index_is_kept_as_it_was_written(tmp_path, frame):
    ids = ["NA", "7", *(f"{n:03}" for n in range(2, ROWS))]
    table = read_table(written(tmp_path, ref=ids, age=frame.age), False, index="ref")
    assert (table.X.index.name, table.X.index.tolist()) == ("ref", ids)
    assert (list(table.X), table.labels, table.label) == (["age"], {}, None)
    assert read_table(frame, False, index="ticket").X.index.tolist() == list(frame.ticket)


@pytest.mark.parametrize(
    ("last", "fault"), [("b", "repeats 'b' from row 2"), ("", "is blank")]
)
def test_an_index_must_name_every_row_once(last, fault):
    frame = pd.read_csv(io.StringIO(f"id,x\na,1\nb,2\n{last},4"))
    with pytest.raises(ValueError, match=f"row 3 {fault}"):
        read_table(frame, False, index="id")


@pytest.mark.parametrize("ids", [{}, {"ref": [f"T{n}" for n in range(ROWS)]}])
def test_a_file_of_nothing_but_texts_is_read(tmp_path, frame, ids):
    table = read_table(written(tmp_path, **ids, message=frame.message), False)
    assert table.X.message.tolist() == frame.message.tolist()
    with pytest.raises(ValueError, match="could be the header or data"):
        read_table(written(tmp_path, **ids, hello=frame.message), False)
