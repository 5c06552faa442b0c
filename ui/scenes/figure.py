"""A figure: axes and traces for Plotly, with the marks and handles that the SVG layer draws over them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple

from msgspec import Struct

from ui.scenes.axes import Axes
from ui.scenes.live import Coordinate, Live
from ui.state import S

Kind = Literal["line", "area", "dots", "rings", "segments", "squares", "arrows", "label"]
Point = Sequence[Coordinate]
_SIZES: dict[Kind, float] = {"dots": 5.5, "rings": 6, "segments": 1.5, "squares": 1, "area": 1, "arrows": 3}


class Gesture(NamedTuple):
    """What the viewer did to a handle, field or button."""

    value: tuple[Fraction, ...] = ()
    row: int = 0
    text: str = ""


Action = Callable[[S, Gesture], S]


class Mark(Struct, omit_defaults=True):
    name: str
    kind: Kind
    at: Point
    color: str
    size: float
    opacity: float
    to: Point | None = None  # the far ends of segments, squares and arrows
    dashed: bool = False
    label: str = ""
    anchor: Point | None = None  # the label stands by the last of these points that is in view
    side: tuple[int, int] | None = None  # where the label would rather stand, as (right, down)
    count: Live | None = None  # draw only this many points
    within: Sequence[tuple[float, float]] | None = None  # a 3D mark is cut off outside these ranges
    grab: str = ""  # the handle that a press on this line takes hold of


class Handle(Struct, omit_defaults=True):
    name: str
    label: str
    slots: list[tuple[str, int | None]]
    moves: Sequence[Sequence[float]]  # one step in each direction, as a change of every slot
    at: Point
    color: str
    stride: int  # steps for one key press
    track: Point | None = None  # what follows the pointer, where `at` rides a curve or surface
    bounds: tuple[float, float] | None = None
    hollow: bool = False
    rows: Any = None  # for a handle on every data point, their row ids
    removable: bool = False


@dataclass
class Figure(Generic[S]):
    name: str
    title: str
    description: str
    axes: Axes
    hidden: bool
    actions: dict[str, Action[S]]
    traces: list[Any] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    handles: dict[str, Handle] = field(default_factory=dict)
    adds: str = ""  # the action for a double click

    def mark(
        self,
        name: str,
        kind: Kind,
        at: Point,
        color: str,
        *,
        size: float | None = None,
        opacity: float = 1,
        secret: bool = False,
        **more: Any,
    ) -> None:
        """Draws a mark. A `secret` one gives the answer away, so it is not sent while the answer is hidden."""
        if not (secret and self.hidden):
            size = _SIZES.get(kind, 2.5) if size is None else size
            self.marks[name] = Mark(name, kind, at, color, size, opacity, **more)

    def handle(
        self,
        name: str,
        label: str,
        slots: Sequence[Live],
        moves: Sequence[Sequence[float]],
        at: Point,
        moved: Action[S],
        *,
        color: str = "h",
        stride: int = 5,
        **more: Any,
    ) -> None:
        """Adds a handle that changes `slots`. `moved` is given their new values."""
        where = [(slot.name, slot.index) for slot in slots]
        self.handles[name] = Handle(name, label, where, moves, at, color, stride, **more)
        self.actions[name] = _expecting(len(slots), moved)

    def on_double_click(self, action: Action[S]) -> None:
        self.adds = f"add-at-{self.name}"
        self.actions[self.adds] = _expecting(2, action)


def _expecting(size: int, action: Action[S]) -> Action[S]:
    """A gesture that was meant for an earlier scene may carry the wrong number of values."""
    return lambda state, gesture: action(state, gesture) if len(gesture.value) == size else state
