"""The views of a line, other than its formulas and vectors."""

from typing import Any

import numpy as np

from core.linear import gradient_terms
from core.normal_equations import error_products
from core.numbers import LARGEST, Array, floats
from core.statistics import mean
from ui import text
from ui.scenes import loss_choice
from ui.scenes.axes import flat
from ui.scenes.blocks import Table, Tex, Words, math, say
from ui.scenes.points import dots
from ui.scenes.regression import bowl, curve, scatter
from ui.scenes.regression.problem import best_line
from ui.scenes.regression.scatter import Pins
from ui.scenes.regression.trial import Trial
from ui.scenes.scene import guessing
from ui.scenes.windows import Window, around

_LISTED = 10


def risk(now: Trial, before: Pins) -> None:
    scatter.draw(now, before, residuals=now.scene.state.residuals)
    bowl.draw(now, now.scene.state.axes)


def compare(now: Trial, before: Pins) -> None:
    scene, points = now.scene, now.points
    scatter.make_room(now, before)
    figure = scatter.empty(now, "The best line under each loss")
    scatter.draw_pins(now, figure, before)
    table: list[list[Words]] = []
    for loss in loss_choice.compared(scene.state, scene.state.compare):
        if not (loss.fits_lines or loss.name == "custom") or (best := best_line(points, loss)).weights is None:
            continue
        pair = points.pair(best.weights)
        color = loss_choice.COLORS.get(loss.name, "ink")
        scatter.straight(now, figure, f"fit-{loss.name}", pair, color, loss_choice.title(loss), nth=len(table))
        table.append([loss.title + " (one of many)" * (not best.unique), *map(text.short, pair), text.short(best.risk)])
    scatter.add_points(now, figure)
    scene.readouts[: len(points.symbols) + 1] = []  # the user's line is not drawn here
    scene.best = []
    scene.add(Table(["Loss", Tex("$w_0^*$"), Tex("$w_1^*$"), Tex("$R(w^*)$")], table), secret=True)
    if len(table) > 1:
        scene.add(say("Drag one point far from the rest, and see which lines follow it."))


def residuals(now: Trial, before: Pins) -> None:
    now.scene.arrangement = "row"
    scatter.draw(now, before, residuals=now.scene.state.residuals)
    x, y = scatter.variables(now)
    settled = now.settled
    errors = floats(settled.target) - floats(settled.design) @ now.settled_guess
    size = max(float(np.abs(errors).max()), 1e-3 * settled.y_spread)
    axes = flat(now.points.x_title, now.across, "e = y − H(x)", around(-size, size))
    figure = now.scene.figure("residuals", "The residuals of your line", "Each point's error against its x.", axes)
    figure.mark("zero", "line", (now.ends, 0), "h")
    figure.mark("errors", "segments", (x, 0), "e", to=(x, y - now.height(x)), opacity=0.6, size=1)
    dots(figure, (x, y - now.height(x)), len(settled.rows.drawn))


def slices(now: Trial, before: Pins) -> None:
    scene = now.scene
    gradient = _gradient_table(now)
    scene.share = 33
    scatter.draw(now, before, residuals=scene.state.residuals)
    if now.points.model != "line":
        scene.arrangement = "stack"
        figure = curve.draw(now)
        _tangent(now, figure, 0, gradient[0], curve.window(now))
        return
    scene.arrangement = "grid"
    surface = bowl.bowl_of(now, scene.state.axes)
    solid = surface.relief.surface(scene, "The surface, cut through your line", secret=True)
    ride, w, settled = surface.relief.rider(scene), now.w, now.settled
    heights = surface.relief.plan.windows[2]
    reach = surface.relief.plan.windows[1].width / 2 * settled.x_spread
    halves = 1.3 * reach, 1.3 * reach / float(np.hypot(settled.x_spread, settled.pivot))
    for j, (name, held, color) in enumerate((("w₀", "w₁", "y"), ("w₁", "w₀", "rose"))):
        window = Window(now.settled_guess[j] - halves[j], now.settled_guess[j] + halves[j])
        values = window.grid(81)
        place = surface.place(values, w[1]) if j == 0 else surface.place(w[0], values)
        axes = flat(name, window, loss_choice.axis_title(now.loss.drawable()), heights)
        figure = scene.figure(
            f"slice-{j}", f"Along {name}, with {held} held", f"The risk against {name} alone.", axes, secret=True
        )
        figure.mark("slice", "line", (values, ride(*place)), color)
        solid.mark(f"slice-{j}", "line", (*place, ride(*place)), color, within=surface.relief.plan.windows)
        at = (w[j], ride(*surface.place(w[0], w[1])))
        move = [window.step * (k == j) for k in (0, 1)]
        figure.handle(f"along-w{j}", name, [w[0], w[1]], [move], at, guessing, track=(w[j], 0))
        _tangent(now, figure, j, gradient[j], window)
    bowl.mark_best(now, surface, solid)
    bowl.add_guess(now, surface, solid, "")


def _tangent(now: Trial, figure: Any, j: int, slope: Any, window: Window) -> None:
    if not now.loss.drawable().rooted:
        run = floats([-1, 1]) * window.width / 6
        level = float(now.loss.risk(now.points.y, now.prediction))
        line = float(now.guess[j]) + run, level + float(slope) * run
        figure.mark("tangent", "line", line, "e", size=2, label=f"slope {text.decimal(slope)}")


def _gradient(now: Trial, terms: Array) -> Array:
    points = now.points
    if now.loss.name == "squared":
        return np.asarray(-2 * error_products(points.design, points.target, now.guess) / len(terms))
    return np.array([mean(column) if np.abs(column).max() <= LARGEST else column.mean() for column in terms.T])


def _gradient_table(now: Trial) -> Any:
    scene, points, loss = now.scene, now.points, now.loss
    n = len(points.y)
    terms = gradient_terms(points.design, points.y, loss, now.guess, points.offset)
    gradient = _gradient(now, terms)
    with_x = [symbol == "w_1" for symbol in points.symbols]
    squared = loss.name == "squared"
    letter, factor = ("e_i", r"-\frac{2}{n}") if squared else ("g_i", r"\frac{1}{n}")
    heads = [rf"{letter} \, x_i" if times else letter for times in with_x]
    for symbol, head, slope in zip(points.symbols, heads, gradient, strict=True):
        scene.add(
            math(rf"\frac{{\partial R}}{{\partial {symbol}}} = {factor} \sum_i \fe{{{head}}} = {text.latex(slope)}")
        )
    if not squared:
        scene.add(
            say("$g_i$ is the slope of point $i$’s loss in its prediction; at a kink, the middle of its two slopes.")
        )
    listed = terms / -2 if squared else terms
    table: list[list[Words]] = [
        [text.short(points.x[i]), text.short(points.y[i]), *map(text.short, listed[i])] for i in range(min(n, _LISTED))
    ]
    table += [["⋮"] * len(table[0])] * (n > _LISTED)
    sums = gradient * n / (-2 if squared else 1)
    titles = [Tex(f"${head}$") for head in ("x_i", "y_i", *heads)]
    scene.add(Table(titles, table, [["Sum", "", *map(text.short, sums)]]))
    scene.offer(gradient=lambda: gradient, sums=lambda: sums)
    return gradient
