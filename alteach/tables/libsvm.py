"""LIBSVM's sparse format: a label, then index:value pairs."""

import io
import re

from sklearn.datasets import load_svmlight_file

from alteach.tables.table import Table

_START = re.compile(
    r"(?:\s*+#.*+)*+\s*+(?:[-+.\d]++\s++)++(?:qid:\d+\s+)?\d+:[-+.\de]+(?:\s|$)"
)


def is_libsvm(text: str) -> bool:
    """Whether the text begins as such a file does. They often have no extension."""
    start = _START.match(text)
    return start is not None and len(start[0].strip().splitlines()[-1].split()) <= 3


def read_libsvm(text: str) -> Table:
    """The table, which stays sparse."""
    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"This LIBSVM file cannot be read ({error}). Each line must be a label and then "
            "index:value pairs, in rising order. If it is another format, give --separator."
        ) from None
    whole = all(label.is_integer() for label in y.tolist())
    labels = {
        row: int(label) if whole else str(label) for row, label in enumerate(y.tolist())
    }
    return Table(X, labels, "label", [], [], {}, ["The format is LIBSVM."])
