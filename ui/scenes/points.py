"""Data points, as every page draws and drags them."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from core.numbers import Array
from ui import rows
from ui.scenes.figure import Figure, Gesture, Point
from ui.scenes.live import Live
from ui.state import State, change

CROWD = 120  # above this many points, marks are drawn thin and faint


def dots(figure: Figure[Any], at: Point, count: int, color: str = "x", name: str = "points") -> None:
    size = 6.5 if count <= 30 else 4.5 if count <= CROWD else 2.8
    figure.mark(name, "dots", at, color, size=size, opacity=1 if count <= CROWD else 0.65)


def residuals(
    figure: Figure[Any], at: Point, to: Point, count: int, *, squares: bool = False, secret: bool = False
) -> None:
    size, opacity = (1, 0.35) if count > CROWD else (None, 0.9)
    kind: Any = "squares" if squares else "segments"
    figure.mark("residuals", kind, at, "e", to=to, size=size, opacity=opacity, secret=secret)


def draggable(
    figure: Figure[Any],
    slots: Sequence[Live],
    moves: Sequence[Sequence[float]],
    at: Point,
    ids: Array,
    cells: Callable[[tuple[Fraction, ...]], Mapping[str, Fraction]],
    guess: Any,
    name: str = "point",
    **more: Any,
) -> None:
    """Lets each point be moved or removed. `cells` turns a dragged value into the dataset's own.

    The guess is stored as well, since a guess that was chosen to suit the data would otherwise move with them.
    """

    def moved(state: State, to: Gesture) -> State:
        return rows.set_cells(change(state, guess=list(guess)), to.row, cells(to.value))

    figure.handle(name, "Data point", slots, moves, at, moved, rows=ids, removable=True, **more)
    figure.actions[f"remove-{name}"] = lambda state, gesture: rows.remove_row(state, gesture.row)
