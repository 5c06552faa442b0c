"""Infinity loss, the limit of the p-norm of e as p grows."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.inputs import weighted
from core.losses.absolute import Absolute
from core.losses.error_loss import ErrorLoss
from core.numbers import Array, Floats, Number
from core.rounding import snapped
from core.solvers.basis import Optimum
from core.solvers.location import Interval
from core.solvers.simplex import minimax_optimum
from core.solvers.ties import TIE, exact


class Infinity(ErrorLoss):
    """The risk is the largest |e|, not the mean. Row weights matter only in whether they are zero."""

    name, title, subscript = "infinity", "Infinity", "∞"
    minimizer_name, risk_name = "midrange", "half the range"
    averages = False

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return Absolute().latex(y, h)

    def of_errors(self, e: Array) -> Array:
        return np.abs(e)

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return Absolute().pulls(e)

    def risk(self, y: Any, h: Any, row_weights: Any = None) -> Number:
        y, h, _ = weighted(y, h, row_weights)
        largest = self.pointwise(y, h).max()
        return Fraction(largest) if exact(y) else float(largest)

    def _worst(self, y: Array, h: Array) -> Array:
        """Which rows have the largest error."""
        sizes = self.pointwise(y, h)
        return np.asarray(snapped(sizes.max() - sizes, 2 * TIE * np.max(np.abs(y) + np.abs(h))) == 0)

    def risk_slopes(self, y: Any, h: Any, row_weights: Any = None) -> tuple[Number, Number]:
        y, h, _ = weighted(y, h, row_weights)
        left, right = (side[self._worst(y, h)].tolist() for side in self.slopes(y, h))
        return min(left), max(right)

    def _parts(self, y: Array, h: Array, weights: Array) -> Array:
        return np.asarray(self._worst(y, h) * self.pointwise(y, h))

    def row_gradients(self, y: Any, h: Any) -> Array:
        """The worst rows share the slope: half to each side if there are some on both."""
        y, h, _ = weighted(y, h, None)
        signs = super().row_gradients(y, h) * self._worst(y, h)
        above, below = int(np.sum(signs < 0)), int(np.sum(signs > 0))
        sharing = np.where(signs < 0, above, below or 1) * (2 if above and below else 1)
        return np.asarray(signs * len(y) / sharing + 0)

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [((y.min() + y.max()) / 2,) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return np.asarray(np.maximum(y.max() - hs, hs - y.min()))

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return minimax_optimum(design, y, guess)
