"""The fitted curve or surface. With more inputs than a picture has axes, a slice through the model."""

from typing import Any

import numpy as np

from core.losses import Loss
from core.numbers import Array, Floats, floats
from ui import rows, text
from ui.scenes import loss_choice, pins
from ui.scenes.axes import Window, around, flat, looking, nice, space
from ui.scenes.figure import Figure, Gesture
from ui.scenes.live import Live, combination
from ui.scenes.multiple.problem import Model, best_fit, model_of
from ui.scenes.multiple.slices import Slice, is_flat, pivots_of, slice_of
from ui.scenes.regression.scatter import dots
from ui.scenes.scene import Scene, guessing
from ui.state import MultipleState, change

_LEVEL_COLORS = ("x", "y", "rose", "olive", "brown")


def draw(scene: Scene[MultipleState], model: Model, settled: Model, loss: Loss, guess: Array | None) -> None:
    cut, before = (slice_of(each, settled, loss, scene.state.held) for each in (model, settled))
    by_level = (
        len(cut.names) == 1
        and len(cut.held) == 1
        and len(next(iter(model.design.levels.values()))) <= len(_LEVEL_COLORS)
    )
    if by_level:
        _draw_levels(scene, cut, before)
        return
    if cut.names:
        _draw_slice(scene, cut, before, guess, loss)
    if len(model.numeric) == 1 and model.system.width - model.recipe.ones == 1 and not is_flat(model):
        _draw_straightened(scene, cut, before)
    elif cut.held or model.recipe.target or not cut.names:
        _draw_predicted(scene, cut, before, guess)


def _y_title(model: Model) -> str:
    return model.recipe.y if model.undo_target else model.target_name


def _add_point_handle(
    scene: Scene[MultipleState],
    figure: Figure[MultipleState],
    cut: Slice,
    y: Live,
    at: Any,
    step: float,
    guess: Array | None,
) -> None:
    def moved(state: MultipleState, gesture: Gesture) -> MultipleState:
        return rows.set_cells(
            change(state, guess=[] if guess is None else list(guess)),
            gesture.row,
            {cut.model.recipe.y: gesture.value[0]},
        )

    figure.handle(
        "point", "Data point", [y], [[step]], at, moved, color="x", rows=cut.model.rows.ids[cut.shown], removable=True
    )
    scene.actions["remove-point"] = lambda state, gesture: rows.remove_row(state, gesture.row)


def _draw_slice(scene: Scene[MultipleState], cut: Slice, before: Slice, guess: Array | None, loss: Loss) -> None:
    model, solid = cut.model, len(cut.names) == 2
    up = around(before.heights, [0] * (is_flat(model) and not model.recipe.ones), pad=0.12)
    y = scene.variable("y", cut.heights)
    at = (*cut.inputs, y)
    title = (
        ("The data and the regression plane" if is_flat(model) else "The data and the fitted surface")
        if solid
        else "The data and the fit"
    )
    if cut.held:
        title = "A slice through the model"
        values = ", ".join(
            f"{name} = {value if isinstance(value, str) else text.short(value)}"
            for name, value in list(cut.held.items())[:8]
        )
        scene.notes.append(
            f"The slice holds {values}{', …' * (len(cut.held) > 8)}. Points are moved into it along the fit, so each keeps its residual."
        )
    description = f"{_y_title(model)} against {' and '.join(cut.names)}, with the fit."
    if solid:
        figure = scene.figure(
            "space",
            title,
            description,
            space([*cut.names, _y_title(model)], [*cut.windows, up], looking((0.75, -1.3, 0.5))),
        )
        _draw_surface(scene, figure, cut, up)
    else:
        figure = scene.figure("curve", title, description, flat(cut.names[0], cut.windows[0], _y_title(model), up))
        xs = cut.windows[0].grid(240)
        for k, (other, other_loss) in enumerate(
            pins.pinned(scene, lambda pin: (model_of(pin), loss_choice.chosen(pin)))
        ):
            if other.recipe.inputs == cut.names and _y_title(other) == _y_title(model):
                ghost = Slice(other, floats(best_fit(other, other_loss).weights), {}, cut.windows, cut.shown)
                figure.mark(
                    f"pin-{k}",
                    "line",
                    (xs, ghost.scaled(ghost.rows_at(xs) @ ghost.weights)),
                    "muted",
                    size=2,
                    label=f"pin {k + 1}",
                    secret=True,
                )
        figure.mark(
            "best-curve",
            "line",
            (xs, _broken(cut.scaled(cut.rows_at(xs) @ cut.weights), up)),
            "best",
            size=3,
            dashed=guess is not None,
            label="best",
            secret=True,
        )

    many = len(cut.shown) > 120
    sticks = {"opacity": 0.3 if many else 0.8, "size": 1 if many else 1.3}
    if guess is None or cut.held or model.recipe.target:
        figure.mark(
            "residuals",
            "segments",
            at,
            "e",
            to=(*cut.inputs, cut.scaled(cut.rows @ cut.weights)),
            secret=True,
            **sticks,
        )  # type: ignore[arg-type]
    else:
        w = scene.variable("w", guess)
        figure.mark("residuals", "segments", at, "e", to=(*cut.inputs, combination(w, cut.rows.T)), **sticks)  # type: ignore[arg-type]
        _draw_guess(figure, cut, before, w, up)
    if not solid:
        dots(figure, at, len(cut.shown))
    if not cut.held and model.undo_target:
        _add_point_handle(scene, figure, cut, y, at, up.step, guess)


