"""Transductive experimental design: Yu, Bi and Tresp (2006), as cited by Gu et al."""

from dataclasses import dataclass

import numpy as np

from alteach.arrays import Floats, Rows
from alteach.core import Choice, State, Strategy
from alteach.design import Design, greedy
from alteach.strategies.regulariser import check_mu, regulariser


@dataclass(frozen=True)
class TED(Strategy):
    """Ask the rows that most lower ridge regression's variance over the whole pool.

    Rows are added greedily. Labels play no part, so the order of the queries is the same
    for every batch size, and it needs no trained model. It is linear in the model's
    features, whatever the kernel.

    Args:
        mu: The regulariser. By default the model's own, or 0.1 if it has none.
    """

    mu: float | None = None

    needs_model = False

    def __post_init__(self) -> None:
        check_mu(self.mu)

    def design(self, state: State, rows: Rows | None = None) -> Design:
        """The problem of choosing among `rows`: by default, `state.unlabelled`."""
        rows = state.unlabelled if rows is None else rows
        X = state.model.space.linear_rows(np.arange(state.X.shape[0]))
        mu = regulariser(state.model, self.mu)
        return Design(Z=X[rows], V=X, mu=mu, known=X[state.labelled])

    def score(self, state: State) -> Floats:
        """How far each row, added alone, would lower J."""
        return self.design(state).gains()

    def select(self, state: State) -> Choice:
        """Take the next steps of the greedy design."""
        rows = state.rng.permutation(state.unlabelled)  # so that ties fall at random
        design = self.design(state, rows)
        batch = greedy(design, state.batch_size)
        return Choice(rows[batch], design.gains()[np.argsort(rows)])
