"""A scene: everything that the stage shows for one state, and what each gesture does to that state."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal

import numpy as np
from msgspec import Struct

from core import InputError
from core.numbers import Floats, Number, floats, parse_number
from core.tables import read_list
from ui import text
from ui.scenes.axes import Axes
from ui.scenes.blocks import Block, More, Tex, Words
from ui.scenes.figure import Action, Figure, Gesture
from ui.scenes.live import Coordinate, Live
from ui.state import S, change

if TYPE_CHECKING:
    from ui.scenes.report import Report

HIDDEN = "?"


class Readout(Struct):
    name: str
    label: Words
    text: str
    value: str  # at full precision; the entries of a vector are joined by commas
    color: str
    editable: bool
    aside: str


class Slider(Struct):
    name: str
    label: Words
    spoken: str
    text: str
    stops: list[float]
    position: int
    plays: bool


class Button(Struct):
    name: str
    label: str
    key: str | None = None
    pressed: bool | None = None
    enabled: bool = True
    unseen: bool = False  # reached by its key alone


def setting(name: str) -> Action[Any]:
    """The action that stores a handle's one value."""
    return lambda state, gesture: change(state, **{name: gesture.value[0]})


def switching(**settings: Any) -> Action[Any]:
    """The action that stores these settings."""
    return lambda state, _: change(state, **settings)


def guessing(state: S, gesture: Gesture) -> S:
    return change(state, guess=gesture.value)


