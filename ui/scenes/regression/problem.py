"""The points that a line is fitted to, in the units shown, and their best line."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core import fit_constant, fit_linear
from core.custom_loss import CustomLoss, search_line
from core.linear import optimal_corners
from core.losses import Loss
from core.numbers import Array, Floats, Number, checked, floats, is_exact
from core.statistics import Summary, centred, standard_units, summarize
from ui import datasets, rows
from ui.datasets import ROW_NUMBER
from ui.rows import Rows
from ui.scenes import numerical
from ui.scenes.windows import Window, around, nice, rounded
from ui.state import RegressionState, State
from ui.workspace import remembered

Scaling = tuple[Fraction, Fraction]
_SAME: Scaling = (Fraction(1), Fraction(0))
_SYMBOLS = {"line": ("w_0", "w_1"), "constant": ("h",), "origin": ("w_1",), "fixed": ("w_1",)}


@dataclass(frozen=True, eq=False)
class Points:
    rows: Rows
    x_name: str
    y_name: str
    x: Array
    y: Array
    model: str
    offset: Number  # the fixed intercept, or 0
    units: str
    scalings: tuple[Scaling, Scaling]

    @cached_property
    def design(self) -> Array:
        ones = np.ones_like(self.x) * (Fraction(1) if self.x.dtype == object else 1.0)
        return np.column_stack({"line": [ones, self.x], "constant": [ones]}.get(self.model, [self.x]))

    @cached_property
    def target(self) -> Array:
        """What the design's columns must account for."""
        return np.asarray(self.y - self.offset)

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.x, self.y)

    @cached_property
    def windows(self) -> tuple[Window, Window]:
        anchored = self.model in ("origin", "fixed")
        return around(self.x, [0] * anchored), around(self.y, [self.offset] * anchored, pad=0.15)

    @cached_property
    def x_spread(self) -> float:
        """How far x reaches from where the line turns. Never 0, as it sets the scale of slopes."""
        mean, sd = float(self.summary.x_mean), float(self.summary.x_sd)
        return (sd if self.model == "line" else float(np.hypot(mean, sd))) or abs(mean) or 1.0

    @cached_property
    def y_spread(self) -> float:
        return float(self.summary.y_sd) or abs(float(self.summary.y_mean)) / 2 or 1.0

    @cached_property
    def pivot(self) -> float:
        """A round x near the mean. A line's height there and its slope can be chosen almost independently."""
        mean = float(self.summary.x_mean)
        return rounded(mean, nice(self.x_spread / 4)) if self.summary.x_sd else mean

    @property
    def symbols(self) -> tuple[str, ...]:
        return _SYMBOLS[self.model]

    @property
    def column_names(self) -> list[str]:
        return {"line": ["1", self.x_title], "constant": ["1"]}.get(self.model, [self.x_title])

    @property
    def x_title(self) -> str:
        return self._title(self.x_name, self.scalings[0])

    @property
    def y_title(self) -> str:
        return self._title(self.y_name, self.scalings[1])

    @property
    def movable(self) -> bool:
        """In centred or standard units, moving one point would move them all."""
        return self.units == "original" and self.x_name != self.y_name and self.y_name != ROW_NUMBER

    def pair(self, weights: Any) -> tuple[Any, Any]:
        """The intercept and slope that the model's own weights stand for."""
        if self.model == "line":
            return weights[0], weights[1]
        return (weights[0], 0) if self.model == "constant" else (self.offset, weights[0])

    def _title(self, name: str, scaling: Scaling) -> str:
        suffix = {"centred": ", centred", "standard": ", in standard units"}.get(self.units, "")
        return rows.rescaled_name(name, *scaling) + suffix


class Best(NamedTuple):
    weights: Array | None  # None where a typed loss has no minimum
    risk: Number | None
    unique: bool = True
    remark: str = ""
    others: tuple[tuple[float, ...], ...] = ()  # further local minima of a typed loss


def points_of(state: RegressionState) -> Points:
    scalings = ((state.x_scale, state.x_shift), (state.y_scale, state.y_shift))
    return line_points(
        state, state.model, state.intercept if state.model == "fixed" else Fraction(0), state.units, scalings
    )


def line_points(
    state: State,
    model: str = "line",
    offset: Fraction = Fraction(0),
    units: str = "original",
    scalings: tuple[Scaling, Scaling] = (_SAME, _SAME),
) -> Points:
    dataset = datasets.load(state)
    names = dataset.x(state), dataset.y(state)
    return _points(rows.select(state, names), *names, model, offset, units, scalings)


@remembered
def _points(
    chosen: Rows, x_name: str, y_name: str, model: str, offset: Fraction, units: str, scalings: tuple[Scaling, Scaling]
) -> Points:
    x, y = (
        checked(rows.rescaled(chosen.numeric(name), *by), name)
        for name, by in zip((x_name, y_name), scalings, strict=True)
    )
    if units != "original":
        convert = centred if units == "centred" else standard_units
        x, y = convert(x), convert(y)
    if not is_exact(x, y):
        x, y = floats(x), floats(y)
    return Points(chosen, x_name, y_name, x, y, model, rows.like(y, [offset])[0], units, scalings)


@remembered
def best_line(points: Points, loss: Loss) -> Best:
    if not isinstance(loss, CustomLoss):
        fit = fit_linear(points.design, points.target, loss)
        return Best(fit.weights, fit.risk, fit.unique)
    minima = search_line(points.design, points.y, loss, float(points.offset))
    remark = numerical.remark(minima, tuple(symbol.replace("_", "") for symbol in points.symbols))
    if not minima.best:
        return Best(None, None, False, remark, tuple(point.at for point in minima.points))
    first = minima.best[0]
    others = tuple(point.at for point in minima.points if point is not first)
    return Best(floats(first.at), first.value, len(minima.best) == 1, remark, others)


@remembered
def all_best(points: Points, loss: Loss) -> Floats:
    """The corners of the set of best weights, one a row. A set without end is cut off well beyond the picture."""
    best = best_line(points, loss)
    if best.weights is None or best.unique or isinstance(loss, CustomLoss):
        return floats([] if best.weights is None else [best.weights]).reshape(-1, len(points.symbols))
    far = 8 * points.y_spread / points.x_spread
    if points.model == "line" and not points.summary.x_sd:
        low, high = floats(fit_constant(points.y, loss).minimizers[0])
        slopes = float(best.weights[1]) + floats([-far, far, far, -far])
        return np.column_stack([floats([low, low, high, high]) - points.pivot * slopes, slopes])
    if not np.any(points.design):
        return floats([[-far], [far]])
    return optimal_corners(points.design, points.target, loss, fit_linear(points.design, points.target, loss))
