"""Derivatives by the chain rule, from either side, since the two differ at a kink."""

import math

from core.formula.algebra import cases, is_zero, minus, negative, over, plus, raised, times
from core.formula.operations import COMPARISONS, SMOOTH, STEPS
from core.formula.symbolic import function_derivative
from core.formula.tree import ONE, TWO, ZERO, Node, fold, node, walk

LEFT, ANYWHERE, RIGHT = -1, 0, 1


def may_kink(tree: Node) -> bool:
    return any(part.operation in ("abs", "min", "max", "cases") and part.constant is None for part in walk(tree))


def degree(tree: Node) -> float:
    """The degree as a polynomial, before any terms cancel; infinite if it is not written as one."""

    def rule(f: Node, degrees: list[float]) -> float:
        if f.constant is not None or f.operation == "variable":
            return float(f.constant is None)
        if f.operation in ("+", "-", "negate"):
            return max(degrees)
        last = f.arguments[-1].constant
        if f.operation == "*" or (f.operation == "/" and last):
            return sum(degrees)
        return degrees[0] * float(last) if f.operation == "^" and last and last in (1, 2) else math.inf

    return fold(tree, rule)


def differentiate(tree: Node, name: str, side: int) -> Node:
    """The slope in `name` from the LEFT or RIGHT; or, shorter to read, one that holds ANYWHERE but at a kink."""

    def beside(u: Node, du: Node) -> Node:
        """Has the sign that u takes just to that side of the point."""
        if side == ANYWHERE:
            return u
        return node("cases", node("=", u, ZERO), du if side == RIGHT else negative(du), u)

    def compare(relation: str, a: Node, b: Node, da: Node, db: Node) -> Node:
        if side == ANYWHERE:
            return node(relation, a, b)
        return node(relation, beside(node("-", a, b), minus(da, db)), ZERO)

    def rule(f: Node, slopes: list[Node]) -> Node:
        """The slope of f from those of its arguments. For a condition: whether it holds to that side."""
        operation = f.operation
        if operation in COMPARISONS:
            return compare(operation, *f.arguments, *slopes)
        if operation in ("and", "or"):
            return node(operation, *slopes)
        if operation == "variable":
            return ONE if f.text == name else ZERO
        if operation in STEPS or all(map(is_zero, slopes)):
            return ZERO
        if operation == "cases":
            return cases(*slopes)
        u, v, du, dv = f.arguments[0], f.arguments[-1], slopes[0], slopes[-1]
        if operation == "abs":
            return times(node("sign", beside(u, du)), du)
        if operation in ("min", "max"):
            return cases(compare("<" if operation == "min" else ">", u, v, du, dv), du, dv)
        return _smooth_rule(f, u, v, du, dv)

    return fold(tree, rule)


def _smooth_rule(f: Node, u: Node, v: Node, du: Node, dv: Node) -> Node:
    if f.operation in SMOOTH:
        return _chain(function_derivative(f.operation, u), du)
    match f.operation:
        case "negate":
            return negative(du)
        case "+":
            return plus(du, dv)
        case "-":
            return minus(du, dv)
        case "*":
            return plus(times(du, v), times(u, dv))
        case "/":
            return minus(over(du, v), over(times(u, dv), raised(v, TWO)))
        case "^":
            in_base = times(v, raised(u, minus(v, ONE)))
            return plus(_chain(in_base, du), _chain(times(f, node("ln", u)), dv))
        case _:  # the logarithm of u to base v
            return over(minus(over(du, u), times(f, over(dv, v))), node("ln", v))


def _chain(outer: Node, inner: Node) -> Node:
    # Where the inside is constant the slope is 0, even if the outside is vertical there, as in sqrt(max(0, x)).
    if inner.operation == "cases" and any(map(is_zero, inner.arguments[1:])):
        condition, a, b = inner.arguments
        return cases(condition, times(outer, a), times(outer, b))
    return times(outer, inner)
