"""Texts as TF-IDF vectors, in any script."""

import re
from functools import lru_cache

from sklearn.feature_extraction.text import TfidfVectorizer

from alteach.grids.cells import key
from alteach.tables.columns import UNSPACED

MAX_TERMS = 50_000  # the commonest; a linear model has a weight for each term and class

# Not \w, which would cut a Hindi word at every vowel sign.
_WORD = re.compile(rf"[{UNSPACED}]+|[^\s!-/:-@\[-`{{-~{UNSPACED}]+|\S")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")


def tf_idf() -> TfidfVectorizer:
    """An unfitted transformer from texts to sparse rows of length 1."""
    return TfidfVectorizer(analyzer=terms, sublinear_tf=True, max_features=MAX_TERMS)


def terms(text: str) -> list[str]:
    """The words of a text and their runs of three letters. No text is a term too.

    The runs let "arrived" count for "arrival", which matters most while labels are few.
    Pickled models call this function by name, so what it returns must not change.
    """
    return [term for word in _WORD.findall(key(text)) for term in _terms_of(word)] or [""]


@lru_cache(maxsize=MAX_TERMS)
def _terms_of(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(word):  # where the words end is unknown: take ones and twos
        return (*word, *_runs(word, 2))
    padded = f" {word} "
    return (padded, *_runs(padded, 3)) if len(word) > 1 else (padded,)


def _runs(letters: str, length: int) -> list[str]:
    return [letters[at : at + length] for at in range(len(letters) - length + 1)]
