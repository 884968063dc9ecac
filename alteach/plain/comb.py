"""COMB's additions to EXP4: advice from scores, a short list of arms, and a reward.

Steps 1 to 3 and 10 of Figure 4 in Baram, El-Yaniv and Luz (2004), "Online choice of active
learning algorithms", JMLR 5.
"""

import math

import numpy as np

from alteach.arrays import TIE, Floats, Rows

__book__ = ["effective_pool", "rescale", "sharpen", "utility"]


def rescale(scores: Floats) -> Floats:
    """Stretch scores to run from 0 to 1. Equal scores all become 1; NaN stays NaN."""
    finite = scores[np.isfinite(scores)]
    top = np.fmax.reduce(scores)
    if np.isinf(top) or np.isnan(top):
        return np.where(np.isnan(scores), np.nan, scores == top)
    low = finite.min()
    if top - low <= TIE * abs(top):
        return np.where(np.isnan(scores), np.nan, scores >= low)
    return np.maximum((scores - low) / (top - low), 0)


def sharpen(scaled: Floats, beta: float) -> Floats:
    """Turn scores in [0, 1] into advice. A row that was not scored gets none."""
    scored = ~np.isnan(scaled)
    if not scored.any():  # late in a batch, an expert may have no opinion left
        return np.full(len(scaled), 1 / len(scaled))
    advice = np.where(scored, np.exp(-beta * (1 - scaled)), 0)
    return advice / advice.sum()  # the best row adds exp(0), so the sum is at least 1


def effective_pool(advice: Floats, alpha: float) -> Rows:
    """The columns to which some expert gives at least α. If none, α halves."""
    keenest = advice.max(axis=0)
    while keenest.max() < alpha:
        alpha /= 2
    return np.flatnonzero(keenest >= alpha)


def utility(before: float, after: float) -> float:
    """The reward, from 0 to 1, for moving a score in [0, 1]. No change earns one half."""
    gain = math.exp(after) - math.exp(before)
    return min(max(0.5 + gain / (2 * math.e - 2), 0.0), 1.0)  # rounding may overstep
