"""Chooses the view, and adds what all views share."""

from typing import Any

from core.losses import Loss
from ui import text
from ui.scenes import loss_choice, pins
from ui.scenes.figure import Gesture
from ui.scenes.regression import formulas, linked, views
from ui.scenes.regression.problem import Points, best_line, points_of
from ui.scenes.regression.trial import Trial, trial_of
from ui.scenes.scene import Button, Scene
from ui.state import DATA_FIELDS, RegressionState, as_fraction, change

VIEWS = {
    "bowl": "Risk",
    "compare": "Compare",
    "slices": "Slices",
    "residuals": "Residuals",
    "formulas": "Formulas",
    "vectors": "Vectors",
}
_DRAW = {
    "bowl": views.risk,
    "compare": views.compare,
    "slices": views.slices,
    "residuals": views.residuals,
    "formulas": formulas.draw,
    "vectors": linked.draw,
}


def build(scene: Scene[RegressionState]) -> None:
    state = scene.state
    loss = loss_choice.for_lines(state)
    points = points_of(state)
    # The formulas and the vectors are those of least squares.
    squares = {"formulas": loss.name == "squared" and state.model == "line", "vectors": loss.name == "squared"}
    view = scene.views({name: title for name, title in VIEWS.items() if squares.get(name, True)})
    now = trial_of(scene, points, points_of(scene.settled), loss)
    now.add_readouts()
    loss_choice.add_controls(scene, loss, now.settled.y, convex=True)
    before = pins.pinned(scene, lambda pin: (points_of(pin), loss_choice.for_lines(pin)))
    _DRAW[view](now, before)
    if before:
        pins.compare(scene, [_summary(*pin) for pin in before], _summary(points, loss))
        scene.share = min(scene.share, 24 + 6 * len(before))
    formulas.offer_facts(scene, points)
    _add_tools(now)
    scene.report = now.report


def _add_tools(now: Trial) -> None:
    scene, points, state = now.scene, now.points, now.scene.state
    scene.tool(
        "predict",
        "Predict",
        lambda s: change(s, probe=now.across.round_at(0.7) if s.probe is None else None),
        pressed=state.probe is not None,
    )
    if points.movable:
        middle = Gesture(tuple(map(as_fraction, (now.across.round_at(0.5), now.up.round_at(0.85)))))
        scene.tool("add", "Add a point", lambda s: now.with_point_added(s, middle))
    swapped = {
        "x": points.y_name,
        "y": points.x_name,
        "x_scale": state.y_scale,
        "y_scale": state.x_scale,
        "x_shift": state.y_shift,
        "y_shift": state.x_shift,
    }
    scene.tool("swap", "Swap x and y", lambda s: change(s, **swapped, guess=(), probe=None))

    plain = (state.x_scale, state.x_shift, state.y_scale, state.y_shift) == (1, 0, 1, 0)
    if state.model in ("line", "constant") and plain and state.units == "original":
        kept: dict[str, Any] = {
            name: getattr(state, name) for name in (*DATA_FIELDS, "loss", "parameter", "loss_formula")
        }
        scene.descent = lambda: kept | {"objective": state.model, "guess": list(now.guess)}
        scene.tools.append(Button("descend", "Descend this surface"))


def _summary(points: Points, loss: Loss) -> dict[str, str]:
    best, summary = best_line(points, loss), points.summary
    w0, w1 = (None, None) if best.weights is None else points.pair(best.weights)
    return {
        "Loss": loss_choice.title(loss),
        "$n$": str(summary.n),
        "$w_0^*$": text.short(w0),
        "$w_1^*$": text.short(w1),
        "$R(w^*)$": text.short(best.risk),
        "$r$": text.short(summary.r),
        r"$\bar x$": text.short(summary.x_mean),
        r"$\bar y$": text.short(summary.y_mean),
        r"$\sigma_x$": text.short(summary.x_sd),
        r"$\sigma_y$": text.short(summary.y_sd),
    }
