"""The fitted curve or surface. With more inputs than a picture has axes, a slice through the model."""

from typing import Any

import numpy as np

from core.losses import Loss
from core.numbers import Array, Floats, floats
from ui import text
from ui.scenes import loss_choice, pins, points
from ui.scenes.axes import flat, looking, space
from ui.scenes.figure import Figure, Point
from ui.scenes.live import Live, combination
from ui.scenes.multiple import own_fit
from ui.scenes.multiple.problem import Model, best_fit, model_of
from ui.scenes.multiple.slices import Slice, is_flat, slice_of, wires
from ui.scenes.scene import Scene
from ui.scenes.windows import Window, around
from ui.state import MultipleState

_LEVEL_COLORS = ("x", "y", "rose", "olive", "brown")
_NO_HIGHLIGHTS = {axis: {"highlight": False} for axis in "xyz"}
_SURFACE = {
    "type": "surface",
    "colorscale": [[0, "@best"], [1, "@best"]],
    "opacity": 0.4,
    "showscale": False,
    "hoverinfo": "skip",
    "contours": _NO_HIGHLIGHTS,
    "lighting": {"ambient": 0.9, "diffuse": 0.5},
}


def draw(scene: Scene[MultipleState], model: Model, settled: Model, loss: Loss, guess: Array | None) -> None:
    cut, before = (slice_of(each, settled, loss, scene.state.held) for each in (model, settled))
    levels = [len(each) for each in model.design.levels.values()]
    if len(model.numeric) == len(levels) == 1 and levels[0] <= len(_LEVEL_COLORS):
        _draw_levels(scene, cut, before)
        return
    if cut.names:
        _draw_slice(scene, cut, before, guess)
    if len(model.numeric) == 1 and model.system.width - model.recipe.ones == 1 and not is_flat(model):
        _draw_straightened(scene, cut, before)
    elif cut.held or model.recipe.target or not cut.names:
        _draw_predicted(scene, cut, before, guess)


def _draggable(figure: Figure[Any], cut: Slice, y: Live, at: Point, up: Window, guess: Array | None) -> None:
    name, ids = cut.model.recipe.y, cut.model.rows.ids[cut.shown]
    points.draggable(figure, [y], [[up.step]], at, ids, lambda to: {name: to[0]}, [] if guess is None else guess)


def _draw_slice(scene: Scene[MultipleState], cut: Slice, before: Slice, guess: Array | None) -> None:
    model, count = cut.model, len(cut.shown)
    up = around(before.heights, [0] * (is_flat(model) and not model.recipe.ones), pad=0.12)
    title = "A slice through the model" if cut.held else "The data and the fit"
    description = f"{model.y_title} against {' and '.join(cut.names)}, with the fit."
    if len(cut.names) == 2:
        axes = space([*cut.names, model.y_title], [*cut.windows, up], looking((0.75, -1.3, 0.5)))
        figure = scene.figure("space", title, description, axes)
        _draw_surface(figure, cut, up)
    else:
        figure = scene.figure("curve", title, description, flat(cut.names[0], cut.windows[0], model.y_title, up))
        _draw_curves(scene, figure, cut, up, dashed=guess is not None)

    y = scene.variable("y", cut.heights)
    at: Point = [*cut.inputs, y]
    if guess is None or cut.held or model.recipe.target:
        points.residuals(figure, at, [*cut.inputs, cut.scaled(cut.rows @ cut.weights)], count, secret=True)
    else:
        w = scene.variable("w", guess)
        points.residuals(figure, at, [*cut.inputs, combination(w, cut.rows.T)], count)
        own_fit.draw(figure, cut, before, w, up)
    if len(cut.names) == 1:
        points.dots(figure, at, count)
    if cut.held:
        held = [
            f"{name} = {value if isinstance(value, str) else text.short(value)}" for name, value in cut.held.items()
        ]
        scene.notes.append(f"The slice holds {text.listed(held, 8)}.")
        scene.notes.append("Points are moved into it along the fit, so each keeps its residual.")
    elif model.undo_target:
        _draggable(figure, cut, y, at, up, guess)


