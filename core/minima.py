"""What a numerical search for minima reports, and the judgements that both searches share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.numbers import Floats, floats
from core.rounding import EPSILON

REACH = 1e6  # how far a search looks, in widths of its window
BOTTOMLESS = -1e250

Ranges = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Minimum:
    at: tuple[float, ...]
    value: float
    # In one variable, the interval on which the function stays at this value. It is (at, at) for a single point,
    # and an end is infinite if the function stays flat for as far as the search looked.
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Minima:
    points: tuple[Minimum, ...]  # the local minima found, lowest first
    best: tuple[Minimum, ...]  # those tied for lowest; none if the function falls below them all
    falling: bool  # whether it does, towards an edge of the search or at a pole
    searched: Ranges  # for each variable
    window: Ranges  # the part that was searched finely


def ranked(found: list[tuple[Minimum, float]], floor: float, searched: Ranges, window: Ranges) -> Minima:
    """From minima with the error in each value, and the least value seen where the function was still falling."""
    ceiling = min((point.value + error for point, error in found), default=np.inf)
    tied = [point for point, error in found if point.value - error <= ceiling]
    tied.sort(key=lambda point: (_outside(point, window), point.at))
    higher = sorted((point for point, error in found if point.value - error > ceiling), key=lambda point: point.value)
    falling = bool(floor < min((point.value - error for point, error in found), default=np.inf))
    return Minima((*tied, *higher), () if falling else tuple(tied), falling, searched, window)


def _outside(point: Minimum, window: Ranges) -> float:
    return max(max(low - x, x - high, 0) for x, (low, high) in zip(point.at, window, strict=True))


def relief(values: Floats, lowest: float) -> float:
    """How far the low ground among `values` lies above `lowest`. The high ground may be exponentially higher."""
    rises = values[(values > lowest) & np.isfinite(values)] - lowest
    return float(np.partition(rises, len(rises) // 10)[len(rises) // 10]) if len(rises) else 0.0


def sampled(function: Callable[..., Any], *coordinates: Floats) -> Floats:
    """The function on arrays of any one shape, though it need only take flat ones."""
    flat = [coordinate.ravel() for coordinate in coordinates]
    if not flat[0].size:
        return np.zeros(coordinates[0].shape)
    return np.broadcast_to(floats(function(*flat)), flat[0].shape).reshape(coordinates[0].shape)


def walled(values: Floats) -> Floats:
    """Undefined points as infinitely high ones."""
    return np.where(np.isnan(values), np.inf, values)


def rounding_in(values: Any) -> Any:
    return 16 * EPSILON * np.abs(values) + 1e-300


def is_pole(near: Any, middle: Any, far: Any, rim: Any) -> Any:
    """From the values at a tiny distance d, at 100d, at 10,000d and at a visible distance.

    Towards a minimum the drops shrink. Towards a pole, even that of a logarithm, they do not.
    """
    drop, noise = middle - near, 100 * rounding_in(near) + 1e-3 * np.nan_to_num(np.abs(rim - far), posinf=0)
    return (drop > noise) & (drop > 0.9 * (far - middle)) & (far > middle)


def shortest_decimal(x: float, slack: float) -> float:
    """The roundest number that a search cannot tell from x, so that 80 is not shown as 80.00000001."""
    candidates = (0.0, *(float(f"{x:.{digits}e}") for digits in range(15)))
    return next((short for short in candidates if abs(short - x) <= slack), float(x))
