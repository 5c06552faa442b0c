"""Dot products, lengths and angles, and a picture in three dimensions that keeps them true."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from core.columns import qr
from core.errors import InputError
from core.inputs import check_weights, checked_design, checked_system, checked_vector
from core.numbers import Array, Floats, Number, checked, floats, is_exact
from core.projection import Projection, project
from core.rounding import ROUNDING, binary_scale, is_whole, norm, snapped


@dataclass(frozen=True)
class Picture:
    """Coordinates in an orthonormal basis. The span takes the first axes, and e points up the third."""

    y: Floats
    prediction: Floats
    guess: Floats
    columns: Floats | None  # 3 x d; None when the span is more than a plane, and so cannot be drawn whole
    span_dimension: int


def dot(u: Any, v: Any) -> Any:
    """u·v, or each column's dot product with v when u is a matrix. A sum that cancels but for rounding is 0."""
    u, v = checked(u, "the vectors"), checked_vector(v)
    if u.ndim not in (1, 2) or len(u) != len(v):
        raise InputError("A dot product needs two vectors with the same number of entries.")
    if is_exact(u, v):
        return u.T @ v
    # NumPy adds pairwise along rows, so the error does not grow with n.
    terms = np.multiply(floats(u).T, floats(v), order="C")
    total, size = terms.sum(axis=-1), np.abs(terms).sum(axis=-1)
    bound = 4 * ROUNDING * size
    if (total != snapped(total, bound)).any():
        bound = np.where(is_whole(floats(u).T) & is_whole(floats(v)) & (size < 2.0**53), 0, bound)
    return snapped(total, bound) if u.ndim == 2 else float(snapped(total, bound))


def square_root(value: Number) -> Number:
    """A fraction if `value` is the square of one."""
    if not isinstance(value, Fraction):
        return math.sqrt(value)
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    if root * root == value:
        return root
    # The square may lie outside the range of floats although its root does not.
    shift = (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    return math.ldexp(math.sqrt(value / Fraction(4) ** shift), shift)


def squared_length(v: Any) -> Number:
    v = checked_vector(v)
    return v @ v if is_exact(v) else float(v @ v)


def length(v: Any) -> Number:
    v = checked_vector(v)
    return square_root(v @ v) if is_exact(v) else float(norm(v))


def angle(u: Any, v: Any) -> float | None:
    """The angle in degrees, from 0 to 180; None if either vector is zero."""
    u, v = checked_vector(u), checked_vector(v)
    if not is_exact(u, v):
        u, v = (floats(vector) / binary_scale(floats(vector)) for vector in (u, v))
    side, acute = dot(u, v), angle_to_span(u[:, None], v)
    if acute is None:
        return None
    return acute if side > 0 else 180 - acute if side < 0 else 90.0


def angle_to_span(design: Any, v: Any, projection: Projection | None = None) -> float | None:
    """The angle in degrees between v and the span, from 0 to 90; None if v or the span is zero.

    `projection` is project(design, v), if that is already at hand.
    """
    projection = projection or project(design, v)
    # The arctangent stays accurate near 0, where the arccosine loses half the digits.
    along, across = norm(floats(projection.prediction)), norm(floats(projection.error))
    return math.degrees(math.atan2(across, along)) if projection.rank and (along or across) else None


def orthonormal_frame(vectors: Sequence[Any]) -> Floats:
    """n x 3: Gram-Schmidt on the vectors in order, skipping dependent ones. Missing directions are zero columns."""
    rows = checked(vectors, "the vectors")
    return _three(qr(rows.T)[0].T).T


def true_picture(design: Any, y: Any, guess_weights: Any, projection: Projection | None = None) -> Picture:
    """y, h* and the guess Xw, with their real lengths and angles. `projection` is project(design, y), if at hand."""
    x, y = checked_system(design, y)
    projection = projection or project(x, y)
    best, guess = floats(projection.prediction), floats(predict(x, guess_weights))
    if projection.rank <= 2:
        q, r, _ = qr(x)
        columns: Floats | None = _three(r)
        best_at, guess_at = (_three(snapped(v @ q, ROUNDING * norm(v))) for v in (best, guess))
    else:
        columns, axis = None, best / (norm(best) or 1)
        along = axis @ guess
        across = snapped(norm(guess - along * axis), 4 * ROUNDING * norm(guess))
        best_at, guess_at = floats([norm(best), 0, 0]), floats([along, across, 0])
    up = floats([0, 0, norm(floats(projection.error))])
    return Picture(best_at + up, best_at, guess_at, columns, min(projection.rank, 2))


def predict(design: Any, weights: Any) -> Array:
    """The linear combination Xw."""
    x, w = checked_design(design), checked(weights, "the weights")
    check_weights(x, w)
    if is_exact(x, w):
        return np.asarray(x @ w)
    x, w = floats(x), floats(w)
    return snapped(x @ w, ROUNDING * (np.abs(x) @ np.abs(w)))


def _three(rows: Floats) -> Floats:
    """The first three rows, with zeros for any that are missing."""
    padded = np.zeros((3, *rows.shape[1:]))
    padded[: len(rows)] = rows[:3]
    return padded
