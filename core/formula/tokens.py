"""Text to tokens. Where a name ends depends on the variables, so this cannot be left to the grammar."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from core.errors import InputError
from core.formula.names import FUNCTIONS, ROW_INDEX, as_symbol, symbol_at
from core.formula.tree import PI, E, number, variable
from core.numbers import parse_number


class Token(NamedTuple):
    kind: str  # a terminal of the grammar
    start: int
    value: Any = None


class Function(NamedTuple):
    name: str
    base: str | None  # as in log_2
    power: str | None  # as in sin^2


class Misread(InputError):
    """An error that points at a place in the text."""

    def __init__(self, text: str, at: int, problem: str, advice: str = "") -> None:
        start, end = max(at - 15, 0), at + 15
        quoted = "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
        message = f"{problem} at character {at + 1}, in “{quoted}”. {advice}".strip()
        super().__init__("".join(c if c.isprintable() else "\ufffd" for c in message))


_SPELLINGS = {
    "-": "− – — ‐ ‑",
    "*": r"· ⋅ × ∗ ∙ • \cdot \times \ast",
    "/": r"÷ ∕ ⁄ \div",
    "^": "** ˆ",
    "{": r"\{",
    "}": r"\}",
    ",": ";",
    "|": r"∣ \vert \mid",
    "<|": r"\left| \lvert \left\lvert \left\vert",
    "|>": r"\right| \rvert \right\rvert \right\vert",
    "√": r"\sqrt",
    "√[": r"\sqrt[",
    "log_": r"log_ \log_",
    "frac": r"\frac \dfrac \tfrac",
    "begin": r"\begin{cases}",
    "end": r"\end{cases}",
    "row": r"\\",
    "else": "else otherwise",
    "if": "if",
    "and": r"and && ∧ \land",
    "or": r"or ∨ \lor",
}
_RELATIONS = {"<": r"\lt", ">": r"\gt", "≤": r"<= ⩽ \le \leq", "≥": r">= ⩾ \ge \geq", "=": "==", "≠": r"!= \ne \neq"}
_FIXED: dict[str, tuple[str, Any]] = (
    {sign: (sign, None) for sign in "+-*/^()[]{},:&|√"}
    | {spelling: (kind, None) for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()}
    | {spelling: ("RELATION", sign) for sign, others in _RELATIONS.items() for spelling in [sign, *others.split()]}
    | {"e": ("NAME", E), "pi": ("NAME", PI), "π": ("NAME", PI), r"\pi": ("NAME", PI)}
)


def _any_of(words: Any) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_SIGN = re.compile(_any_of(_FIXED))
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?")
_FUNCTION = re.compile(
    rf"\\?(?:log(?P<base>_?[0-9]+(?![0-9.])|_\{{[0-9]+\}}|[₀-₉]+)|(?P<name>(?i:{_any_of(FUNCTIONS)})))"
    r"(?:\^(?P<power>[0-9]+|\{[0-9]+\})|(?P<raised>[⁰¹²³⁴-⁹]+))?",
    re.ASCII,
)
_BLANK = re.compile(
    r"(?:[\s$~\u200b\u2061\u2062\ufeff]|\\[,;:! ()\[\]]|\\q?quad|\\displaystyle|\\[bB]igg?[lr]?"
    r"|\\(?:left|right)(?![|a-z]|\\[lr]?vert))+"
)
_UPRIGHT = re.compile(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}")
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿˣʸʰᵗʷ]+")
_SHORT_FRACTION = re.compile(r"\\[dt]?frac ?([0-9]) ?([0-9])")
_WORD = re.compile(r"\\?\w+")


def _plain(text: str) -> str:
    """Styled letters (𝑥, ℎ) as plain ones and \\text{...} unwrapped, with every character kept in its place."""
    styled = ("<font>", "<wide>", "<compat>")
    plain = [unicodedata.normalize("NFKC", c) if unicodedata.decomposition(c).startswith(styled) else c for c in text]
    letters = "".join(new if len(new) == 1 else old for old, new in zip(text, plain, strict=True))
    return _UPRIGHT.sub(lambda match: f"{match[1]} ".rjust(len(match[0])), letters)


class Scanner:
    """Reads `text` with these variables, or with any letter as a variable if there is no list."""

    def __init__(self, text: str, variables: Sequence[str] | None) -> None:
        self.text, self.plain, self.variables = text, _plain(text), variables
        self.words = [name for name in variables or () if re.match(r"[^\W\d]", name) and name in text]
        self.symbols = {as_symbol(name): name for name in reversed(variables or ())}

    def tokens(self, start: int = 0, end: int | None = None) -> Iterator[Token]:
        at = start
        while at < (len(self.text) if end is None else end):
            if blank := _BLANK.match(self.plain, at):
                at = blank.end()
            else:
                found, at = self._read(at)
                yield from found

    def _read(self, at: int) -> tuple[list[Token], int]:
        text = self.plain
        if text[at] == "`":
            return self._quoted(at)
        if match := _NUMBER.match(text, at):
            return [self._number(match[0], at)], match.end()
        if match := _SUPERSCRIPT.match(text, at):
            lowered = copy(self)
            lowered.plain = text[:at] + unicodedata.normalize("NFKC", match[0])
            exponent = lowered.tokens(at, match.end())
            return [Token("^", at), Token("(", at), *exponent, Token(")", match.end() - 1)], match.end()
        if match := _SHORT_FRACTION.match(text, at):
            return self._fraction(match[1], match[2], at), match.end()
        if match := re.fullmatch("([0-9]+)⁄([0-9]+)", unicodedata.normalize("NFKC", text[at])):
            return self._fraction(match[1], match[2], at), at + 1
        readings = list(self._readings(at))
        if not readings:
            raise self._unknown(at)
        token, end = max(readings, key=lambda reading: reading[1])  # the longest, and of those the first
        return [token], end

    def _readings(self, at: int) -> Iterator[tuple[Token, int]]:
        text = self.plain
        function = _FUNCTION.match(text, at)
        if function and text.startswith("(", function.end()):  # max(...) is the function even beside a column "max"
            yield _function_token(function)
        for name in (word for word in self.words if self.text.startswith(word, at)):
            end = at + len(name)
            runs_on = len(name) > 2 and re.fullmatch("[A-Za-z]{2}", text[end - 1 : end + 1])  # "sizee" is no size·e
            if not runs_on:
                yield self._variable(name, at, end)
        symbol = symbol_at(text, at)
        if symbol and symbol[0] in self.symbols:
            yield self._variable(self.symbols[symbol[0]], at, symbol[1])
        if function:
            yield _function_token(function)
        if sign := _SIGN.match(text, at):
            kind, value = _FIXED[sign[0]]
            yield Token(kind, at, value), sign.end()
        if symbol and self.variables is None and symbol[0][0] != "e":
            yield self._variable(symbol[0], at, symbol[1])

    def _variable(self, name: str, at: int, end: int) -> tuple[Token, int]:
        index = ROW_INDEX.match(self.plain, end)
        return Token("NAME", at, variable(name)), index.end() if index else end

    def _quoted(self, at: int) -> tuple[list[Token], int]:
        end = self.text.find("`", at + 1)
        if end < 0:
            raise Misread(self.text, at, "A backtick is never closed")
        name = self.text[at + 1 : end]
        if not name or (self.variables is not None and name not in self.variables):
            raise Misread(self.text, at, f"Unknown name “{name[:40]}”", self._known())
        return [Token("NAME", at, variable(name))], end + 1

    def _number(self, digits: str, at: int) -> Token:
        try:
            return Token("NUMBER", at, number(parse_number(digits), digits))
        except InputError:
            advice = "Numbers have at most 80 digits, and sizes between 1e-100 and 1e100."
            raise Misread(self.text, at, "A number is out of range", advice) from None

    def _fraction(self, top: str, bottom: str, at: int) -> list[Token]:
        parts = [[Token("{", at), self._number(part, at), Token("}", at)] for part in (top, bottom)]
        return [Token("frac", at), *parts[0], *parts[1]]

    def _unknown(self, at: int) -> Misread:
        word = _WORD.match(self.plain, at)
        if not word:
            return Misread(self.text, at, f"“{self.text[at]}” cannot be used")
        while at and re.fullmatch(r"[A-Za-z_\\]", self.plain[at - 1]):
            at -= 1
        return Misread(self.text, at, f"Unknown name “{self.text[at : word.end()][:40]}”", self._known())

    def _known(self) -> str:
        if self.variables is None:
            return "A variable is a letter with an optional number, such as t or w0."
        listed = ", ".join(name[:40] for name in self.variables[:12]) + ", …" * (len(self.variables) > 12)
        return f"You can use: {listed}." if listed else "Only numbers can be used here."


def _function_token(match: re.Match[str]) -> tuple[Token, int]:
    base, power = (
        unicodedata.normalize("NFKC", part).strip("_{}") if part else None
        for part in (match["base"], match["power"] or match["raised"])
    )
    function = Function(FUNCTIONS[(match["name"] or "log").lower()], base, power)
    return Token("FUNCTION", match.start(), function), match.end()