def _broken(values: Floats, window: Window) -> Floats:
    """A curve that leaps from far above to far below has a pole there, and is not joined across it."""
    side = (values > window.high).astype(int) - (values < window.low)
    return np.where(np.append(side[:-1] * side[1:] < 0, False), np.nan, values)


def _draw_surface(scene: Scene[MultipleState], figure: Figure[MultipleState], cut: Slice, up: Window) -> None:
    marker = {"size": 4 if len(cut.shown) <= 120 else 2.5, "color": "@x"}
    figure.traces.append(
        {"type": "scatter3d", "mode": "markers", "marker": marker, "hoverinfo": "skip"}
        | figure.axes.shifted(*cut.inputs, cut.heights)
    )
    if scene.state.hidden:
        return
    first, second, heights = cut.surface
    plain = {axis: {"highlight": False} for axis in "xyz"}
    look = {
        "type": "surface",
        "colorscale": [[0, "@best"], [1, "@best"]],
        "opacity": 0.4,
        "showscale": False,
        "hoverinfo": "skip",
        "contours": plain,
    }
    figure.traces.append(
        look
        | {"lighting": {"ambient": 0.9, "diffuse": 0.5}}
        | figure.axes.shifted(first, second, np.clip(heights, up.at(-30), up.at(30)))
    )
    box = [*cut.windows, up]
    if not is_flat(cut.model):
        lines = _wires(cut.windows, 30)
        figure.mark(
            "best-wires",
            "line",
            (*lines, cut.scaled(_rows_on(cut, lines) @ cut.weights)),
            "best",
            size=1,
            opacity=0.5,
            within=box,
        )
    edge = np.linspace(second[0], second[-1], 12)
    figure.mark(
        "best-label",
        "label",
        (first[-1], edge, cut.scaled(cut.rows_at(first[-1], edge) @ cut.weights)),
        "best",
        label="best",
        within=box,
    )


def _wires(windows: tuple[Window, ...], pieces: int) -> tuple[Floats, Floats]:
    """Five lines each way across the floor, as one line with gaps."""
    along, across = np.meshgrid(np.append(np.linspace(0.02, 0.98, pieces + 1), np.nan), np.linspace(0.02, 0.98, 5))
    fractions = np.append(along, across + 0 * along), np.append(across + 0 * along, along)
    return windows[0].low + fractions[0] * windows[0].width, windows[1].low + fractions[1] * windows[1].width


def _rows_on(cut: Slice, lines: tuple[Floats, ...]) -> Floats:
    gaps = np.isnan(lines[0])
    return np.where(gaps[:, None], np.nan, cut.rows_at(*(np.where(gaps, line[0], line) for line in lines)))


