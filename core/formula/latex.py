"""A tree as LaTeX for KaTeX: in the order typed, unsimplified, with the brackets that its meaning needs."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from core.formula.names import GREEK, as_symbol
from core.formula.symbolic import PLACEHOLDER, function_latex
from core.formula.tree import UNDEFINED, Node, fold

LONGEST = 40_000  # characters; only a derivative can exceed it
TOO_LONG = r"\text{(too long to show)}"

# How tightly a piece holds together.
CASES, OR, AND, SUM, NEGATIVE, PRODUCT, POWER, ATOM = range(8)

_RELATIONS = {"<": "<", ">": ">", "=": "=", "≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
_GREEK = {letter: "\\" + name for name, letter in GREEK.items()}


class Piece(NamedTuple):
    latex: str
    binding: int
    inside: str = ""  # the rows of cases, the arguments of min or max, or what a comparison adds to a chain

    def at_least(self, binding: int) -> str:
        return self.latex if self.binding >= binding else rf"\left({self.latex}\right)"


class _TooLong(Exception):
    pass


def to_latex(tree: Node, names: Mapping[str, str]) -> str:
    """`names` gives the LaTeX to put in for some of the variables."""

    def piece(current: Node, parts: list[Piece]) -> Piece:
        if current.operation == "variable":
            given = names.get(current.text)
            return Piece(name_latex(current.text), ATOM) if given is None else Piece(given, _binding(given))
        result = _operation(current, parts) if parts else _number(current)
        if len(result.latex) > LONGEST:
            raise _TooLong
        return result

    try:
        return fold(tree, piece).latex
    except _TooLong:
        return TOO_LONG


def name_latex(name: str) -> str:
    """A letter with an index as mathematics, and any other name as text that can hold no command."""
    symbol = as_symbol(name)
    if symbol and symbol != "e":
        letter, index = _GREEK.get(symbol[0], symbol[0]), symbol[1:]
        return f"{letter}_{{{index}}}" if index else letter
    return r"\text{" + re.sub(r"[^A-Za-z0-9 .,()/-]", lambda match: _escaped(match[0]), name) + "}"


def _escaped(character: str) -> str:
    if character == "_":
        return r"\_"
    return rf'{{\char"{ord(character):X}}}' if character.isprintable() else " "


def _binding(latex: str) -> int:
    """How tightly a caller's LaTeX holds together: y_i can be squared as it is, but -3 and w_0 + w_1 x cannot."""
    outer = re.sub(r"\\(?:text)?color\{[^{}]*\}|_\{[^{}]*\}|\([^()]*\)|(?<=\\text)\{[^{}]*\}", "", latex).strip()
    if re.search("[-+−]", outer):
        return SUM
    return PRODUCT if re.search(r"[\s^/]|frac|\d[A-Za-z\\]", outer) else ATOM


def _number(leaf: Node) -> Piece:
    value = leaf.constant
    if not isinstance(value, Fraction):
        return Piece({"e": "e", "π": r"\pi"}.get(leaf.text, r"\text{undefined}"), ATOM)
    digits, _, exponent = (leaf.text or _digits(abs(value))).lower().replace("−", "-").partition("e")
    latex = rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
    if value < 0:
        return Piece("-" + latex, NEGATIVE)
    return Piece(latex, PRODUCT if exponent else POWER if "frac" in latex else ATOM)


def _digits(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    decimal = Decimal(f"{float(value):.12g}")
    if value.denominator >= 10 and Fraction(decimal) == value:
        return str(decimal)
    return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"


def _product(a: Piece, b: Piece) -> Piece:
    left, right = a.at_least(NEGATIVE), b.at_least(PRODUCT)
    # Side by side, 2 and 3 would read as 23, 2 and 1/2 as a mixed number, and two words as one.
    starts = re.sub(r"\\(?:text)?color\{[^{}]*\}|[{\s]", "", right[:80])
    dotted = re.match(r"[\d.]|\\[dt]?frac", starts) or (starts.startswith(r"\text") and not left[-1:].isdigit())
    sign = r" \cdot " if dotted else r" \, " if r"\text{" in left + starts else " "
    return Piece(left + sign + right, NEGATIVE if a.binding == NEGATIVE else PRODUCT)


def _cases(current: Node, condition: Piece, a: Piece, b: Piece) -> Piece:
    rows = rf"{a.latex} & \text{{if }} {condition.latex}"
    rest = current.arguments[2]
    if rest is not UNDEFINED:
        rows += r" \\ " + (b.inside if rest.operation == "cases" else rf"{b.latex} & \text{{otherwise}}")
    return Piece(rf"\begin{{cases}} {rows} \end{{cases}}", CASES, rows)


def _operation(current: Node, parts: list[Piece]) -> Piece:
    operation, a, b = current.operation, parts[0], parts[-1]
    if operation in _RELATIONS:
        link = f" {_RELATIONS[operation]} {b.at_least(SUM)}"
        return Piece(a.at_least(SUM) + link, SUM, link)
    match operation:
        case "+" | "-":
            return Piece(f"{a.at_least(SUM)} {operation} {b.at_least(PRODUCT)}", SUM)
        case "negate":
            return Piece("-" + a.at_least(PRODUCT), NEGATIVE)
        case "*":
            return _product(a, b)
        case "/":
            return Piece(rf"\frac{{{a.latex}}}{{{b.latex}}}", POWER, b.latex)
        case "^" if current.text == "root":
            degree = "" if b.inside == "2" else f"[{{{b.inside}}}]"
            return Piece(rf"\sqrt{degree}{{{a.latex}}}", POWER)
        case "^":
            return Piece(f"{a.at_least(ATOM)}^{{{b.latex}}}", POWER)
        case "log":
            return Piece(rf"\log_{{{b.latex}}}\left({a.latex}\right)", POWER)
        case "min" | "max":
            listed = f"{a.inside if current.arguments[0].operation == operation else a.latex}, {b.latex}"
            return Piece(rf"\{operation}\left({listed}\right)", ATOM, listed)
        case "and" if current.text == "chain":
            return Piece(a.latex + b.inside, SUM)
        case "and" | "or":
            binding = AND if operation == "and" else OR
            return Piece(rf"{a.at_least(binding)} \text{{ {operation} }} {b.at_least(binding)}", binding)
        case "cases":
            return _cases(current, *parts)
        case _:
            binding = ATOM if operation in ("abs", "floor", "ceiling") else POWER
            return Piece(function_latex(operation).replace(PLACEHOLDER, a.latex), binding)
