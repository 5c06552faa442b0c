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


def ranked(found: list[Minimum], floor: float, searched: Ranges, window: Ranges) -> Minima:
    """`floor` is the least value seen where the function was still falling."""
    lowest = min((point.value for point in found), default=np.inf)
    tie = 1e-11 * abs(lowest) + 1e-25 * max((abs(point.value) for point in found), default=0) if found else 0
    points = tuple(sorted(found, key=lambda point: (max(point.value, lowest + tie), point.at)))
    falling = bool(floor < lowest - tie)
    best = () if falling else tuple(point for point in points if point.value <= lowest + tie)
    return Minima(points, best, falling, searched, window)


def sampled(function: Callable[..., Any], *coordinates: Floats) -> Floats:
    """The function on arrays of any one shape, though it need only take flat ones."""
    flat = [coordinate.ravel() for coordinate in coordinates]
    if not flat[0].size:
        return np.zeros(coordinates[0].shape)
    return np.broadcast_to(floats(function(*flat)), flat[0].shape).reshape(coordinates[0].shape)


def walled(values: Floats) -> Floats:
    """Undefined points as infinitely high ones."""
    return np.where(np.isnan(values), np.inf, values)


def rounding_in(values: Floats) -> Floats:
    return 16 * EPSILON * np.abs(values) + 1e-300


def is_pole(near: Floats, middle: Floats, far: Floats, tolerance: Floats) -> Any:
    """From values at distances d, 100d and 10,000d. Towards a minimum the drops shrink; at a pole, even ln's, not."""
    return (middle - near > 100 * tolerance) & (middle - near > 0.9 * (far - middle)) & (far > middle)


def shortest_decimal(x: float, slack: float) -> float:
    """The roundest number that a search cannot tell from x, so that 80 is not shown as 80.00000001."""
    candidates = (0.0, *(float(f"{x:.{digits}e}") for digits in range(15)))
    return next((short for short in candidates if abs(short - x) <= slack), float(x))
