"""The path of descent on its curve, or on its contour map and surface, and the value against the step."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.descent import Descent
from core.formula import name_latex
from core.numbers import Floats, floats
from ui.scenes.axes import flat
from ui.scenes.descent.grounds import Curve, Ground
from ui.scenes.figure import Figure
from ui.scenes.live import Live, plus, times
from ui.scenes.regression import scatter
from ui.scenes.relief import Relief
from ui.scenes.scene import Scene, guessing
from ui.scenes.windows import Window
from ui.state import DescentState


def drawn_heights(ground: Ground, values: Floats) -> Floats:
    """The heights as the picture shows them, which for a large p is the p-th root."""
    rooted = ground.line and ground.line.loss.drawable().rooted
    return values ** (1 / float(ground.line.loss.parameter or 1)) if ground.line and rooted else values


def base_figures(scene: Scene[DescentState], ground: Ground, *, solid: bool) -> list[Figure[Any]]:
    """The function with its minima: a curve, or a contour map and, if `solid`, a surface."""
    shape = ground.shape
    if isinstance(shape, Relief):
        figures = [shape.contour_map(scene, "From above"), *([shape.surface(scene, "The surface")] if solid else [])]
    else:
        height = "f" if ground.formula else "Risk R"
        figure = scene.figure(
            "curve",
            "The function" if ground.formula else "The risk",
            f"{height} against {ground.names[0]}.",
            flat(ground.names[0], shape.across, height, shape.up),
        )
        figure.mark("function", "line", (shape.xs, shape.heights), "ink")
        figures = [figure]
    if ground.formula:
        scene.readout("formula", f"$f({', '.join(map(name_latex, ground.names))}) = {ground.formula.latex}$", "")
    levels = drawn_heights(ground, floats([ground.objective.value(point) for point in ground.minima[:20]]))
    for figure in figures:
        at = np.vstack([ground.minima[:20].T, *([] if figure.name == "contours" else [levels])])
        box = shape.plan.windows if isinstance(shape, Relief) and figure.name == "surface" else None
        figure.mark(
            "local-minima",
            "rings",
            list(at[:, ground.lowest :]),
            "best",
            size=5,
            label="local minimum",
            side=(0, 1),
            within=box,
            secret=True,
        )
        figure.mark(
            "best", "dots", list(at[:, : ground.lowest]), "best", label="lowest", side=(0, 1), within=box, secret=True
        )
    return figures


def draw(scene: Scene[DescentState], ground: Ground, walk: Descent, step: Live, at: int, *, compact: bool) -> None:
    if scene.state.hidden:
        walk = replace(walk, points=walk.points[:1], values=walk.values[:1], gradients=walk.gradients[:1])
    shape, steps = ground.shape, np.arange(len(walk.points), dtype=float)
    heights = drawn_heights(ground, walk.values)
    *now, height = (scene.rider(f"walk-{k}", values, steps)(step) for k, values in enumerate([*walk.points.T, heights]))
    w = scene.variable("w", ground.start)
    slots = [w[j] for j in range(len(now))]
    for figure in base_figures(scene, ground, solid=not compact):
        flat_map = figure.name == "contours"
        track = [*walk.points.T, *([] if flat_map else [heights])]
        box = shape.plan.windows if isinstance(shape, Relief) and not flat_map else None
        figure.mark("path", "line", track, "y", size=1.8, count=step + 1, within=box)
        figure.mark("iterates", "dots", track, "y", size=3, count=step + 1, within=box)
        figure.mark(
            "iterate",
            "dots",
            [*now, *([] if flat_map else [height])],
            "y",
            size=6.5,
            label=f"step {at}" if at else "",
            within=box,
        )
        if isinstance(shape, Curve):
            start: Any = (w[0], scene.rider("function", shape.heights, shape.xs)(w[0]))
            figure.handle("start", "Start", slots, [[shape.across.step]], start, guessing, track=(w[0], 0))
            _draw_tangent(scene, figure, ground, shape, walk, step, (now[0], height))
        else:
            first, second, up = shape.plan.windows
            start = slots if flat_map else (*slots, shape.rider(scene)(*slots))
            on_floor = None if flat_map else (*slots, up.low)
            figure.handle(
                "start" if flat_map else "start-on-surface",
                "Start",
                slots,
                [[first.step, 0], [0, second.step]],
                start,
                guessing,
                track=on_floor,
            )
        figure.mark("start", "label", start, "h", label="start")

    if ground.line and not compact:
        figure = scatter.draw(ground.line, residuals="none", label="start")
        w0, w1 = ground.line.points.pair(now)
        xs = ground.line.across.grid(24)
        figure.mark("moving-line", "line", (xs, plus(w0, times(w1, xs))), "y", size=3, label=f"step {at}")
    _draw_progress(scene, ground, walk, step)
    scene.arrangement = "stack" if compact else "grid" if len(scene.figures) == 4 else "lead"


def _draw_tangent(
    scene: Scene[DescentState],
    figure: Figure[Any],
    ground: Ground,
    shape: Curve,
    walk: Descent,
    step: Live,
    at: tuple[Live, Live],
) -> None:
    if not (ground.line and ground.line.loss.drawable().rooted):
        slope = scene.rider("slopes", walk.gradients[:, 0], np.arange(len(walk.gradients), dtype=float))(step)
        run = floats([-1, 1]) * shape.across.width / 9
        figure.mark("tangent", "line", (at[0] + run, at[1] + slope * run), "e", size=2)


def _draw_progress(scene: Scene[DescentState], ground: Ground, walk: Descent, step: Live) -> None:
    values = drawn_heights(ground, walk.values)
    up = ground.shape.up if isinstance(ground.shape, Curve) else ground.shape.plan.windows[2]
    name = "f" if ground.formula else "Risk R"
    axes = flat("step", Window(-0.02 * scene.state.steps, 1.02 * scene.state.steps), name, up)
    figure = scene.figure("progress", f"{name} against the step", walk.summary, axes, secret=True)
    steps = np.arange(len(values), dtype=float)
    figure.mark("values", "line", (steps, values), "y", size=2, label="off the chart" if values[-1] > up.high else "")
    figure.mark("value", "dots", (step, scene.rider("values", values, steps)(step)), "y", size=6.5)
