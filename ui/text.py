"""How numbers are written, and how other people's text is kept as text."""

import html
import math
import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction

from core.numbers import SUPERSCRIPTS, Number

decimals: ContextVar[int] = ContextVar("decimals", default=2)

_READABLE_DIGITS = 8  # in a fraction, top and bottom together
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def decimal(value: Number) -> str:
    """A rounded decimal. Zeros at the end are dropped only where nothing was rounded: 80, but 2677.30."""
    try:
        number = float(value)
    except OverflowError:
        number = math.inf if value > 0 else -math.inf
    if math.isnan(number):
        return "undefined"
    if math.isinf(number):
        return "∞" if number > 0 else "-∞"
    if number == 0:
        return "0"
    places = decimals.get()
    if not 1e-4 <= abs(number) < 1e15:
        mantissa, exponent = f"{number:.{places + 1}e}".split("e")
        return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    whole_digits = math.floor(math.log10(abs(number))) + 1
    if whole_digits < 1:
        places += 2 - whole_digits
    # Beyond 14 digits in all, a float holds only rounding.
    places, longer = (max(min(wanted, 14 - whole_digits), 0) for wanted in (places, places + 2))
    for tried in (places, longer):
        text = f"{number:.{tried}f}"
        if abs(float(text) - number) <= min(1e-13 * abs(number), 1e-4 * 10.0**-tried):
            return text.rstrip("0").rstrip(".") if tried else text
    return f"{number:.{places}f}"


def _is_fraction(value: Number) -> bool:
    """Whether a value reads best as a fraction: it is exact, short, and no short decimal."""
    if not isinstance(value, Fraction) or 10_000 % value.denominator == 0:
        return False
    if max(abs(value.numerator), value.denominator) >= 10**_READABLE_DIGITS or 10**12 % value.denominator == 0:
        return value.denominator <= 64 and abs(value.numerator) < 1000
    return len(str(abs(value.numerator))) + len(str(value.denominator)) <= _READABLE_DIGITS


def short(value: Number | None) -> str:
    """111/14 where a value is exact and simple, and a decimal otherwise."""
    if value is None:
        return "undefined"
    return str(value) if _is_fraction(value) else decimal(value)


def both(value: Number | None) -> str:
    """111/14 ≈ 7.93"""
    return f"{value} ≈ {decimal(value)}" if value is not None and _is_fraction(value) else short(value)


def vector(values: Iterable[Number], most: int = 6) -> str:
    texts = [short(value) for value, _ in zip(values, range(most + 1), strict=False)]
    return f"({listed(texts, most)})"


def approximately(values: Sequence[Number]) -> str:
    """A short vector's decimals, if it is written with fractions."""
    return f"≈ {vector(map(float, values))}" if 1 < len(values) <= 3 and any(map(_is_fraction, values)) else ""


def typed(value: Fraction) -> str:
    """The shortest text that is read back as exactly this value."""
    nearest = repr(float(value))
    return nearest.removesuffix(".0") if Fraction(Decimal(nearest)) == value else str(value)


def latex(value: Number | None) -> str:
    if value is None:
        return r"\text{undefined}"
    if _is_fraction(value):
        size = abs(Fraction(value))
        return rf"{'-' * (value < 0)}\frac{{{size.numerator}}}{{{size.denominator}}}"
    return powers_of_ten(decimal(value).replace("∞", r"\infty").replace("undefined", r"\text{undefined}"))


def powers_of_ten(written: str) -> str:
    """3e-7 in LaTeX."""
    return re.sub(r"(?<=\d)e(-?\d+)", r" \\times 10^{\1}", written)


def factor(value: Number | None) -> str:
    """LaTeX that can stand in a product, a difference or under a power."""
    text = latex(value)
    return rf"\left({text}\right)" if text[0] == "-" or "\\" in text else text


def latex_both(value: Number | None) -> str:
    fraction = value is not None and _is_fraction(value)
    return rf"{latex(value)} \approx {latex(float(value or 0))}" if fraction else latex(value)


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(SUPERSCRIPTS)


def column_symbol(number: int) -> str:
    """x⁽¹⁾"""
    return f"x⁽{superscript(number)}⁾"


def listed(items: Sequence[str], most: int, between: str = ", ") -> str:
    """The first few items, and … if there are more."""
    return between.join([*items[:most], "…"] if len(items) > most else items)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def for_plotly(text: str) -> str:
    """Plotly reads some HTML in titles, and `%{...}` in hover text."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def for_label(text: str) -> str:
    """Ordinary words stay as they are, with their signs escaped. Anything that could become more is a code span."""
    words = re.fullmatch(r"[^\W_](?:[^\W_]|[ ?,'’()*=/+|·²³ᵀⁿ→∞−-]|\.(?= |$))*", text)
    dash_or_list = re.search(r"--|^\d+[.)]", text)
    return re.sub(r"[*|]", r"\\\g<0>", text) if words and not dash_or_list else for_markdown(text)


def for_markdown(text: str) -> str:
    """A code span: the only Markdown in which nothing becomes a link, an image or a formula."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}"
