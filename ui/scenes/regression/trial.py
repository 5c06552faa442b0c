"""A guessed line, tried on some points under a loss: what every view of a line shares."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from core.losses import Loss
from core.numbers import Array, Floats, floats
from core.residuals import fitted_values
from ui import rows
from ui.datasets import ROW_NUMBER
from ui.scenes import loss_choice
from ui.scenes.figure import Action, Gesture
from ui.scenes.live import Live, plus, times
from ui.scenes.regression.problem import Best, Points, best_line
from ui.scenes.report import Fitted, Report
from ui.scenes.scene import Scene
from ui.scenes.windows import Window, nice, rounded
from ui.state import S, State, as_fraction, change


@dataclass
class Trial:
    scene: Scene[Any]
    points: Points
    settled: Points  # the points when the present drag began
    loss: Loss
    guess: Array
    settled_guess: Array
    across: Window
    up: Window

    @property
    def best(self) -> Best:
        return best_line(self.points, self.loss)

    @property
    def ends(self) -> Floats:
        """Two values of x far outside the window, for lines that must not end in view."""
        return floats([self.across.at(-4), self.across.at(5)])

    @cached_property
    def w(self) -> Live:
        return self.scene.variable("w", self.guess)

    @cached_property
    def prediction(self) -> Array:
        return fitted_values(self.points.design, self.points.y, self.guess, self.points.offset)

    def height(self, x: Any) -> Live:
        """The user's line at x, following its handles."""
        w0, w1 = self.points.pair(self.w)
        return plus(w0, times(w1, x))

    def add_readouts(self) -> None:
        scene, symbols, best = self.scene, self.points.symbols, self.best
        for j, symbol in enumerate(symbols):
            role = {"w_0": "Intercept", "w_1": "Slope", "h": "Constant"}[symbol]
            scene.readout(symbol.replace("_", ""), f"{role} ${symbol}$", self.guess[j], "h", typed=self._typing(j))
        name = "MSE " * (self.loss.name == "squared") + "MAE " * (self.loss.name == "absolute")
        risk, w = loss_choice.symbol(self.loss), "h" if symbols == ("h",) else "w"
        yours = loss_choice.reading(self.loss, self.points.y, self.prediction)
        scene.readout("risk", f"{name}${risk}({w})$", yours, "h")
        label = f"Best ${w}^*$" if best.unique else f"One of many best ${w}^*$"
        if self.loss.name == "custom":  # a search cannot tell whether there are others
            label = f"A best ${w}^*$, found numerically"
        if best.weights is None:
            scene.readout("best", f"Best ${w}^*$", "none", "best", secret=True)
        else:
            scene.readout("best", label, best.weights if len(symbols) > 1 else best.weights[0], "best", secret=True)
            fitted = self.points.design @ best.weights + self.points.offset
            least = loss_choice.reading(self.loss, self.points.y, fitted, known=best.risk)
            scene.readout("best-risk", f"Least {name}${risk}({w}^*)$", least, "best", secret=True)
        scene.best = [] if best.weights is None else list(best.weights)
        scene.notes += [self.points.rows.note, *loss_choice.note(self.loss), best.remark * (not scene.state.hidden)]
        if self.points.model == "line" and not self.points.summary.x_sd:
            scene.notes.append(
                "Every x is the same, so the data say nothing about the slope: every slope has a best line."
            )

    def report(self) -> Report:
        points = self.points
        model = points.column_names, points.design, points.y_title, points.y
        fitted = Fitted(*model, self.loss, self.guess, self.best.weights, offset=points.offset)
        return Report(fitted, [*points.rows.columns])

    def _typing(self, j: int) -> Action[Any]:
        return lambda state, typed: change(state, guess=[*self.guess[:j], typed.value[0], *self.guess[j + 1 :]])

    def cells(self, at: tuple[Fraction, ...]) -> dict[str, Fraction]:
        named = zip((self.points.x_name, self.points.y_name), at, self.points.scalings, strict=True)
        return {name: rows.unscaled(value, *scaling) for name, value, scaling in named if name != ROW_NUMBER}

    def with_point_added(self, state: S, gesture: Gesture) -> S:
        at = tuple(
            as_fraction(rounded(float(v), w.step)) for v, w in zip(gesture.value, (self.across, self.up), strict=True)
        )
        return rows.add_row(change(state, guess=list(self.guess)), self.cells(at))


def trial_of(scene: Scene[Any], points: Points, settled: Points, loss: Loss) -> Trial:
    def guess(state: State) -> Array:
        given = state.guess if len(state.guess) == len(points.symbols) else _poor_guess(settled)
        return rows.like(points.y, given)

    return Trial(scene, points, settled, loss, guess(scene.state), floats(guess(scene.settled)), *settled.windows)


def _poor_guess(points: Points) -> tuple[Fraction, ...]:
    """Round weights, plainly off the best, so that there is something to improve."""
    summary, rise, run = points.summary, points.y_spread, points.x_spread
    height = rounded(float(summary.y_mean) + 0.5 * rise, nice(rise / 3))
    if points.model == "constant":
        return (as_fraction(height),)
    if points.model == "line":
        trend = float(summary.slope or 0)
    else:
        trend = float(summary.y_mean - points.offset) * float(summary.x_mean) / run**2
    slope = rounded(trend - np.copysign(0.75 * rise / run, trend), nice(rise / run / 4))
    intercept = as_fraction(height) - as_fraction(slope) * as_fraction(points.pivot)
    return (as_fraction(intercept), as_fraction(slope)) if points.model == "line" else (as_fraction(slope),)
