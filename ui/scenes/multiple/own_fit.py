"""The user's own line, plane or surface, and the handles that lift and tilt it."""

from typing import Any

import numpy as np

from core.numbers import floats
from ui.scenes.figure import Figure
from ui.scenes.live import Live, combination
from ui.scenes.multiple.slices import Slice, is_flat, pivots_of, wires
from ui.scenes.scene import guessing
from ui.scenes.windows import Window, nice


def _on_it(cut: Slice, w: Live, *inputs: Any) -> tuple[Any, ...]:
    return (*inputs, combination(w, cut.rows_at(*inputs).T))


def draw(figure: Figure[Any], cut: Slice, before: Slice, w: Live, up: Window) -> None:
    plain = is_flat(cut.model)
    if len(cut.names) == 2:
        (a, b), (c, d) = ((window.at(0.02), window.at(0.98)) for window in cut.windows)
        corners = _on_it(cut, w, floats([a, b, b, a, a]), floats([c, c, d, d, c]))
        figure.mark("plane", "area" if plain else "label", corners, "h", opacity=0.1, size=2, label="yours")
        lines = _on_it(cut, w, *wires(cut.windows, 1 if plain else 30))
        figure.mark("plane-wires", "line", lines, "h", size=1, opacity=0.4)
    else:
        figure.mark("line", "line", _on_it(cut, w, cut.windows[0].grid(120)[2:-2]), "h", size=3, label="yours")
    if plain:
        _add_handles(figure, cut, pivots_of(before.model), w, up)


def _add_handles(figure: Figure[Any], cut: Slice, pivots: list[float], w: Live, up: Window) -> None:
    """A tilt turns about the middle of the data, where the lifting handle is."""
    ones = cut.model.recipe.ones
    slots = [w[j] for j in range(cut.model.system.width)]
    if ones:
        figure.handle(
            "lift", "Lift your fit", slots, [[up.step] + [0] * len(pivots)], _on_it(cut, w, *pivots), guessing
        )
    for k, (name, window) in enumerate(zip(cut.names, cut.windows, strict=True)):
        ends = window.at(0.98), window.at(0.02)
        edge = ends[k] if ones else max(ends, key=abs)
        tilt = float(np.copysign(nice(up.width / window.width / 150), edge - ones * pivots[k]))
        move = [-pivots[k] * tilt] * ones + [tilt * (j == k) for j in range(len(pivots))]
        at = _on_it(cut, w, *pivots[:k], edge, *pivots[k + 1 :])
        figure.handle(f"tilt-{k + 1}", f"Tilt along {name}", slots, [move], at, guessing)
