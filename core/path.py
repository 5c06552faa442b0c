"""The iterates of gradient descent, in floats."""

from typing import NamedTuple

import numpy as np

from core.numbers import LARGEST, Floats, floats
from core.objectives import Objective

HIGHEST = 1e300  # differences of values must not overflow when they are drawn


class Path(NamedTuple):
    points: Floats
    values: Floats
    gradients: Floats
    obstacle: str  # why it stops short, if it does: "overflow", or an undefined "value" or "gradient"


def iterate(objective: Objective, start: Floats, rate: float, steps: int, *, decimal: bool = False) -> Path:
    """Up to `steps` steps, as far as all is defined and finite. It has no points if that fails at the start.

    With `decimal`, 0.3 - 0.1 - 0.1 - 0.1 lands on 0 as it does by hand, and not on one side of a kink there.
    """
    points, gradients, point = [], [], start.tolist()
    with np.errstate(all="ignore"):
        for _ in range(steps + 1):
            if not all(abs(x) <= LARGEST for x in point):
                break
            gradient = objective.gradient(np.array(point)).tolist()
            points.append(point)
            gradients.append(gradient)
            if decimal:
                point = [_decimal_step(x, rate * g) for x, g in zip(point, gradient, strict=True)]
            else:
                point = [x - rate * g for x, g in zip(point, gradient, strict=True)]
    visited, slopes = (floats(rows).reshape(-1, len(start)) for rows in (points, gradients))
    values = floats(objective.value(visited))
    usable = (np.abs(values) <= HIGHEST) & (np.abs(slopes) <= HIGHEST).all(axis=1)
    if usable.all():
        return Path(visited, values, slopes, "" if len(visited) > steps else "overflow")
    k = int(usable.argmin())
    no_slope = abs(values[k]) < LARGEST and not np.isfinite(slopes[k]).all()
    obstacle = "value" if np.isnan(values[k]) else "gradient" if no_slope else "overflow"
    return Path(visited[:k], values[:k], slopes[:k], obstacle)


def _decimal_step(x: float, step: float) -> float:
    after = x - step
    short = round(after, 9)
    return short + 0.0 if abs(short - after) <= 1e-12 * abs(step) + 3e-16 * abs(x) else after