def _draw_guess(figure: Figure[MultipleState], cut: Slice, before: Slice, w: Live, up: Window) -> None:
    model, solid, plain = cut.model, len(cut.names) == 2, is_flat(cut.model)

    def on_guess(*inputs: Any) -> tuple[Any, ...]:
        return (*inputs, combination(w, _rows_on(cut, tuple(np.atleast_1d(floats(each)) for each in inputs)).T))

    if solid:
        (a, b), (c, d) = ((window.at(0.02), window.at(0.98)) for window in cut.windows)
        figure.mark(
            "plane",
            "area" if plain else "label",
            on_guess(floats([a, b, b, a, a]), floats([c, c, d, d, c])),
            "h",
            opacity=0.1,
            size=2,
            label="yours",
        )
        figure.mark("plane-wires", "line", on_guess(*_wires(cut.windows, 1 if plain else 30)), "h", size=1, opacity=0.4)
    else:
        figure.mark("line", "line", on_guess(cut.windows[0].grid(120)[3:-3]), "h", size=3, label="yours")
    if not plain:
        return
    ones, pivots = model.recipe.ones, pivots_of(before.model)
    slots = [w[j] for j in range(model.system.width)]
    if ones:
        figure.handle("lift", "Lift your fit", slots, [[up.step] + [0] * len(pivots)], on_guess(*pivots), guessing)
    for k, (name, window) in enumerate(zip(cut.names, cut.windows, strict=True)):
        ends = window.at(0.02), window.at(0.98)
        edge = (ends[1] if k == 0 else ends[0]) if ones else max(ends, key=abs)
        tilt = float(np.copysign(nice(up.width / window.width / 150), edge - ones * pivots[k]))
        move = [-pivots[k] * tilt] * ones + [tilt * (j == k) for j in range(len(pivots))]
        figure.handle(
            f"tilt-{k + 1}",
            f"Tilt along {name}",
            slots,
            [move],
            on_guess(*pivots[:k], edge, *pivots[k + 1 :]),
            guessing,
        )


def _draw_levels(scene: Scene[MultipleState], cut: Slice, before: Slice) -> None:
    """One input and one category: a curve for each level, with its points in the same colour."""
    model, (category,) = cut.model, cut.held
    heights = [Slice(each.model, each.weights, {}, each.windows, each.shown).heights for each in (cut, before)]
    axes = flat(cut.names[0], cut.windows[0], _y_title(model), around(heights[1], pad=0.12))
    figure = scene.figure(
        "curve", f"One fit for each {category}", f"{_y_title(model)} against {cut.names[0]}, by {category}.", axes
    )
    xs, levels = cut.windows[0].grid(120), model.rows.columns[category][cut.shown]
    for k, (level, color) in enumerate(zip(model.design.levels[category], _LEVEL_COLORS, strict=False)):
        own = levels == level
        figure.mark(
            f"points-{k}",
            "dots",
            (cut.inputs[0][own], heights[0][own]),
            color,
            size=3.2 if len(levels) > 60 else 5.5,
            opacity=0.7,
        )
        fitted = cut.scaled(model.at({cut.names[0]: xs, category: level}) @ cut.weights)
        figure.mark(
            f"best-{k}",
            "line",
            (xs, fitted),
            color,
            label=level,
            anchor=(xs[: 115 - 20 * k], fitted[: 115 - 20 * k]),
            secret=True,
        )


def _draw_straightened(scene: Scene[MultipleState], cut: Slice, before: Slice) -> None:
    model = cut.model
    across, up = around(before.model.matrix[:, -1]), around(before.model.target, pad=0.12)
    axes = flat(model.design.names[-1], across, model.target_name, up)
    figure = scene.figure(
        "straightened", "On the model’s own axes it is a line", "The target against the feature.", axes
    )
    dots(figure, (model.matrix[cut.shown, -1], model.target[cut.shown]), len(cut.shown))
    xs = across.grid(24)
    figure.mark(
        "best-line",
        "line",
        (xs, model.recipe.ones * cut.weights[0] + cut.weights[-1] * xs),
        "best",
        size=3,
        label="best",
        secret=True,
    )


def _draw_predicted(scene: Scene[MultipleState], cut: Slice, before: Slice, guess: Array | None) -> None:
    model = cut.model
    window = around(before.model.target[before.shown], floats(before.model.matrix[before.shown]) @ before.weights)
    axes = flat(f"predicted {model.target_name}", window, f"actual {model.target_name}", window)
    figure = scene.figure(
        "predicted",
        "Actual against predicted",
        "Each point's actual value against the best fit's prediction.",
        axes,
        secret=True,
    )
    predicted, actual = floats(model.matrix[cut.shown]) @ cut.weights, scene.variable("actual", model.target[cut.shown])
    figure.mark("perfect", "line", (window.grid(12), window.grid(12)), "best", dashed=True, size=1.5, label="equal")
    dots(figure, (predicted, actual), len(cut.shown))
    if not model.recipe.target:
        _add_point_handle(scene, figure, cut, actual, (predicted, actual), window.step, guess)
