"""Absolute loss |e|, and pinball loss, which tilts it."""

from fractions import Fraction

import numpy as np

from core.errors import InputError
from core.losses.base import Knob, written
from core.losses.error_loss import ErrorLoss
from core.numbers import Array, Floats
from core.solvers import curves, location
from core.solvers.basis import Optimum
from core.solvers.location import Interval
from core.solvers.simplex import pinball_optimum
from core.solvers.ties import like


class Absolute(ErrorLoss):
    name, title, subscript = "absolute", "Absolute", "abs"
    minimizer_name, risk_name = "median", "mean absolute deviation from the median"

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return rf"\lvert {y} - {h} \rvert"

    def of_errors(self, e: Array) -> Array:
        return np.abs(e)

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return kinked(e, Fraction(1), Fraction(1))

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [location.quantile(y, weights, Fraction(1, 2))]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.pinball_curve(y, hs, weights, 1, 1)

    def curves(self, ys: Floats, hs: Floats) -> Floats:
        return self.curve(ys, hs, None)

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return pinball_optimum(design, y, guess, Fraction(1, 2))


class Pinball(ErrorLoss):
    name, title, subscript = "pinball", "Pinball", "τ"
    knob = Knob("τ", Fraction(4, 5), Fraction(1, 100), Fraction(99, 100))
    parameter: Fraction

    def __post_init__(self) -> None:
        if not 0 < self.parameter < 1:
            raise InputError("τ must be above 0 and below 1.")

    @property
    def minimizer_name(self) -> str:
        return "median" if self.parameter == Fraction(1, 2) else f"{written(self.parameter)} quantile"

    @property
    def risk_name(self) -> str:
        return f"half the {Absolute.risk_name}" if self.parameter == Fraction(1, 2) else ""

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        over, under = written(self.parameter), written(1 - self.parameter)
        return rf"\max\big({over} \, ({y} - {h}),\ {under} \, ({h} - {y})\big)"

    def of_errors(self, e: Array) -> Array:
        return np.asarray(np.abs(e * self.pulls(e)[0]))

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return kinked(e, self.parameter, 1 - self.parameter)

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [location.quantile(y, weights, self.parameter)]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.pinball_curve(y, hs, weights, float(self.parameter), float(1 - self.parameter))

    def curves(self, ys: Floats, hs: Floats) -> Floats:
        return self.curve(ys, hs, None)

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return pinball_optimum(design, y, guess, self.parameter)


def kinked(e: Array, over: Fraction, under: Fraction) -> tuple[Array, Array]:
    """Slopes in h from the left and right, for a loss that rises at the rate `over` for e > 0 and `under` for e < 0."""
    down, up = like(e, -over), like(e, under)
    return np.where(e >= 0, down, up), np.where(e > 0, down, up)
