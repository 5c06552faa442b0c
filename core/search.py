"""Minima of a function of one variable, found from its values: a grid, then a zoom into each dip."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from core.errors import InputError
from core.minima import (
    BOTTOMLESS,
    REACH,
    Minima,
    Minimum,
    is_pole,
    ranked,
    relief,
    rounding_in,
    sampled,
    shortest_decimal,
    walled,
)
from core.numbers import Floats, checked, floats
from core.rounding import snapped

Curve = Callable[[Floats], Floats]

MOST_HINTS = 300
_SIDES = np.array([-1.0, 1.0])


@np.errstate(all="ignore")
def find_minima(function: Callable[[Floats], Any], low: Any, high: Any, hints: Any = (), *, most: int = 60) -> Minima:
    """Searches [low, high] finely and far beyond it coarsely, following up the `most` lowest dips.

    `hints` are places where a narrow dip may hide, such as the data values.
    """
    low, high = floats(checked([low, high], "the range")).tolist()
    if not low < high:
        raise InputError("The range to search must run from a lower number to a higher one.")
    f, width = partial(sampled, function), high - low
    xs = _grid(low, high, floats(hints).ravel())
    values = walled(f(xs))
    dips = _dips(f, xs, values, low, high, most)

    x, value = _zoom(f, xs[np.maximum(dips - 1, 0)], xs[dips], xs[np.minimum(dips + 1, len(xs) - 1)])
    tolerance = rounding_in(value) + _noise(f, x, low, high)
    inside = values[(low <= xs) & (xs <= high)]
    reliefs = floats([relief(inside, lowest) or relief(values, lowest) for lowest in value])
    tight, loose = _edges(f, xs, values, x, value + np.array([tolerance, 1000 * tolerance + 1e-11 * reliefs]))

    step = np.maximum(1e-13 * width, 64 * np.spacing(np.abs(x)))
    around = walled(f(x + step * np.multiply.outer([1 / 16, 1, 100, 1e4, 1e10], _SIDES)[..., None])).min(axis=1)
    bottomless = (value < BOTTOMLESS) | is_pole(*around[1:])
    # The minimum may lie between two floats, which matters where the function is steep.
    slip = np.abs(around[0] - value)
    error = tolerance + np.where(slip < 1e-5 * reliefs, slip, 0)

    found, floor = [], -np.inf if bottomless.any() or values.min() == -np.inf else np.inf
    for i in np.flatnonzero(~bottomless):
        ends = _bottom(f, x[i], value[i] + error[i], tight[:, i], loose[:, i], xs, width)
        if ends is None:
            floor = min(floor, value[i])
        else:
            middle = float(np.mean([end for end in ends if np.isfinite(end)] or [low, high]))
            found.append((Minimum((middle,), float(snapped(value[i], error[i])), *ends), error[i]))
    return ranked(found, floor, ((float(xs[0]), float(xs[-1])),), ((low, high),))


def _grid(low: float, high: float, hints: Floats) -> Floats:
    beyond = (high - low) * (np.geomspace(0.05, REACH, 400)[1:] - 0.05)
    hints = np.unique(hints[(hints > low - beyond[-2]) & (hints < high + beyond[-2])])
    hints = hints[:: len(hints) // MOST_HINTS + 1]
    between = (hints[1:] + hints[:-1]) / 2
    return np.unique(np.concatenate([low - beyond, np.linspace(low, high, 601), high + beyond, hints, between]))


def _noise(f: Curve, x: Floats, low: float, high: float) -> Floats:
    """The rounding error of f near each x, measured: fourth differences over tiny steps hold nothing else."""
    step = np.maximum(1e-7 * (high - low + np.abs(x - low)), 4 * np.spacing(np.abs(x)))
    values = f(x + step * np.multiply.outer(np.arange(200, 212), _SIDES)[..., None])
    # The input's rounding shows too, as the slope times an ulp. The quieter side has no kink or edge in it.
    noise = walled(np.abs(np.diff(values, 4, axis=0)).max(axis=0)).min(axis=0)
    return np.where(np.isfinite(noise), noise, 0)


def _dips(f: Curve, xs: Floats, values: Floats, low: float, high: float, most: int) -> Any:
    """The grid points that are lowest in a basin whose walls are higher than rounding."""
    padded = np.concatenate([[np.inf], values, [np.inf]])
    candidates = np.flatnonzero((values < padded[:-2]) & (values <= padded[2:]) & np.isfinite(values))
    candidates = candidates[np.argsort(values[candidates], kind="stable")]
    inside = (low <= xs[candidates]) & (xs[candidates] <= high)
    candidates = np.concatenate([candidates[inside][: 2 * most], candidates[~inside][: most // 2]])
    levels = values[candidates] + 4 * (rounding_in(values[candidates]) + _noise(f, xs[candidates], low, high))
    dips = []
    for i, level in zip(candidates, levels, strict=True):
        walls = np.flatnonzero(np.concatenate([[True], values > level, [True]])) - 1
        k = np.searchsorted(walls, i)
        if walls[k - 1] + 1 + values[walls[k - 1] + 1 : walls[k]].argmin() == i:
            dips.append(i)
    return np.array(sorted(dips, key=lambda i: values[i])[:most], dtype=int)


def _zoom(f: Curve, left: Floats, x: Floats, right: Floats) -> tuple[Floats, Floats]:
    """The lowest point of each bracket. x is always kept in the running, as a dip may be one point wide."""
    shares, rows = np.linspace(0, 1, 9)[1:], np.arange(len(x))
    for _ in range(16):
        centre = x[:, None]
        xs = np.hstack([centre + (left - x)[:, None] * shares[::-1], centre, centre + (right - x)[:, None] * shares])
        values = walled(f(xs))
        best = np.where(values[:, 8] <= values.min(axis=1), 8, values.argmin(axis=1))
        left, x, right = (xs[rows, np.clip(best + shift, 0, 16)] for shift in (-1, 0, 1))
    return x, values[rows, best]


def _edges(f: Curve, xs: Floats, values: Floats, x: Floats, levels: Floats) -> Floats:
    """Where f first passes each level to the left and right of x, indexed [level, side, x]; infinite if nowhere."""
    above = values > levels[..., None]
    left = np.where(above & (xs < x[:, None]), np.arange(len(xs)), -1).max(axis=-1)
    right = np.where(above & (xs > x[:, None]), np.arange(len(xs)), len(xs)).min(axis=-1)
    padded = np.concatenate([[-np.inf], xs, [np.inf]])
    limits = padded[np.stack([left, right], axis=1) + 1]
    inner = np.stack([np.minimum(padded[left + 2], x), np.maximum(padded[right], x)], axis=1)
    outer = np.where(np.isfinite(limits), limits, inner)
    for _ in range(16):
        points = inner[..., None] + (outer - inner)[..., None] * np.linspace(0, 1, 9)
        passed = walled(f(points[..., 1:])) > levels[:, None, :, None]
        passed[..., -1] = True
        first = passed.argmax(axis=-1)[..., None]
        inner, outer = (np.take_along_axis(points, first + shift, axis=-1)[..., 0] for shift in (0, 1))
    return np.where(np.isfinite(limits), inner, limits)


def _bottom(f: Curve, x: float, level: float, tight: Floats, loose: Floats, xs: Floats, width: float) -> Any:
    """The ends of a flat bottom, a single point twice, or None where f falls on, perhaps too gently for floats.

    What is truly flat ends sharply: its edges hardly move as the tolerance grows. Those of x^10 and of e^-x do.
    """
    extent = np.ptp(np.clip(tight, xs[0], xs[-1]))
    # Neither the end of the grid nor the place where floats overflow is an edge of the function.
    beyond = np.where(np.isinf(tight), x, tight + _SIDES * 1e-12 * (width + np.abs(tight)))
    endless = np.isinf(tight) | np.isinf(f(beyond))
    blur = np.where(endless, 0, np.abs(loose - tight))
    if extent > (width if endless.any() else 1e-9 * width) and blur.max() < 1e-3 * min(extent, width):
        ends = np.where(endless, _SIDES * np.inf, tight)
        return tuple(map(shortest_decimal, ends, blur / 16 + 1e-14 * width))
    if endless.any():
        return None
    at = shortest_decimal(tight.mean(), extent / 8 + 1e-15 * width)
    return (at if f(np.array([at]))[0] <= level else float(x),) * 2
