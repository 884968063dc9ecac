"""The classifiers that a table's model can be given by name."""

from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import get_tags

from alteach.models import KernelSVM, Logistic
from alteach.models.adapter import check_model
from alteach.models.prepared import TableModel
from alteach.models.unwrap import unwrap
from alteach.phrases import listed
from alteach.tables.preparation import preparation

CLASSIFIERS = {
    "logistic": lambda: Logistic(mu=1.0),
    "svm": lambda: KernelSVM(gamma="scale", correction=0.2),
    "forest": lambda: RandomForestClassifier(),
}
DEFAULT = "logistic"


def named_classifier(name: str) -> Any:
    """A new classifier, with settings that suit the features of `preparation`."""
    if name not in CLASSIFIERS:
        raise ValueError(
            f"There is no classifier called {name!r}. Choose from {listed(list(CLASSIFIERS))}."
        )
    return CLASSIFIERS[name]()


def table_model(X: Any, classifier: Any = None, *, embed: Any = None) -> TableModel:
    """A classifier that reads a table as it is: texts, categories, numbers and gaps.

    Identifiers, dates and constant columns are left out. Print the model to see what it
    does with each column; to overrule that, pass a table from `datasets.read_table`. It
    finds its columns by name, so later rows may have others too, in any order.

    Args:
        X: A DataFrame with no label column, a Series or list of texts, or a table from
            `datasets.read_table`. It shows what the columns hold, and is not kept.
        classifier: "logistic" (the default), "svm", "forest", or any classifier.
        embed: A sentence model to read the texts, in place of TF-IDF: True for the usual
            one, a name, or a folder. It needs `pip install "alteach[embed]"`.
    """
    if classifier is None or isinstance(classifier, str):
        classifier = named_classifier(DEFAULT if classifier is None else classifier)
    check_model(classifier)
    model = TableModel(preparation(X, embed), classifier)
    if getattr(model.preparation, "text", None) and not embed:
        _check_reads_sparse(classifier)
    return model


def _check_reads_sparse(classifier: Any) -> None:
    """Refuse now what would fail after the first labels. Others' tags may be unset."""
    steps, last = unwrap(classifier)
    first = (*steps, last)[0]
    if (
        type(first).__module__.startswith("sklearn")
        and not get_tags(first).input_tags.sparse
    ):
        raise ValueError(
            f"{type(first).__name__} cannot read the sparse features that TF-IDF makes of "
            "text. Pass embed=True, or put TruncatedSVD before it in a Pipeline."
        )