@dataclass
class Scene(Generic[S]):
    state: S
    settled: S  # the state when the present drag began; windows come from it, so axes stay still
    figures: list[Figure[S]] = field(default_factory=list)
    arrangement: Literal["row", "lead", "trail", "stack", "grid"] = "lead"
    panel: list[Block] = field(default_factory=list)
    share: int = 36  # the panel's percentage of the width
    readouts: list[Readout] = field(default_factory=list)
    sliders: list[Slider] = field(default_factory=list)
    tabs: list[Button] = field(default_factory=list)
    tools: list[Button] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    variables: dict[str, Floats] = field(default_factory=dict)
    grids: dict[str, Any] = field(default_factory=dict)
    actions: dict[str, Action[S]] = field(default_factory=dict)
    facts: dict[str, Callable[[], Any]] = field(default_factory=dict)  # what a lesson's text may quote
    best: Sequence[Number] | None = None  # where the guess glides when the answer is revealed
    prompt: dict[str, str] | None = None  # a question, shown where a lesson's words would be
    can_pin: bool = False
    report: Callable[[], "Report"] | None = None
    descent: Callable[[], dict[str, Any]] | None = None  # the settings that descend the surface in view

    def close(self) -> None:
        """Its functions refer back to it, which would keep its arrays until some later full collection."""
        self.report = self.descent = None
        self.facts.clear()
        self.actions.clear()

    def figure(self, name: str, title: str, description: str, axes: Axes, *, secret: bool = False) -> Figure[S]:
        figure = Figure(name, title, description, axes, self.state.hidden, self.actions)
        if not (secret and self.state.hidden):
            self.figures.append(figure)
        return figure

    def variable(self, name: str, values: Any) -> Live:
        """Numbers that handles may change and marks may follow."""
        self.variables[name] = np.atleast_1d(floats(values))
        return Live("variable", name=name)

    def rider(self, name: str, heights: Any, x: Any, y: Any = None) -> Callable[..., Live]:
        """A function giving the height of a drawn curve, or of a surface indexed [y, x], at a point that moves."""
        self.grids[name] = {"x": x, "y": y, "z": heights}

        def ride(*at: Coordinate) -> Live:
            return Live("ride", at, name)

        return ride

    def offer(self, *, secret: bool = False, **facts: Callable[[], Any]) -> None:
        """Numbers for lessons to quote. Each is worked out only if one does."""
        self.facts |= dict.fromkeys(facts, lambda: HIDDEN) if secret and self.state.hidden else facts

    def fact(self, name: str) -> str:
        value = self.facts[name]()
        if isinstance(value, str):
            return value
        return text.vector(value) if np.size(value) != 1 else text.both(np.ravel(value)[0])

    def readout(
        self,
        name: str,
        label: str | Tex,
        value: Any,
        color: str = "ink",
        *,
        secret: bool = False,
        shown: str | None = None,
        typed: Action[S] | None = None,
    ) -> None:
        """A number, vector or phrase above the figures. `label` is ours; with `typed`, the value can be typed over."""
        self.offer(secret=secret, **{name: lambda: value if shown is None else shown})
        words = self.fact(name)
        numbers: Any = [] if value is None or isinstance(value, str) or words == HIDDEN else np.ravel(value)
        exact = ",".join(repr(number) for number in map(_as_float, numbers) if math.isfinite(number))
        if typed:
            words = ", ".join(map(text.short, numbers)) if shown is None else shown
            self.actions[f"type-{name}"] = _typing(len(numbers), typed)
        label = Tex(label) if isinstance(label, str) else label
        aside = text.approximately(list(numbers)) if shown is None else ""
        self.readouts.append(Readout(name, label, words, exact, color, typed is not None, aside))

    def slider(
        self, name: str, label: str, value: Number, stops: Iterable[float], moved: Action[S], *, plays: bool = False
    ) -> Live:
        """A slider that acts while held, with a field for any value between its stops."""
        values = [float(f"{stop:.6g}") for stop in stops]
        position = int(np.abs(np.subtract(values, float(value))).argmin())
        spoken = label.replace("$", "").replace("\\", "")
        self.facts[name] = lambda: text.short(value)
        self.sliders.append(Slider(name, Tex(label), spoken, text.short(value), values, position, plays))
        self.actions[name] = lambda state, gesture: moved(state, gesture) if len(gesture.value) == 1 else state
        self.actions[f"type-{name}"] = _typing(1, moved)
        return self.variable(name, float(value))

    def views(self, titles: Mapping[str, str]) -> str:
        """Offers these views as tabs, and returns the one to draw."""
        view = self.state.view if self.state.view in titles else next(iter(titles))
        for number, (name, title) in enumerate(titles.items(), 1):
            self.tabs.append(Button(f"view-{name}", title, str(number), pressed=name == view))
            self.actions[f"view-{name}"] = switching(view=name, unfolded=0)
        return view

    def tool(self, name: str, label: str, action: Callable[[S], S], **more: Any) -> None:
        self.tools.append(Button(name, label, **more))
        self.actions[name] = lambda state, _: action(state)

    def options(self, name: str, titles: Mapping[str, str]) -> None:
        """Buttons that choose one value of a setting."""
        for value, title in titles.items():
            self.tools.append(Button(f"{name}-{value}", title, pressed=getattr(self.state, name) == value))
            self.actions[f"{name}-{value}"] = switching(**{name: value}, unfolded=0)

    def add(self, *blocks: Block, secret: bool = False) -> None:
        if not (secret and self.state.hidden):
            self.panel.extend(blocks)

    def unfold(self, steps: Sequence[Sequence[Block]], *, secret: bool = False) -> None:
        """A derivation, as far as the viewer has unfolded it."""
        shown = min(self.state.unfolded + 1, len(steps))
        self.add(*(block for step in steps[:shown] for block in step), secret=secret)
        if shown < len(steps) and not (secret and self.state.hidden):
            self.add(More("unfold", f"Next step ({shown + 1} of {len(steps)})"))
            self.tool(
                "unfold", "Unfold the next step", lambda state: change(state, unfolded=shown), key="n", unseen=True
            )


def _as_float(number: Number) -> float:
    try:
        return float(number) + 0.0
    except OverflowError:
        return math.inf


def _typing(size: int, action: Action[S]) -> Action[S]:
    def read(state: S, gesture: Gesture) -> S:
        values = (parse_number(gesture.text),) if size == 1 else read_list(gesture.text)
        if size and len(values) != size:
            raise InputError(f"Type {size} numbers, separated by commas; that was {len(values)}.")
        return action(state, Gesture(values))

    return read
