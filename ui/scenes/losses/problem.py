"""The numbers that the loss page works on, and their best constant."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from core import InputError, fit_constant
from core.custom_loss import CustomLoss, search_constant
from core.losses import Loss
from core.numbers import Array, Number, checked
from ui import datasets, rows, text
from ui.rows import Rows
from ui.scenes import numerical
from ui.scenes.scene import Scene
from ui.scenes.windows import around
from ui.state import LossesState, as_fraction
from ui.workspace import remembered


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Rows
    name: str
    y: Array
    weights: Array | None


class Best(NamedTuple):
    intervals: tuple[tuple[Number, Number], ...]
    risk: Number | None
    remark: str = ""
    others: tuple[tuple[float, float], ...] = ()  # local minima that are not the lowest, as (h, risk)

    @property
    def middle(self) -> list[Number]:
        """One minimizer, if there is any."""
        if not self.intervals:
            return []
        finite = [end for end in self.intervals[0] if math.isfinite(end)] or [0.0]
        return [(finite[0] + finite[-1]) / 2]

    @property
    def ends(self) -> list[Number]:
        return [end for low, high in self.intervals[:100] for end in dict.fromkeys([low, high])]

    @property
    def words(self) -> str:
        write = text.both if len(self.intervals) == 1 else text.short
        parts = [write(a) if a == b else f"[{text.short(a)}, {text.short(b)}]" for a, b in self.intervals[:5]]
        more = f", … ({len(self.intervals):,} in all)" if len(self.intervals) > 5 else ""
        return ", ".join(parts) + more or "none"


def sample_of(state: LossesState) -> Sample:
    name = datasets.load(state).y(state)
    chosen = rows.select(state, [name, state.row_weights] if state.row_weights else [name])
    return _sample(chosen, name, state.row_weights, state.y_scale, state.y_shift)


@remembered
def _sample(chosen: Rows, name: str, weights: str, scale: Fraction, shift: Fraction) -> Sample:
    y = checked(rows.rescaled(chosen.numeric(name), scale, shift), "y")
    return Sample(chosen, name, y, chosen.numeric(weights) if weights else None)


@remembered
def best_constant(sample: Sample, loss: Loss) -> Best:
    if isinstance(loss, CustomLoss):
        minima = search_constant(sample.y, loss, sample.weights)
        others = tuple((point.at[0], point.value) for point in minima.points if point not in minima.best)
        intervals = tuple(sorted((point.low or 0.0, point.high or 0.0) for point in minima.best))
        return Best(intervals, minima.best[0].value if intervals else None, numerical.remark(minima, ("h",)), others)
    if not loss.applies_to(sample.y):
        raise InputError(f"{loss.title} loss needs data that are all 0 or 1.")
    fit = fit_constant(sample.y, loss, sample.weights)
    return Best(tuple(fit.minimizers), fit.risk)


def guess_of(scene: Scene[LossesState], state: LossesState | None = None) -> Number:
    state = state or scene.state
    y = sample_of(scene.settled).y
    h = state.guess[0] if len(state.guess) == 1 else as_fraction(around(y.min(), y.max()).round_at(0.25))
    if state.loss == "log" and not 0 <= h <= 1:
        h = Fraction(1, 4)
    value: Number = rows.like(sample_of(state).y, [h])[0]
    return value
