"""What SymPy knows about each function: its derivative and how it is typeset.

SymPy is asked about one function of a placeholder at a time and never sees a user's formula. On a whole formula its
automatic evaluation could run for ever, as on (2x)^(9^9), and would change the domain, as from x/x to 1.
"""

from fractions import Fraction
from functools import cache, reduce
from typing import Any

from core.formula.algebra import plus, raised, times
from core.formula.tree import Node, node, number

PLACEHOLDER = "@"


@cache
def _function(name: str) -> Any:
    import sympy

    return getattr(sympy, "Abs" if name == "abs" else name)(sympy.Symbol(PLACEHOLDER))


@cache
def _derivative(name: str) -> Any:
    return _function(name).diff()


@cache
def function_latex(name: str) -> str:
    """LaTeX for the function, with `PLACEHOLDER` where its argument goes."""
    import sympy

    return str(sympy.latex(_function(name), ln_notation=True, inv_trig_style="full"))


def function_derivative(name: str, argument: Node) -> Node:
    def tree(expression: Any) -> Node:
        if expression.is_Symbol:
            return argument
        if expression.is_Rational:
            return number(Fraction(expression.p, expression.q))
        parts = [tree(part) for part in expression.args]
        if expression.is_Function:
            return node(expression.func.__name__, *parts)
        return reduce(plus if expression.is_Add else times if expression.is_Mul else raised, parts)

    return tree(_derivative(name))
