"""0-1 loss: 0 for a prediction that is right, and 1 for any other."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.inputs import paired
from core.losses.base import Loss
from core.numbers import Array, Floats
from core.solvers import curves, location
from core.solvers.location import Interval
from core.solvers.ties import like, tied


class ZeroOne(Loss):
    name, title, subscript = "zero_one", "0-1", "0,1"
    minimizer_name, risk_name = "mode", "proportion of values other than the mode"
    continuous = False

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return rf"\mathbf{{1}}[{y} \ne {h}]"

    def pointwise(self, y: Any, h: Any) -> Array:
        y, h = paired(y, h)
        return np.asarray(np.where(tied(y, h), like(y, Fraction(0)), like(y, Fraction(1))))

    def slopes(self, y: Any, h: Any) -> tuple[Array, Array]:
        hit = tied(*paired(y, h))
        return np.where(hit, -np.inf, 0), np.where(hit, np.inf, 0)

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [(h, h) for h in location.modes(y, weights)]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.zero_one_curve(y, hs, weights)
