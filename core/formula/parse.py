"""Reading a formula, with given variables or with its own."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.errors import InputError
from core.formula.brackets import paired
from core.formula.formula import Formula
from core.formula.tokens import Misread, Scanner

LONGEST = 1000

_HEADING = re.compile(r"[\s$]*(?P<name>(?:[^\W\d]|\\)[\w\\{}']*)\s*(?:\((?P<arguments>[\w\s\\{}(),;]*)\)\s*)?:?=(?!=)")


def parse_formula(text: str, variables: Sequence[str]) -> Formula:
    """The function of these variables that `text` describes."""
    _check_length(text)
    return _parse(text, tuple(variables))


def parse_objective(text: str) -> Formula:
    """A function of the one or two variables that `text` itself names, in alphabetical order."""
    _check_length(text)
    heading = _HEADING.match(text)
    names = _names(text, heading.end() if heading else 0, len(text))
    if heading and heading["arguments"]:
        declared = _names(text, *heading.span("arguments"))
        if names <= declared and len(declared) <= 2:  # f(x, y) = x^2 has two
            names = declared
    ordered = sorted(names, key=lambda name: (name.rstrip("0123456789"), len(name), name))
    if len(ordered) > 2:
        listed = ", ".join(ordered[:8]) + ", …" * (len(ordered) > 8)
        raise InputError(f"Use one or two variables. This formula has {len(ordered)}: {listed}.")
    formula = parse_formula(text, ordered)
    if not ordered:
        raise InputError("This formula has no variable. Use one or two, such as t, or w0 and w1.")
    return formula


def _check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise InputError(f"A formula can have {LONGEST:,} characters. This one has {len(text):,}.")
    if not text.strip():
        raise InputError("The formula is empty.")


def _names(text: str, start: int, end: int) -> set[str]:
    leaves = [token.value for token in Scanner(text, None).tokens(start, end) if token.kind == "NAME"]
    return {leaf.text for leaf in leaves if leaf.operation == "variable"}


# Shared by all visitors. It holds formulas and column names, never data, and answers only one who gives both.
@lru_cache(maxsize=64)
def _parse(text: str, variables: tuple[str, ...]) -> Formula:
    from core.formula.grammar import build_tree

    scanner = Scanner(text, variables)
    return Formula(text, variables, build_tree(paired(scanner.tokens(_after_heading(scanner)), text), text))


def _after_heading(scanner: Scanner) -> int:
    """Where the formula starts: past a leading “f(t) =”, but not past the left side of an equation like “x = 3”."""
    heading = _HEADING.match(scanner.text)
    if not heading:
        return 0
    try:
        name = list(scanner.tokens(*heading.span("name")))
    except Misread:
        return heading.end()
    return heading.end() if heading["arguments"] and all(token.kind != "FUNCTION" for token in name) else 0