def _draw_curves(scene: Scene[MultipleState], figure: Figure[Any], cut: Slice, up: Window, *, dashed: bool) -> None:
    xs = cut.windows[0].grid(240)
    for k, (other, loss) in enumerate(pins.pinned(scene, lambda pin: (model_of(pin), loss_choice.chosen(pin))), 1):
        if other.recipe.inputs == cut.names and other.y_title == cut.model.y_title:
            ghost = Slice(other, floats(best_fit(other, loss).weights), {}, cut.windows, cut.shown)
            heights = _broken(ghost.fitted(xs), up)
            figure.mark(f"pin-{k}", "line", (xs, heights), "muted", size=2, label=f"pin {k}", secret=True)
    heights = _broken(cut.fitted(xs), up)
    figure.mark("best-curve", "line", (xs, heights), "best", size=3, dashed=dashed, label="best", secret=True)


def _broken(values: Floats, window: Window) -> Floats:
    """A curve that leaps from far above to far below has a pole there, and is not joined across it."""
    side = (values > window.high).astype(int) - (values < window.low)
    return np.where(np.append(side[:-1] * side[1:] < 0, False), np.nan, values)


def _draw_surface(figure: Figure[Any], cut: Slice, up: Window) -> None:
    marker = {"size": 4 if len(cut.shown) <= points.CROWD else 2.5, "color": "@x"}
    cloud = {"type": "scatter3d", "mode": "markers", "marker": marker, "hoverinfo": "skip"}
    figure.traces.append(cloud | figure.axes.shifted(*cut.inputs, cut.heights))
    if figure.hidden:
        return
    first, second, heights = cut.surface
    figure.traces.append(_SURFACE | figure.axes.shifted(first, second, np.clip(heights, up.at(-30), up.at(30))))
    box = [*cut.windows, up]
    if not is_flat(cut.model):
        lines = wires(cut.windows, 30)
        figure.mark("best-wires", "line", (*lines, cut.fitted(*lines)), "best", size=1, opacity=0.5, within=box)
    edge = first[-1], np.linspace(second[0], second[-1], 12)
    figure.mark("best-label", "label", (*edge, cut.fitted(*edge)), "best", label="best", within=box)


def _draw_levels(scene: Scene[MultipleState], cut: Slice, before: Slice) -> None:
    """One input and one category: a curve for each level, with its points in the same colour."""
    model, (name,), (category,), (x,) = cut.model, cut.names, cut.held, cut.inputs
    up = around(before.observed, pad=0.12)
    axes = flat(name, cut.windows[0], model.y_title, up)
    figure = scene.figure("curve", f"One fit for each {category}", f"{model.y_title} against {name}.", axes)
    xs, levels = cut.windows[0].grid(120), model.rows.columns[category][cut.shown]
    y = scene.variable("y", cut.observed)
    for k, (level, color) in enumerate(zip(model.design.levels[category], _LEVEL_COLORS, strict=False)):
        points.dots(figure, (np.where(levels == level, x, np.nan), y), len(levels), color, f"points-{k}")
        fitted = cut.scaled(model.at({name: xs, category: level}) @ cut.weights)
        spots = xs[: 115 - 20 * k], fitted[: 115 - 20 * k]
        figure.mark(f"best-{k}", "line", (xs, fitted), color, label=level, anchor=spots, secret=True)
    if model.undo_target:
        _draggable(figure, cut, y, (x, y), up, None)


def _draw_straightened(scene: Scene[MultipleState], cut: Slice, before: Slice) -> None:
    model = cut.model
    across, up = around(before.model.matrix[:, -1]), around(before.model.target, pad=0.12)
    axes = flat(model.design.names[-1], across, model.target_name, up)
    figure = scene.figure("straightened", "On its own axes, a line", "The target against the feature.", axes)
    points.dots(figure, (model.matrix[cut.shown, -1], model.target[cut.shown]), len(cut.shown))
    xs = across.grid(24)
    heights = model.recipe.ones * cut.weights[0] + cut.weights[-1] * xs
    figure.mark("best-line", "line", (xs, heights), "best", size=3, label="best", secret=True)


def _draw_predicted(scene: Scene[MultipleState], cut: Slice, before: Slice, guess: Array | None) -> None:
    model = cut.model
    window = around(before.model.target[before.shown], before.predicted)
    axes = flat(f"predicted {model.target_name}", window, f"actual {model.target_name}", window)
    description = "Each point's actual value against the best fit's prediction."
    figure = scene.figure("predicted", "Actual against predicted", description, axes, secret=True)
    actual = scene.variable("actual", model.target[cut.shown])
    figure.mark("perfect", "line", (window.grid(12), window.grid(12)), "best", dashed=True, size=1.5, label="equal")
    points.dots(figure, (cut.predicted, actual), len(cut.shown))
    if not model.recipe.target:
        _draggable(figure, cut, actual, (cut.predicted, actual), window, guess)
