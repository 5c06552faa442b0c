"""The weights of ridge regression against its penalty."""

from typing import Any

import numpy as np

from core import InputError
from core.geometry import length
from core.numbers import Floats, floats
from core.ridge import ridge, ridge_range
from ui.scenes.algebra.system import System
from ui.scenes.axes import flat
from ui.scenes.blocks import math, say
from ui.scenes.scene import Scene, setting
from ui.scenes.windows import Window, around
from ui.workspace import remembered

_COLORS = ("x", "y", "rose", "olive", "brown", "h")


@remembered
def _path(system: System, free_intercept: bool) -> tuple[Floats, Floats]:
    low, high = ridge_range(system.design)
    exponents = np.linspace(low, high, 121)
    return exponents, ridge(system.design, system.y, 10.0**exponents, free_intercept)


def draw(scene: Scene[Any], system: System) -> None:
    state = scene.state
    free = system.ones and state.free_intercept
    exponents, path = _path(system, free)
    penalty = 10.0 ** round(float(exponents.mean())) if state.ridge is None else float(state.ridge)
    if penalty <= 0:
        raise InputError("λ must be above 0. At 0, ridge is ordinary least squares.")
    powers = range(round(exponents[0]), round(exponents[-1]) + 1)
    stops = [float(f"{lead}e{k}") for k in powers for lead in (1, 1.5, 2, 3, 5, 7)][:-5]
    slider = scene.slider("ridge", r"Penalty $\lambda$", penalty, stops, setting("ridge"))[0]
    weights, limit = ridge(system.design, system.y, [penalty, 10.0 ** (exponents[0] - 9)], free)
    limit = limit if free and system.dependencies else floats(system.fit.weights)
    scene.readout("ridge-weights", r"Ridge $w_\lambda$", weights, "h", secret=True)
    scene.readout("ridge-length", r"$\|w_\lambda\|$", length(weights), "h", secret=True)
    scene.readout("best", r"Its limit as $\lambda \to 0$", limit, "best", secret=True)

    shown = range(int(free and system.width > 1), min(system.width, len(_COLORS) + free))
    across = Window(exponents[0], exponents[-1])
    marked = list(powers)[:: 1 + len(powers) // 9]
    ticks = {"tickvals": marked, "ticktext": [f"10<sup>{k}</sup>" for k in marked], "zeroline": False}
    up = around(0, path[:, shown], pad=0.12)
    axes = flat("λ (log scale)", across, "weight", up, xaxis=ticks)
    figure = scene.figure(
        "path", "Each weight against the penalty", "The ridge weights as λ falls towards 0.", axes, secret=True
    )
    place = scene.rider("log-ridge", np.log10(lambdas := np.union1d(stops, 10.0**exponents)), lambdas)(slider)
    figure.mark("lambda", "segments", (place, up.low), "muted", to=(place, up.high), dashed=True)
    for j, color in zip(shown, _COLORS, strict=False):
        label, spot = f"{system.weight(j)}: {system.names[j][:24]}", (exponents[3], path[3, j])
        figure.mark(f"weight-{j}", "line", (exponents, path[:, j]), color, label=label, anchor=spot)
        figure.mark(f"now-{j}", "dots", (place, scene.rider(f"weight-{j}", path[:, j], exponents)(place)), color)
    scene.share = 28
    if free:
        penalised = r"\sum_{j \ge 1} w_j^2"
        words = "The intercept $w_0$ is not penalised, and is not drawn. "
        words += "The limit is the solution whose other weights are shortest."
    else:
        penalised = r"\|w\|^2"
        words = f"Every weight is penalised{', the intercept too' * system.ones}. "
        words += "The limit is the shortest solution, $X^+ y$."
    scene.add(math(r"\min_w \; \frac{1}{n} \|y - Xw\|^2 + \lambda " + penalised), say(words))
    if system.width > shown.stop:
        scene.notes.append(f"The first {len(shown)} weights are drawn.")
