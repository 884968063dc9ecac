"""Every data set by name, with its credit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alteach.datasets import synthetic
from alteach.datasets.synthetic import Sample


@dataclass(frozen=True, eq=False)
class Dataset:
    """A labelled table.

    Attributes:
        X: The features, unscaled, one row an example.
        y: The labels, −1 or +1.
        name: The name under which it loads.
        credit: Where it comes from, and what we found of its terms.
        training_size: How many rows the papers' experiments keep out of the test set.
    """

    X: NDArray[np.float64] = field(repr=False)
    y: NDArray[Any] = field(repr=False)
    name: str
    credit: str
    training_size: int


class _Entry(NamedTuple):
    training_size: int
    credit: str
    make: Callable[[np.random.Generator], Sample] | None = None  # None: a bundled file


def _wdbc(_: np.random.Generator) -> Sample:
    from sklearn.datasets import load_breast_cancer  # the other sets load in a browser

    X, benign = load_breast_cancer(return_X_y=True)
    return X, np.where(benign == 1, -1, 1)


_BREIMAN = "Generated from L. Breiman's definition"
# We saw no set's licence at first hand. book/data.md gives the evidence for each.
_CC_BY = "reported as CC BY 4.0"
_NEWS = "K. Lang and T. Mitchell; reported as CC BY 4.0, or for educational use"
_WISCONSIN = f"W. Wolberg, W. N. Street and O. Mangasarian; {_CC_BY}"
_FIGURE = "Our reconstruction of a figure in Baram, El-Yaniv and Luz (2004)"

_CATALOGUE = {
    "australian": _Entry(345, f"UCI Statlog Australian Credit; R. Quinlan; {_CC_BY}"),
    "banana": _Entry(400, "G. Rätsch's benchmark collection, through KEEL; no terms found"),
    "breast_cancer": _Entry(
        200,
        "UCI Breast Cancer; M. Zwitter and M. Soklic, Institute of Oncology, University "
        f"Medical Centre, Ljubljana; {_CC_BY}, but once restricted to academic institutions",
    ),
    "concentric_rings": _Entry(1500, _FIGURE, synthetic.concentric_rings),
    "diabetis": _Entry(
        468,
        "Pima Indians Diabetes; NIDDK; no licence found, and reported as withdrawn from UCI",
    ),
    "flare_solar": _Entry(666, f"UCI Solar Flare; {_CC_BY}"),
    "german": _Entry(700, f"UCI Statlog German Credit; H. Hofmann; {_CC_BY}"),
    "heart": _Entry(170, f"UCI Statlog Heart; {_CC_BY}"),
    "image": _Entry(1300, f"UCI Image Segmentation; {_CC_BY}"),
    "ring": _Entry(1500, _FIGURE, synthetic.ring),
    "ringnorm": _Entry(400, _BREIMAN, synthetic.ringnorm),
    "satellites": _Entry(1500, _FIGURE, synthetic.satellites),
    "sonar": _Entry(104, f"UCI Sonar; Gorman and Sejnowski; {_CC_BY}"),
    "splice": _Entry(
        1000, f"UCI Splice Junctions; Towell, Noordewier and Shavlik; {_CC_BY}"
    ),
    "text1": _Entry(992, f"20 Newsgroups, autos against motorcycles; {_NEWS}"),
    "text2": _Entry(996, f"20 Newsgroups, baseball against hockey; {_NEWS}"),
    "thyroid": _Entry(140, f"UCI New Thyroid; {_CC_BY}"),
    "titanic": _Entry(
        150, "DELVE Titanic, through KEEL; DELVE is reported as non-commercial only"
    ),
    "twonorm": _Entry(400, _BREIMAN, synthetic.twonorm),
    "twonorm2d": _Entry(400, _FIGURE, synthetic.twonorm2d),
    "waveform": _Entry(400, _BREIMAN, synthetic.waveform),
    "wdbc": _Entry(
        284,
        f"UCI Wisconsin Diagnostic Breast Cancer, from scikit-learn; {_WISCONSIN}",
        _wdbc,
    ),
    "wpbc": _Entry(99, f"UCI Wisconsin Prognostic Breast Cancer; {_WISCONSIN}"),
    "xor": _Entry(250, _FIGURE, synthetic.xor),
}


def names() -> list[str]:
    """The names that `load` knows."""
    return sorted(_CATALOGUE)


def load(name: str, seed: int = 0) -> Dataset:
    """A data set by name. For a generated one, another `seed` draws another sample."""
    key = str(name).strip().lower().replace("-", "_").replace(" ", "_")
    if key not in _CATALOGUE:
        raise ValueError(
            f"There is no data set {name!r}. Choose from: {', '.join(names())}."
        )
    entry = _CATALOGUE[key]
    X, y = entry.make(np.random.default_rng(seed)) if entry.make else _read(key)
    return Dataset(X.astype(float), y.astype(int), key, entry.credit, entry.training_size)


def _read(name: str) -> Sample:
    path = resources.files("alteach.datasets") / "data" / f"{name}.npz"
    with path.open("rb") as file, np.load(file) as arrays:
        return arrays["X"], arrays["y"]
