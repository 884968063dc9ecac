r"""A committee of unequals.

*On paper. Reread "Splitting the doubt" in chapter 17.*

One of three members is the true model, and `beliefs` holds the chance that it is each.
`opinions[k, i]` is the probability that member $k$ gives to $+1$ at row $i$, of three rows. So
each line of `opinions` is a member, and each column is a row of the pool.

The members are not equally likely, so weight both means in Eq. (17.2) by the beliefs. Entropies
are in bits. You may use $H(0.1) = 0.4690$, $H(0.2) = 0.7219$ and $H(0.3) = 0.8813$. Remember
that $H(1 - p) = H(p)$, and that $\log_2 x = \ln x / \ln 2$.

(a) Find the committee's probability of $+1$ at each row.

(b) Find the ignorance at each row. Is it greatest where (a) is nearest to $1/2$?

(c) We ask the row with the most ignorance, and the answer is $-1$. Find the new beliefs, by
Bayes' rule: multiply each belief by the probability that its member gave to this answer, and
scale the three to add up to 1.

(d) Before that answer came, by how much did we *expect* the entropy of the beliefs to fall? And
by how much did it fall? Give both, in that order; a rise is a negative fall. The entropy of the
beliefs is $-\sum_k b_k \log_2 b_k$. The first needs no new arithmetic: see what the book says
just after Eq. (17.2).
"""

import numpy as np

from course.homework.question import Array, Question, Rng, Value, best, require


def entropy(*shares: Array) -> Array:
    return -np.sum([p * np.log2(p) for p in shares], axis=0)


def question(rng: Rng) -> Question:
    beliefs = (2 + rng.multinomial(14, rng.dirichlet(np.ones(3)))) / 20
    P = rng.choice([0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9], (3, 3))
    mean, noise, even = beliefs @ P, entropy(P, 1 - P), P.mean(axis=0)
    doubt = entropy(mean, 1 - mean)
    ignorance = doubt - beliefs @ noise
    row = best(ignorance, gap=0.03)
    require(row != doubt.argmax() and ignorance.min() > 0.01)
    after = beliefs * (1 - P[:, row]) / (1 - mean[row])
    fall = entropy(*beliefs) - entropy(*after)
    weigh = "Weight the members by the beliefs."
    slips = {
        weigh: entropy(even, 1 - even) - noise.mean(axis=0),
        "That is all the doubt. Subtract the noise.": doubt,
        "Use logarithms to base 2.": ignorance * np.log(2),
    }
    updates = {
        "The answer was -1, so use 1 - p.": beliefs * P[:, row] / mean[row],
        "Scale the beliefs to add up to 1.": beliefs * (1 - P[:, row]),
    }
    return Question(
        {"beliefs": beliefs, "opinions": P},
        [
            Value("committee_chances", mean, 1, {weigh: even}, within=0.002),
            Value("ignorances", ignorance, 3, slips),
            Value("new_beliefs", after, 3, updates),
            Value(
                "entropy_falls",
                [ignorance[row], fall],
                3,
                {"A fall is the old entropy minus the new.": [ignorance[row], -fall]},
                within=0.01,
            ),
        ],
    )
