"""Checks of settings, rows and labels, with errors that name the cause and the cure."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from alteach.arrays import Labels, Rows


def is_whole(value: Any) -> bool:
    """Whether the value is an integer, and not a boolean."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def is_share(value: Any) -> bool:
    """Whether the value is a number from 0 to 1."""
    return isinstance(value, Real | np.bool_) and 0 <= float(value) <= 1


def check_count(name: str, value: Any, least: int = 1) -> None:
    """Refuse a setting that is not a whole number of at least `least`."""
    if not is_whole(value) or value < least:
        raise ValueError(
            f"{name} must be a whole number of {least} or more, not {value!r}."
        )


def check_positive(name: str, value: Any, *, zero: bool = False) -> None:
    """Refuse a setting that is not a finite number above 0 (or at 0, with `zero`)."""
    finite = isinstance(value, Real) and math.isfinite(value)
    if not finite or value < 0 or (value == 0 and not zero):
        wanted = "of 0 or more" if zero else "above 0"
        raise ValueError(f"{name} must be a number {wanted}, not {value!r}.")


def check_flag(name: str, value: Any) -> None:
    """Refuse a setting that is neither True nor False."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")


def as_rows(rows: Any, pool_size: int) -> Rows:
    """Read one row, or several distinct ones, as positions in the pool."""
    positions = _flat_list(rows, "rows")
    seen = set()
    for row in positions:
        if type(row) is not int:
            raise ValueError(
                f"Rows are positions in the pool, counted from 0, but {row!r} is not an "
                "integer. Pass the rows that ask() returned."
            )
        if not 0 <= row < pool_size:
            raise ValueError(
                f"There is no row {row}: the pool's rows are 0 to {pool_size - 1}. "
                "Rows are positions, whatever a table's own index says."
            )
        if row in seen:
            raise ValueError(f"Row {row} is given twice. Give each row once.")
        seen.add(row)
    return np.array(positions, dtype=np.intp)


def as_labels(labels: Any, known: Labels | None = None) -> Labels:
    """Read one label, or several, all of the same kind as those already `known`."""
    is_plain = type(labels) is np.ndarray and labels.ndim == 1 and labels.dtype == np.int64
    if is_plain and (known is None or known.dtype == np.int64):
        return labels.copy()
    values = _flat_list(labels, "labels")
    kinds = {_kind(value): value for value in values}
    models = known[:1].tolist() if known is not None and len(known) else values
    if models:
        kinds.setdefault(_kind(models[0]), models[0])
    if len(kinds) > 1:
        mixed = " and ".join(f"{kind} ({value!r})" for kind, value in kinds.items())
        raise ValueError(f"The labels mix {mixed}. Use one kind of label throughout.")
    if "numbers" in kinds:  # 1.0 is the class 1, and must not turn the others into floats
        number = int if any(type(label) is int for label in models) else float
        values = [number(value) for value in values]
    too_wide = any(type(value) is int and abs(value) >= 2**63 for value in values)
    return np.array(values, dtype=object if too_wide else None)


def _flat_list(values: Any, name: str) -> list[Any]:
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype != object:
        return values.tolist()
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # None where a value is hidden
    # As objects, or NumPy would turn [1, "a"] into text and [0, True] into integers.
    array = np.asarray(values, dtype=object)
    if array.ndim > 1:
        raise ValueError(
            f"The {name} must be a flat list, but their shape is {array.shape}. "
            "Flatten them, for instance with numpy.ravel."
        )
    return [v.item() if isinstance(v, np.generic) else v for v in array.ravel().tolist()]


def _kind(label: Any) -> str:
    if isinstance(label, str) and label.strip():
        return "text"
    if isinstance(label, bool):
        return "booleans"
    if isinstance(label, int) or (isinstance(label, float) and label.is_integer()):
        return "numbers"
    raise ValueError(
        f"{label!r} is not a class label. Use text, a boolean or a whole number, and leave "
        "out or skip the rows whose label is missing."
    )
