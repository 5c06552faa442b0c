"""A function of two variables, as a 3D surface and as a contour map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import contourpy
import numpy as np

from core.numbers import Floats
from ui.scenes.axes import Axes, flat, looking, space
from ui.scenes.figure import Figure
from ui.scenes.live import Coordinate, Live, packed, plus, times
from ui.scenes.scene import Scene
from ui.scenes.windows import Window

_LEVELS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15]) / 6
EVEN = slice(8, -8)  # the evenly spaced middle of a grid's lines


def ticks_around(centre: float, half: float, far: float, count: int = 31) -> Floats:
    """Grid lines that are close together within `half` of the centre, and thin out as far as `far`."""
    outer = np.geomspace(half, max(far, 1.2 * half), 1 + EVEN.start)[1:]
    return centre + np.concatenate([-outer[::-1], np.linspace(-half, half, count), outer])


@dataclass(frozen=True)
class Plan:
    """Where a relief is drawn. It stays the same during a drag."""

    titles: tuple[str, str, str]
    windows: tuple[Window, Window, Window]
    floor: float  # the lowest height, from which contour levels are counted
    shear: float = 0.0  # the grid's u is drawn at u - shear·v, so that the grid can lie along a slanted trough
    growth: float = 2.0  # heights grow about as this power of distance
    square: bool = False
    eye: tuple[float, float, float] | None = None

    @cached_property
    def space(self) -> Axes:
        # Across the trough, which shows its lowest point.
        eye = self.eye or (-1.0 if self.shear >= 0 else 1.0, -1.25, 0.8)
        return space(self.titles, self.windows, looking(eye))

    @cached_property
    def flat(self) -> Axes:
        return flat(self.titles[0], self.windows[0], self.titles[1], self.windows[1], square=self.square)


@dataclass(frozen=True, eq=False)
class Relief:
    plan: Plan
    u: Floats
    v: Floats
    z: Floats  # indexed [v, u]

    @cached_property
    def mesh(self) -> tuple[Floats, Floats]:
        u, v = np.meshgrid(self.u, self.v)
        return u - self.plan.shear * v, v

    @cached_property
    def trace(self) -> dict[str, Any]:
        floor, heights = self.plan.floor, self.plan.windows[2]
        # Plotly cuts the surface at the box. Heights far above it would only cost precision.
        # Only the evenly spaced part is sent: Plotly cuts the first uneven grid so finely that it takes a second.
        whole = (*self.mesh, np.clip(self.z, heights.at(-30), heights.at(30)))
        at = self.plan.space.shifted(*(values[EVEN, EVEN] for values in whole))
        low, top = floor - self.plan.space.origin[2], heights.high - self.plan.space.origin[2]
        rings = {
            "show": True,
            "start": low + (top - low) / 8,
            "end": top,
            "size": (top - low) / 8,
            "color": "@paper",
            "width": 1,
        }
        return {
            "type": "surface",
            "x": packed(at["x"] if self.plan.shear else at["x"][0], self.plan.windows[0].width),
            "y": packed(at["y"][:, 0]),
            "z": packed(at["z"], heights.width),
            "colorscale": [[0, "@low"], [1, "@high"]],
            "cmin": low,
            "cmax": top,
            "showscale": False,
            "hoverinfo": "skip",
            "lighting": {"ambient": 0.85, "diffuse": 0.35, "specular": 0},
            "contours": {"x": {"highlight": False}, "y": {"highlight": False}, "z": rings | {"highlight": False}},
        }

    @cached_property
    def contours(self) -> list[tuple[Any, Any]]:
        """For each level, the outline of where the function is lower."""
        floor, top = self.plan.floor, self.plan.windows[2].high
        across, up, _ = self.plan.windows
        heights = np.clip(self.z, -1e300, 1e300)
        generator = contourpy.contour_generator(*self.mesh, heights, fill_type="ChunkCombinedOffset")
        outlines = []
        for level in floor + (top - floor) * _LEVELS**self.plan.growth:
            found: Any = generator.filled(-np.inf, level)
            (points,), (offsets,) = found
            if points is not None:
                rings = np.insert(points, offsets[1:-1].astype(int), np.nan, axis=0)
                outlines.append((packed(rings[:, 0], across.width), packed(rings[:, 1], up.width)))
        return outlines

    @cached_property
    def _grid(self) -> tuple[Any, Any, Any]:
        return packed(self.z, self.plan.windows[2].width), packed(self.u), packed(self.v)

    def rider(self, scene: Scene[Any]) -> Callable[[Coordinate, Coordinate], Live]:
        """The height above a point of the map, for marks that ride the surface."""
        ride = scene.rider("relief", *self._grid)
        return lambda x, y: ride(plus(x, times(y, self.plan.shear)), y)

    def surface(self, scene: Scene[Any], title: str, *, secret: bool = False) -> Figure[Any]:
        first, second, height = self.plan.titles
        figure = scene.figure(
            "surface", title, f"A 3D surface of {height} over {first} and {second}.", self.plan.space, secret=secret
        )
        figure.traces = [self.trace]
        return figure

    def contour_map(self, scene: Scene[Any], title: str, *, secret: bool = False) -> Figure[Any]:
        first, second, height = self.plan.titles
        description = f"A contour map of {height} over {first} and {second}. Stronger shading is lower."
        figure = scene.figure("contours", title, description, self.plan.flat, secret=secret)
        for k, outline in enumerate(self.contours):
            figure.mark(f"level-{k}", "area", outline, "x", opacity=0.055)
        return figure
