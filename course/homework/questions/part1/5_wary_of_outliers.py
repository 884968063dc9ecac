r"""Farthest-first, wary of outliers.

*An experiment. Reread "Covering the pool" and "Where it fails" in chapter 5.*

Farthest-first spends its first labels on outliers. Here is a cure: pass over the few farthest
rows, and ask the next one. Use ordinary distance throughout.

`survey` is a pool of 46 points in the plane: seven clusters of six, and four strays. Its
labels are in `survey_labels`. Only row 0 is labelled at the start.

(a) Write the wary strategy. A row's *gap* is its distance to the nearest labelled row. At each
step, sort the unlabelled rows by gap, largest first. Pass over the first `skip` of them, and
ask the next, which then counts as labelled. So `skip=0` is plain farthest-first.

`labelled` is a list of positions in `X`. Return a list of the `count` rows that you ask, in
order. You may assume that there are no ties, and that enough rows are left.

(b) Make eight queries on `survey` with `skip=0`. After each, give every row of the pool the
label of its nearest labelled row. List how many of the 46 rows are wrong after each query. So
the first count is for two labelled rows, and the last is for nine.

(c) Do the same with `skip=4`.

(d) Look at the gaps of all 46 rows after the eight queries; a labelled row's is 0. Give four
numbers: the largest gap with `skip=0`, the largest with `skip=4`, the mean gap with `skip=0`,
and the mean with `skip=4`. Theorem 5.1 is about the largest gap. Did the run with the smaller
one end with fewer errors?
"""

import numpy as np

from course.homework.question import (
    Array,
    Function,
    Question,
    Rng,
    Test,
    Value,
    ranking,
    require,
)


def wary_farthest(X: Array, labelled: list[int], count: int, skip: int) -> list[int]:
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    known = list(labelled)
    for _ in range(count):
        gaps = distances[:, known].min(axis=1)
        gaps[known] = -1
        known.append(int(np.argsort(-gaps)[skip]))
    return known[len(labelled) :]


def run(X: Array, y: Array, skip: int) -> tuple[list[int], Array]:
    """The errors after each query, and the last gaps."""
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    known, errors = [0, *wary_farthest(X, [0], 8, skip)], []
    for size in range(2, 10):
        ranking(distances[:, known[: size - 1]].min(axis=1), gap=1e-6, count=skip + 1)
        to_known = distances[:, known[:size]]
        require(np.diff(np.sort(to_known))[:, 0].min() > 1e-6)
        errors.append(int(np.sum(y[known][to_known.argmin(axis=1)] != y)))
    return errors, to_known.min(axis=1)


def question(rng: Rng) -> Question:
    turns = 2 * np.pi * np.r_[np.arange(7) / 7, np.arange(4) / 4 + rng.random(4) / 5]
    centres = np.c_[np.cos(turns), np.sin(turns)] * np.repeat([3, 9], [7, 4])[:, None]
    group = rng.permutation(np.r_[np.repeat(np.arange(7), 6), 7:11])
    X = (centres[group] + rng.normal(0, 0.35, (46, 2))).round(2)
    y = np.where(group % 2, 1, -1)
    require(group[0] < 7)
    (plain, plain_gaps), (wary, wary_gaps) = run(X, y, 0), run(X, y, 4)

    def case(known: int, skip: int) -> tuple[Array, list[int], int, int]:
        rows = rng.normal(size=(14, rng.integers(2, 4))).round(4)
        return rows, rng.permutation(14)[:known].tolist(), 5, skip

    slips = {
        "Return only the new rows.": lambda X, L, n, skip: [
            *L,
            *wary_farthest(X, L, n, skip),
        ],
        "Each row that you ask changes the gaps.": lambda X, L, n, skip: [
            wary_farthest(X, L, 1, skip + i)[0] for i in range(n)
        ],
        "You pass over one row too few.": lambda X, L, n, skip: wary_farthest(
            X, L, n, max(skip - 1, 0)
        ),
    }
    line = np.array([[0.0], [1.0], [4.0], [6.5], [20.0]])
    gaps = [plain_gaps.max(), wary_gaps.max(), plain_gaps.mean(), wary_gaps.mean()]
    shares = "Give numbers of rows, not shares."
    early, at_first = "Count after each query, not before it.", np.sum(y != y[0])
    return Question(
        {"survey": X, "survey_labels": y},
        [
            Function(
                wary_farthest,
                ((line, [0], 2, 1), [3, 2]),
                [
                    Test("with skip=0", 1, [case(1, 0), case(3, 0)]),
                    Test("passing over rows", 3, [case(1, 2), case(3, 1), case(2, 4)]),
                ],
                slips,
            ),
            Value(
                "plain_errors",
                plain,
                2,
                {shares: np.divide(plain, 46), early: [at_first, *plain[:-1]]},
            ),
            Value(
                "wary_errors",
                wary,
                2,
                {"That is the run with skip=0.": plain, early: [at_first, *wary[:-1]]},
            ),
            Value(
                "last_gaps",
                gaps,
                2,
                {
                    "Give distances, not their squares.": [
                        np.max(plain_gaps**2),
                        np.max(wary_gaps**2),
                        np.mean(plain_gaps**2),
                        np.mean(wary_gaps**2),
                    ]
                },
            ),
        ],
    )
