"""Minima of a function of two variables, found from its values.

Nested grids give the starts. Each is then followed by an ellipse of samples that takes the shape of its lowest ones,
so it slides along narrow valleys and creases, where a search along fixed directions would stall.
"""

import math
from collections.abc import Callable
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

Surface = Callable[[Floats], Floats]  # of points along the last axis, in units of the window

_SAMPLES, _KEPT, _ROUNDS = 48, 8, 160
_ANGLES = np.pi * (3 - np.sqrt(5)) * np.arange(_SAMPLES * 7).reshape(7, _SAMPLES)
# Sunflower patterns that fill the unit disc evenly, from its centre outwards.
_DISCS = np.sqrt(np.linspace(0, 1, _SAMPLES))[:, None] * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=-1)
_RING = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(8) * np.pi / 4 + 0.3])


@np.errstate(all="ignore")
def find_minima_2d(
    function: Callable[[Floats, Floats], Any], centre: Any, half_widths: Any, hints: Any = (), *, most: int = 10
) -> Minima:
    """Searches the window finely and far beyond it coarsely, from the `most` lowest dips and `hints`."""
    centre, half = floats(checked(centre, "the centre")), floats(checked(half_widths, "the half-widths"))
    if centre.shape != (2,) or half.shape != (2,) or not (half > 0).all():
        raise InputError("The window to search needs a centre and two half-widths above 0.")

    def raw(points: Floats) -> Floats:
        return sampled(function, centre[0] + half[0] * points[..., 0], centre[1] + half[1] * points[..., 1])

    def f(points: Floats) -> Floats:
        return walled(raw(points))

    starts, sizes, heights = _starts(f, (floats(hints).reshape(-1, 2) - centre) / half, most)
    points, values, frames, settled = _follow(f, starts, sizes)
    grain = max(1e-10, 64 * (np.spacing(np.abs(centre)) / half).max())
    found: list[tuple[Minimum, float]] = []
    kept: list[Floats] = []
    floor, least = np.inf, values.min(initial=np.inf)
    distances = np.abs(points).max(axis=1, initial=0)
    # Lowest first, and of those that differ only by rounding the most central.
    tied = np.nan_to_num(least + 4 * rounding_in(least) + 1e-22 * relief(heights, least), nan=-np.inf)
    for i in np.lexsort((distances, np.maximum(values, tied))):
        point, value = points[i], values[i]
        rings = raw(point + np.multiply.outer([grain / 100, grain, 100 * grain, 1e4 * grain, 0.01], _RING))
        slip, rise = np.nan_to_num(np.abs(rings[[0, -1]] - value), posinf=0).max(axis=1)
        error = 100 * rounding_in(value) + (slip if slip < 1e-4 * rise else 0)
        if any(f(np.linspace(point, other, 40)).max() <= value + error + 1e-12 * rise for other in kept):
            continue  # nothing separates it from a point at least as low
        if value < BOTTOMLESS or np.isinf(rings[1]).any() or is_pole(*np.sort(walled(rings[1:]))[:, 2]):
            floor = -np.inf
        elif distances[i] > (REACH if settled[i] else 10) or _fades(f, point, value, frames[i], relief(heights, value)):
            floor = min(floor, value)
        elif settled[i] or not kept:
            found.append((_tidied(function, centre + half * point, half, value, error), error))
        kept.append(point)
    searched, window = (
        tuple(zip((centre - k * half).tolist(), (centre + k * half).tolist(), strict=True)) for k in (REACH, 1)
    )
    return ranked(found, floor, searched, window)


