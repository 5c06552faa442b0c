"""Tokens to a tree. This module imports lark, so it is itself imported only when a formula is read."""

import math
from collections.abc import Iterable
from functools import reduce
from typing import Any

import lark

from core.errors import InputError
from core.formula.brackets import DEEPEST
from core.formula.tokens import Misread, Token
from core.formula.tree import UNDEFINED, E, Node, node, number, root
from core.numbers import LARGEST, parse_number

LARGEST_EXPONENT = 1000

# Where two readings are possible the parser reads on, so "sin 2x" is sin(2x) and "sin x^2" is sin(x^2).
_GRAMMAR = r"""
?value: sum | sum "if" condition "else" value -> conditional
?sum: term | sum "+" term -> add | sum "-" term -> subtract
?term: product | "-" term -> negate | "+" term
?product: power | product power -> multiply | product "*" signed -> multiply | product "/" signed -> divide
?signed: power | "-" signed -> negate | "+" signed
?power: simple_power | compound | compound "^" signed -> exponentiate
?simple_power: simple | simple "^" signed -> exponentiate
?simple: NUMBER -> leaf | NAME -> leaf | "<|" value "|>" -> absolute
?compound: group | call | root
    | "frac" "{" value "}" "{" value "}" -> divide
    | "begin" row ("row" row)* "row"? "end" -> cases
?group: "(" value ")" | "[" value "]" | "{" value "}" | "{" pieces "}"

call: FUNCTION (group | bare | call | root)
    | "log_" (simple | "{" value "}") (group | bare) -> logarithm
    | FUNCTION "(" value ("," value)+ ")"
    | FUNCTION "{" value ("," value)+ "}"
?bare: simple_power | bare simple_power -> multiply
root: "√" (simple_power | group | call | root) | "√[" value "]" "{" value "}"

pieces: piece ("," piece)* ("," otherwise)? -> cases
piece: condition ":" value
otherwise: value | "else" ":" value
row: sum ","? "&" "if"? condition ","? -> row | sum ","? "&" "else" -> otherwise

?condition: conjunction | condition "or" conjunction -> either
?conjunction: comparison | conjunction "and" comparison -> both
?comparison: sum (RELATION sum)+ -> compare | "(" condition ")"

%declare NUMBER NAME FUNCTION RELATION
"""

_CASES = "Cases are written “a if x < 0 else b”, or “{x < 0: a, b}”."
_ADVICE = dict.fromkeys(["RELATION", "if", "else", ":"], _CASES) | {",": "Write numbers without commas, as in 2.5."}


def _checked(result: Node) -> Node:
    if result.depth > DEEPEST:
        raise InputError(f"Operations nest more than {DEEPEST} deep")
    if result.operation == "^" and abs(float(result.arguments[1].constant or 0)) > LARGEST_EXPONENT:
        raise InputError(f"An exponent is larger than {LARGEST_EXPONENT}")
    if result.constant is not None and math.isnan(result.constant):
        raise InputError("A constant is undefined")
    if abs(float(result.constant or 0)) > LARGEST:
        raise InputError("A constant is larger than 1e100")
    return result


def _node(operation: str, *arguments: Node) -> Node:
    return _checked(node(operation, *arguments))


def _typed(digits: str) -> Node:
    return number(parse_number(digits), digits)


def _builds(operation: str) -> Any:
    return lambda self, arguments: _node(operation, *arguments)


class _Builder(lark.Transformer[lark.Token, Node]):
    add, subtract, multiply, divide = map(_builds, "+-*/")
    negate, absolute, either, both = map(_builds, ["negate", "abs", "or", "and"])

    def leaf(self, parts: list[lark.Token]) -> Any:
        return parts[0].value

    def exponentiate(self, parts: list[Node]) -> Node:
        return _node("exp", parts[1]) if parts[0] is E else _node("^", *parts)

    def root(self, parts: list[Node]) -> Node:
        return _checked(root(*reversed(parts)))

    def logarithm(self, parts: list[Node]) -> Node:
        return _node("log", parts[1], parts[0])

    def call(self, parts: list[Any]) -> Node:
        (name, base, power), arguments = parts[0].value, parts[1:]
        if base:
            arguments.append(_typed(base))
        if name in ("min", "max"):
            if len(arguments) < 2:
                raise InputError(f"{name} needs two or more arguments")
            result: Node = reduce(lambda a, b: _node(name, a, b), arguments)
        elif len(arguments) > (2 if name == "log" else 1):
            raise InputError(f"{name} has too many arguments")
        elif name in ("sqrt", "cbrt"):
            result = _checked(root(arguments[0], number(2 if name == "sqrt" else 3)))
        else:
            result = _node("ln" if name == "log" and len(arguments) == 1 else name, *arguments)
        return _node("^", result, _typed(power)) if power else result

    def compare(self, parts: list[Any]) -> Node:
        links = [_node(parts[i].value, parts[i - 1], parts[i + 1]) for i in range(1, len(parts), 2)]
        return reduce(lambda a, b: node("and", a, b, text="chain"), links)

    def conditional(self, parts: list[Node]) -> Node:
        return _node("cases", parts[1], parts[0], parts[2])

    def piece(self, parts: list[Node]) -> tuple[Node | None, Node]:
        return parts[0], parts[1]

    def row(self, parts: list[Node]) -> tuple[Node | None, Node]:
        return parts[1], parts[0]

    def otherwise(self, parts: list[Node]) -> tuple[Node | None, Node]:
        return None, parts[0]

    def cases(self, pieces: list[tuple[Node | None, Node]]) -> Node:
        result = UNDEFINED
        for condition, value in reversed(pieces):
            if condition is None and result is not UNDEFINED:
                raise InputError("“otherwise” must be the last case")
            result = value if condition is None else _node("cases", condition, value, result)
        return result


_PARSER = lark.Lark(_GRAMMAR, start="value", parser="lalr", lexer="basic", transformer=_Builder())
_TERMINALS = {terminal.pattern.value: terminal.name for terminal in _PARSER.terminals}


def build_tree(tokens: Iterable[Token], text: str) -> Node:
    parser = _PARSER.parse_interactive("")
    last = Token("", max(len(text) - 1, 0))
    for token in [*tokens, Token("$END", len(text))]:
        try:
            tree: Node = parser.feed_token(lark.Token(_TERMINALS.get(token.kind, token.kind), token.value))
        except lark.UnexpectedToken:
            raise _unexpected(token, last, text) from None
        except InputError as error:  # about the part that ended with the last token
            raise Misread(text, last.start, str(error).rstrip(".")) from None
        last = token
    return tree


def _unexpected(token: Token, last: Token, text: str) -> Misread:
    if token.kind == "$END":
        return Misread(text, last.start, "The formula stops too soon")
    shown = token.kind if token.kind in ("if", "else", "and", "or") else text[token.start]
    return Misread(text, token.start, f"“{shown}” is out of place", _ADVICE.get(token.kind, ""))
