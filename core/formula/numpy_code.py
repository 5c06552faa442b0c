"""A formula as NumPy source, for people to run themselves. It is built from the tree, so no typed text enters it."""

import math
from collections.abc import Sequence
from fractions import Fraction

from core.formula.formula import Formula
from core.formula.tree import Node, fold

_INFIX = {sign: sign for sign in "+-*/<>"} | {"^": "**", "≤": "<=", "≥": ">=", "=": "==", "≠": "!="}
_CALLS = {
    "negate": "(-{})",
    "ln": "np.log({})",
    "log": "(np.log({}) / np.log({}))",
    "sec": "(1 / np.cos({}))",
    "csc": "(1 / np.sin({}))",
    "cot": "(1 / np.tan({}))",
    "ceiling": "np.ceil({})",
    "max": "np.maximum({}, {})",
    "min": "np.minimum({}, {})",
    "and": "({} & {})",
    "or": "({} | {})",
    "cases": "np.where({}, {}, {})",
}


def numpy_code(formula: Formula, names: Sequence[str]) -> str:
    """An expression in `names`, which stand for the formula's variables in order."""

    def write(part: Node, arguments: list[str]) -> str:
        if part.operation == "variable":
            return names[formula.variables.index(part.text)]
        if part.operation == "number":
            value = float(part.constant or 0)
            return "np.nan" if math.isnan(value) else f"({value})" if value < 0 else repr(value)
        exponent = part.arguments[-1].constant
        power, root = exponent.as_integer_ratio() if isinstance(exponent, Fraction) else (1, 1)
        if part.operation == "^" and root > 1 and root % 2:
            # An odd root of a negative number is real.
            return f"(np.sign({arguments[0]}) ** {power % 2} * np.abs({arguments[0]}) ** {arguments[1]})"
        if part.operation in _INFIX:
            return f"({arguments[0]} {_INFIX[part.operation]} {arguments[1]})"
        return _CALLS.get(part.operation, f"np.{part.operation}({{}})").format(*arguments)

    return fold(formula.tree, write)
