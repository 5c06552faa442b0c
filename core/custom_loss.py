"""A loss L(y, h) that someone typed. Nothing is known of its shape, so its minimizers are searched for."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.columns import factor_columns
from core.errors import InputError
from core.formula import Formula, parse_formula
from core.inputs import alike, checked_system, paired, weighted
from core.losses.base import Loss
from core.minima import Minima, Minimum, Ranges, shortest_decimal
from core.numbers import Array, Floats, Number, floats
from core.projection import project
from core.search import find_minima
from core.search_2d import find_minima_2d
from core.solvers.location import Interval

MOST_WORK = 20_000  # rows times the formula's operations
_PAIRED_ROWS = 25  # lines through two of this many rows are tried as starts


@dataclass(frozen=True)
class CustomLoss(Loss):
    """Values and slopes are NaN where the formula is undefined."""

    formula: Formula = field(kw_only=True)

    name, title, subscript = "custom", "Custom", "L"

    @property
    def size(self) -> int:
        return self.formula.size

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return self.formula.latex_with({"y": y, "h": h})

    def pointwise(self, y: Any, h: Any) -> Array:
        return self.formula(*paired(y, h))

    def slopes(self, y: Any, h: Any) -> tuple[Array, Array]:
        left, right = alike(*self.formula.slopes("h", *paired(y, h)))
        return left, right

    @np.errstate(all="ignore")
    def risk(self, y: Any, h: Any, row_weights: Any = None) -> Number:
        return super().risk(y, h, row_weights)

    @np.errstate(all="ignore")
    def risk_slopes(self, y: Any, h: Any, row_weights: Any = None) -> tuple[Number, Number]:
        return super().risk_slopes(y, h, row_weights)

    @np.errstate(all="ignore")
    def row_gradients(self, y: Any, h: Any) -> Array:
        return super().row_gradients(y, h)

    def _parts(self, y: Array, h: Array, weights: Array) -> Array:
        """A risk with negative or undefined terms cannot be shared out, so then every share is 0."""
        parts = super()._parts(y, h, weights)
        return parts if (parts >= 0).all() else np.zeros(len(parts))

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        best = search_constant(y, self, weights).best
        if not best:
            raise InputError("No h has the least risk under this loss: the risk keeps falling, or is never defined.")
        return [(point.low, point.high) for point in best if point.low is not None and point.high is not None]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        return self.risks(np.ones((len(y), 1)), y, weights)(hs)

    def surface(self, x: Floats, y: Floats, intercepts: Floats, slopes: Floats) -> Floats:
        w0, w1 = np.meshgrid(intercepts, slopes)
        return self.risks(np.column_stack([np.ones(len(y)), x]), y)(w0.ravel(), w1.ravel()).reshape(w0.shape)

    def risks(
        self, design: Floats, y: Floats, row_weights: Floats | None = None, offset: float = 0
    ) -> Callable[..., Floats]:
        """R as a function of one flat array for each weight."""
        if len(y) * self.size > MOST_WORK:
            raise InputError(
                f"This loss can be used on at most {MOST_WORK // self.size:,} rows, and there are {len(y):,}. "
                "Use fewer rows, a shorter formula or a built-in loss."
            )
        shares = np.full(len(y), 1 / len(y)) if row_weights is None else row_weights / row_weights.sum()
        block = 100_000 // len(y) + 1

        @np.errstate(all="ignore")
        def risk(*weights: Floats) -> Floats:
            w = np.column_stack(weights)
            parts = [self.formula(y, w[i : i + block] @ design.T + offset) @ shares for i in range(0, len(w), block)]
            return np.concatenate(parts)

        return risk


def custom_loss(text: str) -> CustomLoss:
    formula = parse_formula(text, ("y", "h"))
    if "h" not in formula.used:
        raise InputError("A loss must depend on the prediction h, as in (y - h)^2. Here e is Euler's number.")
    return CustomLoss(formula=formula)


def search_constant(y: Any, loss: CustomLoss, row_weights: Any = None) -> Minima:
    """The minima of R(h)."""
    y, _, weights = weighted(y, 0.0, row_weights)
    return _search_one_weight(np.ones(len(y)), y, loss, weights)


def search_line(design: Any, y: Any, loss: CustomLoss, offset: float = 0) -> Minima:
    """The minima of R(w) for the predictions Xw + offset. If the two columns are dependent, one weight is left at 0."""
    x, y = map(floats, checked_system(design, y))
    if x.shape[1] > 2:
        raise InputError(f"A custom loss can fit one or two weights, and this model has {x.shape[1]}.")
    if x.shape[1] == 1:
        return _search_one_weight(x[:, 0], y, loss, offset=offset)
    independent = factor_columns(x).independent
    if len(independent) < 2:
        j = independent[0] if independent else 0
        return _in_weights(_search_one_weight(x[:, j], y, loss, offset=offset), np.eye(2)[:, [j]])

    # In orthogonal columns of one size a valley is round, however far x lies from 0.
    slant = project(x[:, :1], x[:, 1]).weights[0]
    columns = np.column_stack([x[:, 0], x[:, 1] - slant * x[:, 0]])
    sizes = np.abs(columns).max(axis=0)
    columns /= sizes
    risk = loss.risks(columns, y, offset=offset)
    fit = project(columns, y - offset)
    half = max(2 * np.abs(fit.error).max(), np.ptp(y) / 2) or abs(y[0]) or 1.0
    hints = np.vstack([[0, 0], _through_pairs(columns, y - offset)])
    minima = find_minima_2d(risk, fit.weights, (half, half), hints, most=_affordable(loss, y, 10))
    return _in_weights(minima, np.array([[1, -slant], [0, 1]]) / sizes)


def _search_one_weight(
    x: Floats, y: Floats, loss: CustomLoss, row_weights: Floats | None = None, offset: float = 0
) -> Minima:
    risk = loss.risks(x[:, None], y, row_weights, offset)
    with np.errstate(all="ignore"):
        exact_fits = (y - offset) / x
    exact_fits = exact_fits[np.abs(exact_fits) <= 1e99] if (np.abs(exact_fits) <= 1e99).any() else np.zeros(1)
    low, high = exact_fits.min(), exact_fits.max()
    margin = (high - low) / 2 if high - low > 1e-12 * abs(high) else abs(high) or 1.0
    near_zero = np.geomspace(1e-6, 1e3, 28)  # h need not be on the scale of y: it may be a chance or a logarithm
    hints = np.concatenate([np.unique(exact_fits)[:: len(y) // 240 + 1], [0], near_zero, -near_zero])
    return find_minima(risk, low - margin, high + margin, hints, most=_affordable(loss, y, 60))


def _affordable(loss: CustomLoss, y: Floats, wanted: int) -> int:
    """How many dips to follow up: fewer as each costs more."""
    return int(np.clip(wanted * 1000 // (len(y) * loss.size), 3, wanted))


def _through_pairs(columns: Floats, y: Floats) -> Floats:
    """The weights that fit two rows exactly, which is where a loss with a cusp at y = h has its minima."""
    rows = np.arange(len(y))[:: len(y) // _PAIRED_ROWS + 1]
    pairs = rows[np.column_stack(np.triu_indices(len(rows), 1))]
    pairs = pairs[np.abs(np.linalg.det(columns[pairs])) > 1e-9]
    return floats(np.linalg.solve(columns[pairs], y[pairs][..., None])[..., 0])


def _in_weights(minima: Minima, matrix: Floats) -> Minima:
    """Minima in coordinates u, restated in the weights `matrix @ u`."""

    def moved(point: Minimum) -> Minimum:
        slacks = 1e-14 * np.abs(matrix) @ np.abs(point.at)
        return Minimum(tuple(map(shortest_decimal, matrix @ point.at, slacks)), point.value)

    def box(ranges: Ranges) -> Ranges:
        centre, half = matrix @ np.mean(ranges, axis=1), np.abs(matrix) @ np.ptp(ranges, axis=1) / 2
        return tuple(zip((centre - half).tolist(), (centre + half).tolist(), strict=True))

    points, best = tuple(map(moved, minima.points)), tuple(map(moved, minima.best))
    return replace(minima, points=points, best=best, searched=box(minima.searched), window=box(minima.window))
