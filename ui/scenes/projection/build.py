"""Chooses the view, and adds what all views share."""

from fractions import Fraction
from typing import Any

import numpy as np

from core import InputError, make_loss
from core.geometry import length
from core.numbers import Array, floats
from ui import rows
from ui.scenes.algebra import orthogonality, picture, shapes, views
from ui.scenes.algebra.system import System, symbols_for
from ui.scenes.live import Live
from ui.scenes.multiple.problem import plain_model
from ui.scenes.projection import conditioning, vectors
from ui.scenes.regression import linked
from ui.scenes.regression.problem import line_points
from ui.scenes.regression.trial import trial_of
from ui.scenes.report import Fitted, Report
from ui.scenes.scene import Scene, guessing
from ui.scenes.windows import nice, rounded
from ui.state import ProjectionState, as_fraction, change
from ui.workspace import remembered

VIEWS = {
    "span": "Span",
    "linked": "Regression",
    "equations": "Equations",
    "shapes": "Shapes",
    "solutions": "Rank",
    "conditioning": "Conditioning",
    "inverse": "Pseudoinverse",
    "ridge": "Ridge",
}


def build(scene: Scene[ProjectionState]) -> None:
    state = scene.state
    view = scene.views(VIEWS)
    scene.actions["view-linked"] = lambda state, _: change(state, view="linked", source="data", guess=())
    if view == "shapes":
        shapes.draw(scene)
    elif view == "conditioning":
        conditioning.draw(scene)
    elif view == "linked":
        _linked(scene)
    else:
        system, settled = system_of(state), system_of(scene.settled)
        orthogonality.offer_facts(scene, system)
        guess, settled_guess = (_guess(each, system, settled) for each in (state, scene.settled))
        used: list[str] = []
        target = "y"
        if state.source == "data":
            model = plain_model(state)
            used, target = list(model.rows.columns), model.target_name
            scene.notes += [model.rows.note, system.legend]
        _draw(scene, view, system, settled, guess, floats(settled_guess))
        fitted = Fitted(system.names, system.design, target, system.y, make_loss("squared"), guess, system.fit.weights)
        scene.report = lambda: Report(fitted, used)


def system_of(state: ProjectionState) -> System:
    return plain_model(state).system if state.source == "data" else _typed(state.vectors, state.target)


@remembered
def _typed(columns: tuple[tuple[Fraction, ...], ...], y: tuple[Fraction, ...]) -> System:
    if any(len(column) != len(y) for column in columns):
        raise InputError(f"Every vector needs as many entries as y, which has {len(y)}.")
    symbols = symbols_for(len(columns), ones=False)
    return System(np.array(columns, dtype=object).T, np.array(y, dtype=object), symbols, symbols)


def _guess(state: ProjectionState, system: System, settled: System) -> Array:
    if len(state.guess) == system.width:
        return rows.like(system.y, state.guess)
    # Round weights, plainly off the best.
    scale = float(length(settled.y)) or 1.0
    nudges = [(-1) ** j * 0.25 * scale / (float(length(column)) or scale) for j, column in enumerate(settled.design.T)]
    poor = [
        rounded(float(w) + nudge, nice(abs(nudge) / 2)) for w, nudge in zip(settled.fit.weights, nudges, strict=True)
    ]
    return rows.like(system.y, [as_fraction(w) for w in poor])


def _draw(
    scene: Scene[ProjectionState], view: str, system: System, settled: System, guess: Array, settled_guess: Any
) -> None:
    typed = scene.state.source == "vectors"

    def with_guess() -> Array:
        scene.readout("weights", "Your $w$", guess, "h", typed=guessing)
        if typed:
            vectors.draw(scene, system, settled, guess, settled_guess)
        else:
            picture.draw_true(scene, system, settled, guess, settled_guess)
        error = picture.read_out_error(scene, system, guess)
        scene.best = list(system.fit.weights)
        return error

    def with_solution(weights: Array, live: list[Live]) -> None:
        if typed:
            vectors.draw_solution(scene, system, settled, weights, live)
        else:
            picture.draw_true(scene, system, settled, None, None)

    views.draw(scene, view, system, settled, guess, with_guess, with_solution)
    if view in ("span", "equations"):
        scene.readout("best-length", r"$\|e^*\|$", length(system.fit.error), "best", secret=True)
    scene.best = scene.best or []


def _linked(scene: Scene[ProjectionState]) -> None:
    """The first feature alone, since a scatter and a bowl have room for no more."""

    def points(state: ProjectionState) -> Any:
        first = change(state, x=state.features[0]) if state.features else state
        return line_points(first, "line" if state.ones else "origin")

    now = trial_of(scene, points(scene.state), points(scene.settled), make_loss("squared"))
    now.add_readouts()
    linked.draw(now)
    scene.report = now.report
