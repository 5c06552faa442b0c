"""A model seen over one or two of its inputs, with any others held still."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.losses import Loss
from core.numbers import Array, Floats, floats, parse_number
from core.statistics import mean
from ui import rows
from ui.scenes.multiple.problem import Model, best_fit
from ui.scenes.windows import Window, around, nice, rounded
from ui.state import MultipleState, as_fraction
from ui.workspace import remembered


def is_flat(model: Model) -> bool:
    """Whether the model is a line or plane over its own columns, which handles can tilt and lift."""
    names = model.design.names[model.recipe.ones :]
    return list(names) == model.numeric and 1 <= len(names) <= 2 and not model.recipe.target


def pivots_of(model: Model) -> list[float]:
    columns = [floats(model.rows.columns[name]) for name in model.numeric]
    return [rounded(float(mean(column)), nice(around(column).width / 12)) for column in columns]


@remembered
def _level_guess(model: Model) -> tuple[Any, ...]:
    """A level plane through the middle of the data."""
    height = rounded(float(mean(model.target)), nice(around(model.target).width / 12))
    return tuple(as_fraction(height if j == 0 and model.recipe.ones else 0) for j in range(model.system.width))


def guess_of(state: MultipleState, model: Model, settled: Model) -> Array | None:
    if len(state.guess) == model.system.width:
        return rows.like(model.target, state.guess)
    return rows.like(model.target, _level_guess(settled)) if is_flat(model) else None


def held_values(model: Model, chosen: tuple[tuple[str, str], ...]) -> dict[str, Any]:
    """Each input that has no axis, with the value that it is held at: the user's, or else a typical one."""
    given = dict(chosen)
    held: dict[str, Any] = {}
    for name in model.recipe.inputs:
        column = model.rows.columns[name]
        if name in model.design.levels:
            levels = model.design.levels[name]
            held[name] = given[name] if given.get(name) in levels else levels[0]
        elif name not in model.numeric[:2]:
            typical = rounded(float(mean(column)), nice(around(column).width / 100))
            held[name] = float(parse_number(given[name])) if name in given else typical
    return held


def wires(windows: tuple[Window, ...], pieces: int) -> tuple[Floats, Floats]:
    """Five lines each way across the floor, as one line with gaps."""
    along, across = np.meshgrid(np.append(np.linspace(0.02, 0.98, pieces + 1), np.nan), np.linspace(0.02, 0.98, 5))
    first, second = np.append(along, across + 0 * along), np.append(across + 0 * along, along)
    return windows[0].low + first * windows[0].width, windows[1].low + second * windows[1].width


@dataclass(frozen=True, eq=False)
class Slice:
    """The model over its first one or two numeric inputs, on the scale that the picture uses."""

    model: Model
    weights: Floats
    held: dict[str, Any]
    windows: tuple[Window, ...]
    shown: Array

    @property
    def names(self) -> list[str]:
        return self.model.numeric[:2]

    def scaled(self, target: Any) -> Floats:
        return (self.model.undo_target or floats)(floats(target))

    def rows_at(self, *inputs: Any) -> Floats:
        """Rows of the design matrix. An input that is NaN, as in a gap between lines, gives a row of NaN."""
        gaps = np.isnan(np.broadcast_arrays(*inputs)).any(axis=0)
        given = {name: np.nan_to_num(values) for name, values in zip(self.names, inputs, strict=True)}
        return np.where(np.expand_dims(gaps, -1), np.nan, self.model.at(self.held | given))

    def fitted(self, *inputs: Any) -> Floats:
        return self.scaled(self.rows_at(*inputs) @ self.weights)

    @cached_property
    def predicted(self) -> Floats:
        return floats(self.model.matrix[self.shown]) @ self.weights

    @cached_property
    def observed(self) -> Floats:
        model = self.model
        return floats((model.rows.columns[model.recipe.y] if model.undo_target else model.target)[self.shown])

    @cached_property
    def inputs(self) -> list[Floats]:
        return [floats(self.model.rows.columns[name][self.shown]) for name in self.names]

    @cached_property
    def rows(self) -> Floats:
        """The drawn points' rows of the design matrix, as they are within the slice."""
        return self.rows_at(*self.inputs) if self.held else floats(self.model.matrix[self.shown])

    @cached_property
    def heights(self) -> Floats:
        """The points, moved into the slice along the fit, so that each keeps its own residual."""
        if not self.held:
            return self.observed
        return self.scaled(floats(self.model.target[self.shown]) - self.predicted + self.rows @ self.weights)

    @cached_property
    def surface(self) -> tuple[Floats, Floats, Floats]:
        first, second = (
            np.linspace(window.at(0.02), window.at(0.98), 2 if is_flat(self.model) else 31) for window in self.windows
        )
        return first, second, self.fitted(first, second[:, None])


@remembered
def slice_of(model: Model, settled: Model, loss: Loss, chosen: tuple[tuple[str, str], ...]) -> Slice:
    origin = [0] * (is_flat(settled) and not settled.recipe.ones)  # which such a fit must pass through
    windows = tuple(around(settled.rows.columns[name], origin) for name in settled.numeric[:2])
    shown = settled.rows.drawn if len(settled.rows) == len(model.rows) else model.rows.drawn
    return Slice(model, floats(best_fit(model, loss).weights), held_values(model, chosen), windows, shown)
