"""SVM batch-mode active learning: Hoi, Jin, Zhu and Lyu (2008), as cited by Gu et al."""

from dataclasses import dataclass
from functools import lru_cache

from alteach.arrays import BLOCK_CELLS, Floats
from alteach.checks import check_positive
from alteach.core import State, Strategy, best
from alteach.plain.svm_bmal import minimise_quadratic
from alteach.strategies.simple import Simple


@dataclass(frozen=True)
class SvmBmal(Strategy):
    """Ask rows that are near the boundary and unlike each other.

    It minimises Σ sᵢ|f(xᵢ)| + ½·diversity·sᵀKs over shares 0 ≤ sᵢ ≤ 1 that sum to the
    batch size, and asks the rows with the largest shares. Both f and K are the model's,
    so pair it with an SVM. The original's semi-supervised kernel is left out.

    Args:
        diversity: The weight of the penalty on similar rows. At 0 this is SIMPLE.
    """

    diversity: float = 1.0

    name = "SVM BMAL"

    def __post_init__(self) -> None:
        check_positive("diversity", self.diversity, zero=True)

    def score(self, state: State) -> Floats:
        """Each row's share s of the batch."""
        space, distance = state.model.space, -Simple().score(state)
        X = space.features[state.unlabelled]

        @lru_cache(maxsize=max(2, 4 * BLOCK_CELLS // len(distance)))
        def column(row: int) -> Floats:
            return self.diversity * space.kernel(X[row : row + 1], X)[0]

        return minimise_quadratic(
            distance, column, best(-distance, state.batch_size, state)
        )
