"""The runs on which `stopping.py` tries its rules: each labels a whole pool."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import StandardScaler

from alteach import Learner, Session, datasets
from alteach.arrays import Labels
from alteach.core import scores
from alteach.datasets import banking
from alteach.models import KernelSVM, Logistic
from alteach.session.stopping import checkpoints

MODELS = {
    "logistic": Logistic(),
    "svm": KernelSVM(gamma="scale"),
    "forest": RandomForestClassifier(50),
}
PAPERS = [
    "australian",
    "banana",
    "breast_cancer",
    "diabetis",
    "flare_solar",
    "german",
    "heart",
    "image",
    "ringnorm",
    "sonar",
    "splice",
    "text1",
    "text2",
    "thyroid",
    "titanic",
    "twonorm",
    "waveform",
    "wdbc",
]
MOST_ROWS = 1500  # of a paper's set, as the pool


class Case(NamedTuple):
    """A data set, the models to run on it, and its half of the study."""

    kind: str
    name: str
    load: Callable[[], tuple[Any, Labels]]
    models: tuple[str, ...]
    for_tuning: bool


class Run(NamedTuple):
    """What a session predicted and scored at each checkpoint, and with every label."""

    told: Labels
    predicted: dict[int, Labels]
    score: dict[int, float]
    margin_empty: int | None  # the first checkpoint with no row inside an SVM's margin


def cases() -> Iterator[Case]:
    """Every set. Within a kind, they go to the two halves in turn."""
    both, all_three = ("logistic", "svm"), tuple(MODELS)
    for at, name in enumerate(PAPERS):
        models = all_three if at % 6 < 2 else both
        yield Case("2 classes", name, partial(_paper, name), models, at % 2 == 0)
    for at in range(6):
        load = partial(_rare, 13 * at, words=at % 4 > 1)
        yield Case("a 2% class", f"intent {13 * at}", load, both, at % 2 == 0)
    yield Case("digits", "digits", partial(load_digits, return_X_y=True), all_three, True)
    for form in "embedded", "TF-IDF":
        for at in range(5):
            load = partial(_intents, at, words=form == "TF-IDF")
            models = all_three if at < 2 else both
            yield Case(f"15 classes, {form}", f"group {at}", load, models, at % 2 == 1)
    for form in "embedded", "TF-IDF":
        load = partial(_intents, None, words=form == "TF-IDF")
        yield Case("77 classes", form, load, both, False)


def record(case: Case, model: str) -> Run:
    """Label two thirds of the rows by the default strategy, and test on the rest."""
    X, y = case.load()
    order = np.random.default_rng(0).permutation(len(y))
    size = min(2 * len(y) // 3, MOST_ROWS if case.kind == "2 classes" else len(y))
    pool, test = order[:size], order[size : size + 3000]
    is_rare = case.kind == "a 2% class"
    scorer = partial(scores.f1, True) if is_rare else scores.accuracy
    session = Session(X[pool], Learner(MODELS[model]))
    predicted, score, margin_empty = {}, {}, None
    for count in checkpoints():
        rows = session.ask(count - len(session.labels))
        session.tell(rows, y[pool[rows]])
        fit, count, left = session.model, min(count, size), session.state.unlabelled
        predicted[count] = fit.predict(np.arange(size))
        score[count] = scorer(y[test], fit.predict_new(X[test]))
        if count == size:
            break
        if fit.has_margin and not margin_empty and abs(fit.decision(left)).min() >= 1:
            margin_empty = count
    return Run(session.model.y, predicted, score, margin_empty)


def _paper(name: str) -> tuple[Any, Labels]:
    data = datasets.load(name)
    prepare = csr_matrix if name.startswith("text") else StandardScaler().fit_transform
    return prepare(data.X), data.y


def _intents(group: int | None, words: bool) -> tuple[Any, Labels]:
    questions = banking.load() if group is None else banking.group(group)
    tf_idf = TfidfVectorizer(sublinear_tf=True).fit_transform
    return tf_idf(questions.texts) if words else questions.X, questions.y


def _rare(intent: int, words: bool) -> tuple[Any, Labels]:
    X, y = _intents(None, words)
    is_rare = y == np.unique(y)[intent]
    rows = np.append(
        np.flatnonzero(is_rare), np.flatnonzero(~is_rare)[: 49 * is_rare.sum()]
    )
    return X[rows], is_rare[rows]
