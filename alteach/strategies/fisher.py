"""Fisher information: Hoi, Jin, Zhu and Lyu (2006), as cited by Gu et al."""

from dataclasses import dataclass

import numpy as np

from alteach.arrays import Floats, blocks
from alteach.checks import check_positive
from alteach.core import Choice, State, Strategy
from alteach.core.matrices import check_cells, inner_products, scale_rows, squared_norms
from alteach.core.pool import Pool
from alteach.core.strategy import choose_greedily
from alteach.plain.fisher import relief
from alteach.plain.logistic import slope


@dataclass(frozen=True)
class Fisher(Strategy):
    """Ask uncertain rows that point the same way as many other uncertain rows.

    It greedily minimises a stand-in for the ratio of the pool's Fisher information to
    the batch's, on rows scaled to unit length. It handles two classes, and holds a
    pool × pool matrix, so it takes at most 10,000 rows.

    Args:
        delta: The cover that every row starts with, which avoids a division by zero.
    """

    delta: float = 1e-4

    binary_only = True

    def __post_init__(self) -> None:
        check_positive("delta", self.delta)

    def check_pool(self, pool: Pool) -> None:
        """Refuse a pool of more than 10,000 rows."""
        cure = "Use LogisticBound(), which needs none, or a sample of the pool."
        check_cells("Fisher", len(pool), len(pool), cure)

    def score(self, state: State) -> Floats:
        """The relief that each row would bring alone."""
        return relief(*self._start(state))

    def select(self, state: State) -> Choice:
        """Add the row that brings most relief, until the batch is full."""
        need, cover, offers = self._start(state)

        def take(known: tuple[Floats, Floats], row: int) -> tuple[Floats, Floats]:
            need, cover = known
            return need * (np.arange(len(need)) != row), cover + offers[row]

        batch, scores = choose_greedily(
            (need, cover), lambda k: relief(*k, offers), take, state
        )
        return Choice(state.unlabelled[batch], scores)

    def _start(self, state: State) -> tuple[Floats, Floats, Floats]:
        X = state.model.space.linear_rows(state.unlabelled)
        lengths = np.sqrt(squared_norms(X))
        X = scale_rows(X, 1 / np.where(lengths > 0, lengths, 1))
        need = slope(state.model.decision(state.unlabelled))
        offers = np.empty((len(need), len(need)))
        for block in blocks(len(need), len(need)):
            offers[block] = need[block, None] * inner_products(X[block], X) ** 2
        return need, np.full(len(need), self.delta), offers
