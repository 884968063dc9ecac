"""Checks for the chapter on embeddings and the cold start."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alteach.arrays import Floats, Rows
from alteach.exercises.checking import cases, require, require_rows
from alteach.plain.max_herding import squared_distances

_DRAWS = 600
_SLACK = 0.11  # over five standard errors of a share of so many draws


def exercise_2(cover_with_balls: Callable[..., Any]) -> None:
    """ProbCover's greedy search. Any of the rows that tie is accepted."""
    for rng in cases():
        X = rng.normal(size=(rng.integers(30, 60), 2))
        distances, radius = np.sqrt(squared_distances(X)), rng.uniform(0.5, 0.9)
        size = int(rng.integers(4, 8))
        chosen = _as_batch(cover_with_balls(distances.copy(), radius, size), size, len(X))
        in_ball = distances <= radius
        for step, row in enumerate(chosen):
            gains = (in_ball & ~in_ball[chosen[:step]].any(axis=0)).sum(axis=1)
            require(
                gains[row] == gains.max(),
                f"After the rows {chosen[:step]} you chose {row}, which covers {gains[row]} "
                f"new rows, but row {gains.argmax()} covers {gains.max()}. Count the rows "
                "within the radius that are in none of the balls so far.",
            )
    chosen = _as_batch(cover_with_balls(distances.copy(), 100, 3), 3, len(X))
    require(
        len(set(chosen)) == 3,
        f"With a huge radius you chose {chosen}. Even when all is covered, take no row twice.",
    )


def exercise_3(spread_out: Callable[..., Any]) -> None:
    """BADGE's k-means++ seeding, judged by how often it draws each row."""
    G = np.array([[4.0, 3], [3, 3], [0, 3], [4, 2], [3, 2]])
    rng = np.random.default_rng(0)
    batches = _seed(spread_out, G, 3, rng, _DRAWS)
    squares = squared_distances(G)
    second = squares[0] / squares[0].sum()
    gaps = np.minimum(squares[0], squares)  # one line for each possible second row
    third = second @ (gaps / gaps.sum(axis=1, keepdims=True))
    for place, name, wanted in ((1, "second", second), (2, "third", third)):
        shares = np.bincount(batches[:, place], minlength=len(G)) / _DRAWS
        require(
            np.abs(shares - wanted).max() < _SLACK,
            f"The five rows should come {name} with the chances {wanted.round(2)}, but yours "
            f"are {shares.round(2)}. Draw with `rng`, in proportion to the squared distance "
            "from the nearest row taken.",
        )
    for rng in cases():
        size = int(rng.integers(3, 7))
        kinds = rng.permutation(np.arange(rng.integers(3, 6) * size) % size)
        # Whole numbers, so that copies are exactly 0 apart however that is worked out.
        rest = rng.integers(-4, 5, (size, rng.integers(1, 4)))
        G = np.column_stack([rng.permutation(9)[:size] - 4.0, rest])[kinds]
        for batch in _seed(spread_out, G, size, rng, 3):
            require(
                len(set(kinds[batch])) == size,
                f"Among {len(G)} rows with many copies you chose {batch}, of which two are "
                "the same gradient. A copy of any row taken should have no chance.",
            )


def _seed(
    spread_out: Callable[..., Any],
    G: Floats,
    size: int,
    rng: np.random.Generator,
    draws: int,
) -> Rows:
    """So many batches, each of which begins with a longest row and has no repeat."""
    drawn = [
        tuple(_as_batch(spread_out(G.copy(), size, rng), size, len(G)))
        for _ in range(draws)
    ]
    batches, lengths = np.array(drawn), (G**2).sum(axis=1)
    require(
        np.allclose(lengths[batches[:, 0]], lengths.max()),
        "Begin with the longest row of G.",
    )
    require(
        all(len(set(batch)) == size for batch in drawn),
        "A row was taken twice. Measure each row to the nearest of all those taken: for a "
        "row that is taken, that gives 0.",
    )
    return batches


def _as_batch(chosen: Any, size: int, n_rows: int) -> Rows:
    case = f"For a list of {size} row numbers,"
    return require_rows(chosen, size, n_rows, case, distinct=False)
