"""Telling rounding from signal, and keeping clear of overflow."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from core.errors import InputError
from core.numbers import Array, Floats

EPSILON = float(np.finfo(np.float64).eps)
ROUNDING = 2 * EPSILON  # the relative error of a number that was read from text, or that took a few operations


@contextmanager
def refusing_overflow(what: str) -> Iterator[None]:
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            yield
    except (FloatingPointError, OverflowError):
        raise InputError(f"{what} would be too large to compute. Change the units of the data.") from None


def snapped(values: Any, bound: Any) -> Array:
    """`values`, with 0 wherever floats are within their error bound of it. Fractions have no error, and stay."""
    array = np.asarray(values)
    return array if array.dtype == object else np.where(np.abs(array) <= bound, 0.0, array)


def difference(a: Array, b: Array) -> Array:
    """a - b, with 0 where floats agree in all but their last few bits."""
    return a - b if a.dtype == object else snapped(a - b, 16 * ROUNDING * np.abs(a))


def is_whole(values: Floats) -> Any:
    """Whether all entries along the last axis are whole numbers, which floats hold with no rounding."""
    return ((values == np.rint(values)) & (np.abs(values) < 2.0**53)).all(axis=-1)


def binary_scale(values: Floats) -> Floats:
    """The power of two just above each row's largest entry. Dividing by it rounds nothing, and makes squares safe."""
    return np.asarray(np.ldexp(1.0, np.frexp(np.abs(values).max(axis=-1, keepdims=True, initial=0))[1]))


def norm(values: Floats) -> Any:
    """The length of each row, free of overflow and underflow."""
    scale = binary_scale(values)
    scaled = values / scale
    return np.sqrt((scaled * scaled).sum(axis=-1)) * scale[..., 0]


def uncertainty(values: Floats) -> Floats:
    """How far rounding may have moved each entry of a vector."""
    return (0.0 if is_whole(values) else ROUNDING) * np.abs(values)
