"""Coordinates that follow a handle, so that the browser can redraw them every frame without asking.

A `Live` is written like the formula that it stands for, `w[0] + w[1] * x`, and travels as a small tree of sums and
products of the scene's variables. `ui/stage/web/evaluate.js` evaluates it.
"""

import math
from typing import Any, TypeAlias

import msgspec
import numpy as np
from msgspec import Struct

from core.numbers import Array, Number, floats

Coordinate: TypeAlias = "Live | Number | Array | list[Any] | tuple[Any, ...]"


class Live(Struct, frozen=True, omit_defaults=True):
    op: str
    of: tuple[Any, ...] = ()
    name: str = ""
    index: int | None = None

    __array_ufunc__ = None  # so that `array * live` comes here

    def __getitem__(self, index: int) -> "Live":
        return Live("variable", name=self.name, index=index)

    def __add__(self, other: Coordinate) -> "Live":
        return plus(self, other)

    def __mul__(self, other: Coordinate) -> "Live":
        return times(self, other)

    def __sub__(self, other: Coordinate) -> "Live":
        return self + (other * -1 if isinstance(other, Live) else -np.asarray(other))

    def __rsub__(self, other: Coordinate) -> "Live":
        return self * -1 + other

    __radd__ = __add__
    __rmul__ = __mul__


def plus(a: Coordinate, b: Coordinate) -> Live:
    """a + b, where neither need be live."""
    return Live("+", (a, b))


def times(a: Coordinate, b: Coordinate) -> Live:
    return Live("*", (a, b))


def join(*parts: Coordinate) -> Live:
    """The parts end to end, as one list of values."""
    return Live("join", parts)


def combination(weights: Live, columns: Any) -> Live:
    """Σ weights[j] · columns[j]"""
    terms: list[Live] = [weights[j] * column for j, column in enumerate(columns)]
    # Summed in pairs, so that the tree stays shallow however many columns there are.
    while len(terms) > 1:
        terms = [sum(terms[i + 1 : i + 2], terms[i]) for i in range(0, len(terms), 2)]
    return terms[0]


def packed(values: Any, width: float = 0) -> Any:
    """A large array, encoded once for all the replies that it stays the same in.

    Given the `width` of the axis that it is drawn on, it is rounded to a millionth of that, which halves its size.
    """
    array = floats(values)
    if 1e-12 < width < 1e12:
        array = np.round(array, 6 - math.floor(math.log10(width)))
    return msgspec.Raw(msgspec.json.encode(array.tolist()))