def _starts(f: Surface, hints: Floats, most: int) -> tuple[Floats, Floats, Floats]:
    """Where to start, how far apart the samples were there, and the values over the window."""
    rows, heights = [], np.zeros(0)
    for reach, count in ((1, 41), (6, 21), (50, 15), (1000, 11), (REACH / 10, 11)):
        axis = np.linspace(-reach, reach, count)
        grid = np.stack(np.meshgrid(axis, axis), axis=-1)
        values = f(grid)
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, 1, mode="edge"), (3, 3))
        dips = (values <= windows.min(axis=(2, 3))) & (values < windows.max(axis=(2, 3)))
        if reach == 1:
            heights = values.ravel()
            dips[count // 2, count // 2] |= values[count // 2, count // 2] == values.min() < np.inf
        else:
            dips[count // 2, count // 2] = False  # the finer grids know this part better
        rows += [
            (value, 2 * reach / (count - 1), *point) for value, point in zip(values[dips], grid[dips], strict=True)
        ]
    hinted = sorted((value, 0.02, *point) for value, point in zip(f(hints), hints, strict=True) if value < np.inf)
    central = sorted(rows, key=lambda row: (row[1], row[0], math.hypot(*row[2:])))[:1]
    lowest = sorted(rows, key=lambda row: (row[0], row[1], math.hypot(*row[2:])))[:most]
    table = floats(list(dict.fromkeys(central + lowest + hinted[: most // 2]))).reshape(-1, 4)
    return table[:, 2:], table[:, 1], heights


def _follow(f: Surface, points: Floats, sizes: Floats) -> tuple[Floats, Floats, Floats, Any]:
    """The end of each search, its value, its last ellipse as a matrix, and whether it came to rest."""
    points, frames = points.copy(), sizes[:, None, None] * np.eye(2)
    values, idle = f(points), np.zeros(len(points))
    active = np.arange(len(points))
    for round_ in range(_ROUNDS):
        if not len(active):
            break
        disc, frame, rows = _DISCS[round_ % len(_DISCS)], frames[active], np.arange(len(active))
        samples = points[active, None] + disc @ frame
        heights = f(samples)
        order = np.argsort(heights, axis=1, kind="stable")[:, :_KEPT]
        lowest = heights[rows, order[:, 0]]
        level = heights[rows, order[:, -1]] - lowest <= rounding_in(lowest)
        idle[active] = np.where(level, idle[active] + 1, 0)
        gain = np.where(lowest < values[active] - rounding_in(lowest), 2.9, 2.0)[:, None, None]
        points[active], values[active] = samples[rows, order[:, 0]], lowest
        spread = disc[order].swapaxes(1, 2) @ disc[order] / _KEPT + 0.002 * np.eye(2)
        frames[active] = frame = gain * np.linalg.cholesky(spread).swapaxes(1, 2) @ frame
        distance = np.abs(points[active]).max(axis=1)
        done = (idle[active] > 2) | (np.abs(frame).max(axis=(1, 2)) < 1e-13 * (1 + distance))
        active = active[~(done | (distance > REACH) | (lowest < BOTTOMLESS))]
    return points, values, frames, ~np.isin(np.arange(len(points)), active)


def _fades(f: Surface, point: Floats, value: float, frame: Floats, scale: float) -> bool:
    """Whether this is a tail that only rounding makes flat: level ahead, and rising with no sharp edge behind."""
    along, distance = np.linalg.svd(frame)[2][0], 1 + np.hypot(*point)
    for direction in (along, -along, point / np.hypot(*point), *np.eye(2), *-np.eye(2)):
        if not f(point + distance * direction * np.array([[0.5], [1]])).max() <= value + 1e-9 * scale:
            continue
        back = np.linspace(0, 2, 41)
        rises = f(point - distance * direction * back[:, None]) - value
        if rises.max() <= 1e-3 * scale:
            continue
        # The stretch over which the rise is real but still faint is long for a tail, and next to nothing for an edge.
        end = int((rises >= 1e-9 * scale).argmax())
        start = max(int((rises > rounding_in(value)).argmax()) - 1, 0)
        back, spacing = np.linspace(back[min(start, end)], back[end], 101, retstep=True)
        rises = f(point - distance * direction * back[:, None]) - value
        if ((rises > rounding_in(value)) & (rises < 1e-9 * scale)).sum() * spacing > 1e-3:
            return True
    return False


def _tidied(function: Callable[..., Any], point: Floats, half: Floats, value: float, error: float) -> Minimum:
    """At the roundest point nearby where the function is as low."""
    for slack in (1e-3, 1e-7, 1e-11):
        short = tuple(map(shortest_decimal, point, slack * half))
        there = sampled(function, *floats(short)[:, None])[0]
        if there <= value + rounding_in(value):
            return Minimum(short, float(snapped(there, error)))
    return Minimum(tuple(point.tolist()), float(snapped(value, error)))
