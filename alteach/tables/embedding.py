"""Texts as the vectors of a sentence model, each worked out once and kept on disk."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from alteach.arrays import Floats
from alteach.tables.sentence_model import SentenceModel, model_name

_CHUNK = 256  # texts to a transaction: all that an interrupted run has to repeat


def embed_texts(texts: Iterable[str], model: Any = True, progress: bool = True) -> Floats:
    """One vector of length 1 for each text.

    Args:
        texts: The texts. The cache holds their digests and vectors, not their words.
        model: True for all-MiniLM-L6-v2, a name on the Hugging Face Hub, or a folder.
        progress: Whether a terminal or a notebook shows a bar, if there is much to do.
    """
    embedder = SentenceModel(model_name(model))
    texts = [text.encode(errors="replace").decode() for text in texts]  # no lone surrogate
    keys = {text: hashlib.sha256(text.encode()).digest() for text in texts}
    with _cache(embedder.digest) as cache:
        query = "SELECT vector FROM vectors WHERE text = ?"
        known = {t: v for t, key in keys.items() for (v,) in cache.execute(query, [key])}
        new = sorted((t for t in keys if t not in known), key=len)  # alike, so less padding
        for chunk in _chunks(new, progress):
            vectors = (vector.astype("<f4").tobytes() for vector in embedder.embed(chunk))
            known.update(zip(chunk, vectors, strict=True))
            with cache:
                rows = [(keys[text], known[text]) for text in chunk]
                cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
    return np.array([np.frombuffer(known[text], "<f4") for text in texts], dtype=float)


def _chunks(texts: list[str], progress: bool) -> Iterator[list[str]]:
    from tqdm.auto import tqdm  # it loads ipywidgets in a notebook

    hidden = (
        None if progress and len(texts) > _CHUNK else True
    )  # None: unless it is watched
    with tqdm(total=len(texts), desc="Embedding", unit="text", disable=hidden) as bar:
        for start in range(0, len(texts), _CHUNK):
            yield (chunk := texts[start : start + _CHUNK])
            bar.update(len(chunk))


@contextmanager
def _cache(digest: str) -> Iterator[sqlite3.Connection]:
    """A model's vectors. SQLite keeps them whole through a kill, or beside another writer."""
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("ALTEACH_CACHE") or user_cache_dir("alteach")).expanduser()
    path = folder / f"vectors-{digest}.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector)")
            yield cache
    except (OSError, sqlite3.Error) as error:
        raise ValueError(
            f"The vectors cannot be kept in {path} ({error}). If that file is damaged, delete "
            "it. Or name another folder in the environment variable ALTEACH_CACHE."
        ) from None
