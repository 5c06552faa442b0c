"""What each operation computes in floats, on scalars and arrays alike.

NaN means undefined and spreads to whatever depends on it. Infinity only ever means overflow, so that 1/(1 + e^1000)
is 0 while 1/(1/0) is undefined. A condition is 1, 0 or NaN.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

NAN, NO, YES = np.float64("nan"), np.float64(0), np.float64(1)

Rule = Callable[..., Any]


def where(condition: Any, a: Any, b: Any) -> Any:
    """`np.where`, without its cost on the scalars that descent works in."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, a, b)
    return a if condition else b


def divide(a: Any, b: Any) -> Any:
    return a / where(b == 0, NAN, b)


def power(a: Any, b: Any) -> Any:
    return where((a != a) | (b != b) | ((a == 0) & (b < 0)), NAN, a**b)


def logarithm(a: Any, base: Any) -> Any:
    a, base = where(a > 0, a, NAN), where(base > 0, base, NAN)
    return where(base == 10, np.log10(a), divide(np.log2(a), np.log2(base)))


def _comparison(holds: Rule) -> Rule:
    return lambda a, b: where((a != a) | (b != b), NAN, where(holds(a, b), YES, NO))


# Smooth functions of one argument, under their names in SymPy.
SMOOTH: dict[str, Rule] = {
    "exp": np.exp,
    "ln": lambda a: np.log(where(a > 0, a, NAN)),
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "sec": lambda a: divide(YES, np.cos(a)),
    "csc": lambda a: divide(YES, np.sin(a)),
    "cot": lambda a: divide(YES, np.tan(a)),
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": lambda a: np.arctanh(where(abs(a) < 1, a, NAN)),
}

STEPS: dict[str, Rule] = {"sign": np.sign, "floor": np.floor, "ceiling": np.ceil}

COMPARISONS: dict[str, Rule] = {
    "<": _comparison(operator.lt),
    "≤": _comparison(operator.le),
    ">": _comparison(operator.gt),
    "≥": _comparison(operator.ge),
    "=": _comparison(operator.eq),
    "≠": _comparison(operator.ne),
}

# These pass on one of their arguments, which therefore stays exact if it was.
CHOICES: dict[str, Rule] = {
    "max": lambda a, b: where((a > b) | (a != a), a, b),
    "min": lambda a, b: where((a < b) | (a != a), a, b),
    "and": lambda a, b: where((a == 0) | (b == 1), a, b),
    "or": lambda a, b: where((a == 1) | (b == 0), a, b),
    "cases": lambda condition, a, b: where(condition == 1, a, where(condition == 0, b, NAN)),
    "where_defined": lambda a, b: where(b == b, a, NAN),
}

ARITHMETIC: dict[str, Rule] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "negate": operator.neg,
    "abs": operator.abs,
}

RULES = ARITHMETIC | SMOOTH | STEPS | COMPARISONS | CHOICES | {"^": power, "log": logarithm}


def float_rule(operation: str, last: Any) -> Rule:
    """The rule for an operation, given the value of its last argument if that is a constant."""
    if operation == "/" and last:
        return operator.truediv
    if operation == "^" and hasattr(last, "denominator"):
        if last.denominator == 1:
            return operator.pow if last > 0 else power
        if last.denominator % 2:  # odd roots of negative numbers are real: (-8)^(1/3) = -2
            sign = -YES if last.numerator % 2 else YES
            return lambda a, b: power(abs(a), b) * where(a < 0, sign, YES)
    return RULES[operation]
