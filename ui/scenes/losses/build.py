"""Chooses the view, and adds what all views share."""

import numpy as np

from core import make_loss
from core.losses import Loss
from core.numbers import floats
from ui import text
from ui.scenes import loss_choice, pins
from ui.scenes.losses import powers, risk_figure, views
from ui.scenes.losses.problem import Sample, best_constant, guess_of, sample_of
from ui.scenes.report import Fitted, Report
from ui.scenes.scene import Scene, guessing
from ui.state import LossesState

VIEWS = {
    "risk": "Risk",
    "terms": "Point by point",
    "slope": "Slope",
    "compare": "Compare",
    "powers": "h* against p",
    "norms": "Norms",
}
_OVER_P = {"powers": powers.minimizers, "norms": powers.norms}  # these use Lp loss, whichever is chosen
_DRAW = {"risk": views.risk, "terms": views.terms, "slope": views.slope, "compare": views.compare} | _OVER_P


def build(scene: Scene[LossesState]) -> None:
    state = scene.state
    sample, h = sample_of(state), guess_of(scene)
    view = scene.views(VIEWS)
    loss = make_loss("lp", state.power) if view in _OVER_P else loss_choice.chosen(state)
    best = best_constant(sample, loss)
    scene.best = best.middle
    scene.notes += [sample.rows.note, *loss_choice.note(loss), best.remark * (not state.hidden)]

    risk = loss_choice.symbol(loss)
    scene.readout("h", "Your $h$", h, "h", typed=guessing)
    scene.readout("risk", f"${risk}(h)$", loss_choice.reading(loss, sample.y, h, sample.weights), "h")
    named = f", the {loss.minimizer_name}" if loss.minimizer_name and not state.hidden else ""
    named += ", found numerically" * (loss.name == "custom")
    scene.readout("best", f"$h^*${named}", best.ends, "best", secret=True, shown=best.words)
    named = f", {loss.risk_name}" if loss.risk_name and not state.hidden else ""
    least = loss_choice.reading(loss, sample.y, best.middle[0], sample.weights, best.risk) if best.middle else "none"
    scene.readout("best-risk", f"${risk}(h^*)${named}", least, "best", secret=True)
    _offer_facts(scene, sample)

    if view not in _OVER_P:
        loss_choice.add_controls(scene, loss, sample_of(scene.settled).y)
    _DRAW[view](scene, sample, loss, h)
    _add_pins(scene, sample, loss)
    scene.tool("add", "Add a point", lambda state: risk_figure.with_point_added(state, h, h))

    ones, minimizer = np.ones((len(sample.y), 1)), floats(best.middle) if best.middle else None
    fitted = Fitted(["1"], ones, sample.name, sample.y, loss, floats([h]), minimizer, sample.weights)
    scene.report = lambda: Report(fitted, list(sample.rows.columns))


def _offer_facts(scene: Scene[LossesState], sample: Sample) -> None:
    def words(name: str) -> str:
        return best_constant(sample, make_loss(name)).words

    scene.offer(n=lambda: len(sample.y), largest=lambda: sample.y.max(), smallest=lambda: sample.y.min())
    scene.offer(
        secret=True,
        mean=lambda: words("squared"),
        median=lambda: words("absolute"),
        midrange=lambda: words("infinity"),
        mode=lambda: words("zero_one"),
        variance=lambda: best_constant(sample, make_loss("squared")).risk,
        mad=lambda: best_constant(sample, make_loss("absolute")).risk,
    )


def _add_pins(scene: Scene[LossesState], sample: Sample, loss: Loss) -> None:
    def summary(sample: Sample, loss: Loss) -> dict[str, str]:
        best = best_constant(sample, loss)
        return {
            "Loss": loss_choice.title(loss),
            "$n$": str(len(sample.y)),
            "$h^*$": best.words,
            "$R(h^*)$": text.short(best.risk),
            "Mean": best_constant(sample, make_loss("squared")).words,
            "Median": best_constant(sample, make_loss("absolute")).words,
            "Variance": text.short(best_constant(sample, make_loss("squared")).risk),
        }

    before = pins.pinned(scene, lambda state: summary(sample_of(state), loss_choice.chosen(state)))
    if before:
        pins.compare(scene, before, summary(sample, loss))
