"""What every loss can do. A loss L(y, h) judges one prediction h of one value y, and the risk R is its mean."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

import numpy as np

from core.inputs import alike, weighted
from core.numbers import Array, Floats, Number, floats
from core.solvers.curves import term_by_term
from core.solvers.location import Interval
from core.solvers.ties import TIE, exact


class Knob(NamedTuple):
    """A loss's parameter: its symbol, its first value and a useful range for a slider."""

    symbol: str
    default: Fraction
    low: Fraction
    high: Fraction


@dataclass(frozen=True)
class Loss:
    """A subclass gives `latex`, `pointwise`, `slopes` and `best_constants`, and `best_weights` if it fits lines."""

    parameter: Fraction | None = None

    name: ClassVar[str]
    title: ClassVar[str]
    subscript: ClassVar[str]
    knob: ClassVar[Knob | None] = None
    continuous: ClassVar[bool] = True
    averages: ClassVar[bool] = True  # if not, the risk is the largest loss
    rooted: ClassVar[bool] = False  # the risk is the p-th root of the mean
    domain: ClassVar[tuple[float, float]] = (-np.inf, np.inf)  # of the prediction h

    def __post_init__(self) -> None:
        """A loss with a parameter checks its range here."""

    @property
    def convex(self) -> bool:
        return False

    @property
    def fits_lines(self) -> bool:
        return False

    @property
    def minimizer_name(self) -> str:
        return ""

    @property
    def risk_name(self) -> str:
        """The name of the least risk that a constant can reach."""
        return ""

    def applies_to(self, y: Any) -> bool:
        return True

    def drawable(self) -> "Loss":
        """A loss with the same minimizers, whose risk fits on a plot."""
        return self

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        raise NotImplementedError

    def pointwise(self, y: Any, h: Any) -> Array:
        raise NotImplementedError

    def slopes(self, y: Any, h: Any) -> tuple[Array, Array]:
        """The derivatives of each point's loss in h, from the left and from the right."""
        raise NotImplementedError

    def risk(self, y: Any, h: Any, row_weights: Any = None) -> Number:
        y, h, weights = weighted(y, h, row_weights)
        return _average(self.pointwise(y, h), weights)

    def risk_slopes(self, y: Any, h: Any, row_weights: Any = None) -> tuple[Number, Number]:
        y, h, weights = weighted(y, h, row_weights)
        left, right = self.slopes(y, h)
        return _net(left, weights), _net(right, weights)

    def shares(self, y: Any, h: Any, row_weights: Any = None) -> Array:
        """Each point's share of the risk. They sum to 1, unless the risk is 0."""
        y, h, weights = weighted(y, h, row_weights, keep_all=True)
        counted = weights > 0
        parts = self._parts(y[counted], h[counted] if h.ndim else h, weights[counted])
        if not exact(parts) and np.isinf(parts).any():
            parts = np.isinf(parts) * floats(weights[counted])
        shares = weights * 0 if exact(parts) else np.zeros(len(y))
        shares[counted] = parts / (parts.sum() or 1)
        return shares

    def _parts(self, y: Array, h: Array, weights: Array) -> Array:
        """Numbers in proportion to the shares."""
        losses, weights = alike(self.pointwise(y, h), weights / weights.sum())
        return np.asarray(losses * weights)

    def row_gradients(self, y: Any, h: Any) -> Array:
        """The g for which Xᵀg/n is the gradient of the risk in w. At a kink it is midway between the two slopes."""
        left, right = self.slopes(y, h)
        if exact(left):
            return np.asarray((left + right) / 2)
        cusp = left == -right
        return np.asarray(np.where(cusp, 0, left) / 2 + np.where(cusp, 0, right) / 2)

    # `fit_constant`, `risk_curve`, `fit_linear` and `risk_surface` check their input and then call these four.

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        """All minimizers, as sorted intervals. The row weights are positive, and exact if y is."""
        raise NotImplementedError

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        """The risk at each of `hs`. The row weights, if any, are positive."""
        return term_by_term(lambda h: np.average(floats(self.pointwise(y, h)), axis=1, weights=weights), len(y), hs)

    def best_weights(self, design: Array, y: Array) -> tuple[Array, Number, bool]:
        """A minimizer w*, its risk, and whether it is the only one."""
        raise NotImplementedError

    def surface(self, x: Floats, y: Floats, intercepts: Floats, slopes: Floats) -> Floats:
        """The risk of each line, indexed [slope, intercept]."""

        def row(rises: Floats) -> Floats:
            return term_by_term(lambda w0: floats(self.pointwise(y, w0 + rises)).mean(axis=1), len(y), intercepts)

        return np.array([row(slope * x) for slope in slopes])


def _net(slopes: Array, weights: Array) -> Number:
    """The mean of slopes, which is 0 if they cancel but for rounding."""
    net = _average(slopes, weights)
    return net if exact(slopes) or not abs(float(net)) < TIE * _average(np.abs(slopes), weights) else 0.0


def _average(terms: Array, weights: Array) -> Number:
    if exact(terms):
        return Fraction(weights @ terms / weights.sum())
    weights = floats(weights)
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(weights @ terms) / float(weights.sum())
        # Extreme weights overflow or underflow in the sum, unless they are made to add up to 1 first.
        return total if 1e-150 < abs(total) < np.inf else float(weights / weights.sum() @ terms)


def written(number: Fraction) -> str:
    """A short decimal where that is exact, and otherwise a fraction."""
    decimal = np.format_float_positional(float(number), trim="-")
    return decimal if Fraction(decimal) == number else str(number)
