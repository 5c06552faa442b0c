"""Each page's one state. It alone drives the controls, the scene, the link, lessons, undo and reset.

Names and defaults are the link format (docs/links.md): a link holds only what differs from them, so changing one
needs a new format version.
"""

import re
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from core import InputError
from core.numbers import parse_number

MOST_TYPED = 1000
MOST_TYPED_COLUMNS = 20
MOST_PINS = 4

Name = Annotated[str, Meta(max_length=300)]
Names = Annotated[tuple[Name, ...], Meta(max_length=500)]
FormulaText = Annotated[str, Meta(max_length=1000)]
Vector = Annotated[tuple[Fraction, ...], Meta(max_length=MOST_TYPED)]
Short = Annotated[tuple[Fraction, ...], Meta(min_length=2, max_length=3)]
Row = Annotated[int, Meta(ge=0, le=1_000_000)]
Edit = tuple[Row, Name, Fraction | None]
Size = Annotated[int, Meta(ge=1, le=5)]
Camera = tuple[Name, Annotated[tuple[Annotated[float, Meta(ge=-1e6, le=1e6)], ...], Meta(max_length=10)]]


class Generator(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    n: Annotated[int, Meta(ge=1, le=500_000)] = 40
    slope: Fraction = Fraction(2)
    noise: Fraction = Fraction(3)
    outliers: Annotated[int, Meta(ge=0, le=500_000)] = 0
    correlation: Fraction | None = None
    overlap: Fraction = Fraction(0)
    seed: Annotated[int, Meta(ge=0, le=2**31)] = 1


class State(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    view: str = ""

    data: Name = "study"  # a dataset's name, or "typed", "generated" or "private"
    typed: Annotated[tuple[tuple[Name, Vector], ...], Meta(max_length=MOST_TYPED_COLUMNS)] = ()
    generator: Generator = Generator()
    file: Name = ""  # the fingerprint of a private table
    edits: Annotated[tuple[Edit, ...], Meta(max_length=2000)] = ()
    removed: Annotated[tuple[Row, ...], Meta(max_length=2000)] = ()
    x: Name = ""  # empty for the dataset's own choice
    y: Name = ""

    loss: Literal["squared", "absolute", "lp", "infinity", "zero_one", "huber", "pinball", "log", "custom"] = "squared"
    parameter: Fraction | None = None
    loss_formula: FormulaText = "(y - h)^4"

    guess: Vector = ()  # empty for a poor guess that suits the data
    hidden: bool = False
    unfolded: Annotated[int, Meta(ge=0, le=100)] = 0
    pins: Annotated[tuple[Annotated[str, Meta(max_length=100_000)], ...], Meta(max_length=MOST_PINS)] = ()
    cameras: Annotated[tuple[Camera, ...], Meta(max_length=30)] = ()
    decimals: Annotated[int, Meta(ge=2, le=10)] = 2

    present: bool = False
    lesson: Name = ""
    step: Annotated[int, Meta(ge=1, le=100)] = 1
    all_controls: bool = False


class LossesState(State, frozen=True, kw_only=True):
    view: Literal["risk", "terms", "slope", "compare", "powers", "norms"] = "risk"
    data: Name = "five-numbers"
    row_weights: Name = ""
    y_scale: Fraction = Fraction(1)
    y_shift: Fraction = Fraction(0)
    compare: Names = ("squared", "absolute")
    power: Fraction = Fraction(2)
    # Values that the number line must include, to leave room for a drag.
    reach: Annotated[tuple[Fraction, ...], Meta(max_length=2)] = ()


class RegressionState(State, frozen=True, kw_only=True):
    view: Literal["bowl", "compare", "slices", "residuals", "formulas", "vectors"] = "bowl"
    model: Literal["line", "constant", "origin", "fixed"] = "line"
    intercept: Fraction = Fraction(0)
    residuals: Literal["sticks", "squares", "none"] = "sticks"
    units: Literal["original", "centred", "standard"] = "original"
    axes: Literal["auto", "plain", "pivot"] = "auto"
    x_scale: Fraction = Fraction(1)
    x_shift: Fraction = Fraction(0)
    y_scale: Fraction = Fraction(1)
    y_shift: Fraction = Fraction(0)
    compare: Names = ("squared", "absolute")
    probe: Fraction | None = None
    derivation: Literal["summary", "slope", "risk"] = "summary"


class DesignState(State, frozen=True, kw_only=True):
    """What the pages with a design matrix share."""

    usual_features: ClassVar[int] = 1

    features: Names | None = None  # None for the dataset's own choice
    ones: bool = True
    derivation: Literal["numbers", "elimination", "orthogonality", "calculus"] = "numbers"
    along: Fraction = Fraction(0)
    ridge: Fraction | None = None
    free_intercept: bool = True


def _whole(*values: int) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, values))


class ProjectionState(DesignState, frozen=True, kw_only=True):
    view: Literal["span", "linked", "equations", "shapes", "solutions", "inverse", "ridge", "conditioning"] = "span"
    data: Name = "three-points"
    source: Literal["vectors", "data"] = "vectors"
    vectors: Annotated[tuple[Short, ...], Meta(min_length=1, max_length=3)] = (_whole(3, 0, 1), _whole(0, 3, 1))
    target: Short = _whole(2, 2, 6)
    shapes: tuple[Size, Size, Size, Size] = (2, 3, 3, 2)
    angle: Fraction = Fraction(60)


