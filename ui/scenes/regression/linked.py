"""One dataset as a scatter, as a risk bowl and as vectors, all moving together."""

from ui.scenes.algebra import picture
from ui.scenes.algebra.system import System
from ui.scenes.regression import bowl, scatter
from ui.scenes.regression.problem import Points
from ui.scenes.regression.scatter import Pins
from ui.scenes.regression.trial import Trial
from ui.workspace import remembered


@remembered
def _system(points: Points) -> System:
    symbols = {"line": ("1", "x"), "constant": ("1",)}.get(points.model, ("x",))
    return System(points.design, points.target, symbols, points.column_names, ones=symbols[0] == "1")


def draw(now: Trial, before: Pins = ()) -> None:
    scene = now.scene
    scene.arrangement = "trail"
    scatter.draw(now, before)
    bowl.draw(now, getattr(scene.state, "axes", "auto"), contours=False)
    system = _system(now.points)
    picture.draw_true(scene, system, _system(now.settled), now.guess, now.settled_guess, pivot=now.settled.pivot)
    picture.read_out_error(scene, system, now.guess)
    if now.points.offset:
        scene.notes.append("The fixed intercept has been taken off y.")
