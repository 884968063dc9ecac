import pickle
import subprocess
import sys

import numpy as np
import pytest

from alteach import Learner, Session, table_model
from alteach.datasets import banking
from alteach.tables import sentence_model
from alteach.tables.embedding import embed_texts
from alteach.tables.sentence_model import USUAL, SentenceModel

pytest.importorskip("fastembed")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ALTEACH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    for name in ("model.onnx", "tokenizer.json", "tokenizer_config.json"):
        (tmp_path / name).write_text("{}")
    return tmp_path


@pytest.fixture
def embedded(monkeypatch):
    """The texts that reach a stand-in for the network, which is stopped by a long one."""
    seen = []

    def embed(self, texts):
        if "stop here" in texts:
            raise KeyboardInterrupt
        seen.extend(texts)
        return [np.array([len(text), 1.0]) for text in texts]

    monkeypatch.setattr(SentenceModel, "embed", embed)
    return seen


@pytest.mark.slow
def test_the_real_model_gives_the_books_vectors_by_name_and_from_a_folder(cache):
    questions = banking.group(0)
    texts, y = questions.texts[:30].tolist(), questions.y[:30].tolist()
    # The bundled ones are rounded to a byte a number.
    assert np.linalg.norm(embed_texts(texts) - questions.X[:30], axis=1).max() < 0.02
    model = table_model(texts, embed=SentenceModel(USUAL).folder)
    stored = pickle.dumps(Session(texts, Learner(model), dict(enumerate(y))).final_model())
    assert len(stored) < 60_000
    assert pickle.loads(stored).predict([f"{texts[0]} Thanks."]).tolist() == y[:1]
    assert len(list(cache.iterdir())) == 1


def test_no_text_is_embedded_twice_by_one_model(folder, embedded):
    assert embed_texts(["bb", "a", "bb"], folder)[:, 0].tolist() == [2, 1, 2]
    assert embed_texts(["ccc", "a"], str(folder))[:, 0].tolist() == [3, 1]
    assert embedded == ["a", "bb", "ccc"]
    (folder / "config.json").write_text("another model in the same place")
    embed_texts(["a"], folder)
    assert embedded[3:] == ["a"]


def test_an_interrupted_run_keeps_what_it_had_done(folder, embedded):
    texts = [str(number) for number in range(300)]
    with pytest.raises(KeyboardInterrupt):
        embed_texts([*texts, "stop here"], folder)
    assert len(embedded) == 256
    assert embed_texts(texts, folder)[:, 0].tolist() == list(map(len, texts))
    assert embedded == texts


def test_a_bar_is_shown_only_to_a_terminal_and_for_work(
    folder, embedded, capsys, monkeypatch
):
    embed_texts(map(str, range(300)), folder)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    embed_texts(map(str, range(300)), folder)
    assert capsys.readouterr().err == ""
    embed_texts(map(str, range(600)), folder)
    assert "300/300" in capsys.readouterr().err


def test_a_damaged_cache_is_named(folder, embedded, cache):
    embed_texts(["a"], folder)
    next(cache.iterdir()).write_text("not a database")
    with pytest.raises(ValueError, match="If that file is damaged, delete it"):
        embed_texts(["a"], folder)


def test_what_is_not_a_model_is_refused(folder, monkeypatch):
    with pytest.raises(ValueError, match="There is no folder 'minilm'"):
        embed_texts(["a"], "minilm")
    with pytest.raises(ValueError, match="cannot be loaded"):
        embed_texts(["a"], folder)
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ValueError, match="not a sentence model in ONNX form"):
        embed_texts(["a"], folder)
    monkeypatch.setattr(sentence_model, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"alteach\[embed\]"):
        embed_texts(["a"])


@pytest.mark.parametrize(
    ("status", "cure"), [(404, "spelling"), (None, "needs the network")]
)
def test_a_failed_download_is_explained(monkeypatch, status, cure):
    def download(*args, **options):
        error = OSError("no")
        error.response = type("Response", (), {"status_code": status})
        raise error

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(ValueError, match=cure):
        embed_texts(["a"], "someone/something")


def test_the_library_is_not_loaded_until_a_text_needs_it():
    code = (
        "import sys, alteach; alteach.table_model(['a b'], embed=True); "
        "assert not {'fastembed', 'onnxruntime', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
