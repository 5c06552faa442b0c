"""Two columns, from orthogonal to dependent: the weights blow up while the projection stays put."""

from fractions import Fraction

import numpy as np

from core import InputError, project
from core.geometry import length
from core.numbers import Floats, floats
from core.svd import columns_at_angle, condition_number
from ui.scenes.algebra.system import System, symbols_for
from ui.scenes.axes import flat
from ui.scenes.projection import vectors
from ui.scenes.scene import Scene, setting
from ui.scenes.windows import Window
from ui.state import ProjectionState
from ui.workspace import remembered

_Y = floats([0.5, 1, 1])
_ANGLES = [0, 0.01, 0.1, 0.2, 0.5, *range(1, 91)]


@remembered
def _system(degrees: Fraction) -> System:
    symbols = symbols_for(2, ones=False)
    return System(columns_at_angle(degrees), _Y, symbols, symbols)


@remembered
def _lengths() -> tuple[Floats, Floats]:
    angles = np.geomspace(1, 90, 60)
    return angles, floats([length(project(columns_at_angle(angle), _Y).weights) for angle in angles])


def draw(scene: Scene[ProjectionState]) -> None:
    degrees = scene.state.angle
    if not 0 <= degrees <= 90:
        raise InputError("The angle runs from 0° to 90°.")
    system = _system(degrees)
    scene.slider("angle", "Angle between the columns, in degrees", degrees, _ANGLES, setting("angle"))
    scene.readout("condition", "Condition number of $X$", condition_number(system.design))
    scene.readout("rank", "Rank", system.fit.rank)
    scene.readout("best", "$w^*$" if degrees else "Shortest $w^*$", system.fit.weights, "h", secret=True)
    scene.readout("prediction", "$h^*$", system.fit.prediction, "best", secret=True)
    scene.best = []
    weights = system.fit.weights
    vectors.draw_solution(scene, system, _system(Fraction(90)), weights, list(weights), movable=False)

    axes = flat("angle between the columns, in degrees", Window(-3, 93), "length", Window(0, 25))
    title, description = "The weights blow up; the projection does not", "The lengths of w* and h* against the angle."
    figure = scene.figure("lengths", title, description, axes, secret=True)
    figure.mark("weights", "line", _lengths(), "h", label="‖w*‖", anchor=tuple(part[20] for part in _lengths()))
    level = [0.5, 90], length(_system(Fraction(90)).fit.prediction)
    figure.mark("projections", "line", level, "best", label="‖h*‖", anchor=(12, 1.1), side=(0, -1))
    figure.mark("weight-now", "dots", (degrees, length(system.fit.weights)), "h", size=7)
    figure.mark("projection-now", "dots", (degrees, length(system.fit.prediction)), "best", size=7)
    if not degrees:
        scene.notes.append("At exactly 0° the span collapses to a line, so h* jumps, and there are many solutions.")
