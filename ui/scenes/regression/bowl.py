"""The risk of every line: a surface with its contour map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core import risk_surface
from core.losses import Loss
from core.numbers import Floats, floats
from ui.scenes import loss_choice
from ui.scenes.figure import Figure
from ui.scenes.regression import curve
from ui.scenes.regression.framing import ZOOM, level_of, lowest_weights, reach_for
from ui.scenes.regression.problem import Points, all_best
from ui.scenes.regression.trial import Trial
from ui.scenes.relief import EVEN, Plan, Relief, ticks_around
from ui.scenes.scene import guessing
from ui.scenes.windows import Window
from ui.workspace import remembered

_SLANTED = 3  # when the mean of x is more standard deviations than this from 0, (w0, w1) shows only a thin trough


@dataclass(frozen=True, eq=False)
class Grid:
    """Lines, named by their height at the pivot and their slope. In these terms the bowl is round on any data."""

    pivot: float
    heights: Floats
    slopes: Floats
    reach: float


@remembered
def _grid(points: Points, loss: Loss, reach: float) -> Grid:
    w0, w1 = lowest_weights(points, loss).mean(axis=0)
    pivot, half = points.pivot, reach / points.x_spread
    far = reach + 3 * abs(pivot) * half + 2 * reach
    return Grid(pivot, ticks_around(w0 + pivot * w1, reach, far, 61), ticks_around(w1, half, 2.5 * half), reach)


@remembered
def _heights(points: Points, loss: Loss, grid: Grid) -> Floats:
    return risk_surface(floats(points.x) - grid.pivot, floats(points.y), loss.drawable(), grid.heights, grid.slopes)


@remembered
def _rim(points: Points, loss: Loss, grid: Grid) -> tuple[float, float]:
    """The lowest risk, and the highest level whose contour closes inside the window."""
    inner = _heights(points, loss, grid)[EVEN, EVEN]
    if not np.isfinite(inner).any():
        return 0.0, 1.0
    inner = np.where(np.isfinite(inner), inner, np.nan)
    floor, top = float(np.nanmin(inner)), float(np.nanmax(inner))
    sides, ends = inner[:, [0, -1]], inner[[0, -1]]
    for edge in (np.append(sides, ends), sides):  # a valley closes in one direction only
        level = float(np.min(edge, initial=top, where=~np.isnan(edge)))
        if level - floor > 1e-3 * (top - floor):
            return floor, level
    return floor, top if top > floor else floor + (abs(floor) or 1)


@remembered
def _relief(points: Points, loss: Loss, grid: Grid, plan: Plan) -> Relief:
    return Relief(plan, grid.heights, grid.slopes, _heights(points, loss, grid))


def _heights_window(floor: float, top: float, wanted: float) -> Window:
    if top < wanted < np.inf:
        top = floor + (top - floor) * ZOOM ** np.ceil(np.log((wanted - floor) / (top - floor)) / np.log(ZOOM))
    return Window(min(0.0, floor) if floor < 3 * (top - floor) else floor - 0.1 * (top - floor), float(top))


@dataclass(frozen=True)
class Bowl:
    relief: Relief
    lean: float  # the first axis shows w0 + lean·w1

    def place(self, w0: Any, w1: Any) -> tuple[Any, Any]:
        return (w0 + w1 * self.lean if self.lean else w0), w1


def bowl_of(now: Trial, axes: str = "auto", *, square: bool = False) -> Bowl:
    settled, loss = now.settled, now.loss
    lowest = lowest_weights(settled, loss)
    w0, w1 = centre = lowest.mean(axis=0)
    d0, d1 = np.vstack([now.settled_guess - centre, 1.8 * (lowest - centre)]).T
    pivot, run = settled.pivot, settled.x_spread
    grid = _grid(settled, loss, reach_for(settled, float(np.hypot(d0 + pivot * d1, d1 * run).max())))
    level = level_of(now, settled, now.settled_guess)
    # A lopsided bowl closes lower on one side, so it may need more room to hold the guess under its rim.
    for _ in range(3 if loss.convex else 0):
        if _rim(settled, loss, grid)[1] < level:
            grid = _grid(settled, loss, ZOOM * grid.reach)
    lean = pivot if axes == "pivot" or (axes == "auto" and abs(pivot) > _SLANTED * run) else 0.0
    shear = pivot - lean
    half0, half1 = 1.05 * grid.reach * float(np.hypot(1, shear / run)), 1.05 * grid.reach / run
    floor, top = _rim(settled, loss, grid)
    # A faceted bowl has corners that reach further than an ellipse would.
    rows, columns = np.nonzero(_heights(settled, loss, grid)[EVEN, EVEN] <= top)
    offsets = grid.heights[EVEN][columns] - shear * grid.slopes[EVEN][rows] - w0 - lean * w1
    half0 = float(np.abs(offsets).max(initial=half0))
    windows = (
        Window(w0 + lean * w1 - half0, w0 + lean * w1 + half0),
        Window(w1 - half1, w1 + half1),
        _heights_window(floor, top, level),
    )
    first = f"w₀ {'+' if lean > 0 else '−'} {abs(lean):.15g} w₁" if lean else "intercept w₀"
    smooth = loss.name in ("squared", "custom") or (loss.name == "lp" and not loss.drawable().rooted)
    titles = first, "slope w₁", loss_choice.axis_title(loss.drawable())
    plan = Plan(titles, windows, floor, shear, 2 if smooth else 1.4, square)
    if lean and not now.scene.state.hidden:
        now.scene.notes.append(
            f"The first axis is the line’s height at x = {lean:.15g}: with x so far from 0, "
            "w₀ itself would flatten the bowl to a thin trough."
        )
    return Bowl(_relief(now.points, loss, grid, plan), lean)


def mark_best(now: Trial, bowl: Bowl, figure: Figure[Any]) -> None:
    best = now.best
    in_3d = figure.name == "surface"

    def at(weights: Any) -> tuple[Any, ...]:
        weights = floats(weights).reshape(-1, 2)
        place = bowl.place(weights[:, 0], weights[:, 1])
        return (*place, [level_of(now, now.points, row) for row in weights]) if in_3d else place

    if best.others:
        figure.mark("local-minima", "rings", at(best.others[:8]), "best", label="local minimum", secret=True)
    if best.weights is None:
        return
    corners = all_best(now.points, now.loss)
    if len(corners) > 1:
        if in_3d:  # the layer is not cut at the box, so a valley without end must be
            cut = np.clip(corners[:, 1], *bowl.relief.plan.windows[1])
            corners = np.column_stack([corners[:, 0] + now.points.pivot * (corners[:, 1] - cut), cut])
        figure.mark("best-set", "area", at([*corners, corners[0]]), "best", size=5, opacity=0.45, secret=True)
    label = "w*" if len(corners) == 1 else "every w* here"
    figure.mark("best", "dots", at(best.weights), "best", label=label, side=(1, 1), secret=True)


def add_guess(now: Trial, bowl: Bowl, figure: Figure[Any], label: str = "your line") -> None:
    w, (first, second, heights) = now.w, bowl.relief.plan.windows
    place = bowl.place(w[0], w[1])
    moves = [[first.step, 0], [-bowl.lean * second.step, second.step]]
    if figure.name == "contours":
        figure.mark("guess", "label", place, "h", label=label)
        figure.handle("weights", "Intercept and slope", [w[0], w[1]], moves, place, guessing)
        return
    foot, at = (*place, heights.low), (*place, bowl.relief.rider(now.scene)(*place))
    figure.mark("stem", "segments", foot, "h", to=at, dashed=True, label=label)
    figure.handle("weights-on-surface", "Intercept and slope", [w[0], w[1]], moves, at, guessing, track=foot)


def draw(now: Trial, axes: str = "auto", *, contours: bool = True) -> None:
    if now.points.model != "line":
        curve.draw(now)
        return
    bowl = bowl_of(now, axes)
    figures = [bowl.relief.surface(now.scene, "The risk of every line", secret=True)]
    if contours:
        figures.append(bowl.relief.contour_map(now.scene, "The same, from above", secret=True))
    for figure in figures:
        mark_best(now, bowl, figure)
        add_guess(now, bowl, figure)
