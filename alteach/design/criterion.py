"""The trace criterion, and the problem of choosing a batch by it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from alteach.arrays import Floats, Matrix, blocks
from alteach.checks import as_rows, check_count, check_positive
from alteach.core.matrices import check_scale, dense, squared_norms, stack
from alteach.core.pool import as_numbers
from alteach.design.inverse import Inverse, is_wide

MAX_PRODUCTS = 200_000_000_000  # about ten seconds of multiplying


def trace_criterion(Z: Any, V: Any, mu: float) -> float:
    """J = tr(M A⁻¹) = Σ vᵀA⁻¹v, where A = μI + Σ z zᵀ and M = Σ v vᵀ.

    Args:
        Z: The rows z of the design, dense or sparse. There may be none.
        V: The rows v at which predictions matter.
        mu: The strength of the regulariser.

    For TED these are plain rows. For the Logistic Bound, multiply each by √σ′(f(x)).
    """
    design = Design(Z, V, mu)
    return design.trace(Inverse(design.Z, mu))


class Design:
    """A problem: which rows of Z, added to those `known`, give the smallest J?

    A batch is a list of positions in Z. The matrices may be dense or sparse.

    Args:
        Z: The candidate rows.
        V: The rows at which predictions matter.
        mu: The strength of the regulariser.
        known: Rows that are in the design already; by default none.
    """

    def __init__(self, Z: Any, V: Any, mu: float, known: Any = None) -> None:
        check_positive("mu", mu)
        self.Z, self.V, self.mu = as_numbers(Z), as_numbers(V), mu
        self.known = self.Z[:0] if known is None else as_numbers(known)
        for name, rows in (("Z", self.Z), ("V", self.V), ("known", self.known)):
            if rows.shape[1] != self.Z.shape[1]:
                raise ValueError(
                    f"{name} has {rows.shape[1]} features, but Z has {self.Z.shape[1]}. "
                    "Give each matrix one row an example, and the same columns."
                )
            check_scale(squared_norms(rows), mu)

    def __len__(self) -> int:
        return self.Z.shape[0]

    def criterion(self, batch: Any = ()) -> float:
        """J once the rows of a batch have been added."""
        return self.trace(self.inverse(self.Z[as_rows(batch, len(self))]))

    def gains(self) -> Floats:
        """How far each candidate, added alone, would lower J."""
        variance, reach = self.start
        return reach / (1 + variance)

    def check_size(self, size: int) -> None:
        """Refuse a batch size that the candidates cannot fill."""
        check_count("size", size)
        if size > len(self):
            raise ValueError(f"size is {size}, but there are only {len(self)} candidates.")

    def inverse(self, added: Matrix) -> Inverse:
        """P = A⁻¹, with these rows added to the known ones."""
        return Inverse(stack(self.known, added), self.mu)

    def trace(self, P: Inverse) -> float:
        """tr(M P), for a P from `inverse`."""
        if P.wide:
            return float(self._wide_variance(self.V, P.explained(self.V)).sum())
        return float(sum(np.vdot(v, P @ v) for v in _columns(self.V)))

    def times_M(self, R: Floats) -> Floats:
        """M R."""
        return self.V.T @ (self.V @ R) if self._M is None else self._M @ R

    def measure(self, P: Inverse) -> tuple[Floats, Floats]:
        """Each candidate's variance zᵀPz and reach zᵀPMPz, for a P from `inverse`."""
        parts = self._measure_wide(P) if P.wide and self._M is None else self._measure(P)
        variance, reach = zip(*parts, strict=True)
        return np.concatenate(variance), np.concatenate(reach)

    @cached_property
    def P(self) -> Inverse:
        """A⁻¹ before any candidate is added."""
        return Inverse(self.known, self.mu)

    @cached_property
    def start(self) -> tuple[Floats, Floats]:
        """`measure` before any candidate is added."""
        known, Z, V = self.known.shape[0], len(self), self.V.shape[0]
        work = known * (Z * V + known * (Z + V + known))
        if is_wide(self.known) and self._M is None and work > MAX_PRODUCTS:
            raise ValueError(
                f"The trace criterion would take too long on {self.Z.shape[1]:,} features, "
                f"with {known:,} known rows, {Z:,} candidates and {V:,} validation rows. Use "
                "fewer features (TruncatedSVD), a sample of the pool, or Simple()."
            )
        return self.measure(self.P)

    @cached_property
    def _M(self) -> Floats | None:
        # Formed only when it is smaller than V, which keeps time linear in a long pool.
        cells = self.V.nnz if sparse.issparse(self.V) else self.V.size
        return dense(self.V.T @ self.V) if 2 * self.V.shape[1] ** 2 <= cells else None

    def _measure(self, P: Inverse) -> Iterator[tuple[Floats, Floats]]:
        for z in _columns(self.Z, self.V.shape[0] if self._M is None else 0):
            p = P @ z
            yield np.einsum("ij,ij->j", z, p), np.einsum("ij,ij->j", p, self.times_M(p))

    def _measure_wide(self, P: Inverse) -> Iterator[tuple[Floats, Floats]]:
        """From inner products alone, so that empty cells cost nothing."""
        targets = P.explained(self.V)
        transposed = self.V.T.tocsr() if sparse.issparse(self.V) else self.V.T
        for block in blocks(len(self), max(targets.shape)):
            Z = self.Z[block]
            explained = P.explained(Z)
            shared = dense(Z @ transposed) - explained @ targets.T
            yield self._wide_variance(Z, explained), squared_norms(shared) / self.mu**2

    def _wide_variance(self, R: Matrix, explained: Floats) -> Floats:
        return (squared_norms(R) - squared_norms(explained)) / self.mu


def _columns(R: Matrix, width: int = 0) -> Iterator[Floats]:
    """The rows of R as dense columns, few enough at a time to stay in the cache."""
    for block in blocks(R.shape[0], max(R.shape[1], width, 2_000)):
        yield dense(R[block].T)
