"""The normal equations XᵀXw = Xᵀy, which say that the error is orthogonal to every column."""

from typing import Any

import numpy as np

from core.geometry import dot, predict
from core.inputs import checked_system
from core.numbers import Array, floats, is_exact
from core.rounding import ROUNDING, snapped


def normal_equations(design: Any, y: Any) -> tuple[Array, Array]:
    """XᵀX and Xᵀy. They are for reading: in floats, solving them would square the condition number."""
    x, y = checked_system(design, y)
    gram = x.T @ x
    if not is_exact(x):
        sizes = np.abs(x)
        # A matrix product rounds more than `dot` does, so entries that nearly cancel are added again.
        doubtful = np.triu((gram != 0) & (np.abs(gram) <= len(x) * ROUNDING * (sizes.T @ sizes)))
        for j in np.flatnonzero(doubtful.any(axis=1)):
            gram[j, doubtful[j]] = gram[doubtful[j], j] = dot(x[:, doubtful[j]], x[:, j])
    return gram, dot(x, y)


def error_products(design: Any, y: Any, weights: Any) -> Array:
    """Xᵀ(y - Xw) for any w. Unlike `dot`, it allows for the rounding of w itself, and so is 0 at a float w*."""
    x, y = checked_system(design, y)
    prediction = predict(x, weights)
    if is_exact(x, prediction):
        return np.asarray(x.T @ (y - prediction))
    x, y = floats(x), floats(y)
    products = np.multiply(x.T, y - floats(prediction), order="C").sum(axis=1)
    return snapped(products, 2 * ROUNDING * np.abs(x).T @ (np.abs(y) + np.abs(x) @ np.abs(floats(weights))))
