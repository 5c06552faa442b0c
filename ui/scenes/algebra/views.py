"""The least-squares views that the projection and multiple regression pages share."""

from collections.abc import Callable
from typing import Any

from core.numbers import Array
from ui.scenes.algebra import equations, inverse, orthogonality, ridge_path, solutions
from ui.scenes.algebra.system import System
from ui.scenes.scene import Scene


def draw(
    scene: Scene[Any],
    view: str,
    system: System,
    settled: System,
    guess: Array,
    with_guess: Callable[[], Array],
    with_solution: solutions.Picture,
) -> None:
    """The page draws its own vectors: `with_guess` returns the guess's error, and `with_solution` takes weights."""
    if view == "solutions":
        solutions.draw(scene, system, settled, with_solution)
    elif view == "inverse":
        inverse.draw(scene, system)
    elif view == "ridge":
        ridge_path.draw(scene, system)
    else:
        if view == "equations":
            equations.draw(scene, system, guess, with_guess)
        else:
            orthogonality.draw(scene, system, guess, with_guess())
        label = "$w^*$" if system.fit.rank == system.width else "Shortest $w^*$"
        scene.readout("best", label, system.fit.weights, "best", secret=True)
