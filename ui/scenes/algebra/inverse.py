"""The SVD, and the pseudoinverse with its four conditions."""

from typing import Any

import numpy as np

from core.numbers import Array
from core.pseudoinverse import penrose_gaps, pseudoinverse
from ui import text
from ui.scenes.algebra.matrices import matrix, product
from ui.scenes.algebra.system import System
from ui.scenes.blocks import Matrices, Matrix, Table, Tex, Words, say
from ui.scenes.scene import Scene
from ui.workspace import remembered

_CONDITIONS = (r"X X^+ X = X", r"X^+ X X^+ = X^+", r"(X X^+)^\top = X X^+", r"(X^+ X)^\top = X^+ X")
_HOW = r"To get $X^+ = V \Sigma^+ U^\top$, replace each singular value by its reciprocal, and leave those that are 0."


@remembered
def _inverse(system: System) -> tuple[Array, Any]:
    inverse = pseudoinverse(system.design)
    return inverse, penrose_gaps(system.design, inverse)


def draw(scene: Scene[Any], system: System) -> None:
    scene.arrangement = "grid"
    parts, (inverse, gaps) = system.svd, _inverse(system)
    scene.readout("rank", "Rank", system.fit.rank)
    scene.readout("singular-values", "Singular values", parts.singular_values)
    scene.readout("best", "$w^* = X^+ y$", system.fit.weights, "best", secret=True)
    factors = [
        matrix("u", "U", parts.u),
        matrix("sigma", r"\Sigma", np.diag(parts.singular_values)),
        matrix("vt", r"V^\top", parts.vt),
    ]
    scene.add(Matrices([matrix("design", "X", system.design, "x"), "=", *factors]))
    scene.add(say(_HOW))
    solved = product("best", "w^*", system.fit.weights, inverse, system.y, "best")
    row: list[Matrix | str] = [matrix("inverse", "X^+", inverse), matrix("y", "y", system.y, "y"), "=", solved]
    scene.add(Matrices(row, "Of all the solutions, this is the shortest."), secret=True)
    checks: list[list[Words]] = [
        [Tex(f"${condition}$"), "holds" if gap < 1e-9 else f"off by {text.decimal(gap)}, from rounding"]
        for condition, gap in zip(_CONDITIONS, gaps, strict=True)
    ]
    scene.add(Table(["Moore-Penrose condition", "On these numbers"], checks))
