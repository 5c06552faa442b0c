"""Means, spreads and correlation. Variances divide by n."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from core.errors import InputError
from core.geometry import dot, square_root
from core.inputs import checked_vector
from core.numbers import Array, Number, floats, is_exact
from core.projection import project
from core.rounding import EPSILON, binary_scale, norm, snapped, uncertainty


@dataclass(frozen=True)
class Summary:
    n: int
    x_mean: Number
    y_mean: Number
    x_variance: Number
    y_variance: Number
    x_sd: Number
    y_sd: Number
    sxy: Number  # Σ(x - x̄)(y - ȳ)
    sxx: Number  # Σ(x - x̄)²
    r: Number | None = None
    r_squared: Number | None = None
    slope: Number | None = None
    slope_from_r: Number | None = None  # r σy / σx
    intercept: Number | None = None
    risk_from_r: Number | None = None  # σy²(1 - r²)
    why_undefined: str = ""


def mean(v: Any) -> Number:
    v = checked_vector(v, "the values")
    if is_exact(v):
        return Fraction(v.sum() / len(v))
    # Rounding can carry a mean just outside the data, as with 0.1, 0.1, 0.1.
    return float(np.clip(dot(v, np.ones(len(v))) / len(v), v.min(), v.max()))


def centred(v: Any) -> Array:
    """v - v̄, which is the error left by projecting v onto the ones column."""
    v = checked_vector(v, "the values")
    deviations: Array = np.subtract(v, np.asarray(mean(v)))
    if is_exact(v):
        return deviations
    deviations -= deviations.mean()  # the part of a large mean that a float cannot hold
    doubt = uncertainty(v)
    if (np.abs(deviations) <= 2 * doubt).all():
        return np.zeros(len(v))
    # Only what is also negligible beside the other deviations may go, or they would no longer add up to 0.
    typical = np.abs(deviations).mean()
    return snapped(deviations, np.minimum(doubt + EPSILON * typical, 1e-12 * typical))


def standard_deviation(v: Any) -> Number:
    return _root_mean_square(centred(v))


def standard_units(v: Any) -> Array:
    deviations = centred(v)
    if not deviations.any():
        raise InputError("All the values are equal, so the standard deviation is 0 and there are no standard units.")
    spread = _root_mean_square(deviations)
    return np.asarray((deviations if is_exact(spread) else floats(deviations)) / np.asarray(spread))


def summarize(x: Any, y: Any) -> Summary:
    """Everything in the formulas for the least squares line."""
    x, y = checked_vector(x, "x"), checked_vector(y, "y")
    if len(x) != len(y):
        raise InputError(f"x has {len(x)} values but y has {len(y)}.")
    if not is_exact(x, y):
        x, y = floats(x), floats(y)
    n, dx, dy = len(x), centred(x), centred(y)
    sxy: Any = dx @ dy if is_exact(x) else _float_sxy(x, y, dx, dy)
    moments = Summary(
        n=n,
        x_mean=mean(x),
        y_mean=mean(y),
        x_variance=_mean_square(dx),
        y_variance=_mean_square(dy),
        x_sd=_root_mean_square(dx),
        y_sd=_root_mean_square(dy),
        sxy=sxy,
        sxx=n * _mean_square(dx),
    )
    if not dx.any():
        cause = "There is only one point" if n == 1 else "Every x is the same"
        return replace(moments, why_undefined=f"{cause}, so σx = 0: r is undefined, and no one slope is best.")
    if not dy.any():
        why = "Every y is the same, so σy = 0 and r is undefined. The best line is flat."
        return replace(moments, slope=0 * moments.sxx, intercept=moments.y_mean, why_undefined=why)
    return _with_exact_line(moments) if is_exact(x) else _with_float_line(moments, x, y, dx, dy)


def _with_exact_line(s: Summary) -> Summary:
    slope, sign = s.sxy / s.sxx, -1 if s.sxy < 0 else 1
    r_squared = (s.sxy / s.n) ** 2 / (s.x_variance * s.y_variance)
    return replace(
        s,
        r=sign * square_root(r_squared),
        r_squared=r_squared,
        slope=slope,
        # r, σy and σx may each be irrational, so their squares are combined under one root.
        slope_from_r=sign * square_root(r_squared * s.y_variance / s.x_variance),
        intercept=s.y_mean - slope * s.x_mean,
        risk_from_r=s.y_variance * (1 - r_squared),
    )


def _with_float_line(s: Summary, x: Array, y: Array, dx: Array, dy: Array) -> Summary:
    line = project(np.column_stack([np.ones(s.n), x]), y)
    if line.rank < 2:
        return replace(s, why_undefined="The values of x differ only in their last digit, too little to give a slope.")
    r = float(np.clip(float(s.sxy / s.n / s.x_sd / s.y_sd), -1, 1))
    r = float(np.sign(r)) if line.in_span else r
    # Near r = ±1, subtracting r² from 1 would leave only rounding. It is also the share of ‖y - ȳ‖² left in the error.
    unexplained = 1 - r * r if abs(r) < 0.9 else float(norm(line.error) / norm(dy)) ** 2
    intercept, slope = line.weights.tolist() if r else (s.y_mean, 0.0)
    return replace(
        s,
        r=r,
        r_squared=r * r,
        slope=slope,
        slope_from_r=r * s.y_sd / s.x_sd,
        intercept=intercept,
        risk_from_r=s.y_variance * unexplained,
    )


def _float_sxy(x: Array, y: Array, dx: Array, dy: Array) -> float:
    """Σ dx·dy, or 0 if the rounding of x and y explains it."""
    terms = dx * dy
    from_data = (uncertainty(x) @ np.abs(dy) + np.abs(dx) @ uncertainty(y)) / 2
    return float(snapped(terms.sum(), from_data + 4 * EPSILON * np.abs(terms).sum()))


def _mean_square(v: Array) -> Number:
    return v @ v / len(v) if is_exact(v) else float(np.mean(v * v))


def _root_mean_square(v: Array) -> Number:
    if is_exact(v):
        return square_root(_mean_square(v))
    scale = binary_scale(v).item()
    return float(square_root(_mean_square(v / scale)) * scale)
