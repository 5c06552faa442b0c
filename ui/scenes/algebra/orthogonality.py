"""The dot products, lengths and angles of a projection."""

from typing import Any

from core.geometry import angle, angle_to_span, dot, squared_length
from core.normal_equations import error_products
from core.numbers import Array
from ui import text
from ui.scenes.algebra.picture import in_degrees
from ui.scenes.algebra.system import System
from ui.scenes.blocks import Block, Table, Tex, Text, Words, heading, math
from ui.scenes.scene import HIDDEN, Scene
from ui.workspace import remembered

_SPANS = {0: "the origin alone", 1: "a line", 2: "a plane", 3: "a three-dimensional space"}


def span_words(system: System) -> str:
    n, rank = len(system.y), system.fit.rank
    return f"all of R{text.superscript(n)}" if rank == n else _SPANS.get(rank, f"a space of dimension {rank}")


def draw(scene: Scene[Any], system: System, guess: Array, error: Array) -> None:
    scene.share = 30
    inside = "y is in it, so the best error is 0." if system.fit.in_span else "y is not in it."
    scene.add(Text(f"The span is {span_words(system)}. {inside}"))
    yours, best = error_products(system.design, system.y, guess), _best_products(system)
    table: list[list[Words]] = []
    for j, symbol in enumerate(system.symbols[:6]):
        column = system.design[:, j]
        turn = 90.0 if not yours[j] and error.any() and column.any() else angle(column, error)
        at_best = HIDDEN if scene.state.hidden else text.short(best[j])
        table.append([symbol, text.short(yours[j]), in_degrees(turn), at_best])
    scene.add(Table(["", Tex(r"$\cdot\, \fe{e}$"), Tex("angle to $\\fe{e}$"), Tex(r"$\cdot\, \fe{e^*}$")], table))
    scene.add(*_at_best(system, scene.state.decimals), secret=True)


@remembered
def _best_products(system: System) -> Array:
    return error_products(system.design, system.y, system.fit.weights)


@remembered
def _at_best(system: System, _decimals: int) -> list[Block]:
    y, h, e = system.y, system.fit.prediction, system.fit.error
    # h*·e* = w*·Xᵀe*, which is free of the rounding that h* and e* carry.
    across = dot(system.fit.weights, _best_products(system))
    tilt = angle_to_span(system.design, y, system.fit)
    return [
        heading("At the projection"),
        math(
            rf"\fbest{{h^*}} \cdot \fe{{e^*}} = {text.latex(across)}",
            rf"\fbest{{h^*}} \cdot \fy{{y}} = {text.latex(dot(h, y))} = \|\fbest{{h^*}}\|^2",
            r"\|\fbest{h^*}\|^2 + \|\fe{e^*}\|^2 = \|\fy{y}\|^2",
            rf"{text.latex(squared_length(h))} + {text.latex(squared_length(e))} = {text.latex(squared_length(y))}",
        ),
        Text(f"The angle between y and the span is {in_degrees(tilt)}."),
    ]


def offer_facts(scene: Scene[Any], system: System) -> None:
    fit = system.fit
    scene.offer(
        n=lambda: len(system.y),
        columns=lambda: system.width,
        rank=lambda: fit.rank,
        span=lambda: span_words(system),
        y=lambda: system.y,
        gram=lambda: "[" + ", ".join(text.vector(row) for row in system.equations[0][:4]) + "]",
        moment=lambda: system.equations[1],
        y_squared=lambda: squared_length(system.y),
    )
    scene.offer(
        secret=True,
        solution=lambda: fit.weights if system.width > 1 else fit.weights[0],
        projection=lambda: fit.prediction,
        best_error=lambda: fit.error,
        h_squared=lambda: squared_length(fit.prediction),
        e_squared=lambda: squared_length(fit.error),
        h_dot_y=lambda: dot(fit.prediction, system.y),
        error_sum=lambda: dot(fit.error, fit.error * 0 + 1),
        mse=lambda: squared_length(fit.error) / len(system.y),
    )
