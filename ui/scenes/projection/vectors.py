"""One to three vectors in the plane or in space, in their own coordinates, where all of them can be dragged."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from core.geometry import orthonormal_frame
from core.numbers import Array, Floats, floats
from core.pseudoinverse import pseudoinverse
from ui.scenes.algebra import picture
from ui.scenes.algebra.system import System
from ui.scenes.axes import flat, looking, space
from ui.scenes.figure import Action, Figure, Gesture
from ui.scenes.live import Live, combination
from ui.scenes.scene import Scene, guessing
from ui.scenes.windows import Window, nice
from ui.state import ProjectionState, change
from ui.workspace import remembered


@remembered
def _projector(system: System) -> Floats:
    """XX⁺, which takes y to h*. With it, h* follows a dragged y every frame."""
    return floats(system.design @ pseudoinverse(system.design))


@remembered
def _frame(system: System) -> Floats:
    return orthonormal_frame(list(system.design.T)).T


@remembered
def _camera(system: System) -> tuple[float, ...]:
    """A view from a little above the span, with the triangle of y, h* and e* nearly face on."""
    along, _, _ = frame = orthonormal_frame([system.fit.prediction, *system.design.T, *np.eye(3)]).T
    normal = orthonormal_frame([system.fit.error]).T[0] if system.fit.error.any() else frame[2]
    bearings, heights = np.radians(np.arange(-32, 328, 10)), np.radians([25, 15, 35])
    bearing, height = (part.ravel() for part in np.meshgrid(bearings, heights))
    eyes = np.column_stack([np.cos(bearing) * np.cos(height), np.sin(bearing) * np.cos(height), np.sin(height)])
    awkwardness = 2 * np.abs(eyes @ normal - 0.32) + np.abs(eyes @ along - 0.35) + 0.4 * np.abs(height - 0.44)
    return looking(eyes[awkwardness.round(6).argmin()])


def _steps(values: Floats, size: float) -> Floats:
    """Rounded away from 0, so that most drags leave the window alone."""
    step = nice(size / 3)
    return np.asarray(np.sign(values) * np.ceil(np.abs(values) / step) * step)


def draw_span(
    scene: Scene[Any], system: System, settled: System, more: Sequence[Floats] = ()
) -> tuple[Figure[Any], float]:
    """The axes and the span, with room for the points `more`. Returns the figure and its size in the vectors' units."""
    n, rank = len(system.y), system.fit.rank
    known = np.vstack([floats(settled.design.T), floats(settled.fit.prediction), floats(settled.y)])
    size = float(np.abs(known).max()) or 1.0
    extra = [
        _steps(point, size)
        for point in more
        if np.abs(point).max() > 0
        and ((point < known.min(axis=0) - 0.1 * size) | (point > known.max(axis=0) + 0.1 * size)).any()
    ]
    held = np.vstack([known, *extra, np.zeros(n)])
    windows = [
        Window(low - 0.25 * size, high + 0.25 * size)
        for low, high in zip(held.min(axis=0), held.max(axis=0), strict=True)
    ]
    description = "The vectors, their span, y, its projection h* and the error at right angles to the span."
    title = "y, projected onto the span"
    if n == 2:
        axes = flat("first entry", windows[0], "second entry", windows[1], square=True)
        figure = scene.figure("plane", title, description, axes)
    else:
        axes = space(("entry 1", "entry 2", "entry 3"), windows, _camera(settled), equal=True)
        figure = scene.figure("space", title, description, axes)
        lows, highs = np.diag([window.low for window in windows]), np.diag([window.high for window in windows])
        figure.mark("axes", "segments", list(lows), "muted", to=list(highs), size=1, opacity=0.5)
    frame = _frame(system)
    if rank == 0:
        figure.mark("span", "dots", [0] * n, "x", size=9, opacity=0.5, label="span")
    elif rank == 1:
        picture.draw_line(figure, frame[0], windows)
    elif rank < n:
        picture.draw_plane(figure, frame[:2], np.vstack([floats(system.design.T), known[-2], *extra]))
    elif n == 2:
        xs, ys = ([window.at(-9), window.at(10)] for window in windows)
        whole = ([xs[0], xs[1], xs[1], xs[0]], [ys[0], ys[0], ys[1], ys[1]])
        corner = windows[0].at(0.05), windows[1].at(0.03)
        figure.mark("span", "area", whole, "x", opacity=0.1, label="span: the whole plane", anchor=corner)
    else:
        box = np.array(np.meshgrid(*([window.at(0.001), window.at(0.999)] for window in windows))).reshape(3, -1)
        figure.traces.append(
            {"type": "mesh3d", "alphahull": 0, "color": "@x", "opacity": 0.07, "flatshading": True, "hoverinfo": "skip"}
            | figure.axes.shifted(*box)
        )
        figure.mark("span", "label", list(box[:, 1]), "x", label="span: all of space")
    if n == 3:
        error, prediction = floats(system.fit.error), floats(system.fit.prediction)
        picture.add_camera_presets(scene, "space", error, prediction, frame[: min(rank, 2)])
    return figure, size


