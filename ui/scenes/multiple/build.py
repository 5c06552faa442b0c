"""Chooses the view, and adds what all views share."""

from core import InputError, make_loss
from core.losses import Loss
from core.numbers import Array, floats
from core.residuals import fitted_values
from ui import text
from ui.scenes import loss_choice, pins
from ui.scenes.algebra import orthogonality, picture, views
from ui.scenes.blocks import Table, Tex, heading
from ui.scenes.multiple import design, fit, slices
from ui.scenes.multiple.problem import Model, best_fit, model_of
from ui.scenes.report import Fitted, Report
from ui.scenes.scene import Scene, guessing
from ui.state import MultipleState

VIEWS = {"fit": "Fit", "design": "Design matrix"}
LEAST_SQUARES_VIEWS = {
    "vectors": "Vectors",
    "equations": "Equations",
    "solutions": "Rank",
    "inverse": "Pseudoinverse",
    "ridge": "Ridge",
}
_ROUNDED_POWERS = (
    "These columns are dependent, at least to within rounding. High powers of values far from 0 cannot be told apart, "
    "so subtract a base value first, with a feature such as x - 2000."
)


def build(scene: Scene[MultipleState]) -> None:
    state = scene.state
    loss = loss_choice.chosen(state)
    if not loss.fits_lines:
        raise InputError(
            f"{loss_choice.title(loss)} loss cannot be minimized exactly over several features. Choose a convex loss."
        )
    model, settled = model_of(state), model_of(scene.settled)
    view = scene.views(VIEWS | (LEAST_SQUARES_VIEWS if loss.name == "squared" else {}))
    best = best_fit(model, loss)
    guess, settled_guess = (slices.guess_of(each, model, settled) for each in (state, scene.settled))
    scene.notes += [model.rows.note, model.undefined]
    if state.degree > 1 and model.matrix.dtype != object and model.system.fit.rank < model.system.width:
        scene.notes.append(_ROUNDED_POWERS)
    scene.best = [] if guess is None else list(best.weights)
    orthogonality.offer_facts(scene, model.system)

    if view in VIEWS:
        _add_readouts(scene, model, loss, guess)
        loss_choice.add_controls(scene, loss, settled.target, convex=True)
        if view == "fit":
            fit.draw(scene, model, settled, loss, guess)
        design.draw(scene, model, best.weights, guess, whole=view == "design")
        _add_pins(scene, model, loss)
    else:
        scene.notes.append(model.system.legend)
        _draw_algebra(scene, view, model, settled, guess, settled_guess)
    fitted = Fitted(model.design.names, model.matrix, model.target_name, model.target, loss, guess, best.weights)
    scene.report = lambda: Report(fitted, list(model.rows.columns))


def _add_readouts(scene: Scene[MultipleState], model: Model, loss: Loss, guess: Array | None) -> None:
    best, risk = best_fit(model, loss), loss_choice.symbol(loss)
    name = "MSE " * (loss.name == "squared")
    if guess is not None:
        scene.readout("weights", "Your $w$", guess, "h", typed=guessing)
        yours = loss_choice.reading(loss, model.target, fitted_values(model.matrix, model.target, guess))
        scene.readout("risk", f"{name}${risk}(w)$", yours, "h")
    scene.readout("best", "Best $w^*$" if best.unique else "One of many best $w^*$", best.weights, "best", secret=True)
    least = loss_choice.reading(loss, model.target, model.matrix @ best.weights, known=best.risk)
    scene.readout("best-risk", f"Least {name}${risk}(w^*)$", least, "best", secret=True)
    if model.recipe.target:
        scene.notes.append(f"Risks are measured on {model.target_name}.")


def _draw_algebra(
    scene: Scene[MultipleState],
    view: str,
    model: Model,
    settled: Model,
    guess: Array | None,
    settled_guess: Array | None,
) -> None:
    system = model.system
    weights = system.fit.weights if guess is None else guess

    def vectors() -> Array:
        picture.draw_true(
            scene, system, settled.system, guess, None if settled_guess is None else floats(settled_guess)
        )
        scene.readout("weights", "Your $w$", weights, "h", typed=guessing, secret=guess is None)
        return picture.read_out_error(scene, system, weights)

    def without_guess(*_: object) -> None:
        picture.draw_true(scene, system, settled.system, None, None)

    views.draw(scene, view, system, settled.system, weights, vectors, without_guess)


def _add_pins(scene: Scene[MultipleState], model: Model, loss: Loss) -> None:
    def row(label: str, model: Model, loss: Loss) -> list[str]:
        weights = best_fit(model, loss).weights
        mse = make_loss("squared").risk(model.target, fitted_values(model.matrix, model.target, weights))
        columns = text.listed(model.design.names, 6)
        fitted_by = "" if loss.name == "squared" else f" ({loss_choice.title(loss)} loss)"
        return [f"{label}: {model.target_name} on {columns}{fitted_by}", str(len(model.target)), text.short(mse)]

    before = pins.pinned(scene, lambda pin: (model_of(pin), loss_choice.chosen(pin)))
    if before:
        table = [row(f"Pin {k}", *pin) for k, pin in enumerate(before, 1)] + [row("Now", model, loss)]
        scene.add(heading("Models compared"), Table(["Model", Tex("$n$"), "MSE"], table), secret=True)
        if len({(other.target_name, len(other.target)) for other, _ in [*before, (model, loss)]}) > 1:
            scene.notes.append("These models differ in target or rows, so their MSEs are not on the same footing.")
