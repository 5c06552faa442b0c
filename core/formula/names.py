"""The words of a formula, and the spellings of a variable: x1, x_1, x_{1} and x₁ are one, as are θ and theta."""

import re
import unicodedata

from core.formula.operations import SMOOTH, STEPS

FUNCTIONS = (
    {name: name for name in [*SMOOTH, *STEPS, "abs", "sqrt", "cbrt", "log", "min", "max"]}
    | {"arc" + name[1:]: name for name in SMOOTH if name.startswith("a")}
    | {"sgn": "sign", "ceil": "ceiling"}
)

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξρστφχψω", strict=True))

_SYMBOL = re.compile(
    rf"(?:\\?(?P<greek>{'|'.join(GREEK)})|(?P<letter>[A-Za-z{''.join(GREEK.values())}]))"
    r"(?P<index>_?[0-9]+|_\{[0-9]+\}|[₀-₉]+)?"
)
ROW_INDEX = re.compile(r"_i(?![A-Za-z])|_\{i\}|ᵢ")


def symbol_at(text: str, start: int) -> tuple[str, int] | None:
    """The letter with an optional index that starts here, spelled as in x1 or θ0, and where it ends."""
    match = _SYMBOL.match(text, start)
    if not match:
        return None
    index = unicodedata.normalize("NFKC", match["index"] or "").strip("_{}")
    return (match["letter"] or GREEK[match["greek"]]) + index, match.end()


def as_symbol(name: str) -> str | None:
    """That spelling of a whole name, or None if it is a word."""
    found = symbol_at(name, 0)
    return found[0] if found and found[1] == len(name) else None