def _draw_vectors(
    scene: Scene[Any], figure: Figure[Any], system: System, size: float, kept: Array | None
) -> tuple[list[list[Live]], list[Live]]:
    """The columns and y, with their handles unless `kept`, the guess that a drag must leave alone, is None."""
    n = len(system.y)
    named = [*((f"x{j + 1}", column) for j, column in enumerate(system.design.T)), ("y", system.y)]
    lives = [scene.variable(name, values) for name, values in named]
    *columns, y = ([live[k] for k in range(n)] for live in lives)
    for j, column in enumerate(columns):
        picture.arrow(figure, f"column-{j}", None, column, "x", system.symbols[j])
    best = [combination(lives[-1], row) for row in _projector(system)]
    prediction = floats(system.fit.prediction)
    inward = -prediction if prediction.any() else _frame(system)[0]
    picture.draw_projection(figure, y, best, floats(system.fit.error), inward, 1.5 * size)
    if kept is not None:
        moves = (np.eye(n) * (1 if 1 <= size <= 100 else nice(size / 5))).tolist()
        handle = partial(figure.handle, stride=1, hollow=True)
        for j, column in enumerate(columns):
            handle(f"x{j + 1}", f"Vector {j + 1}", column, moves, column, _moving(j, kept, figure), color="x")
        handle("y", "Vector y", y, moves, y, _moving(None, kept, figure), color="y")
    return columns, y


def _term_labels(system: System, weights: Array) -> list[str]:
    return [system.weight(j) + system.symbols[j] if weight else "" for j, weight in enumerate(weights)]


def _moving(j: int | None, guess: Array, figure: Figure[Any]) -> Action[ProjectionState]:
    """Moves column j, or y. The guess and the camera were chosen for the old vectors, and must not jump."""

    def moved(state: ProjectionState, to: Gesture) -> ProjectionState:
        cameras = {figure.name: figure.axes.camera} if figure.name == "space" else {}
        state = change(state, guess=list(guess), cameras=list((cameras | dict(state.cameras)).items()))
        if j is None:
            return change(state, target=to.value)
        return change(state, vectors=[*state.vectors[:j], to.value, *state.vectors[j + 1 :]])

    return moved


def draw(scene: Scene[ProjectionState], system: System, settled: System, guess: Array, settled_guess: Floats) -> None:
    figure, size = draw_span(scene, system, settled, [floats(settled.design) @ settled_guess])
    w = scene.variable("w", guess)
    columns, y = _draw_vectors(scene, figure, system, size, guess)
    if system.width > 1:
        terms = [[w[j] * entry for entry in column] for j, column in enumerate(columns)]
        picture.draw_tip_to_tail(figure, terms, ["", *_term_labels(system, guess)[1:]])
    at = [combination(w, entries) for entries in zip(*columns, strict=True)]
    picture.draw_guess(figure, y, at)
    lengths = [float(np.linalg.norm(column)) or size for column in floats(settled.design.T)]
    moves = np.diag([nice(size / 60 / length) for length in lengths]).tolist()
    figure.handle("guess", "The guess Xw, within the span", [w[j] for j in range(system.width)], moves, at, guessing)
    scene.notes.append("Vectors snap to whole numbers; hold Shift to move freely.")


def draw_solution(
    scene: Scene[Any], system: System, settled: System, weights: Array, live: list[Any], *, movable: bool = True
) -> None:
    """One solution, tip to tail. It ends on h*, whichever solution it is."""
    figure, size = draw_span(scene, system, settled)
    _draw_vectors(scene, figure, system, size, np.array([]) if movable else None)
    terms = [[weight * entry for entry in column] for weight, column in zip(live, system.design.T, strict=True)]
    if not scene.state.hidden:
        picture.draw_tip_to_tail(figure, terms, _term_labels(system, weights))
