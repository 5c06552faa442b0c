"""Log loss: minus the logarithm of the chance given to what happened."""

from typing import Any

import numpy as np

from core.errors import InputError
from core.inputs import paired
from core.losses.base import Loss
from core.numbers import Array, Floats, floats
from core.solvers.location import Interval


class Log(Loss):
    """For data of zeros and ones, where h is the predicted chance of a one."""

    name, title, subscript = "log", "Log", "log"
    minimizer_name, risk_name = "proportion of ones", "entropy"
    convex = True
    domain = (0.0, 1.0)

    def applies_to(self, y: Any) -> bool:
        return bool(np.all((floats(y) == 0) | (floats(y) == 1)))

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return rf"-\big({y} \ln {h} + (1 - {y}) \ln(1 - {h})\big)"

    def _checked(self, y: Any, h: Any) -> tuple[Array, Array]:
        y, h = paired(y, h)
        if not self.applies_to(y):
            raise InputError("Log loss needs data in which every value is 0 or 1.")
        return y, h

    def pointwise(self, y: Any, h: Any) -> Array:
        y, h = map(floats, self._checked(y, h))
        chance = np.clip(h, 0, 1)
        with np.errstate(divide="ignore"):
            return np.where(chance == h, 0 - np.where(y == 1, np.log(chance), np.log1p(-chance)), np.inf)

    def slopes(self, y: Any, h: Any) -> tuple[Array, Array]:
        y, h = self._checked(y, h)
        if np.any((h < 0) | (h > 1)):
            raise InputError("Under log loss h is a probability, so it must lie between 0 and 1.")
        chance = np.where(y == 1, h, 1 - h)
        if not chance.all():
            y, chance = floats(y), np.abs(floats(chance))
        with np.errstate(divide="ignore", over="ignore"):
            return (np.asarray((1 - 2 * y) / chance),) * 2

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        self._checked(y, 0)
        return [(weights[y == 1].sum() / weights.sum(),) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        self._checked(y, 0)
        totals = np.bincount(y.astype(int), weights)
        return super().curve(floats(np.flatnonzero(totals)), hs, floats(totals[totals > 0]))
