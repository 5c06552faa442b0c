"""The set of all optimal weights: whether it is a single point, and its corners."""

from fractions import Fraction

import numpy as np

from core.errors import InputError
from core.numbers import Array, Floats, floats
from core.rounding import snapped
from core.solvers.basis import Optimum, independent_rows
from core.solvers.simplex import pinball_optimum
from core.solvers.ties import LOOSE, UNSETTLED, exact


def is_unique(design: Array, optimum: Optimum) -> bool:
    """Whether every change of the weights moves some prediction in a way that it may not go."""
    if optimum.fall is None or optimum.rise is None:
        return True
    d = design.shape[1]
    no_fall, no_rise = optimum.fall == 0, optimum.rise == 0
    if len(independent_rows(design, np.flatnonzero(no_fall & no_rise))) == d:
        return True
    # Some v ≠ 0 has Av ≥ 0 just when the least Σ|Av| subject to ΣAv = 1 is 1. That is a fit under absolute loss.
    walls = np.vstack([design[no_fall], -design[no_rise]])
    if len(independent_rows(walls, np.arange(len(walls)))) < d:
        return False
    total = snapped(walls.sum(axis=0), LOOSE * np.abs(floats(walls)).sum(axis=0))
    if not total.any():
        return True
    pivot = np.argmax(np.abs(total))
    motion = walls[:, pivot] / total[pivot]
    size = np.abs(floats(motion))
    if d > 1:
        others, share = np.delete(walls, pivot, axis=1), np.outer(motion, np.delete(total, pivot))
        rest = snapped(others - share, LOOSE * np.abs(floats(others)))
        weights = pinball_optimum(rest, motion, floats(motion), Fraction(1, 2)).weights
        motion = motion - rest @ weights
    return bool(np.any(motion < (0 if exact(walls) else -LOOSE * max(size.max(), np.abs(motion).max()))))


def corners(design: Floats, optimum: Optimum) -> Floats:
    """The corners of an optimal set in one or two weights, in order, by walking round its walls."""
    assert optimum.fall is not None
    assert optimum.rise is not None
    # The set is that of the changes v with walls·v ≤ room.
    walls, room = np.vstack([design, -design]), floats(np.concatenate([optimum.rise, optimum.fall]))
    kept = np.isfinite(room) & walls.any(axis=1)
    walls, room = walls[kept], np.maximum(room[kept], 0)
    if not (walls.max(axis=0, initial=0).all() and walls.min(axis=0, initial=0).all()):
        raise InputError(UNSETTLED)
    if design.shape[1] == 1:
        limits = room / walls[:, 0]
        low, high = limits[walls[:, 0] < 0].max(), limits[walls[:, 0] > 0].min()
        return np.asarray(optimum.weights + np.array([[low], [high]]))

    point, wall = np.zeros(2), int(np.argmin(room))
    path: dict[int, Floats] = {}
    while wall not in path:
        along = np.array([-walls[wall, 1], walls[wall, 0]])
        speeds = snapped(walls @ along, LOOSE * (np.abs(walls) @ np.abs(along)))
        ahead = np.flatnonzero(speeds > 0)
        if not ahead.size:
            raise InputError(UNSETTLED)
        gaps = snapped(room - walls @ point, LOOSE * (room + np.abs(walls) @ np.abs(point)))
        times = np.maximum(gaps[ahead], 0) / speeds[ahead]
        point = path[wall] = point + times.min() * along
        # Of several walls met at once, follow the one that turns most sharply.
        met = ahead[times <= times.min() * (1 + LOOSE)]
        wall = int(met[np.argmin(walls[met] @ walls[wall] / speeds[met])])
    points = np.array(list(path.values())[list(path).index(wall) :])
    moved = (np.abs(points - np.roll(points, 1, axis=0)) > LOOSE * np.abs(points).max(axis=0)).any(axis=1)
    return np.asarray(optimum.weights + (points[moved] if moved.any() else points[:1]))
