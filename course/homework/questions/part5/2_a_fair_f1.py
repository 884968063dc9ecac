r"""A fair F1 from unfair labels.

*On paper. Reread "Weighted labels on a stream" and "Why accuracy lies" in chapter 19.*

A fixed model watched a stream of 2,000 payments, flagged some as fraud, and passed the rest as
honest. We could not check them all. So for each payment we tossed a coin, and bought its label
with a chance that depended on the model's score. The payments fall into three bands:

| Band | The model | The chance of buying a label |
|---|---|---|
| 0 | flagged it | `band_chances[0]` |
| 1 | passed it, with doubt | `band_chances[1]` |
| 2 | passed it, and was sure | `band_chances[2]` |

In band $i$ we bought `bought[i]` labels, of which `frauds[i]` were fraud. Fraud is the positive
class.

(a) A colleague treats the labels bought as a test set. What $F_1$ do they find?

(b) Weight each label by one over its chance. Estimate the numbers of true positives, false
positives and false negatives in the whole stream, in that order.

(c) From those, estimate the precision, the recall and $F_1$, in that order. (The counts in (b) are
unbiased. Ratios of them need not be, but their bias fades as the stream grows.)

(d) Estimate the model's error rate by Eq. (19.1), with a loss of 1 for each mistake.

(e) Suppose that one of the honest payments checked in band 2 had been fraud instead. What would
the weighted estimate of $F_1$ be? The size of the change is the price of a small chance.
"""

import numpy as np

from course.homework.question import Question, Rng, Value, require


def f1(tp: float, fp: float, fn: float) -> float:
    return 2 * tp / (2 * tp + fp + fn)


def question(rng: Rng) -> Question:
    chances = np.array(
        [rng.choice(c) for c in ([0.4, 0.5, 0.8], [0.1, 0.2, 0.25], [0.02, 0.025, 0.04])]
    )
    sizes = rng.multinomial(2000, [0.05, 0.15, 0.8])
    bought = rng.binomial(sizes, chances)
    frauds = rng.binomial(bought, [rng.uniform(0.5, 0.85), 0.1, 0.02])
    require(frauds.min() > 0 and frauds[0] < bought[0])
    raw = np.array([frauds[0], bought[0] - frauds[0], frauds[1:].sum()])
    tp, fp = raw[:2] / chances[0]
    fn = np.sum(frauds[1:] / chances[1:])
    scores = [tp / (tp + fp), tp / (tp + fn), f1(tp, fp, fn)]
    rates = {
        "Divide by the length of the stream, not by the labels bought.": (fp + fn)
        / bought.sum()
    }
    return Question(
        {"band_chances": chances, "bought": bought, "frauds": frauds},
        [
            Value(
                "naive_f1",
                f1(*raw),
                2,
                {"That is the precision.": raw[0] / bought[0]},
                within=0.002,
            ),
            Value(
                "stream_counts",
                [tp, fp, fn],
                3,
                {
                    "Divide each count by its band's chance.": raw,
                    "A false positive is flagged, but not fraud.": [tp, fn, fp],
                },
                within=0.1,
            ),
            Value(
                "fair_scores",
                scores,
                2,
                {
                    "Precision is the share of the flagged that are fraud.": [
                        scores[1],
                        scores[0],
                        scores[2],
                    ]
                },
                within=0.002,
            ),
            Value("error_rate", (fp + fn) / 2000, 1, rates, within=0.0005),
            Value(
                "f1_with_one_more",
                f1(tp, fp, fn + 1 / chances[2]),
                2,
                {"That one label stands for many payments.": f1(tp, fp, fn + 1)},
                within=0.002,
            ),
        ],
    )
