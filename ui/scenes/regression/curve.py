"""The risk of a model with one weight, as a curve."""

from typing import Any

import numpy as np

from core import risk_surface
from core.losses import Loss
from core.numbers import Floats, floats
from ui.scenes import loss_choice
from ui.scenes.axes import flat
from ui.scenes.figure import Figure
from ui.scenes.regression.framing import level_of, lowest_weights, reach_for
from ui.scenes.regression.problem import Points, all_best
from ui.scenes.regression.trial import Trial
from ui.scenes.scene import guessing
from ui.scenes.windows import Window, around
from ui.workspace import remembered


@remembered
def samples(points: Points, loss: Loss, across: Window) -> tuple[Floats, Floats]:
    beyond = np.linspace(across.at(-1), across.at(2), 31)
    ws = np.unique(np.concatenate([across.grid(161), beyond, all_best(points, loss)[:, 0]]))
    x, y = floats(points.x), floats(points.y)
    pairs = (ws, [0.0]) if points.model == "constant" else ([float(points.offset)], ws)
    return ws, risk_surface(x, y, loss.drawable(), *map(floats, pairs)).ravel()


def window(now: Trial) -> Window:
    centre = lowest_weights(now.settled, now.loss).mean()
    run = 1.0 if now.points.model == "constant" else now.settled.x_spread
    half = reach_for(now.settled, abs(now.settled_guess[0] - centre) * run) / run
    return around(centre - half, centre + half, pad=0)


def heights(now: Trial, across: Window) -> Window:
    ws, risks = samples(now.settled, now.loss, across)
    return around(0, risks[(across.low <= ws) & (ws <= across.high)], pad=0.02)


def draw(now: Trial) -> Figure[Any]:
    across = window(now)
    up = heights(now, across)
    name = "h" if now.points.model == "constant" else "slope w₁"
    axes = flat(name, across, loss_choice.axis_title(now.loss.drawable()), up)
    figure = now.scene.figure("curve", "The risk of every such line", f"The risk against {name}.", axes, secret=True)
    ws, risks = samples(now.points, now.loss, across)
    figure.mark("risk", "line", (ws, risks), "ink")
    if now.best.weights is not None:
        ends, level = all_best(now.points, now.loss)[:, 0], level_of(now, now.points, now.best.weights)
        figure.mark("best-set", "line", (ends, level), "best", size=7)
        figure.mark("best", "dots", (ends, level), "best", label="best", side=(0, 1))
    w = now.w[0]
    at = (w, now.scene.rider("curve", risks, ws)(w))
    figure.mark("guess", "label", at, "h", label="your line")
    figure.handle("weights", name, [w], [[across.step]], at, guessing, track=(w, 0))
    return figure
