"""The Plotly axes that show windows. Colours are named "@concept" and filled in by the browser."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.numbers import Floats, floats
from ui import text
from ui.scenes.windows import Window


@dataclass(frozen=True)
class Ruler:
    """The words along a 3D axis, which the SVG layer writes."""

    title: str
    range: tuple[float, float]
    ticks: list[tuple[float, str]]


@dataclass(frozen=True)
class Axes:
    layout: dict[str, Any]
    camera: tuple[float, ...]  # as in ui/stage/web/plot.js
    origin: tuple[float, ...] = ()
    square: bool = False
    extent: tuple[float, float] = (1, 1)  # the room that a 3D box needs on screen, across and up
    rulers: Sequence[Ruler] = ()

    def shifted(self, *coordinates: Any) -> dict[str, Floats]:
        """Coordinates for a 3D trace. WebGL keeps 7 digits, so an axis far from 0 is drawn from its own origin."""
        return {name: floats(values) - at for name, values, at in zip("xyz", coordinates, self.origin, strict=True)}


_CLEAR = "rgba(0,0,0,0)"
_COMMON = {"paper_bgcolor": _CLEAR, "plot_bgcolor": _CLEAR, "showlegend": False}
# The SVG layer writes the words of a 3D axis.
_WORDLESS = {"title": {"text": ""}, "ticktext": [""] * 12} | dict.fromkeys(
    ("showticklabels", "showbackground", "showspikes", "zeroline"), False
)


def _shortened(title: str) -> str:
    return title if len(title) <= 60 else title[:59] + "…"


def _axis(window: Window) -> dict[str, Any]:
    if not 0 < window.width < math.inf:
        raise OverflowError("floats cannot tell the two ends of this axis apart")
    return {"range": list(window), "type": "linear", "gridcolor": "@grid"}


def _flat_axis(title: str, window: Window) -> dict[str, Any]:
    far = max(abs(window.low), abs(window.high))
    return _axis(window) | {
        "title": {"text": text.for_plotly(_shortened(title)), "font": {"color": "@ink"}, "standoff": 6},
        "exponentformat": "none" if 1e-4 < far < (1e15 if window.width < far / 1000 else 1e6) else "e",
        "zerolinecolor": "@muted",
        "showline": True,
        "linecolor": "@muted",
        "ticks": "outside",
        "ticklen": 3,
    }


def flat(x_title: str, x: Window, y_title: str, y: Window, *, square: bool = False, **more: dict[str, Any]) -> Axes:
    """2D axes. With `square`, a unit is as long across as up. `more` adds to Plotly's `xaxis` or `yaxis`."""
    axes = {"xaxis": _flat_axis(x_title, x), "yaxis": _flat_axis(y_title, y)}
    axes = {name: axis | more.get(name, {}) for name, axis in axes.items()}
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
    scene: dict[str, Any] = {"aspectmode": "manual"}
    origin, rulers = [], []
    for name, title, window in zip("xyz", map(_shortened, titles), windows, strict=True):
        start = window.round_at(0) if abs(window.at(0.5)) > 1000 * window.width else 0.0
        drawn = Window(window.low - start, window.high - start)
        scene[f"{name}axis"] = _axis(drawn) | _WORDLESS | {"tickvals": (ticks := drawn.ticks(5)), "visible": not bare}
        shown = f"{title} {'−' if start > 0 else '+'} {abs(start):.15g}" if start else title
        origin.append(start)
        rulers.append(Ruler(shown, window, [(start + tick, _tick_text(tick)) for tick in ticks]))
    widths = floats([window.width for window in windows])
    sides = 2.2 * widths / np.linalg.norm(widths) if equal else floats([1.35, 1.35, 1.05])
    scene["aspectratio"] = dict(zip("xyz", sides.tolist(), strict=True))
    layout = {**_COMMON, "scene": scene, "margin": dict.fromkeys("lrtb", 0)}
    return Axes(
        layout, camera, tuple(origin), extent=_extent(sides, floats(camera[:3]), bare), rulers=[] if bare else rulers
    )


def _tick_text(tick: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{tick:.6g}").replace("-", "−")


def _extent(sides: Floats, eye: Floats, bare: bool) -> tuple[float, float]:
    """The box as it is seen from `eye`, with a margin for its labels and for turning."""
    right = np.cross([0, 0, 1], eye)
    across, up = (float(np.abs(axis) @ sides / np.linalg.norm(axis)) for axis in (right, np.cross(eye, right)))
    return (across + 0.05, max(up, 1.25) + 0.1) if bare else (across + 0.55, max(up, 1.6) + 0.27)
