"""Lp loss, |e|^p."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.errors import InputError
from core.inputs import weighted
from core.losses.absolute import Absolute, kinked
from core.losses.base import Knob, Loss, written
from core.losses.error_loss import ErrorLoss
from core.losses.squared import Squared
from core.numbers import Array, Floats, Number, digits, floats
from core.projection import project
from core.solvers import location
from core.solvers.basis import Optimum
from core.solvers.location import Interval
from core.solvers.power import power_optimum
from core.solvers.power_curve import power_curve
from core.solvers.ties import exact

_EXACT_DIGITS = 600


class Lp(ErrorLoss):
    name, title, subscript = "lp", "Lp", "p"
    knob = Knob("p", Fraction(3), Fraction(1, 10), Fraction(200))
    parameter: Fraction

    def __post_init__(self) -> None:
        if not 0 < self.parameter <= 200:
            raise InputError("p must be above 0 and at most 200. For larger p, use infinity loss.")

    @property
    def convex(self) -> bool:
        return self.parameter >= 1

    @property
    def twin(self) -> ErrorLoss | None:
        """The same loss under its usual name."""
        return Absolute() if self.parameter == 1 else Squared() if self.parameter == 2 else None

    @property
    def minimizer_name(self) -> str:
        return self.twin.minimizer_name if self.twin else ""

    @property
    def risk_name(self) -> str:
        return self.twin.risk_name if self.twin else ""

    def drawable(self) -> Loss:
        return RootedLp(self.parameter) if self.parameter > 4 else self

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return rf"\lvert {y} - {h} \rvert^{{{written(self.parameter)}}}"

    def errors(self, y: Any, h: Any) -> Array:
        """Exact only if their powers are rational, short enough to work out quickly, and small enough for a float."""
        e = super().errors(y, h)
        rational = exact(e) and self.parameter.denominator == 1
        rational = rational and self.parameter * digits(e) <= _EXACT_DIGITS
        return e if rational and np.max(np.abs(e)) < 1e300 ** (1 / self.parameter) else floats(e)

    def _power(self, e: Array, exponent: Fraction) -> Array:
        return np.asarray(np.abs(e) ** (int(exponent) if exact(e) else float(exponent)))

    def of_errors(self, e: Array) -> Array:
        return self._power(e, self.parameter)

    def pulls(self, e: Array) -> tuple[Array, Array]:
        left, right = kinked(e, self.parameter, self.parameter)
        steepness = self._power(e, self.parameter - 1)
        return left * steepness, right * steepness

    def _relative(self, y: Array, h: Array) -> tuple[Array, Any]:
        """The errors as multiples of the largest, whose powers cannot overflow, and the size of that one."""
        e = self.errors(y, h)
        largest = np.abs(e).max()
        return e / (largest or 1), largest

    def risk(self, y: Any, h: Any, row_weights: Any = None) -> Number:
        risk = super().risk(y, h, row_weights)
        if risk < np.inf:
            return risk
        # One term may overflow where the mean does not.
        with np.errstate(over="ignore"):
            return float(np.float64(RootedLp(self.parameter).risk(y, h, row_weights)) ** float(self.parameter))

    def risk_slopes(self, y: Any, h: Any, row_weights: Any = None) -> tuple[Number, Number]:
        y, h, weights = weighted(y, h, row_weights)
        e, largest = self._relative(y, h)
        if exact(e) or self.parameter <= 1:
            return super().risk_slopes(y, h, weights)
        slope = np.float64(super().risk_slopes(e, 0, weights)[0])
        with np.errstate(over="ignore"):
            slope = slope * largest ** float(self.parameter - 1) if slope else slope
        return float(slope), float(slope)

    def _parts(self, y: Array, h: Array, weights: Array) -> Array:
        return super()._parts(self._relative(y, h)[0], np.array(0), weights)

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        if self.twin:
            return self.twin.best_constants(y, weights)
        if not self.convex:
            return [(h, h) for h in location.concave_centres(y, weights, float(self.parameter))]
        # Symmetric data is the one common case with a rational answer.
        centre, order = (y.min() + y.max()) / 2, np.argsort(y)
        y, weights = y[order], weights[order]
        if np.array_equal(y - centre, centre - y[::-1]) and np.array_equal(weights, weights[::-1]):
            return [(centre, centre)]
        return [(location.power_centre(floats(y), floats(weights), float(self.parameter)),) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        if self.twin:
            return self.twin.curve(y, hs, weights)
        return power_curve(y, hs, weights, float(self.parameter), self.rooted)

    def best_weights(self, design: Array, y: Array) -> tuple[Array, Number, bool]:
        if self.twin:
            return self.twin.best_weights(design, y)
        if exact(y) and (fit := project(design, y)).rank and not fit.in_span:
            design, y = floats(design), floats(y)  # as a rule the answer is irrational
        return super().best_weights(design, y)

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        if self.parameter == 1:
            return Absolute().optimum(design, y, guess)
        return power_optimum(design, y, guess, float(self.parameter))


class RootedLp(Lp):
    """Lp loss whose risk is the p-th root of the mean. It has the minimizers of Lp, and the size of an error."""

    rooted = True

    def risk(self, y: Any, h: Any, row_weights: Any = None) -> Number:
        y, h, weights = weighted(y, h, row_weights)
        e, largest = self._relative(floats(y), h)
        return float(largest * Loss.risk(self, e, 0, weights) ** float(1 / self.parameter))

    def _chain(self, y: Array, h: Array, weights: Array) -> tuple[Array, float]:
        """Relative errors, and the factor that the root puts on the slopes of their powers."""
        e, largest = self._relative(floats(y), h)
        p = float(self.parameter)
        return e, float(Loss.risk(self, e, 0, weights) ** (1 / p - 1) / p) if largest else 0.0

    def risk_slopes(self, y: Any, h: Any, row_weights: Any = None) -> tuple[Number, Number]:
        y, h, weights = weighted(y, h, row_weights)
        e, factor = self._chain(y, h, weights)
        return (factor * super().risk_slopes(e, 0, weights)[0],) * 2 if factor else (-1.0, 1.0)

    def row_gradients(self, y: Any, h: Any) -> Array:
        e, factor = self._chain(*weighted(y, h, None))
        return factor * super().row_gradients(e, 0)