class MultipleState(DesignState, frozen=True, kw_only=True):
    usual_features: ClassVar[int] = 2

    view: Literal["fit", "design", "vectors", "equations", "solutions", "inverse", "ridge"] = "fit"
    data: Name = "commute"
    degree: Annotated[int, Meta(ge=1, le=10)] = 1
    products: bool = False
    drop_first: bool = True
    formulas: Annotated[tuple[FormulaText, ...], Meta(max_length=20)] = ()
    target_formula: FormulaText = ""
    held: Annotated[tuple[tuple[Name, Name], ...], Meta(max_length=500)] = ()


class DescentState(State, frozen=True, kw_only=True):
    view: Literal["path", "steps", "convexity"] = "path"
    objective: Literal["formula", "constant", "line"] = "formula"
    formula: FormulaText = "5t^4 - t^3 - 5t^2 + 2t - 9"
    standardise: bool = False
    rate: Fraction | None = None
    steps: Annotated[int, Meta(ge=1, le=2000)] = 30
    at: Annotated[int, Meta(ge=0, le=2000)] | None = None
    chord: Vector = ()


class PracticeState(State, frozen=True, kw_only=True):
    view: Literal["minimizer", "line", "projection", "equations", "descent"] = "minimizer"
    seed: Annotated[int, Meta(ge=0, le=999_999)] = 1
    hidden: bool = True
    checked: bool = False


PAGES: dict[str, type[State]] = {
    "losses": LossesState,
    "regression": RegressionState,
    "projection": ProjectionState,
    "multiple-regression": MultipleState,
    "descent": DescentState,
    "practice": PracticeState,
}
SOURCE_FIELDS = ("data", "typed", "generator", "file")
DATA_FIELDS = (*SOURCE_FIELDS, "edits", "removed", "x", "y")
LOSS_FIELDS = ("loss", "parameter", "loss_formula")
# Settings that name columns or are in the data's units, and so mean nothing for other data.
_TIED_TO_DATA = (
    *("guess", "row_weights", "features", "formulas", "target_formula", "held", "probe", "ridge", "along"),
    *("x_scale", "x_shift", "y_scale", "y_shift", "rate", "chord", "reach"),
)
# What a reset keeps.
_THE_PROBLEM = (
    *("view", "data", "typed", "generator", "file", "x", "y", "features", "source", "objective", "formula", "seed"),
    *("loss_formula", "present", "decimals"),
)
# Patterns in msgspec's complaints, and what to say instead.
_PLAIN_WORDS = {
    r" - at `\$\.?(.*)`": r" (at \1)",
    r"^Expected (`.*?`)(, got `.*?`)?": r"It must be \1",
    r"^Invalid enum value (.*)": r"\1 is not one of its choices",
    r"`int.*?`": "a whole number",
    r"`float`": "a number",
    r"`bool`": "true or false",
    r"`str`": "text",
    r"`array.*?`": "a list",
    r"(of length )?<= (\d+)": r"\1no more than \2",
    r"(of length )?>= (\d+)": r"\1no less than \2",
}

S = TypeVar("S", bound=State)


def page_of(state: State) -> str:
    return next(page for page, kind in PAGES.items() if type(state) is kind)


@cache
def fields(kind: type[State]) -> dict[str, msgspec.structs.FieldInfo]:
    return {info.name: info for info in msgspec.structs.fields(kind)}


def as_fraction(value: Any) -> Fraction:
    """A number from the browser, a link or a lesson. A float means the decimal that prints as it."""
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**38:
        return value
    return parse_number(repr(float(value)) if isinstance(value, float | Fraction) else str(value))


def _plainly(complaint: str) -> str:
    """A validation error in a student's words."""
    for pattern, words in _PLAIN_WORDS.items():
        complaint = re.sub(pattern, words, complaint)
    return complaint.rstrip(".") + "."


def change(state: S, /, **changes: Any) -> S:
    """The state with some settings changed, each checked against its type and limits."""
    known = fields(type(state))
    for name, value in changes.items():
        if name not in known:
            raise InputError(f"There is no setting called “{name[:40]}” on this page.")
        try:
            changes[name] = msgspec.convert(value, known[name].type, strict=False, dec_hook=lambda _, v: as_fraction(v))
        except msgspec.ValidationError as error:
            raise InputError(f"The setting “{name}” cannot take that value. {_plainly(str(error)[:200])}") from None
    return msgspec.structs.replace(state, **changes)


def uses_data(state: State) -> bool:
    """Two pages can do without: on typed vectors, or on a typed function."""
    return getattr(state, "source", "") != "vectors" and getattr(state, "objective", "") != "formula"


def with_data(state: S, /, **changes: Any) -> S:
    """The state on other data: whatever belonged to the old data starts afresh."""
    known = fields(type(state))
    fresh = {name: known[name].default for name in (*DATA_FIELDS, *_TIED_TO_DATA) if name in known}
    if "source" in known:
        fresh["source"] = "data"
    if getattr(state, "objective", "") == "formula":
        fresh["objective"] = "line"
    return change(msgspec.structs.replace(state, **fresh), **changes)


def reset(state: S) -> S:
    """The page as it opens, but still on the same problem."""
    known = fields(type(state))
    return type(state)(**{name: getattr(state, name) for name in _THE_PROBLEM if name in known})
