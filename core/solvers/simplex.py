"""The two linear programs, pinball and infinity loss, by the simplex method in floats or in fractions.

Ties are broken as if the data were moved by an infinitesimal nudge, so that no basis can come up twice.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from core.numbers import Array, Floats, floats, fractions
from core.rounding import snapped
from core.solvers.basis import Optimum, Rows, independent_rows, inverse
from core.solvers.ties import LOOSE, Tolerance, exact, like


def pinball_optimum(design: Array, y: Array, guess: Floats, tau: Fraction) -> Optimum:
    """Walk from corner to corner of the faceted bowl, each a fit through d rows, from near the errors in `guess`.

    Each row off the fit pulls on it with force tau or tau - 1. The fit is optimal if the d rows on it can balance them
    with forces within that range. Otherwise an overloaded row lets go, and the fit turns about the others for as long
    as the risk falls.
    """
    n, d = design.shape
    over, under = like(y, tau), like(y, tau - 1)
    k = int(tau * (n - 1))
    basis = independent_rows(design, np.argsort(np.abs(guess - np.partition(guess, k)[k])))
    magnitudes, tolerances = np.abs(floats(design)), Tolerance()
    totals = magnitudes.sum(axis=0)
    while True:
        tolerance = tolerances.at(frozenset(basis))
        inverted, weights, spread = _corner(design[basis], y[basis])
        size = magnitudes @ spread
        errors = snapped(y - design @ weights, tolerance * size)
        errors[basis] = 0
        sides, on_fit = errors, np.flatnonzero(errors == 0)
        if len(on_fit) > d:
            nudge, sides = _nudge(n, y), errors.copy()
            sides[on_fit] = nudge[on_fit] - design[on_fit] @ (inverted @ nudge[basis])
        above = sides > 0
        forces = np.where(above, over, under)
        forces[basis] = 0
        balance, load = -(forces @ design) @ inverted, totals @ np.abs(floats(inverted))
        excess = np.maximum(balance - over, under - balance)
        if not exact(y):
            excess -= tolerance * load  # so that rounding never carries the fit along a level edge
        leaving = np.argmax(excess)
        if excess[leaving] <= 0:
            break
        direction = inverted[:, leaving] * (-1 if balance[leaving] > over else 1)
        motion = snapped(design @ direction, magnitudes @ (LOOSE * np.abs(floats(direction))))
        motion[basis] = 0
        crossed = np.flatnonzero((above == (motion > 0)) & (motion != 0))
        if crossed.size:
            basis[leaving] = _last_crossed(crossed, errors, sides, motion, excess[leaving])

    # In every optimal fit, a row stays on the side that it pulls towards, and on the fit if it pulls less than fully.
    below = ~above
    above[basis] = snapped(balance - over, LOOSE * load) >= 0
    below[basis] = snapped(balance - under, LOOSE * load) <= 0
    errors = snapped(errors, LOOSE * size)
    return Optimum(weights, np.where(above, np.inf, -errors), np.where(below, np.inf, errors))


def _last_crossed(crossed: Rows, errors: Array, sides: Array, motion: Array, excess: Any) -> int:
    """The row at which the risk stops falling: each row that the fit crosses takes its own speed off the `excess`."""
    at_once = errors[crossed] == 0
    if at_once.any():
        relief = np.abs(motion[crossed[at_once]]).sum()
        enough = relief >= excess or at_once.all()
        crossed, excess = (crossed[at_once], excess) if enough else (crossed[~at_once], excess - relief)
    speeds = motion[crossed]
    times, speeds, count = sides[crossed] / speeds, np.abs(speeds), 256
    # Few rows are crossed, so few need sorting.
    while True:
        first = np.argpartition(times, count)[:count] if 2 * count < len(times) else np.arange(len(times))
        if len(first) == len(times) or speeds[first].sum() >= excess:
            first = first[np.argsort(times[first])]
            return int(crossed[first[np.cumsum(speeds[first])[:-1].searchsorted(excess)]])
        count *= 8


def minimax_optimum(design: Array, y: Array, guess: Floats) -> Optimum:
    """The exchange algorithm: fit d + 1 rows with errors of equal size, swap in the worst row, and repeat."""
    d = design.shape[1]
    start = independent_rows(design, np.argsort(-np.abs(guess)))
    # One row taken with both signs is a valid start: its two forces balance, at an error of zero.
    basis = np.append(start, start[0])
    signs = np.where(guess[basis] < 0, -1, 1)
    signs[-1] = -signs[0]
    ones = np.full(d + 1, like(y, Fraction(1)))
    nudge = _nudge(d + 1, y) @ np.column_stack([signs[:, None] * design[basis], ones])
    magnitudes, tolerances = np.abs(floats(design)), Tolerance()
    while True:
        tolerance = tolerances.at(frozenset(signs * (basis + 1)))
        inverted, solution, spread = _corner(np.column_stack([signs[:, None] * design[basis], ones]), signs * y[basis])
        weights, level, size = solution[:d], solution[d], magnitudes @ spread[:d] + spread[d]
        errors = y - design @ weights
        excess = snapped(np.abs(errors) - level, tolerance * size)
        entering = np.argmax(excess)
        if excess[entering] <= 0:
            break
        # The new row takes up force until another has none left, and leaves.
        sign = 1 if errors[entering] > 0 else -1
        rates = np.append(sign * design[entering], ones[0]) @ inverted
        rates = snapped(rates, LOOSE * np.abs(rates).max())
        forces, nudges = snapped(inverted[d], tolerance), nudge @ inverted
        leaving = min((forces[j] / rates[j], nudges[j] / rates[j], j) for j in np.flatnonzero(rates > 0))[-1]
        basis[leaving], signs[leaving] = entering, sign

    # In every optimal fit, no error exceeds the level, and those of the rows that carry force do not change.
    fall, rise = snapped(level - errors, LOOSE * size), snapped(level + errors, LOOSE * size)
    held = basis[snapped(inverted[d], LOOSE) > 0]
    fall[held] = rise[held] = 0
    return Optimum(weights, fall, rise)


def _corner(square: Array, right: Array) -> tuple[Array, Array, Floats]:
    """The inverse of a system, its solution, and how far each unknown moves with the last digits of the system."""
    inverted = inverse(square)
    solution = inverted @ right
    if exact(square):
        return inverted, solution, np.zeros(len(right))
    solution += inverted @ (right - square @ solution)
    return inverted, solution, np.abs(inverted) @ (np.abs(square) @ np.abs(solution))


def _nudge(count: int, y: Array) -> Array:
    """Positive numbers with no pattern, of the same kind as y, and the same at every call."""
    numbers = np.random.default_rng(0).integers(2**40, 2**41, count)
    return fractions(numbers.tolist()) if exact(y) else floats(numbers)
