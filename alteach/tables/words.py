"""Texts as TF-IDF vectors."""

from sklearn.feature_extraction.text import TfidfVectorizer


def Words() -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True)
