"""The first steps as they are worked by hand, and the table of iterates."""

from fractions import Fraction
from typing import Any

from core.descent import Descent
from ui import text
from ui.scenes.blocks import Table, Tex, Words, math
from ui.scenes.descent.grounds import Ground
from ui.scenes.scene import Scene
from ui.state import DescentState

_LISTED = 5


def _column(values: Any, *, bracketed: bool = False) -> str:
    if len(values) == 1:
        return text.factor(values[0]) if bracketed else text.latex(values[0])
    return r"\begin{bmatrix} " + r" \\ ".join(map(text.latex, values)) + r" \end{bmatrix}"


def draw(scene: Scene[DescentState], ground: Ground, walk: Descent, rate: Fraction, at: int) -> None:
    scene.share = 52
    p, f, formula = ground.point_symbol, ground.symbol, ground.formula
    gradient = f"{f}'" if len(ground.names) == 1 else rf"\nabla {f}"
    lines = [rf"{p}^{{(k+1)}} = {p}^{{(k)}} - \alpha \, {gradient}({p}^{{(k)}})"]
    if formula:
        slopes = [formula.derivative(name).latex for name in formula.variables]
        lines.append(
            f"{gradient} = "
            + (slopes[0] if len(slopes) == 1 else r"\begin{bmatrix} " + r" \\ ".join(slopes) + r" \end{bmatrix}")
        )
    for k, step in enumerate(walk.by_hand, 1):
        lines.append(
            rf"{p}^{{({k})}} = {_column(step.point)} - {text.latex(rate)} \cdot "
            rf"\fe{{{_column(step.gradient, bracketed=True)}}} = \fy{{{_column(step.next)}}}"
        )
    scene.add(math(*lines))

    last = len(walk.points) - 1
    shown = sorted({*range(min(_LISTED, last)), *range(max(at - 1, 0), min(at + 2, last)), last})
    table: list[list[Words]] = []
    for k in shown:
        slope = text.vector(walk.gradients[k]) if len(ground.names) > 1 else text.decimal(walk.gradients[k][0])
        table.append(
            [f"{k}{' ◂' * (k == at)}", *map(text.decimal, walk.points[k]), text.decimal(walk.values[k]), slope]
        )
    scene.add(Table([Tex("$k$"), *ground.names, Tex(f"${f}$"), Tex(f"${gradient}$")], table))
