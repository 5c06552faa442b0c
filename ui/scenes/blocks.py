"""What the panel beside the figures can hold."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct


class Tex(Struct, frozen=True):
    """Our own words, with LaTeX between dollar signs. A plain `str` is never parsed, so users' text goes in one."""

    tex: str


Words: TypeAlias = str | Tex


class Text(Struct, tag=True):
    words: Words
    heading: bool = False


class Math(Struct, tag=True):
    r"""Lines of LaTeX. \fx, \fy, \fh, \fe and \fbest colour their argument by concept."""

    lines: Sequence[str]


class Table(Struct, tag=True):
    head: Sequence[Words]
    rows: Sequence[Sequence[Words]]
    foot: Sequence[Sequence[Words]] = ()


class Matrix(Struct):
    name: str
    label: str  # LaTeX
    cells: list[list[str]]
    color: str = "ink"
    factors: tuple[int, int] | None = None  # for a product, where its two factors stand in the row
    working: list[list[str]] = []  # for a product, each entry's sum written out
    flagged: list[tuple[int, int]] = []
    bar: int | None = None  # the column that a vertical bar stands before


class Matrices(Struct, tag=True):
    """Matrices in a row, with LaTeX signs between them."""

    items: Sequence[Matrix | str]
    hint: str = ""


class More(Struct, tag=True):
    """The button that unfolds a derivation's next step."""

    action: str
    label: str


Block: TypeAlias = Text | Math | Table | Matrices | More


def say(words: str) -> Text:
    return Text(Tex(words))


def math(*lines: str) -> Math:
    return Math(lines)


def heading(words: str) -> Text:
    return Text(Tex(words), heading=True)
