"""What counts as a tie. Fractions tie when they are equal, and floats when only rounding tells them apart."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

import numpy as np

from core.errors import InputError
from core.numbers import Array, floats
from core.rounding import EPSILON, snapped

TIE = 4 * EPSILON  # two data values this close, relative to their size, are one: 68.00000000000001 is 68
TIGHT = 64 * EPSILON  # what a solver may neglect on its way to an optimum
LOOSE = 1e-11  # what decides whether an optimum is unique, where rounding in the data must not count

UNSETTLED = "Rounding hides the best fit to this data. Remove a nearly dependent column or an extreme outlier."


class Tolerance:
    """What a solver neglects. It widens whenever rounding leads back to an earlier state, so every solver ends."""

    def __init__(self) -> None:
        self.value = TIGHT
        self.seen: set[Hashable] = set()

    def at(self, state: Hashable) -> float:
        if state in self.seen:
            self.value, self.seen = 4 * self.value, set()
        if self.value > 1000 * LOOSE:
            raise InputError(UNSETTLED)
        self.seen.add(state)
        return self.value


def exact(array: Array) -> bool:
    """Whether an array that has been checked holds fractions."""
    return bool(array.dtype == object)


def like(array: Array, number: Fraction) -> Any:
    """`number`, of the kind that `array` holds."""
    return number if exact(array) else float(number)


def tied(a: Any, b: Any) -> Array:
    """Where two data values agree to about 15 digits."""
    a, b = floats(a), floats(b)
    return np.asarray(np.abs(a - b) <= TIE * np.abs(a))


def gap(a: Array, b: Array) -> Array:
    """a - b, which is zero at a tie."""
    between = np.asarray(a - b)
    return between if exact(between) else snapped(between, TIE * np.abs(a))


def error_noise(design: Array, y: Array, weights: Array, tolerance: float) -> Any:
    """How far each entry of y - Xw may be from zero and still count as zero."""
    return 0 if exact(y) else tolerance * (np.abs(y) + np.abs(design) @ np.abs(weights))


def middle(values: Array) -> Any:
    """The lower median. Subtracting it removes a huge offset without rounding, whatever the outliers."""
    k = (len(values) - 1) // 2
    return np.partition(values, k)[k]
