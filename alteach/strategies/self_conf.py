"""SELF-CONF: section 4.2 of Baram, El-Yaniv and Luz (2004)."""

from dataclasses import dataclass

import numpy as np

from alteach.arrays import Floats, Rows, blocks
from alteach.checks import check_count
from alteach.core import State, Strategy
from alteach.plain.self_conf import expected_loss

MAX_JUDGED = 200_000  # rows × classes on which a candidate is judged, beyond two classes
MAX_REFITS = 5_000  # a query, beyond ten classes


@dataclass(frozen=True)
class SelfConf(Strategy):
    """Ask the row whose label should leave the model surest of the rest of the pool.

    Only a random sample of the unlabelled rows is scored. With KernelSVM the look-ahead
    is exact and fast; any other model is refitted for each candidate and class. With
    many classes and a large pool, the doubt that remains is measured on a sample too.

    Args:
        candidates: The size of the sample in the first round. It shrinks by one a round.
        min_candidates: The size at which it stops shrinking. A batch scores at least this
            many for each of its rows.
    """

    candidates: int = 100
    min_candidates: int = 10

    name = "SELF-CONF"

    def __post_init__(self) -> None:
        check_count("candidates", self.candidates)
        check_count("min_candidates", self.min_candidates)

    def score(self, state: State) -> Floats:
        """The lower a candidate's expected loss, the higher it scores."""
        model, rows = state.model, state.unlabelled
        sample = state.rng.choice(len(rows), self._sample_size(state), replace=False)
        judged, scores = _rows_to_judge_on(state), np.full(len(rows), np.nan)
        for block in blocks(len(sample), _cells_a_candidate(state, judged)):
            candidates = rows[sample[block]]
            doubt_after = model.doubt_ahead(candidates, judged)
            scores[sample[block]] = -expected_loss(model.proba(candidates), doubt_after)
        return scores

    def _sample_size(self, state: State) -> int:
        floor = min(self.min_candidates, self.candidates) * state.batch_size
        size = min(max(self.candidates - state.round, floor), len(state.unlabelled))
        classes = len(state.model.classes)
        slow = classes > 10 and not state.model._looks_ahead_quickly
        if slow and size * classes > MAX_REFITS:
            raise ValueError(
                f"SELF-CONF would refit the model {size * classes:,} times a query, for "
                f"{size:,} candidates and {classes} classes, and the limit is {MAX_REFITS:,}. "
                "Use SelfConf(candidates=10) with small batches, KernelSVM, or the default "
                "strategy. COMB takes a SelfConf among its experts."
            )
        return size


def _rows_to_judge_on(state: State) -> Rows:
    rows, classes = state.unlabelled, len(state.model.classes)
    if classes == 2 or len(rows) * classes <= MAX_JUDGED:
        return rows
    return np.sort(state.rng.choice(rows, MAX_JUDGED // classes, replace=False))


def _cells_a_candidate(state: State, judged: Rows) -> int:
    classes = len(state.model.classes)
    width = classes * (2 if state.model._looks_ahead_quickly else classes)
    # The floor keeps blocks to 200 candidates: the look-ahead is quadratic in them.
    return max(10_000, (len(judged) + len(state.labelled)) * width)
