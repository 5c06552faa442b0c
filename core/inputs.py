"""The shapes that input must have. Each check also settles whether the work is done in fractions or in floats."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.errors import InputError
from core.numbers import EXACT_ROWS, Array, Floats, checked, floats, fractions, is_exact

EXACT_COLUMNS = 12  # exact elimination slows down quickly beyond this


def checked_vector(v: Any, name: str = "the vector") -> Array:
    vector = checked(v, name)
    if vector.ndim != 1:
        raise InputError(f"Give {name} as one list of numbers.")
    return vector


def checked_list(values: Any, name: str) -> Floats:
    array = floats(checked(values, name))
    if array.ndim != 1:
        raise InputError(f"The values of {name} must be a single list of numbers.")
    return array


def checked_design(design: Any) -> Array:
    """The design matrix, exact if it came exact and is small enough to stay so."""
    x = checked(design, "the design matrix")
    if x.ndim != 2:
        raise InputError("The design matrix must have a row for each point and a column for each feature.")
    return x if len(x) <= EXACT_ROWS and x.shape[1] <= EXACT_COLUMNS else floats(x)


def checked_system(design: Any, y: Any) -> tuple[Array, Array]:
    """X and y, both exact or both floats."""
    x, y = checked_design(design), checked(y, "y")
    if y.shape != (len(x),):
        raise InputError(f"y needs one entry for each of the {len(x)} rows of the design matrix.")
    return (x, y) if is_exact(x, y) else (floats(x), floats(y))


def check_weights(design: Array, weights: Array) -> None:
    if weights.shape != design.shape[1:]:
        raise InputError(f"There must be one weight for each of the {design.shape[1]} columns.")


def alike(*values: Any) -> list[Array]:
    """Arrays that are all exact or all floats. Whole numbers go along with fractions."""
    try:
        arrays = [np.asarray(value) for value in values]
        inexact = [array for array in arrays if array.dtype.kind not in "iub"]
        if inexact and is_exact(*inexact):
            return [array if array.dtype == object else fractions(array) for array in arrays]
        return [floats(array) for array in arrays]
    except (TypeError, ValueError, OverflowError):
        raise InputError("Every value, prediction and weight must be a number.") from None


def paired(y: Any, h: Any) -> tuple[Array, Array]:
    """Values and predictions of one kind, which broadcast together."""
    y, h = alike(y, h)
    if y.dtype != object and not (np.isfinite(y).all() and np.isfinite(h).all()):
        raise InputError("Every value and prediction must be a finite number.")
    if any(a != b and 1 not in (a, b) for a, b in zip(y.shape[::-1], h.shape[::-1], strict=False)):
        raise InputError("There must be one prediction for all points, or one for each.")
    return y, h


def weighted(y: Any, h: Any, row_weights: Any, *, keep_all: bool = False) -> tuple[Array, Array, Array]:
    """Checked values, predictions and row weights of one kind, without the rows whose weight is zero."""
    y = checked(y, "y")
    if y.ndim != 1:
        raise InputError("y must be a single list of numbers.")
    y, h = paired(y if len(y) <= EXACT_ROWS else floats(y), h)
    if h.shape not in ((), y.shape):
        raise InputError("There must be one prediction for all points, or one for each.")
    if row_weights is None:
        return y, h, np.full(len(y), Fraction(1) if y.dtype == object else 1.0)
    checked(row_weights, "the weights")
    y, h, weights = alike(y, h, row_weights)
    if weights.shape != y.shape:
        raise InputError(f"There must be one weight for each of the {len(y)} points.")
    if weights.min() < 0 or weights.max() == 0:
        raise InputError("Weights cannot be negative, and at least one must be above zero.")
    counted = weights > 0
    return (y, h, weights) if keep_all else (y[counted], h[counted] if h.ndim else h, weights[counted])
