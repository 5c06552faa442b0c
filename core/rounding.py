"""Telling rounding from signal, and products with more digits than a float holds."""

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


def split(values: Floats, terms: int, scale: Floats | float) -> list[Floats]:
    """Three slices that add up to `values`, which lie below `scale` (Ozaki's error-free splitting).

    The first two have so few bits that a sum of `terms` products of them is exact.
    """
    bits = (53 - terms.bit_length()) // 2
    slices = []
    for kept in (bits, 2 * bits):
        shift = 1.5 * 2.0 ** (52 - kept) * scale
        slices.append(values + shift - shift)
        values = values - slices[-1]
    return [*slices, values]


def split_product(left: Floats, right: list[Floats], terms: int) -> list[Floats]:
    """Arrays whose sum is left @ right to about 30 digits, where `right` is already split."""
    a1, a2, a3 = split(left, terms, binary_scale(left))
    b1, b2, b3 = right
    return [a1 @ b1, a1 @ b2 + a2 @ b1, a3 @ b1 + (a2 + a3) @ b2 + left @ b3]


def compensated_sum(terms: list[Floats]) -> Floats:
    """The sum, with what each addition rounds off added back at the end (Knuth's two-sum)."""
    total, lost = terms[0], np.zeros_like(terms[0])
    for term in terms[1:]:
        new = total + term
        part = new - total
        lost += (total - (new - part)) + (term - part)
        total = new
    return total + lost


def uncertainty(values: Floats) -> Floats:
    """How far rounding may have moved each entry of a vector."""
    return (0.0 if is_whole(values) else ROUNDING) * np.abs(values)
