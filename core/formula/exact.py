"""What each operation computes on single numbers: a fraction where the result is rational, and a float where not."""

import math
from fractions import Fraction

import numpy as np

from core.formula.operations import ARITHMETIC, CHOICES, COMPARISONS, RULES, Rule, float_rule
from core.numbers import Number

LONGEST_BITS = 1000  # a longer fraction is unreadable, and unbounded ones could take any time

# A transcendental function has one rational argument with a rational value.
_RATIONAL_POINT = (
    dict.fromkeys(["sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh"], (0, 0))
    | dict.fromkeys(["exp", "cos", "sec", "cosh"], (0, 1))
    | dict.fromkeys(["ln", "acos", "acosh"], (1, 0))
)


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _root(value: Fraction, degree: int) -> Fraction | None:
    if degree > LONGEST_BITS or (value < 0 and degree % 2 == 0):
        return None
    top, bottom = (round(abs(part) ** (1 / degree)) for part in value.as_integer_ratio())
    root = Fraction(top if value > 0 else -top, bottom)
    return root if root**degree == value else None


def _power(base: Fraction, exponent: Fraction) -> Fraction | None:
    root = base if exponent.denominator == 1 else _root(base, exponent.denominator)
    if root is None or (root == 0 and exponent < 0) or (bits(root) - 1) * abs(exponent.numerator) > LONGEST_BITS:
        return None
    return root**exponent.numerator


def _logarithm(value: Fraction, base: Fraction) -> Fraction | None:
    if value <= 0 or base <= 0 or float(base) == 1:
        return None
    exponent = Fraction(round(math.log(value, base)))
    return exponent if _power(base, exponent) == value else None


_RULES: dict[str, Rule] = (
    ARITHMETIC
    | COMPARISONS
    | {
        "/": lambda a, b: a / b if b else None,
        "^": _power,
        "log": _logarithm,
        "sign": lambda a: (a > 0) - (a < 0),
        "floor": math.floor,
        "ceiling": math.ceil,
    }
)


def _rational(operation: str, arguments: list[Fraction]) -> Fraction | None:
    if operation in _RATIONAL_POINT:
        at, value = _RATIONAL_POINT[operation]
        return Fraction(value) if arguments == [at] else None
    result = _RULES[operation](*arguments) if operation in _RULES else None
    return None if result is None else Fraction(result)


def apply(operation: str, arguments: list[Number], constant_last: Number | None) -> Number:
    """One operation on numbers whose fractions are at most `LONGEST_BITS` long, as its result is too."""
    if operation in CHOICES:
        chosen: Number = RULES[operation](*arguments)
        return chosen
    exact = [argument for argument in arguments if isinstance(argument, Fraction)]
    if len(exact) == len(arguments):
        result = _rational(operation, exact)
        if result is not None and bits(result) <= LONGEST_BITS:
            return result
    with np.errstate(all="ignore"):
        return float(float_rule(operation, constant_last)(*map(np.float64, arguments)))
