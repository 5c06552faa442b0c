"""The scatter, with the user's line, the best lines and the residuals."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.losses import Loss
from ui import rows, text
from ui.datasets import ROW_NUMBER
from ui.scenes import pins
from ui.scenes.axes import flat
from ui.scenes.figure import Figure
from ui.scenes.live import Live
from ui.scenes.points import CROWD, dots, draggable
from ui.scenes.points import residuals as draw_residuals
from ui.scenes.regression.problem import Points, all_best, best_line
from ui.scenes.regression.trial import Trial
from ui.scenes.scene import Scene, guessing, setting
from ui.scenes.windows import around, nice

Pins = Sequence[tuple[Points, Loss]]


def variables(now: Trial) -> tuple[Live, Live]:
    shown = now.settled.rows.drawn
    return now.scene.variable("x", now.points.x[shown]), now.scene.variable("y", now.points.y[shown])


def empty(now: Trial, title: str) -> Figure[Any]:
    points = now.points
    axes = flat(points.x_title, now.across, points.y_title, now.up)
    description = f"A scatter of {points.y_title} against {points.x_title}, with lines through it."
    return now.scene.figure("scatter", title, description, axes)


def add_points(now: Trial, figure: Figure[Any]) -> None:
    x, y = variables(now)
    shown = now.settled.rows.drawn
    dots(figure, (x, y), len(shown))
    if now.points.movable:
        moves = [[0 if now.points.x_name == ROW_NUMBER else now.across.step, 0], [0, now.up.step]]
        draggable(figure, [x, y], moves, (x, y), now.points.rows.ids[shown], now.cells, now.guess)
        figure.on_double_click(now.with_point_added)


def straight(
    now: Trial,
    figure: Figure[Any],
    name: str,
    pair: tuple[Any, Any],
    color: str,
    label: str = "",
    nth: int = 0,
    **more: Any,
) -> None:
    """A fixed line, labelled towards its right end; each `nth` one further in."""
    w0, w1 = map(float, pair)
    xs, spots = now.ends, now.across.grid(24)[: -1 - 4 * (nth % 5)]
    place: Any = {"anchor": (spots, w0 + w1 * spots), "side": (-1, -1 if w1 > 0 else 1)}
    figure.mark(name, "line", (xs, w0 + w1 * xs), color, label=label, secret=True, **place, **more)


def draw(now: Trial, before: Pins = (), *, residuals: str = "sticks", label: str = "your line") -> Figure[Any]:
    scene, points = now.scene, now.points
    make_room(now, before)
    figure = empty(now, f"The data and {label}" if label == "your line" else "The line at each step")
    x, y = variables(now)
    if residuals != "none":
        count = len(now.settled.rows.drawn)
        draw_residuals(figure, (x, y), (x, now.height(x)), count, squares=residuals == "squares")
    draw_pins(now, figure, before)
    if now.best.weights is not None:
        corners = all_best(points, now.loss)
        if len(corners) > 1:
            ends = np.roll(corners, 1, axis=0)
            for k, weights in enumerate(np.unique(np.linspace(corners, ends, 7).reshape(-1, corners.shape[1]), axis=0)):
                straight(now, figure, f"also-best-{k}", points.pair(weights), "best", size=1.2, opacity=0.45)
        named = "best" if now.best.unique else "best: any of these" if len(corners) > 1 else "one of the best"
        straight(now, figure, "best-line", points.pair(now.best.weights), "best", named, dashed=True)
    xs, spots = now.ends, now.across.grid(24)[2:-2]
    grab = "lift" if points.model in ("line", "constant") else "tilt"
    line, anchor = (xs, now.height(xs)), (spots, now.height(spots))
    figure.mark("line", "line", line, "h", size=3, grab=grab, label=label, anchor=anchor)
    add_points(now, figure)
    _add_line_handles(now, figure)
    if getattr(scene.state, "probe", None) is not None:
        _add_probe(now, figure)
    return figure


def make_room(now: Trial, before: Pins) -> None:
    """Widens the windows for pinned data that have since been shifted or scaled, and for the probe."""

    def axes(points: Points) -> tuple[str, str, str]:
        return points.x_name, points.y_name, points.units

    moved = [other for other, _ in before if axes(other) == axes(now.points) and other.scalings != now.points.scalings]
    probe = getattr(now.scene.settled, "probe", None)
    if moved or (probe is not None and not now.across.low <= probe <= now.across.high):
        probed = [] if probe is None else probe
        now.across = around(now.across, *(other.windows[0] for other in moved), probed, pad=0.02)
        now.up = around(now.up, *(other.windows[1] for other in moved), pad=0)


def draw_pins(now: Trial, figure: Figure[Any], before: Pins) -> None:
    names = now.points.x_name, now.points.y_name
    for k, (other, loss) in enumerate(before):
        weights = best_line(other, loss).weights
        if weights is None or other.units != now.points.units:
            continue
        w0, w1 = other.pair(weights)
        if (other.x_name, other.y_name) == names:
            straight(now, figure, f"pin-{k}", (w0, w1), "muted", pins.name(k, len(before)), size=2, opacity=0.8)
            if other is not now.points and len(other.x) <= CROWD:
                figure.mark(f"pin-points-{k}", "dots", (other.x, other.y), "muted", size=4, opacity=0.4)
        elif (other.y_name, other.x_name) == names:
            ys, label = now.up.grid(12), f"{pins.name(k, len(before))}: x on y"
            figure.mark(f"pin-{k}", "line", (float(w0) + float(w1) * ys, ys), "muted", size=2, label=label, secret=True)


def _add_line_handles(now: Trial, figure: Figure[Any]) -> None:
    w, across, model = now.w, now.across, now.points.model
    rise, tilt = now.up.step, nice(now.up.width / across.width / 150)
    pivot = now.settled.pivot if across.at(0.3) < now.settled.pivot < across.at(0.7) else across.round_at(0.5)

    def handle(name: str, label: str, x: float, move: list[float]) -> None:
        figure.handle(name, label, [w[j] for j in range(len(move))], [move], (x, now.height(x)), guessing)

    if model == "line":
        handle("tilt-left", "Tilt the line", across.at(0.06), [pivot * tilt, -tilt])
        handle("lift", "Lift the line", pivot, [rise, 0])
        handle("tilt", "Tilt the line", across.at(0.94), [-pivot * tilt, tilt])
    elif model == "constant":
        handle("lift", "Lift the line", pivot, [rise])
    else:
        far = max(across.at(0.06), across.at(0.94), key=abs)
        handle("tilt", "Tilt the line", far, [float(np.copysign(tilt, far))])
        figure.mark("anchor", "rings", (0, now.points.offset), "h", size=4)


def _add_probe(now: Trial, figure: Figure[Any]) -> None:
    scene: Scene[Any] = now.scene
    at = rows.like(now.points.x, [scene.state.probe])[0]
    x = scene.variable("probe", float(at))[0]
    foot, top = (x, now.up.at(0.04)), (x, now.height(x))
    figure.mark("probe", "segments", foot, "ink", to=top, dashed=True, label=f"x = {text.short(at)}", anchor=foot)
    figure.mark("probed", "rings", top, "h")
    figure.handle("probe", "Predict at this x", [x], [[now.across.step]], foot, setting("probe"), color="ink")
    w0, w1 = now.points.pair(now.guess)
    scene.readout("probe", "At $x$", at, typed=setting("probe"))
    scene.readout("prediction", "$H(x)$", w0 + w1 * at, "h")
    if now.best.weights is not None:
        w0, w1 = now.points.pair(now.best.weights)
        scene.readout("best-prediction", "$H^*(x)$", w0 + w1 * at, "best", secret=True)
        figure.mark("best-probed", "rings", (x, x * w1 + w0), "best", secret=True)
