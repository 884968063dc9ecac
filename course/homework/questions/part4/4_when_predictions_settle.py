r"""Stop when the predictions settle.

*In code. Reread "When to stop" in chapter 16.*

The chapter leaves its measure of agreement to the package. Here you write a simpler form of the
rule, after Bloodgood and Vijay-Shanker (2009): stop when new labels no longer change the
predictions on some fixed rows. Plain agreement would mislead, since two models that nearly always
say "no" nearly always agree. So we discount the agreement that chance would give.

(a) Write *Cohen's kappa* for two arrays of predictions on the same rows. Let $a$ be the share of
rows on which they agree. For each class, multiply its share in `before` by its share in `after`,
and let $e$ be the sum of these products. It is how often two unrelated models with those shares
would agree. Return

$$
\kappa = \frac{a - e}{1 - e}.
$$

The classes may be any whole numbers, and a class may be missing from either array. If $e = 1$,
both models give one and the same class to every row. The formula is then $0 / 0$. That is no sign
of having learned, so we choose to return 0.

(b) `history[t]` holds the predictions after round `t`, counting from round 0. From round 1 on,
each round has a kappa, as in (a), with the round before it.

Return the first round at which the mean of the latest `window`
kappas, its own included, is at least `level`. A round with fewer than `window` kappas so far
cannot be the answer. Return $-1$ if there is no such round. No mean is exactly at the level.
"""

import numpy as np

from course.homework.question import Array, Function, Question, Rng, Test, require


def cohens_kappa(before: Array, after: Array) -> float:
    chance = sum(np.mean(before == c) * np.mean(after == c) for c in np.unique(before))
    return 0 if chance == 1 else (np.mean(before == after) - chance) / (1 - chance)


def stopping_round(history: Array, level: float, window: int) -> int:
    kappas = []
    for t in range(1, len(history)):
        agreed = np.mean(history[t - 1] == history[t])
        chance = np.mean(history[t - 1][:, None] == history[t])
        kappas.append(0 if chance == 1 else (agreed - chance) / (1 - chance))
        if t >= window and np.mean(kappas[-window:]) >= level:
            return t
    return -1


def question(rng: Rng) -> Question:
    def drift(classes: list[int], changes: list[float]) -> Array:
        rounds = [rng.choice(classes, 30)]
        for share in changes:
            rounds.append(
                np.where(rng.random(30) < share, rng.choice(classes, 30), rounds[-1])
            )
        return np.array(rounds)

    def job(changes: list[float], window: int, blank: int = 0) -> tuple[Array, float, int]:
        history = np.r_[np.zeros((blank, 30), dtype=int), drift([0, 0, 1], changes)]
        level = int(rng.integers(80, 93)) / 100
        require(
            len({stopping_round(history, level + d, window) for d in (-1e-6, 1e-6)}) == 1
        )
        return history, level, window

    def settling() -> list[float]:
        return [*0.7 ** np.arange(rng.integers(3, 10)), 0, 0, 0, 0]

    same = np.full(6, 2)
    odd = [
        tuple(drift([2, 5, 9], [0.4])),
        (rng.integers(2, size=12), rng.integers(4, size=12)),
        (same, same),
    ]
    kappas = {
        "That is plain agreement. Discount what chance would give.": lambda a, b: np.mean(
            a == b
        )
    }
    rounds = {
        "The first kappa belongs to round 1, not round 0.": lambda *call: max(
            stopping_round(*call) - 1, -1
        ),
        "Average the latest `window` kappas.": lambda history, level, _: stopping_round(
            history, level, 1
        ),
    }
    small = np.array([[0, 0, 0, 1], [0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 1, 1]])
    return Question(
        {},
        [
            Function(
                cohens_kappa,
                ((small[0], small[1]), 0.5),
                [
                    Test(
                        "with two classes",
                        3,
                        [tuple(drift([0, 0, 1], [share])) for share in (0.3, 0.7)],
                    ),
                    Test("with many classes, or one", 2, odd),
                ],
                kappas,
            ),
            Function(
                stopping_round,
                ((small, 0.9, 2), 3),
                [
                    Test(
                        "as a job settles",
                        3,
                        [job(settling(), window) for window in (1, 2, 3, 4)],
                    ),
                    Test(
                        "with a false calm, or no calm",
                        2,
                        [
                            job([0, 1, *settling()], 3),
                            job(settling(), 2, blank=4),
                            job([1] * 5, 2),
                        ],
                    ),
                ],
                rounds,
            ),
        ],
    )
