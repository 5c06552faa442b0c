"""The registry of losses. Each states its formula in the error e = y - h, and knows its best constant."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.error_loss import ErrorLoss, centred
from core.errors import InputError
from core.loss import Knob, Loss, paired, weighted
from core.numbers import Array, Floats, Number, floats, parse_number
from core.projection import project
from core.solvers import curves, location
from core.solvers.basis import Optimum
from core.solvers.huber import huber_optimum, huber_step
from core.solvers.location import Interval
from core.solvers.power import power_optimum
from core.solvers.simplex import minimax_optimum, pinball_optimum
from core.solvers.ties import TIE, exact, snapped, tied

__all__ = ["LOSSES", "Knob", "Loss", "make_loss"]

HALF = Fraction(1, 2)


class Squared(ErrorLoss):
    name, title, subscript = "squared", "Squared", "sq"
    minimizer_name, risk_name = "mean", "variance"

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return f"({y} - {h})^2"

    def of_errors(self, e: Array) -> Array:
        return e * e

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return -2 * e, -2 * e

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [(location.mean(y, weights),) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        """The variance, plus the squared distance from the mean."""
        estimate = np.average(y, weights=weights)
        y, hs = y - estimate, hs - estimate
        mean = np.average(y, weights=weights)
        return np.asarray(np.average((y - mean) ** 2, weights=weights) + (hs - mean) ** 2)

    def best_weights(self, design: Array, y: Array) -> tuple[Array, Number, bool]:
        fit = project(design, y)
        return fit.weights, self.risk(fit.error, 0), fit.rank == design.shape[1]

    def surface(self, x: Floats, y: Floats, intercepts: Floats, slopes: Floats) -> Floats:
        """The least risk, plus what a wrong slope adds, plus the squared mean error."""
        x, y, heights = centred(x, y, intercepts, slopes)
        dx, dy = x - x.mean(), y - y.mean()
        best = dx @ dy / (dx @ dx) if dx @ dx else 0.0
        e, turn = dy - best * dx, (slopes - best)[:, None]
        variance = (e @ e - 2 * turn * (dx @ e) + (turn * np.sqrt(dx @ dx)) ** 2) / len(y)
        return np.asarray(np.maximum(variance, 0) + (y.mean() - slopes[:, None] * x.mean() - heights) ** 2)


class Absolute(ErrorLoss):
    name, title, subscript = "absolute", "Absolute", "abs"
    minimizer_name, risk_name = "median", "mean absolute deviation from the median"

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return rf"\lvert {y} - {h} \rvert"

    def of_errors(self, e: Array) -> Array:
        return np.abs(e)

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return _kinked(e, Fraction(1), Fraction(1))

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [location.quantile(y, weights, HALF)]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.pinball_curve(y, hs, weights, 1, 1)

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return pinball_optimum(design, y, guess, HALF)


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
        return rf"\lvert {y} - {h} \rvert^{{{_written(self.parameter)}}}"

    def errors(self, y: Any, h: Any) -> Array:
        """Exact only if their powers are rational, and small enough for a float to show."""
        e = super().errors(y, h)
        rational = exact(e) and self.parameter.denominator == 1
        return e if rational and np.max(np.abs(e)) < 1e300 ** (1 / self.parameter) else floats(e)

    def _power(self, e: Array, exponent: Fraction) -> Array:
        return np.asarray(np.abs(e) ** (int(exponent) if exact(e) else float(exponent)))

    def of_errors(self, e: Array) -> Array:
        return self._power(e, self.parameter)

    def pulls(self, e: Array) -> tuple[Array, Array]:
        left, right = _kinked(e, self.parameter, self.parameter)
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
            slope = slope * largest ** float(self.parameter - 1) if abs(slope) > self.parameter * TIE else 0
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
        return curves.power_curve(y, hs, weights, float(self.parameter), self.rooted)

    def best_weights(self, design: Array, y: Array) -> tuple[Array, Number, bool]:
        return (self.twin or super()).best_weights(design, y)

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        if self.parameter == 1:
            return Absolute().optimum(design, y, guess)
        return power_optimum(floats(design), floats(y), guess, float(self.parameter))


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
        return max(self.pointwise(y, h).max(keepdims=True).tolist())  # type: ignore[no-any-return]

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


class ZeroOne(Loss):
    name, title, subscript = "zero_one", "0-1", "0,1"
    minimizer_name, risk_name = "mode", "proportion of values other than the mode"
    continuous = False

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return rf"\mathbf{{1}}[{y} \ne {h}]"

    def pointwise(self, y: Any, h: Any) -> Array:
        y, h = paired(y, h)
        return np.where(tied(y, h), _like(y, Fraction(0)), _like(y, Fraction(1)))

    def slopes(self, y: Any, h: Any) -> tuple[Array, Array]:
        hit = tied(*paired(y, h))
        return np.where(hit, -np.inf, 0), np.where(hit, np.inf, 0)

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [(h, h) for h in location.modes(y, weights)]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.zero_one_curve(y, hs, weights)


class Huber(ErrorLoss):
    name, title, subscript = "huber", "Huber", "Huber"
    knob = Knob("δ", Fraction(1), Fraction(1, 10), Fraction(50))
    parameter: Fraction

    def __post_init__(self) -> None:
        if self.parameter <= 0:
            raise InputError("δ must be above 0.")

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        size, delta = Absolute().latex(y, h), _written(self.parameter)
        return (
            rf"\begin{{cases}} \tfrac12 ({y} - {h})^2 & {size} \le {delta} \\ "
            rf"{delta} \, ({size} - \tfrac12 \cdot {delta}) & {size} > {delta} \end{{cases}}"
        )

    def of_errors(self, e: Array) -> Array:
        within = np.minimum(np.abs(e), _like(e, self.parameter))
        return np.asarray(within * (np.abs(e) - within / 2))

    def pulls(self, e: Array) -> tuple[Array, Array]:
        delta = _like(e, self.parameter)
        return (np.clip(-e, -delta, delta),) * 2

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        delta = _like(y, self.parameter)
        low, high = location.quantile(y, weights, HALF)
        if high - low >= 2 * delta and not (not exact(y) and tied(low + delta, high - delta)):
            return [(low + delta, high - delta)]  # no point is within delta, and the pulls from both sides cancel
        return [(low + huber_step(y - low, weights / weights, weights, delta),) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.huber_curve(y, hs, weights, float(self.parameter))

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return huber_optimum(design, y, guess, self.parameter)


class Pinball(ErrorLoss):
    name, title, subscript = "pinball", "Pinball", "τ"
    knob = Knob("τ", Fraction(4, 5), Fraction(1, 100), Fraction(99, 100))
    parameter: Fraction

    def __post_init__(self) -> None:
        if not 0 < self.parameter < 1:
            raise InputError("τ must be above 0 and below 1.")

    @property
    def minimizer_name(self) -> str:
        return "median" if self.parameter == HALF else f"{_written(self.parameter)} quantile"

    @property
    def risk_name(self) -> str:
        return f"half the {Absolute.risk_name}" if self.parameter == HALF else ""

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        over, under = _written(self.parameter), _written(1 - self.parameter)
        return rf"\max\big({over} \, ({y} - {h}),\ {under} \, ({h} - {y})\big)"

    def of_errors(self, e: Array) -> Array:
        return np.asarray(np.abs(e * self.pulls(e)[0]))

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return _kinked(e, self.parameter, 1 - self.parameter)

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [location.quantile(y, weights, self.parameter)]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return curves.pinball_curve(y, hs, weights, float(self.parameter), float(1 - self.parameter))

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        return pinball_optimum(design, y, guess, self.parameter)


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


LOSSES: dict[str, type[Loss]] = {
    loss.name: loss for loss in (Squared, Absolute, Lp, Infinity, ZeroOne, Huber, Pinball, Log)
}


def make_loss(name: str, parameter: Number | None = None) -> Loss:
    """A loss from the registry. A float parameter is read as the decimal written: 0.8 is 4/5."""
    if name not in LOSSES:
        raise InputError(f"There is no loss called “{str(name)[:40]}”. Choose from {', '.join(LOSSES)}.")
    kind = LOSSES[name]
    if kind.knob is None:
        return kind()
    return kind(kind.knob.default if parameter is None else parse_number(str(parameter)))


def _like(array: Array, number: Fraction) -> Any:
    return number if exact(array) else float(number)


def _kinked(e: Array, over: Fraction, under: Fraction) -> tuple[Array, Array]:
    """Slopes in h from the left and right, for a loss that rises at the rate `over` for e > 0 and `under` for e < 0."""
    down, up = _like(e, -over), _like(e, under)
    return np.where(e >= 0, down, up), np.where(e > 0, down, up)


def _written(number: Fraction) -> str:
    """A short decimal where that is exact, and otherwise a fraction."""
    decimal = np.format_float_positional(float(number), trim="-")
    return decimal if Fraction(decimal) == number else str(number)
