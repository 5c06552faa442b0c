"""Rank: one solution at the bottom of a bowl, or a flat valley of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.geometry import length, predict
from core.numbers import Array, Floats, floats
from core.valley import risk_on_plane
from ui import rows, text
from ui.scenes.algebra.system import System
from ui.scenes.live import Live
from ui.scenes.relief import EVEN, Plan, Relief, ticks_around
from ui.scenes.scene import Scene, setting
from ui.scenes.windows import Window, nice
from ui.workspace import remembered

# Draws the vectors, given the weights that the slider has reached and the same as they follow it.
Picture = Callable[[Array, list[Live]], object]


def draw(scene: Scene[Any], system: System, settled: System, picture: Picture) -> None:
    fit = system.fit
    scene.arrangement, scene.share = "row", 0
    scene.readout("rank", f"Rank, of {text.count(system.width, 'column')}", fit.rank)
    free = fit.rank < system.width
    direction = fit.null_space[:, 0] if free else fit.weights * 0
    along = rows.like(fit.weights, [scene.state.along])[0]
    weights = fit.weights + along * direction
    reach = _reach(settled)
    if free:
        step = nice(reach / float(np.linalg.norm(floats(direction))) / 25)
        stops = np.arange(-25, 26) * step
        t = scene.slider("along", "Slide along the solutions, $t$", along, stops, setting("along"))[0]
        scene.readout("solution-now", "A solution $w$", weights, "h", secret=True)
        scene.readout("solution-length", r"$\|w\|$", length(weights), "h", secret=True)
    else:
        t = scene.variable("along", 0)[0]
    prediction = predict(system.design, weights)
    scene.readout(
        "best", "The shortest, $w^*$" if free else "The only solution, $w^*$", fit.weights, "best", secret=True
    )
    scene.readout(
        "prediction", "$Xw$" if free else "$h^*$", prediction[:7], "best", secret=True, shown=text.vector(prediction, 3)
    )
    scene.readout("dependency", "The columns are", _explanation(system), "x")
    scene.offer(direction=lambda: direction)
    if not scene.state.hidden:
        picture(weights, [t * way + best for way, best in zip(floats(direction), floats(fit.weights), strict=True)])
    if system.width > 1:
        _draw_valley(scene, system, reach, t, floats(direction))


def _explanation(system: System) -> str:
    if not system.dependencies:
        return "independent"
    sentences = []
    for dependency in system.dependencies[:5]:
        terms = [
            (value, symbol) for value, symbol in zip(dependency.coefficients, system.symbols, strict=True) if value
        ]
        parts = [
            f"{'−' if value < 0 else '+'} {text.short(abs(value))}·{symbol}".replace(" 1·", " ")
            for value, symbol in terms[:8]
        ]
        combination = " ".join([*parts, *["+ …"] * (len(terms) > 8)]).removeprefix("+ ") or "0"
        sentences.append(f"{system.symbols[dependency.column]} = {combination}")
    return f"dependent: {text.listed(sentences, 4, '; ')}"


def _reach(system: System) -> float:
    return 1.5 * (float(np.linalg.norm(floats(system.fit.weights))) or 1.0)


@remembered
def _valley(system: System, reach: float) -> tuple[Relief, Floats, Floats]:
    """The surface, with the point and the two directions in weight space that its axes measure from."""
    fit, best = system.fit, floats(system.fit.weights)
    flat = floats(fit.null_space[:, 0]) if fit.rank < system.width else system.svd.vt[-1]
    if system.width == 2:
        directions, centre, titles = np.eye(2), best, (system.weight(0), system.weight(1))
    else:
        directions, centre = np.array([flat / np.linalg.norm(flat), system.svd.vt[0]]), np.zeros(2)
        titles = ("flattest way", "steepest way")
    # Across a steep valley, a short way is enough to move Xw by as much as y is long.
    short = float(length(system.y)) / (system.svd.singular_values[0] or 1) if system.width > 2 else reach
    across = min(reach, short or reach)
    offsets, sideways = ticks_around(0, reach, 1.3 * reach), ticks_around(0, across, 1.3 * across)
    heights = risk_on_plane(system.design, fit, directions, offsets, sideways)
    floor, edge = float(heights.min()), heights[EVEN, EVEN]
    top = float(min(edge[:, 0].max(), edge[0].max(), (floor + 0.3 * (edge.max() - floor))))
    top = top if top > floor * (1 + 1e-9) else max(float(edge.max()), 2 * floor) or 1.0
    windows = (
        Window(centre[0] - reach, centre[0] + reach),
        Window(centre[1] - across, centre[1] + across),
        Window(0, top),
    )
    along = directions @ flat
    plan = Plan(
        (*titles, "Risk R"),
        windows,
        floor,
        eye=(along[0] + 0.45 * along[1], along[1] - 0.45 * along[0], 0.75 * float(np.hypot(*along))),
    )
    return Relief(plan, centre[0] + offsets, centre[1] + sideways, heights), best - centre @ directions, directions


def _draw_valley(scene: Scene[Any], system: System, reach: float, t: Live, direction: Floats) -> None:
    relief, origin, directions = _valley(system, reach)
    free = bool(direction.any())
    figure = relief.surface(
        scene, "The risk R(w): a flat valley" if free else "The risk R(w): one lowest point", secret=True
    )
    if system.width > 2:
        scene.notes.append("The surface is a slice through w*, along its flattest and its steepest direction.")
    best, level = directions @ (floats(system.fit.weights) - origin), relief.plan.floor
    if free:
        way = directions @ direction
        ends = best + np.outer([-1, 1], way) * reach / np.abs(way).max()
        figure.mark("solutions", "line", (*ends.T, level), "best", size=4, opacity=0.6, label="all solutions")
    figure.mark("best", "dots", (*best, level), "best", label="shortest" if free else "w*")
    if free:
        at = (t * way[0] + best[0], t * way[1] + best[1], level)
        figure.handle(
            "solution",
            "Slide along the solutions",
            [t],
            [[nice(reach / float(np.linalg.norm(way)) / 50)]],
            at,
            setting("along"),
        )
