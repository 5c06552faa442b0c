"""The range that an axis shows, in round numbers."""

import math
from typing import Any, NamedTuple

import numpy as np

from core.numbers import Floats, floats


def nice(size: float) -> float:
    """The largest of 1, 2, 5, 10, 20, … (or 0.5, 0.2, …) that does not exceed `size`."""
    exponent = math.floor(math.log10(max(size, 1e-290)) + 1e-9)
    return max(step for lead in (1, 2, 5) if (step := float(f"{lead}e{exponent}")) <= size * (1 + 1e-8) or lead == 1)


def rounded(value: float, step: float) -> float:
    """The nearest multiple of `step`, as the short decimal that it is."""
    return float(f"{round(value / step) * step:.15g}")


class Window(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def step(self) -> float:
        """About a pixel, and a round number, so that dragged values stay short."""
        return nice(self.width / 250)

    def at(self, fraction: float) -> float:
        return self.low + fraction * self.width

    def round_at(self, fraction: float) -> float:
        return rounded(self.at(fraction), nice(self.width / 12))

    def grid(self, count: int) -> Floats:
        return np.linspace(self.low, self.high, count)

    def ticks(self, most: int = 6) -> list[float]:
        step = nice(2.5 * self.width / most)
        return [rounded(k * step, step) for k in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def around(*values: Any, pad: float = 0.08) -> Window:
    """A window that holds every finite value with a margin, rounded so that small changes leave it alone."""
    numbers = np.concatenate([np.ravel(floats(part)) for part in values])
    numbers = np.clip(numbers[np.isfinite(numbers)], -1e290, 1e290)
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    if high - low <= 1e-13 * max(abs(low), abs(high)):
        half = max(abs(low) / 2, 1e-280) if low else 1.0
        low, high = low - half, high + half
    margin, step = pad * (high - low), nice((high - low) / 10)
    return Window(math.floor((low - margin) / step) * step, math.ceil((high + margin) / step) * step)
