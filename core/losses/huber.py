"""Huber loss: e²/2 up to δ, and δ(|e| - δ/2) beyond."""

from fractions import Fraction

import numpy as np

from core.errors import InputError
from core.losses.absolute import Absolute
from core.losses.base import Knob, written
from core.losses.error_loss import ErrorLoss
from core.numbers import LARGEST, Array, Floats
from core.rounding import snapped
from core.solvers import curves, location
from core.solvers.basis import Optimum
from core.solvers.huber import huber_optimum, huber_step
from core.solvers.location import Interval
from core.solvers.ties import TIE, like


class Huber(ErrorLoss):
    name, title, subscript = "huber", "Huber", "Huber"
    knob = Knob("δ", Fraction(1), Fraction(1, 10), Fraction(50))
    parameter: Fraction

    def __post_init__(self) -> None:
        if not 0 < self.parameter <= LARGEST:
            raise InputError("δ must be above 0 and at most 1e100.")

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        size, delta = Absolute().latex(y, h), written(self.parameter)
        return (
            rf"\begin{{cases}} \tfrac12 ({y} - {h})^2 & {size} \le {delta} \\ "
            rf"{delta} \, ({size} - \tfrac12 \cdot {delta}) & {size} > {delta} \end{{cases}}"
        )

    def of_errors(self, e: Array) -> Array:
        within = np.minimum(np.abs(e), like(e, self.parameter))
        return np.asarray(within * (np.abs(e) - within / 2))

    def pulls(self, e: Array) -> tuple[Array, Array]:
        delta = like(e, self.parameter)
        return (np.clip(-e, -delta, delta),) * 2

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        delta = like(y, self.parameter)
        low, high = location.quantile(y, weights, Fraction(1, 2))
        if snapped(np.array(high - low - 2 * delta), TIE * (abs(float(low)) + abs(float(high)))) > 0:
            return [(low + delta, high - delta)]  # no point is within delta, and the pulls from both sides cancel
        return [(low + huber_step(y - low, np.ones_like(y), weights, delta),) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.huber_curve(y, hs, weights, float(self.parameter))

    def curves(self, ys: Floats, hs: Floats) -> Floats:
        return self.curve(ys, hs, None)

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return huber_optimum(design, y, guess, self.parameter)
