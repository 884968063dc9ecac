"""Exponential weights: the bookkeeping that EXP3 and EXP4 share."""

from copy import copy
from typing import Any, Self

import numpy as np

from alteach.arrays import Floats
from alteach.bandits.checks import check_eta
from alteach.checks import check_count
from alteach.plain.exp3 import epoch_for, reweigh

_LAST_EPOCH = 100  # 4^100 trials: a larger number in a saved file is damage


class ExponentialWeights:
    """One weight for each of `count` rivals, kept as a logarithm so that none overflows."""

    def __init__(self, count: int, eta: float | None, first_epoch: int) -> None:
        if eta is not None:
            check_eta(eta)
        check_count("first_epoch", first_epoch, least=0)
        self._fixed_eta = eta
        self._epoch = 0 if eta else epoch_for(0, int(first_epoch), 1, count)
        self._log_weights = self._gains = np.zeros(count)

    @property
    def eta(self) -> float:
        """The share of probability spent on exploring: as given, or 2^−epoch."""
        return float(self._fixed_eta or 2.0**-self._epoch)

    @property
    def epoch(self) -> int:
        """The epoch of guess-and-double; always 0 with a fixed `eta`."""
        return self._epoch

    @property
    def weights(self) -> Floats:
        """The weights, scaled to sum to 1."""
        weights = np.exp(self._log_weights - self._log_weights.max())
        return weights / weights.sum()

    @property
    def gains(self) -> Floats:
        """The estimated total reward of each arm or expert, over all epochs."""
        return self._gains.copy()

    def credit(self, estimates: Floats, arms: int) -> Self:
        """The successor in which each weight has grown by exp(η · estimate / arms)."""
        new = copy(self)
        new._log_weights = reweigh(self._log_weights, estimates, self.eta, arms)
        new._gains = self._gains + estimates
        if self._fixed_eta is None:
            new._epoch = epoch_for(new._gains.max(), self._epoch, arms, len(estimates))
        if new._epoch > self._epoch:  # the weights restart; the gains do not
            new._log_weights = np.zeros(len(estimates))
        return new

    @property
    def memory(self) -> dict[str, Any]:
        """What has been learned, as JSON data to save."""
        return {
            "epoch": self._epoch,
            "log_weights": self._log_weights.tolist(),
            "gains": self._gains.tolist(),
        }

    def recall(self, memory: Any) -> Self:
        """This bandit with a saved `memory`. Raises ValueError if that does not fit."""
        try:
            epoch = memory["epoch"]
            saved = np.array([memory["log_weights"], memory["gains"]], dtype=float)
        except (TypeError, LookupError) as error:
            raise ValueError("the saved weights are damaged") from error
        check_count("the saved epoch", epoch, least=0)
        if saved.shape != (2, len(self._gains)):
            raise ValueError(f"the saved weights are not {len(self._gains)} in number")
        if not np.isfinite(saved).all() or epoch > _LAST_EPOCH:
            raise ValueError("the saved weights are damaged")
        new = copy(self)
        new._log_weights, new._gains = saved
        new._epoch = 0 if self._fixed_eta else max(epoch, self._epoch)
        return new

    def __repr__(self) -> str:
        weights = np.array2string(self.weights, precision=3, threshold=10)
        return f"<{type(self).__name__}: eta {self.eta:.3g}, weights {weights}>"
