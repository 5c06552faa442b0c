"""Arithmetic on trees that tidies as it goes, so that a derivative reads 20t³ and not 0·t⁴ + 5·4·t³·1."""

from fractions import Fraction

from core.formula.exact import LONGEST_BITS, bits
from core.formula.tree import ONE, ZERO, Node, node, number, root


def is_zero(a: Node) -> bool:
    return a.constant == 0


def _split(a: Node) -> tuple[Fraction, Node]:
    """A term as its rational coefficient and the rest."""
    if isinstance(a.constant, Fraction):
        return a.constant, ONE
    if a.operation == "negate":
        coefficient, rest = _split(a.arguments[0])
        return -coefficient, rest
    if a.operation == "*" and isinstance(a.arguments[0].constant, Fraction):
        return a.arguments[0].constant, a.arguments[1]
    return Fraction(1), a


def _scaled(coefficient: Fraction, rest: Node) -> Node:
    if coefficient == 0 or rest is ONE:
        return number(coefficient)
    if abs(coefficient) == 1:
        return rest if coefficient > 0 else node("negate", rest)
    return node("*", number(coefficient), rest)


def negative(a: Node) -> Node:
    coefficient, rest = _split(a)
    return _scaled(-coefficient, rest)


def plus(a: Node, b: Node) -> Node:
    if is_zero(a) or is_zero(b):
        return b if is_zero(a) else a
    total = node("-", a, negative(b)) if _split(b)[0] < 0 else node("+", a, b)
    return number(total.constant) if isinstance(total.constant, Fraction) else total


def minus(a: Node, b: Node) -> Node:
    return plus(a, negative(b))


def times(a: Node, b: Node) -> Node:
    (p, a_rest), (q, b_rest) = _split(a), _split(b)
    if bits(p * q) > LONGEST_BITS:
        return node("*", a, b)
    if a_rest is ONE or b_rest is ONE:
        return _scaled(p * q, b_rest if a_rest is ONE else a_rest)
    for first, second in ((a_rest, b_rest), (b_rest, a_rest)):
        if first.operation == "/" and first.arguments[0].constant == 1:
            return _scaled(p * q, node("/", second, first.arguments[1]))
    if b_rest.operation == "variable":
        a_rest, b_rest = b_rest, a_rest
    return _scaled(p * q, node("*", a_rest, b_rest))


def over(a: Node, b: Node) -> Node:
    if isinstance(b.constant, Fraction) and b.constant:
        return times(number(1 / b.constant), a)
    if _split(a)[0] < 0:
        return negative(node("/", negative(a), b))
    if a.operation == "/":
        return node("/", a.arguments[0], times(a.arguments[1], b))
    return ZERO if is_zero(a) else node("/", a, b)


def raised(a: Node, b: Node) -> Node:
    if b.constant in (0, 1):
        return a if b.constant else ONE
    if isinstance(b.constant, Fraction) and b.constant < 0:
        return node("/", ONE, raised(a, negative(b)))
    if b.constant == Fraction(1, 2):
        return root(a)
    return node("^", a, b)


def cases(condition: Node, a: Node, b: Node) -> Node:
    return ZERO if is_zero(a) and is_zero(b) else node("cases", condition, a, b)
