"""The test sample: rows that are set aside before the first query."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from alteach.arrays import Rows, frozen
from alteach.checks import as_rows, check_count
from alteach.session.storage import Saved

_STREAM = 0, 2  # with the seed, random numbers that no round and no answer uses


def drawn_holdout(holdout: Any, pool_size: int, labelled: Rows, seed: int) -> Rows:
    """The rows given, or that many of those with no label, in a random order."""
    if holdout is None:
        return labelled[:0]
    if _is_rows(holdout):
        rows = as_rows(holdout, pool_size)
        if len(rows) == pool_size:
            raise ValueError("holdout has every row, so none is left to ask. Give fewer.")
        return frozen(rows)
    check_count("holdout, unless it is a list of rows,", holdout, least=0)
    free = np.setdiff1d(np.arange(pool_size), labelled)
    if holdout >= max(len(free), 1):
        raise ValueError(
            f"holdout is {holdout:,}, but only {len(free):,} rows have no label, and some "
            "must be left to ask. Set fewer aside, or give holdout a list of rows."
        )
    return frozen(np.random.default_rng([seed, *_STREAM]).permutation(free)[:holdout])


def saved_holdout(holdout: Any, saved: Saved, path: Path) -> Rows:
    """The test sample of a saved job. It can change only until the first answer."""
    if _is_rows(holdout):
        is_same = set(as_rows(holdout, saved.pool_size)) == set(saved.holdout)
    else:
        is_same = holdout in (None, len(saved.holdout))
    if is_same:
        return saved.holdout
    if len(saved.history) == 1 and saved.history[0]["round"] == 0:
        return drawn_holdout(holdout, saved.pool_size, saved.rows, saved.seed)
    raise ValueError(
        f"{path} was begun with {len(saved.holdout):,} rows set aside, and holdout names "
        "others. They cannot change now, as the rows that a learner has left are no fair "
        "test. Leave holdout out to go on with this job."
    )


def _is_rows(holdout: Any) -> bool:
    return isinstance(holdout, Iterable) and not isinstance(holdout, str)
