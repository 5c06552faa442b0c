"""Windows, and the Plotly axes that show them. Colours are named "@concept" and filled in by the browser."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.numbers import Floats, floats
from ui import text


def nice(size: float) -> float:
    """The largest of 1, 2, 5, 10, 20, … (or 0.5, 0.2, …) that does not exceed `size`."""
    exponent = math.floor(math.log10(max(size, 1e-290)) + 1e-9)
    return max(step for lead in (1, 2, 5) if (step := float(f"{lead}e{exponent}")) <= size * (1 + 1e-8) or lead == 1)


def rounded(value: float, step: float) -> float:
    """The nearest multiple of `step`, as the short decimal that it is."""
    return float(f"{round(value / step) * step:.15g}")


class Window(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def step(self) -> float:
        """About a pixel, and a round number, so that dragged values stay short."""
        return nice(self.width / 250)

    def at(self, fraction: float) -> float:
        return self.low + fraction * self.width

    def round_at(self, fraction: float) -> float:
        return rounded(self.at(fraction), nice(self.width / 12))

    def grid(self, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)

    def ticks(self, most: int = 6) -> list[float]:
        step = nice(2.5 * self.width / most)
        return [rounded(k * step, step) for k in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def around(*values: Any, pad: float = 0.08) -> Window:
    """A window that holds every finite value with a margin, rounded so that small changes leave it alone."""
    numbers = np.concatenate([np.ravel(floats(part)) for part in values])
    numbers = np.clip(numbers[np.isfinite(numbers)], -1e290, 1e290)
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    if high - low <= 1e-13 * max(abs(low), abs(high)):
        half = max(abs(low) / 2, 1e-280) if low else 1.0
        low, high = low - half, high + half
    margin, step = pad * (high - low), nice((high - low) / 10)
    return Window(math.floor((low - margin) / step) * step, math.ceil((high + margin) / step) * step)


@dataclass(frozen=True)
class Axes:
    layout: dict[str, Any]
    camera: tuple[float, ...]  # as in ui/stage/web/plot.js
    origin: tuple[float, ...] = ()
    square: bool = False
    extent: tuple[float, float] = (1, 1)  # the room that a 3D box needs on screen, across and up

    def shifted(self, *coordinates: Any) -> dict[str, Floats]:
        """Coordinates for a 3D trace. WebGL keeps 7 digits, so an axis far from 0 is drawn from its own origin."""
        return {name: floats(values) - at for name, values, at in zip("xyz", coordinates, self.origin, strict=True)}


_CLEAR = "rgba(0,0,0,0)"
_COMMON = {"paper_bgcolor": _CLEAR, "plot_bgcolor": _CLEAR, "showlegend": False}


def _axis(title: str, window: Window) -> dict[str, Any]:
    if not 0 < window.width < math.inf:
        raise OverflowError("floats cannot tell the two ends of this axis apart")
    far = max(abs(window.low), abs(window.high))
    return {
        "title": {"text": text.for_plotly(title if len(title) <= 60 else title[:59] + "…"), "font": {"color": "@ink"}},
        "range": list(window),
        "type": "linear",
        "gridcolor": "@grid",
        "zerolinecolor": "@muted",
        "exponentformat": "none" if 1e-4 < far < (1e15 if window.width < far / 1000 else 1e6) else "e",
    }


def flat(x_title: str, x: Window, y_title: str, y: Window, *, square: bool = False, **more: dict[str, Any]) -> Axes:
    """2D axes. With `square`, a unit is as long across as up. `more` adds to Plotly's `xaxis` or `yaxis`."""
    axes = {"xaxis": _axis(x_title, x), "yaxis": _axis(y_title, y)}
    for name, axis in axes.items():
        axis["title"]["standoff"] = 6
        axis |= {"showline": True, "linecolor": "@muted", "ticks": "outside", "ticklen": 3} | more.get(name, {})
    widest = max(len(f"{tick:.12g}") for tick in y.ticks() or [0])
    margin = {"l": 34 + 7.5 * min(max(widest, 3), 14), "r": 10, "t": 6, "b": 44}
    return Axes({**_COMMON, **axes, "margin": margin, "hovermode": False}, (0, 1, 0, 1), square=square)


def aligned(figures: Sequence[Axes]) -> None:
    """Gives stacked figures one left margin, so that their x axes line up."""
    widest = max(axes.layout["margin"]["l"] for axes in figures)
    for axes in figures:
        axes.layout["margin"]["l"] = widest


def looking(eye: Any) -> tuple[float, ...]:
    """The camera that looks at the middle of the box from the direction `eye`, with z up."""
    x, y, z = 2.5 * floats(eye) / np.linalg.norm(floats(eye))
    if math.hypot(x, y) < 0.004:  # straight down, "up" would have no meaning
        x, y = 0.0, -0.004
    return (*np.round([x, y, z], 4).tolist(), 0, 0, 0, 0, 0, 1, 1)


def space(
    titles: Sequence[str],
    windows: Sequence[Window],
    camera: tuple[float, ...],
    *,
    equal: bool = False,
    bare: bool = False,
) -> Axes:
    """3D axes. With `equal`, a unit is equally long on all three, so that angles are true. `bare` hides them."""
    scene: dict[str, Any] = {"aspectmode": "manual", "dragmode": "turntable"}
    origin = []
    for name, title, window in zip("xyz", titles, windows, strict=True):
        far = abs(window.at(0.5)) > 1000 * window.width
        origin.append(window.round_at(0) if far else 0.0)
        shown = f"{title} {'−' if origin[-1] > 0 else '+'} {abs(origin[-1]):.15g}" if far else title
        axis = _axis(shown, Window(window.low - origin[-1], window.high - origin[-1]))
        plain = {"showbackground": False, "showspikes": False, "zeroline": False, "nticks": 5, "tickangle": 0}
        scene[f"{name}axis"] = axis | plain | {"visible": not bare}
    widths = floats([window.width for window in windows])
    sides = 2.2 * widths / np.linalg.norm(widths) if equal else floats([1.35, 1.35, 1.05])
    scene["aspectratio"] = dict(zip("xyz", sides.tolist(), strict=True))
    layout = {**_COMMON, "scene": scene, "margin": dict.fromkeys("lrtb", 0)}
    return Axes(layout, camera, tuple(origin), extent=_extent(sides, floats(camera[:3]), bare))


def _extent(sides: Floats, eye: Floats, bare: bool) -> tuple[float, float]:
    """The box as it is seen from `eye`, with a margin for its labels and for turning."""
    right = np.cross([0, 0, 1], eye)
    across, up = (float(np.abs(axis) @ sides / np.linalg.norm(axis)) for axis in (right, np.cross(eye, right)))
    return (across + 0.05, max(up, 1.25) + 0.1) if bare else (across + 0.55, max(up, 1.6) + 0.27)
