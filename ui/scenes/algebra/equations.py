"""The normal equations with this data's numbers, and two ways to arrive at them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.elimination import RowOperation, eliminate
from core.normal_equations import error_products
from core.numbers import Array, is_exact
from ui import text
from ui.scenes.algebra.matrices import kept, matrix, product
from ui.scenes.algebra.system import System
from ui.scenes.blocks import Block, Matrices, Matrix, heading, math, say
from ui.scenes.scene import Scene

_DERIVATIONS = {
    "numbers": "Numbers",
    "elimination": "Elimination",
    "orthogonality": "By orthogonality",
    "calculus": "By calculus",
}
_HINT = "Point at an entry of a product to see the row and the column that make it."
_SINGULAR = r"$X^\top X$ is singular. The equations still have solutions, all with this $h^*$; the shortest is shown."
_MOST_ELIMINATED = 5


def draw(scene: Scene[Any], system: System, guess: Array, picture: Callable[[], object]) -> None:
    scene.options("derivation", _DERIVATIONS)
    derivation = scene.state.derivation
    if derivation == "numbers":
        scene.arrangement = "grid"
        _numbers(scene, system)
        return
    picture()
    scene.share = 56
    if derivation == "elimination":
        scene.add(heading("Solve by elimination: no inverse is needed"))
        scene.unfold(_elimination(system), secret=True)
    else:
        scene.unfold(_by_orthogonality(system, guess) if derivation == "orthogonality" else _by_calculus(system, guess))


def _equation(system: System) -> Matrices:
    gram, moment = system.equations
    unknowns = matrix("w", "w^*", np.zeros(system.width), "best")
    unknowns.cells = [["⋮" if j is None else system.weight(j) + "*"] for j in kept(system.width)]
    return Matrices([matrix("gram", r"X^\top X", gram), unknowns, "=", matrix("moment", r"X^\top y", moment)])


def _numbers(scene: Scene[Any], system: System) -> None:
    x, y, fit = system.design, system.y, system.fit
    gram, moment = system.equations
    transposed, design = matrix("transposed", r"X^\top", x.T, "x"), matrix("design", "X", x, "x")
    scene.add(
        Matrices([transposed, design, "=", product("gram", r"X^\top X", gram, x.T, x)], _HINT),
        Matrices([transposed, matrix("y", "y", y, "y"), "=", product("moment", r"X^\top y", moment, x.T, y)]),
    )
    weights = matrix("best", "w^*", fit.weights, "best")
    solved: list[Matrix | str] = [] if scene.state.hidden else [r"\Rightarrow", weights]
    scene.add(Matrices([*_equation(system).items, *solved]))
    error = matrix("error", "e^* = y - h^*", fit.error, "e")
    prediction = product("prediction", "h^*", fit.prediction, x, fit.weights, "best")
    products = product("products", r"X^\top e^*", error_products(x, y, fit.weights), x.T, fit.error, "e")
    scene.add(Matrices([design, weights, "=", prediction]), Matrices([transposed, error, "=", products]), secret=True)
    if fit.rank < system.width:
        scene.add(say(_SINGULAR))
    elif system.width == 1:
        ones = bool((x == 1).all())
        formula = r"\frac{\sum y_i}{n} = \bar y" if ones else r"\frac{\sum x_i y_i}{\sum x_i^2}"
        numbers = rf"\frac{{{text.latex(moment[0])}}}{{{text.latex(gram[0, 0])}}} = {text.latex_both(fit.weights[0])}"
        scene.add(math(rf"\fbest{{w^*}} = \frac{{x \cdot y}}{{x \cdot x}} = {formula} = {numbers}"), secret=True)


def _operation(step: RowOperation) -> str:
    row, other = f"R_{step.row + 1}", f"R_{(step.other or 0) + 1}"
    if step.kind == "swap":
        return rf"{row} \leftrightarrow {other}"
    if step.kind == "scale":
        return rf"{row} \leftarrow {text.latex(step.factor)} \, {row}"
    factor = step.factor or 0
    return rf"{row} \leftarrow {row} {'-' if factor > 0 else '+'} {text.latex(max(factor, -factor))} \, {other}"


def _elimination(system: System) -> list[list[Block]]:
    gram, moment = system.equations
    result = [Matrices([matrix("best", "w^*", system.fit.weights, "best")])]
    if system.width > _MOST_ELIMINATED:
        return [[_equation(system), say(f"The steps are written out for up to {_MOST_ELIMINATED} columns."), *result]]
    steps = eliminate(gram, moment)
    last = steps[-1].matrix[: system.width, -1] if steps else moment
    # In floats, forming XᵀX loses half the digits. Steps that would end on a wrong answer are not shown.
    reliable = is_exact(gram) or (
        len(steps) == system.fit.rank
        and (len(steps) < system.width or np.allclose(last, system.fit.weights, rtol=1e-6, atol=0))
    )
    if not reliable:
        words = (
            r"These columns are so nearly dependent that eliminating on $X^\top X$ in decimals would go wrong. "
            r"A decomposition of $X$ itself gives"
        )
        return [[_equation(system), say(words), *result]]
    start = matrix("augmented", r"[\, X^\top X \mid X^\top y \,]", np.column_stack([gram, moment]), bar=system.width)
    blocks: list[list[Block]] = [[Matrices([start])]]
    for k, step in enumerate(steps):
        lines = r" \\ ".join("& " + _operation(each) for each in step.operations)
        reduced = matrix(f"step-{k}", "", step.matrix, bar=system.width)
        blocks.append([Matrices([rf"\begin{{aligned}}{lines}\end{{aligned}}", r"\longrightarrow", reduced])])
    if len(steps) == system.width:
        return [*blocks, [say("The last column is the solution."), *result]]
    words = "A row of zeros leaves a weight free, so there are many solutions. The shortest is"
    return [*blocks, [say(words), *result]]


def _listed(values: Array) -> str:
    entries = r",\, ".join(r"\dots" if i is None else text.latex(values[i]) for i in kept(len(values)))
    return rf"\left({entries}\right)"


def _by_orthogonality(system: System, guess: Array) -> list[list[Block]]:
    products = error_products(system.design, system.y, guess)
    first = 0 if system.ones else 1
    dots = [
        rf"\fx{{x^{{({j + first})}}}} \cdot \fe{{e}} = \fx{{{_listed(system.design[:, j])}}} \cdot \fe{{e}} "
        rf"= {text.latex(products[j])}"
        for j in range(min(system.width, 3))
    ]
    return [
        [
            heading("The error is shortest when it is orthogonal to every column"),
            say("For your guess, $e = y - Xw$ gives"),
            math(*dots),
        ],
        [
            say(
                r"Each column of $X$ is a row of $X^\top$, "
                r"so these dot products stack into one vector, which must be 0:"
            ),
            math(rf"X^\top \fe{{e}} = {_listed(products)} \quad \text{{should be}} \quad 0"),
        ],
        [
            say("Put in $e = y - Xw^*$, and move one term across:"),
            math(r"X^\top (\fy{y} - X \fbest{w^*}) = 0 \iff X^\top X \fbest{w^*} = X^\top \fy{y}"),
        ],
        [_equation(system)],
    ]


def _by_calculus(system: System, guess: Array) -> list[list[Block]]:
    n = len(system.y)
    gradient = -2 * error_products(system.design, system.y, guess) / n
    return [
        [
            heading("Write the risk with vectors"),
            math(
                r"R_{\text{sq}}(\fh{w}) = \frac{1}{n} \| \fy{y} - X \fh{w} \|^2 "
                r"= \frac{1}{n} (\fy{y} - X \fh{w})^\top (\fy{y} - X \fh{w})"
            ),
        ],
        [
            say("Expand it:"),
            math(
                r"= \frac{1}{n} \left( \fy{y}^\top \fy{y} - 2 \fh{w}^\top X^\top "
                r"\fy{y} + \fh{w}^\top X^\top X \fh{w} \right)"
            ),
        ],
        [
            say("Take the gradient, here worked out at your guess:"),
            math(
                r"\nabla R_{\text{sq}}(\fh{w}) "
                rf"= \frac{{2}}{{n}} \left( X^\top X \fh{{w}} - X^\top \fy{{y}} \right) = {_listed(gradient)}"
            ),
        ],
        [
            say(
                "The risk is convex, so it is lowest where the gradient is 0. Solve by elimination, not by an inverse:"
            ),
            _equation(system),
        ],
    ]
