"""The weights beside their columns, and the design matrix with Xw row by row."""

from core.features import standardised_weights
from core.numbers import Array
from core.residuals import fitted_values
from ui import text
from ui.scenes.algebra.matrices import matrix, product
from ui.scenes.blocks import Matrices, Matrix, Table, Tex, Text, Words, math
from ui.scenes.multiple.problem import Model
from ui.scenes.scene import Scene
from ui.state import MultipleState
from ui.workspace import remembered

_LISTED = 40


@remembered
def _standardised(model: Model, weights: tuple[float, ...]) -> list[float | None]:
    return standardised_weights(model.matrix, model.target, weights)


def draw(scene: Scene[MultipleState], model: Model, best: Array, guess: Array | None, *, whole: bool) -> None:
    system = model.system
    if whole:
        scene.arrangement = "stack"
        if guess is not None or not scene.state.hidden:
            scene.add(_row_by_row(model, best if guess is None else guess, "w^*" if guess is None else "w"))
    else:
        scene.share = 30
    for formula in model.recipe.formulas:
        scene.add(math(rf"\text{{feature: }} {formula.latex}"))
    if model.recipe.target:
        scene.add(math(rf"\text{{target: }} {model.recipe.target.latex}"))
    standard = _standardised(model, tuple(map(float, best)))
    table: list[list[Words]] = [
        [system.names[j], text.short(best[j]), "" if standard[j] is None else text.short(standard[j])]
        for j in range(min(system.width, _LISTED))
    ]
    table += [["⋮", "⋮", "⋮"]] * (system.width > _LISTED)
    scene.add(Table(["Column", Tex(r"$\fbest{w^*}$"), "In std. units"], table), secret=True)
    if system.fit.rank < system.width:
        scene.add(Text(f"The {system.width} columns have rank {system.fit.rank}, so other weights give the same fit."))


def _row_by_row(model: Model, weights: Array, symbol: str) -> Matrices:
    x, y = model.matrix, model.target
    h, color = fitted_values(x, y, weights), "best" if "*" in symbol else "h"
    items: list[Matrix | str] = [
        matrix("design", "X", x, "x"),
        matrix("weights", symbol, weights, color),
        "=",
        product("prediction", f"X{symbol}", h, x, weights, color),
    ]
    return Matrices(
        [*items, r"\qquad", matrix("y", "y", y, "y"), matrix("error", "e", y - h, "e")],
        "Point at an entry of Xw to see the row that makes it.",
    )
