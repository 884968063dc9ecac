"""A comparison on text, with other models and with many classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from alteach import compare_table
from alteach.cli import main
from alteach.datasets import banking, read_table
from alteach.models import Logistic
from alteach.tables.judging import class_sizes
from alteach.tables.plan import BATCH_SIZE, BUDGET, FOLDS, plan_for
from alteach.tables.sentence_model import SentenceModel

pytestmark = pytest.mark.filterwarnings("error")

QUICK = {"strategies": [], "folds": 2, "budget": 4, "progress": False}


@pytest.fixture(scope="module")
def messages():
    """Only the text tells the class."""
    questions = banking.group(0)
    rows = np.isin(questions.y, questions.intents[:3])
    amount = np.random.default_rng(0).normal(size=rows.sum()).round(2)
    columns = {"message": questions.texts[rows], "amount": amount}
    return pd.DataFrame(columns).assign(shop=["x", "y", "z"] * 75, kind=questions.y[rows])


@pytest.mark.parametrize(
    ("options", "classifier"),
    [
        ("", "Logistic(mu=1.0)"),
        ("--text shop --model svm", "KernelSVM(correction=0.2, gamma='scale')"),
        ("--ignore message", "KernelSVM(gamma="),
    ],
)
def test_the_printed_code_starts_a_session_with_the_same_model(
    messages, options, classifier, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    messages.to_csv("it's.csv", index=False)
    options += " --label kind --folds 2 --budget 4 --strategies simple --jobs 1"
    assert main(["compare", "it's.csv", *options.split()]) == 0
    out = capsys.readouterr().out
    assert max(len(line) for line in out.splitlines() if "curves" not in line) <= 80
    whole_pool = float(out.partition("Whole pool:")[2].partition("%")[0])
    assert (whole_pool > 80) == ("--ignore" not in options)

    exec(out[out.index("from alteach") :], names := {})
    assert len(names["session"].ask()) == 1
    assert repr(names["session"]._job.learner.model.classifier).startswith(classifier)
    assert ("shop" in names["table"].text) == ("--text" in options)


def test_the_real_job_keeps_the_labels_of_a_half_labelled_table(messages):
    table = read_table(messages.assign(kind=messages.kind[:100]), "kind", text=True)
    out = str(compare_table(table, **QUICK))
    exec(out[out.index("from alteach") :], names := {"table": table})
    assert names["session"].labels == table.labels


def test_only_the_rows_used_are_embedded_and_each_once(tmp_path, monkeypatch):
    pytest.importorskip("fastembed")
    seen = []

    def embed(self, texts):
        seen.extend(texts)
        return [np.array([int(text.split()[-1]) % 2, 1.0]) for text in texts]

    monkeypatch.setattr(SentenceModel, "embed", embed)
    monkeypatch.setattr("alteach.tables.comparing.MAX_TEST", 30)
    monkeypatch.setenv("ALTEACH_CACHE", str(tmp_path / "cache"))
    for name in ("model.onnx", "tokenizer.json", "tokenizer_config.json"):
        (tmp_path / name).write_text("{}")
    rows = [(f"this is message number {n}", n % 2) for n in range(200)]
    table = read_table(pd.DataFrame(rows, columns=["message", "odd"]), "odd")
    result = compare_table(table, embed=tmp_path, pool_size=20, **QUICK)
    assert len(seen) == len(set(seen)) == 50
    assert result.comparison.ceiling["Random"].min() == 1
    assert f"embed={str(tmp_path)!r}" in str(result)


def test_a_classifier_may_name_a_class(messages):
    model = LogisticRegression(class_weight={messages.kind[0]: 1e-9})
    result = compare_table(read_table(messages, "kind", text=True), model=model, **QUICK)
    assert 0.5 < result.comparison.ceiling["Random"].mean() < 0.75


@pytest.mark.parametrize(
    ("classes", "has_text", "model", "given", "expected"),
    [
        (30, False, None, {}, (10, 100, 1000, 1)),
        (10, True, Logistic(), {}, (10, 100, 1000, 1)),
        (15, True, Logistic(), {}, (10, 150, 1000, 15)),
        (77, True, Logistic(), {}, (5, 770, 3080, 77)),
        (
            77,
            False,
            None,
            {"folds": 10, "budget": 100, "batch_size": 1},
            (10, 100, 1000, 1),
        ),
        (2, False, LogisticRegression(), {}, (10, 100, 1000, 10)),
    ],
)
def test_defaults_give_way_and_given_numbers_do_not(
    classes, has_text, model, given, expected
):
    usual = {"folds": FOLDS, "budget": BUDGET, "pool_size": None, "batch_size": BATCH_SIZE}
    plan = plan_for(10_000, classes, has_text, model, None, **usual | given)
    assert (plan.folds, plan.budget, plan.pool_size, plan.batch_size) == expected
    assert {"Cover First", "Boundary Variance"} <= set(plan.strategies)


def labelled(labels):
    return read_table(pd.DataFrame({"a": np.arange(len(labels)) / 7, "y": labels}), "y")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.arange(600) % 60 + 18, "look like amounts"),
        (np.arange(600) % 60 / 4, "look like amounts"),
        (np.append(np.arange(560) % 20, np.arange(20, 60)), "look like amounts"),
        ([f"id{n}" for n in range(100)], "in only 100 rows"),
        ([f"c{n % 151}" for n in range(700)], "needs 2 to 150"),
    ],
)
def test_a_measurement_or_an_id_is_no_label(labels, message):
    with pytest.raises(ValueError, match=message):
        compare_table(labelled(labels))


def test_many_classes_may_be_names_or_codes():
    codes = np.arange(400) % 77
    for labels in (codes, codes + 1, [f"intent {code}" for code in codes]):
        assert len(class_sizes(labelled(labels))) == 77
