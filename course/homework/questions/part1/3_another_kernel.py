r"""SIMPLE and KFF with another kernel.

*On paper. Reread "The kernel correction" and "The rule" in chapter 3, and "Distance in
feature space" in chapter 5.*

In this question $K(x, x') = (1 + x^\top x')^2$ takes the place of the whole of Eq. (3.5). The
correction is $\lambda = 2$. The two rows of `known_rows` are labelled: the first $+1$, and the
second $-1$. Both are support vectors. The five rows of `candidates` are unlabelled.

(a) Find the two coefficients $c$, in the order of their rows. Each support vector has
$f(x_i) + \lambda c_i = y_i$. Write out $f$ by Eq. (3.6), and you have two equations in two
unknowns. Put your answer back into both, as a check: (b) and (c) rest on it.

(b) Find $f$ at each candidate, by Eq. (3.6). Use your coefficients to five decimal places.

(c) List the candidates' positions in SIMPLE's order of preference, its favourite first.

(d) Find KFF's score for each candidate: its *squared* distance $d_K^2$, by Eq. (5.1), to the
labelled row that is nearest by that measure. Take care: unlike the book's kernel, this one has
a $K(x, x)$ that depends on the row.
"""

import numpy as np

from course.homework.question import Question, Rng, Value, ranking, require


def question(rng: Rng) -> Question:
    grid = np.array([(a, b) for a in range(-2, 3) for b in range(-2, 3)])
    X = rng.choice(grid, 7, replace=False)
    K, y = (1 + X @ X.T) ** 2, np.array([1, -1])
    require(K[0, 1] > 0 and K[0, 0] != K[1, 1])
    c = np.linalg.solve(K[:2, :2] + 2 * np.eye(2), y)
    uncorrected = np.linalg.solve(K[:2, :2], y)
    f = K[2:, :2] @ c
    gaps = np.diag(K)[2:, None] + np.diag(K)[:2] - 2 * K[2:, :2]
    ordinary = ((X[2:, None] - X[:2]) ** 2).sum(axis=2)
    forgot = "Add λ to the diagonal before you solve for c."
    orders = {
        "SIMPLE prefers the smallest |f|, so this is backwards.": np.argsort(-np.abs(f)),
        "Rank by |f|, not by f.": np.argsort(f),
    }
    distances = {
        "Take the nearer labelled row, not the farther.": gaps.max(axis=1),
        "Those are ordinary distances. Use Eq. (5.1).": ordinary.min(axis=1),
    }
    return Question(
        {"known_rows": X[:2], "candidates": X[2:]},
        [
            Value("coefficients", c, 3, {forgot: uncorrected}, within=0.001),
            Value("decision_values", f, 3, {forgot: K[2:, :2] @ uncorrected}, within=0.01),
            Value("simple_order", ranking(-np.abs(f), gap=0.04), 1, orders),
            Value("kff_scores", gaps.min(axis=1), 3, distances),
        ],
    )
