"""What happens as p grows: to the minimizer, and to the p-norm."""

import numpy as np

from core import InputError, make_loss
from core.losses import Loss
from core.norms import minimizer_path, p_norm, unit_ball
from core.numbers import Floats, Number, floats
from ui import text
from ui.scenes.axes import flat
from ui.scenes.figure import Figure
from ui.scenes.live import Live
from ui.scenes.loss_choice import POWERS
from ui.scenes.losses import risk_figure
from ui.scenes.losses.problem import Sample, best_constant, sample_of
from ui.scenes.scene import Scene, setting
from ui.scenes.windows import Window, around
from ui.state import LossesState
from ui.workspace import remembered

_PS = np.unique([1.001, 1.02, 1.05, 2, *np.geomspace(1.1, 200, 44)])
_LOGS = np.log(_PS)
_TICKS = (1, 2, 5, 10, 20, 50, 200)
_ACROSS = Window(-0.2, float(np.log(260)))
# For each p: its label, the point of the ball that the label stands by, and on which side.
_USUAL_BALLS = {
    1: ("p = 1", (0.5, 0.5), (-1, 1)),
    2: ("p = 2", (-(0.5**0.5), 0.5**0.5), (-1, -1)),
    np.inf: ("p = ∞", (1, 1), (1, -1)),
}


def _against_p(
    scene: Scene[LossesState], name: str, title: str, axis: str, window: Window, *, secret: bool = False
) -> tuple[Figure[LossesState], Live]:
    """A figure over p on a log scale, and the slider's place on that scale."""
    if scene.state.power < 1:
        raise InputError("This view needs p of at least 1, where the risk is convex.")
    ticks = {"tickvals": np.log(_TICKS), "ticktext": [str(p) for p in _TICKS], "zeroline": False}
    axes = flat("p (log scale)", _ACROSS, axis, window, xaxis=ticks)
    figure = scene.figure(name, title, f"{title}, for p from 1 to 200.", axes, secret=secret)
    p = scene.slider("power", "$p$", scene.state.power, POWERS, setting("power"))
    ps = np.union1d(_PS, POWERS)
    return figure, scene.rider("log-p", np.log(ps), ps)(p[0])


@remembered
def _path(sample: Sample) -> tuple[Floats, Floats]:
    lows, highs = minimizer_path(floats(sample.y), _PS, None if sample.weights is None else floats(sample.weights))
    return floats(lows), floats(highs)


def minimizers(scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number) -> None:
    scene.arrangement = "row"
    risk_figure.draw(scene, sample, loss, h)
    named = {"absolute": "median", "squared": "mean", "infinity": "midrange"}
    settled = sample_of(scene.settled)
    window = around(_path(settled)[0], *(best_constant(settled, make_loss(name)).ends for name in named), pad=0.15)
    figure, place = _against_p(scene, "path", "The minimizer h* against p", "h*", window, secret=True)
    for (name, title), at in zip(named.items(), (0.6, 0.8, 0.3), strict=True):
        best = best_constant(sample, make_loss(name))
        ends, label = floats(best.ends), f"{title} {best.words}"
        left, right, spot = (_ACROSS.low, ends), (_ACROSS.high, ends), (_ACROSS.at(at), ends[-1])
        figure.mark(title, "segments", left, "muted", to=right, dashed=True, label=label, anchor=spot, side=(0, -1))
        if name == "absolute":
            figure.mark("medians", "segments", (0, ends[0]), "best", to=(0, ends[-1]), size=6)
    figure.mark("path", "line", (_LOGS, _path(sample)[0]), "best")
    now = place, best_constant(sample, loss).ends
    figure.mark("now", "dots", now, "best", size=7, label=f"p = {text.short(scene.state.power)}", side=(1, 1))


def _draw_balls(scene: Scene[LossesState], p: float) -> None:
    unit = Window(-1.3, 1.3)
    axes = flat("e₁", unit, "e₂", unit, square=True)
    figure = scene.figure("balls", "Unit balls: where ‖e‖ₚ = 1", "The vectors of two entries whose p-norm is 1.", axes)
    for other, (label, spot, side) in _USUAL_BALLS.items():
        name, ball = f"ball-{other}", unit_ball(other)
        figure.mark(name, "line", ball, "muted", dashed=True, size=1.3, label=label, anchor=spot, side=side)
    ball, label = unit_ball(max(p, 1)), f"p = {text.short(p)}"
    figure.mark("ball", "area", ball, "e", opacity=0.12, size=3, label=label, anchor=(0, -1), side=(0, 1))


def norms(scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number) -> None:
    scene.arrangement = "row"
    p = float(scene.state.power)
    _draw_balls(scene, p)
    errors = floats(sample.y) - float(h)
    largest, sizes = p_norm(errors, np.inf), _norms(sample, float(h))
    up = Window(0, around(0, sizes).high)
    figure, place = _against_p(scene, "norms", "The p-norm of the errors e = y − h", "‖e‖ₚ", up)
    level, label, spot = ([*_ACROSS], largest), f"largest |e| = {text.decimal(largest)}", (_ACROSS.at(0.1), largest)
    figure.mark("largest", "line", level, "muted", dashed=True, size=1.5, label=label, anchor=spot, side=(1, 1))
    figure.mark("norms", "line", (_LOGS, sizes), "e")
    figure.mark("now", "dots", (place, p_norm(errors, p)), "e", size=7, label=f"p = {text.short(p)}")
    scene.readouts[1:] = []
    scene.readout("errors", "Errors $e$", (sample.y - h)[:7], "e")
    scene.readout("norm", r"$\|e\|_p = (\sum |e_i|^p)^{1/p}$", p_norm(errors, p), "e")
    scene.readout("largest-error", r"$\|e\|_\infty = \max |e_i|$", largest)
    scene.notes = [sample.rows.note, *["Norms take no row weights."] * (sample.weights is not None)]


@remembered
def _norms(sample: Sample, h: float) -> Floats:
    errors = floats(sample.y) - h
    return floats([p_norm(errors, p) for p in _PS])
