"""y, its projection h* and a guess Xw as arrows, with true lengths and angles."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from core.geometry import angle_to_span, length, orthonormal_frame, true_picture
from core.normal_equations import error_products
from core.numbers import Array, Floats, floats
from core.residuals import fitted_values
from ui import text
from ui.scenes.algebra.system import System
from ui.scenes.axes import looking, space
from ui.scenes.figure import Figure
from ui.scenes.live import Coordinate, Live, combination, plus
from ui.scenes.scene import Scene, guessing
from ui.scenes.windows import Window, nice
from ui.state import change

Vector = Sequence[Coordinate] | Floats


def _halfway(a: Vector, b: Vector) -> list[Live]:
    return [0.5 * total for total in map(plus, a, b)]


def arrow(
    figure: Figure[Any], name: str, tail: Vector | None, tip: Vector, color: str, label: str, **more: Any
) -> None:
    start = [0] * len(tip) if tail is None else list(tail)
    # An arrow between two tips is labelled at its middle.
    middle = None if tail is None else _halfway(start, tip)
    figure.mark(name, "arrows", start, color, to=list(tip), label=label, anchor=middle, **more)


def draw_projection(figure: Figure[Any], y: Vector, best: Vector, error: Floats, inward: Floats, size: float) -> None:
    """y, h*, e* and the right angle between e* and the span. `inward` is a direction within the span."""
    arrow(figure, "prediction", None, best, "best", "h*" if error.any() else "h* = y", secret=True)
    if error.any():
        arrow(figure, "error", best, y, "e", "e*", secret=True)
        if inward.any():
            side = min(0.045 * size, 0.5 * float(np.linalg.norm(error)))
            up, along = (side * v / np.linalg.norm(v) for v in (error, inward))
            corner = np.array([up, up + along, along]).T
            figure.mark(
                "right-angle",
                "line",
                list(map(plus, best, corner)),
                "e",
                size=1.8,
                secret=True,
            )
    arrow(figure, "y", None, y, "y", "y")


def draw_guess(figure: Figure[Any], y: Vector, guess: Vector) -> None:
    arrow(figure, "guess", None, guess, "h", "Xw")
    middle = _halfway(guess, y)
    figure.mark("guess-error", "segments", list(guess), "e", to=list(y), dashed=True, size=2, label="e", anchor=middle)


def draw_tip_to_tail(figure: Figure[Any], terms: Sequence[Vector], labels: Sequence[str]) -> None:
    tail: Vector = [0.0] * len(terms[0])
    for j, (term, label) in enumerate(zip(terms, labels, strict=True)):
        tip = list(map(plus, tail, term))
        arrow(figure, f"term-{j}", tail, tip, "h", label, size=1.4, opacity=0.7)
        tail = tip


def draw_plane(figure: Figure[Any], basis: Floats, holds: Floats) -> None:
    """A patch of the plane with orthonormal rows `basis`, large enough for the points `holds`."""
    inside = np.vstack([holds, np.zeros(3)]) @ basis.T
    margin = 0.14 * (float(np.ptp(inside, axis=0).max()) or 1)
    (a0, b0), (a1, b1) = inside.min(axis=0) - margin, inside.max(axis=0) + margin
    corners: Floats = floats([[a0, b0], [a1, b0], [a1, b1], [a0, b1]]) @ basis
    gap = nice(max(a1 - a0, b1 - b0) / 4)
    rules = [[[a, b0], [a, b1]] for a in np.arange(np.ceil(a0 / gap), a1 / gap) * gap]
    rules += [[[a0, b], [a1, b]] for b in np.arange(np.ceil(b0 / gap), b1 / gap) * gap]
    ends = floats(rules) @ basis
    figure.mark("span-rules", "segments", list(ends[:, 0].T), "x", to=list(ends[:, 1].T), size=1, opacity=0.22)
    outline = list(np.vstack([corners, corners[:1]]).T)
    figure.mark("span", "area", outline, "x", opacity=0.16, label="span", anchor=list(corners[1]))


def draw_line(figure: Figure[Any], direction: Floats, windows: Sequence[Window]) -> None:
    """The line through the origin, as far as the box."""
    limits = np.sort([floats(window) / part for window, part in zip(windows, direction, strict=True) if part], axis=1)
    ends = np.outer([limits[:, 0].max(), limits[:, 1].min()], direction) * (3 if len(windows) == 2 else 1)
    label_at = ends[0] / (3.3 if len(windows) == 2 else 1)
    figure.mark("span", "line", list(ends.T), "x", size=7, opacity=0.25, label="span", anchor=list(label_at))


def add_camera_presets(scene: Scene[Any], name: str, error: Floats, best: Floats, fallback: Floats) -> None:
    """`fallback` holds vectors of the span, for when e* or h* is zero and so has no direction."""
    if not any(figure.name == name for figure in scene.figures):
        return
    frame = orthonormal_frame([best, *fallback, error, *np.eye(3)]).T
    normal = error if error.any() else frame[2]
    edge = np.cross(normal, frame[0])
    eyes = {"Edge-on": edge if edge[1] <= 0 else -edge, "From above": floats([0, 0, 1]), "Along e": normal}
    for label, eye in eyes.items():
        others = [camera for camera in scene.state.cameras if camera[0] != name]
        turned = [*others, (name, looking(eye if eye.any() else frame[1]))]
        scene.tool(f"camera-{label.lower().replace(' ', '-')}", label, partial(change, cameras=turned))


def read_out_error(scene: Scene[Any], system: System, guess: Array) -> Array:
    error = np.asarray(system.y - fitted_values(system.design, system.y, guess))
    products = error_products(system.design, system.y, guess)
    scene.readout("error-length", r"$\|e\|$", length(error), "e")
    scene.readout("products", r"$X^\top e$", products, "e")
    degrees = angle_from_span(system, error, products)
    scene.readout("angle", "$e$ meets span at", degrees, "e", shown=in_degrees(degrees))
    return error


def angle_from_span(system: System, error: Array, products: Array) -> float | None:
    """Exactly 90 where Xᵀe is 0 but for rounding."""
    if error.any() and system.fit.rank and not products.any():
        return 90.0
    return angle_to_span(system.design, error)


def in_degrees(degrees: float | None) -> str:
    if degrees is None:
        return "undefined"
    return f"{text.decimal(degrees)}°" if degrees == 90 or abs(degrees - 90) > 0.005 else "nearly 90°"


def draw_true(
    scene: Scene[Any],
    system: System,
    settled: System,
    guess: Array | None,
    settled_guess: Floats | None,
    *,
    pivot: float = 0.0,
) -> Figure[Any]:
    """The picture for any number of rows and columns. The span takes the level axes, and e* points up."""
    now, before = system.picture, settled.picture

    def place(of: System, weights: Any) -> Floats:
        if of.picture.columns is not None:
            return np.asarray(of.picture.columns @ floats(weights))
        return true_picture(of.design, of.y, weights, of.fit).guess

    size = float(np.linalg.norm(before.y)) or 1.0
    columns = [] if before.columns is None or system.width > 4 else list(before.columns.T)
    comparable = [0.06 * size <= np.linalg.norm(column) <= 1.15 * size for column in columns]
    holds = [before.prediction, *(column for column, near in zip(columns, comparable, strict=True) if near)]
    if settled_guess is not None:
        # The window grows in steps, so that most drags of the guess leave it alone.
        step = size / 4
        holds.append(np.sign(spot := place(settled, settled_guess)) * np.ceil(np.abs(spot) / step) * step)
    flat = np.vstack([*holds, np.zeros(3)])
    margin = 0.16 * max(float(np.ptp(flat, axis=0).max()), 0.2 * size)
    windows = [Window(flat[:, k].min() - margin, flat[:, k].max() + margin) for k in (0, 1)]
    windows.append(Window(-0.02 * size, max(before.y[2], 0.2 * size) + 0.05 * size))
    axes = space(("", "", ""), windows, _facing(before.prediction), equal=True, bare=True)
    figure = scene.figure(
        "vectors",
        "The same data, as vectors",
        "y, its projection h* onto the span of the columns, and the error at right angles to that span.",
        axes,
    )
    if now.span_dimension == 2:
        draw_plane(figure, np.eye(3)[:2], floats(holds))
    elif now.span_dimension == 1:
        draw_line(figure, np.eye(3)[0], windows)
    for j, near in enumerate(comparable if now.columns is not None else []):
        column = floats(now.columns)[:, j]
        if near:
            arrow(figure, f"column-{j}", None, column, "x", system.symbols[j], size=2.2)
        elif column.any():
            tip = column * (0.7 + 0.1 * j) * size / np.linalg.norm(column)
            figure.mark(
                f"column-{j}",
                "segments",
                (0, 0, 0),
                "x",
                to=list(tip),
                dashed=True,
                label=f"towards {system.symbols[j]}",
            )
    draw_projection(
        figure,
        now.y,
        now.prediction,
        now.y - now.prediction,
        -now.prediction if now.prediction.any() else np.eye(3)[0] * now.span_dimension,
        size,
    )

    if guess is not None and now.columns is None:
        draw_guess(figure, now.y, place(system, guess))
    elif guess is not None and now.columns is not None:
        w = scene.variable("w", guess)
        at = [combination(w, row) for row in now.columns]
        draw_guess(figure, now.y, at)
        moves = _moves(floats(now.columns), size, pivot)
        figure.handle(
            "guess", "The guess Xw, within the span", [w[j] for j in range(system.width)], moves, at, guessing
        )
    holding = "the span and y" if now.columns is not None else "y, h* and Xw"
    space_name = f"R{text.superscript(len(system.y))}"
    scene.notes.append(
        f"Drawn in an orthonormal basis of the part of {space_name} that holds {holding}, "
        "so lengths and angles are true."
    )
    add_camera_presets(scene, "vectors", now.y - now.prediction, now.prediction, np.eye(3)[: now.span_dimension])
    return figure


def _facing(prediction: Floats) -> tuple[float, ...]:
    """A camera that sees the triangle of y, h* and e* nearly face on. It turns in coarse steps as the data change."""
    bearing = np.radians(30 * np.round(np.degrees(np.arctan2(prediction[1], prediction[0])) / 30) - 72)
    return looking((np.cos(bearing), np.sin(bearing), 0.42))


def _moves(columns: Floats, size: float, pivot: float) -> list[list[float]]:
    """One step of each weight, about a pixel long. A slope turns about the pivot, which keeps the steps apart."""
    directions = np.eye(columns.shape[1])
    if len(directions) == 2:
        directions[1, 0] = -pivot
    lengths = np.linalg.norm(columns @ directions.T, axis=0)
    return [
        (direction * nice(size / 200 / (each or size))).tolist()
        for direction, each in zip(directions, lengths, strict=True)
    ]
