"""Numbers come in two kinds: floats, and exact fractions held in NumPy object arrays.

NumPy's arithmetic works on both, so most of `core` is written once. A result is a `Fraction` only if every step that
led to it was exact; nothing is ever turned back from a computed float into a fraction.
"""

import math
import re
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError

Number: TypeAlias = float | Fraction
Floats: TypeAlias = NDArray[np.float64]
Array: TypeAlias = NDArray[Any]  # float64, or object holding fractions

LARGEST = 1e100  # squares and their sums stay far from overflow
EXACT_ROWS = 30  # more rows than this give fractions that nobody would read
EXACT_DIGITS = 10  # a longer decimal is a measurement or a rounding artefact, not a number that someone chose
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?"
_NUMBER = re.compile(rf"([+-]?{_DECIMAL})(?:/([+-]?{_DECIMAL}))?", re.ASCII)


def parse_number(text: str) -> Fraction:
    """The exact value of a typed number, such as 72, -0.5, 1e-3 or 61/2."""
    cleaned = re.sub(r"\s*/\s*", "/", text[:200].strip().lower().replace("−", "-"))
    match = _NUMBER.fullmatch(cleaned) if len(text) <= 80 else None
    if not match:
        raise InputError(f"“{text[:40]}” is not a number. Type a decimal such as 2.5, or a fraction such as 61/2.")
    denominator = Fraction(match[2] or 1)
    if denominator == 0:
        raise InputError(f"“{text}” divides by zero.")
    value = Fraction(match[1]) / denominator
    if value and not 1 / LARGEST <= abs(value) <= LARGEST:
        raise InputError(f"“{text}” is out of range: sizes must lie between 1e-100 and 1e100.")
    return value


def is_exact(*values: Any) -> bool:
    """Whether every one of these numbers or arrays consists of fractions alone."""
    arrays = [np.asarray(value) for value in values]
    return all(array.dtype == object and all(isinstance(v, Fraction) for v in array.flat) for array in arrays)


def digits(values: Array) -> float:
    """How many digits these fractions' common denominator has. The cost of exact arithmetic grows with it."""
    return math.log10(math.lcm(*(value.denominator for value in values.flat)))


def floats(values: Any) -> Floats:
    return np.asarray(values, dtype=np.float64)


def fractions(values: Any) -> Array:
    """Whole numbers or fractions, in any shape, as an exact array."""
    return np.asarray(np.frompyfunc(_fraction, 1, 1)(np.asarray(values, dtype=object)), dtype=object)


def _fraction(value: Any) -> Fraction:
    # A NumPy integer would stay one inside the fraction, and overflow there.
    return Fraction(int(value) if isinstance(value, np.integer) else value)


def checked(values: Any, name: str) -> Array:
    """`values` as an exact array if they are all fractions and as floats if not, refusing what cannot be fitted."""
    try:
        array = np.asarray(values)
        approximate = floats(array)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"Every entry of {name} must be a number.") from None
    if array.size == 0:
        raise InputError(f"There are no numbers in {name}.")
    if not np.abs(approximate).max() <= LARGEST:
        raise InputError(f"Every entry of {name} must be a number no larger than 1e100.")
    return array if is_exact(array) else approximate


def as_written(values: Floats) -> Array | None:
    """A short column that was read from text, as the exact decimals written there; None if it is not that simple."""
    if len(values) > EXACT_ROWS or not np.isfinite(values).all():
        return None
    texts = [f"{value:.{EXACT_DIGITS}g}" for value in values]
    return fractions(texts) if np.array_equal(floats(texts), values) else None
