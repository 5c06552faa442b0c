"""The two linear programs, pinball and infinity loss, by the simplex method in floats or in fractions.

Ties are broken as if the data were moved by an infinitesimal `nudge`, so that no basis can come up twice. If rounding
brings one back all the same, the tolerance for ties widens.
"""

from fractions import Fraction

import numpy as np

from core.numbers import Array, Floats, floats, fractions
from core.solvers.basis import Optimum, independent_rows, inverse
from core.solvers.ties import LOOSE, TIGHT, exact, snapped


def pinball_optimum(design: Array, y: Array, guess: Floats, tau: Fraction) -> Optimum:
    """Walk from corner to corner of the faceted bowl, each a fit through d rows, from near the errors in `guess`.

    Each row off the fit pulls on it with force tau or tau - 1. The fit is optimal if the d rows on it can balance them
    with forces within that range. Otherwise an overloaded row lets go, and the fit turns about the others for as long
    as the risk falls.
    """
    n, d = design.shape
    over, under = (tau, tau - 1) if exact(y) else (float(tau), float(tau - 1))
    k = int(tau * (n - 1))
    basis = independent_rows(design, np.argsort(np.abs(guess - np.partition(guess, k)[k])))
    magnitudes = np.abs(floats(design))
    totals = magnitudes.sum(axis=0)
    tolerance, seen = TIGHT, set()
    while True:
        if frozenset(basis) in seen:
            tolerance, seen = 8 * tolerance, set()
        seen.add(frozenset(basis))
        inverted = inverse(design[basis])
        weights = inverted @ y[basis]
        errors, size, load = y - design @ weights, np.zeros(n), np.zeros(d)
        if not exact(y):
            weights += inverted @ errors[basis]
            reach = np.abs(inverted)
            size = magnitudes @ (reach @ (magnitudes[basis] @ np.abs(weights)))
            errors, load = snapped(y - design @ weights, tolerance * size), totals @ reach
        errors[basis] = 0
        on_fit = np.flatnonzero(errors == 0)
        sides = errors
        if len(on_fit) > d:
            nudge, sides = _nudge(n, exact(y)), errors.copy()
            sides[on_fit] = nudge[on_fit] - design[on_fit] @ (inverted @ nudge[basis])
        forces = np.where(sides > 0, over, under)  # type: ignore[arg-type]
        forces[basis] = 0
        balance = -(forces @ design) @ inverted
        excess = snapped(np.maximum(balance - over, under - balance), tolerance * load)
        leaving = np.argmax(excess)
        if excess[leaving] <= 0:
            break
        direction = inverted[:, leaving] * (-1 if balance[leaving] > over else 1)
        motion = design @ direction
        if not exact(y):
            motion = snapped(motion, magnitudes @ (tolerance * np.abs(direction)))
        motion[basis] = 0
        # Each row that the fit crosses takes its own speed off the excess. Rows already on the fit come first.
        crossed = np.flatnonzero(
            np.where(sides > 0, motion > 0, motion < 0) if exact(y) else (sides > 0) == (motion > 0)
        )
        crossed = crossed[motion[crossed] != 0]
        if not crossed.size:
            continue
        remaining = excess[leaving]
        if len(on_fit) > d:
            at_once = errors[crossed] == 0
            relief = np.abs(motion[crossed[at_once]]).sum()
            if relief >= remaining or at_once.all():
                crossed = crossed[at_once]
            else:
                crossed, remaining = crossed[~at_once], remaining - relief
        speeds = motion[crossed]
        basis[leaving] = crossed[_first_to_reach(sides[crossed] / speeds, np.abs(speeds), remaining)]

    # Among optimal fits, a row stays on the side that it pulls towards, and on the fit if it pulls with less than full force.
    may_be_above, may_be_below = sides > 0, sides <= 0
    may_be_above[basis] = snapped(balance - over, LOOSE * load) >= 0
    may_be_below[basis] = snapped(balance - under, LOOSE * load) <= 0
    errors = snapped(errors, LOOSE * size)
    return Optimum(weights, np.where(may_be_above, np.inf, -errors), np.where(may_be_below, np.inf, errors))


def minimax_optimum(design: Array, y: Array, guess: Floats) -> Optimum:
    """The exchange algorithm: fit d + 1 rows with errors of equal size, swap in the worst row, and repeat."""
    n, d = design.shape
    start = independent_rows(design, np.argsort(-np.abs(guess)))
    # One row taken with both signs is a valid start: its two forces balance, at an error of zero.
    basis = np.append(start, start[0])
    signs = np.where(guess[basis] < 0, -1, 1)
    signs[-1] = -signs[0]
    ones = fractions(np.ones(d + 1, dtype=int)) if exact(y) else np.ones(d + 1)
    magnitudes = np.abs(floats(design))
    nudge = _nudge(d + 1, exact(y)) @ np.column_stack([signs[:, None] * design[basis], ones])
    tolerance, seen = TIGHT, set()
    while True:
        if frozenset(zip(basis, signs, strict=True)) in seen:
            tolerance, seen = 8 * tolerance, set()
        seen.add(frozenset(zip(basis, signs, strict=True)))
        system = np.column_stack([signs[:, None] * design[basis], ones])
        inverted = inverse(system)
        solution = inverted @ (signs * y[basis])
        size, reach = np.zeros(n), np.zeros(d + 1)
        if not exact(y):
            solution += inverted @ (signs * y[basis] - system @ solution)
            spread = np.abs(inverted) @ (np.abs(system) @ np.abs(solution))
            size, reach = magnitudes @ spread[:d] + spread[d], np.abs(inverted).sum(axis=1)
        weights, level = solution[:d], solution[d]
        errors = y - design @ weights
        excess = snapped(np.abs(errors) - level, tolerance * size)
        entering = np.argmax(excess)
        if excess[entering] <= 0:
            break
        sign = 1 if errors[entering] > 0 else -1
        row = np.append(sign * design[entering], ones[0])
        rates = snapped(row @ inverted, TIGHT * np.abs(floats(row)) @ reach)
        forces, nudges = snapped(inverted[d], tolerance), nudge @ inverted
        leaving = min(np.flatnonzero(rates > 0), key=lambda j: (forces[j] / rates[j], nudges[j] / rates[j]))
        basis[leaving], signs[leaving] = entering, sign

    fall, rise = snapped(level - errors, LOOSE * size), snapped(level + errors, LOOSE * size)
    held = basis[snapped(inverted[d], LOOSE) > 0]
    fall[held] = rise[held] = 0
    return Optimum(weights, fall, rise)


def _first_to_reach(keys: Array, amounts: Array, total: float) -> int:
    """The entry at which `amounts`, added in order of `keys`, reach `total`. Few are needed, so few are sorted."""
    count = 256
    while True:
        first = np.argpartition(keys, count)[:count] if 2 * count < len(keys) else np.arange(len(keys))
        if len(first) == len(keys) or amounts[first].sum() >= total:
            first = first[np.argsort(keys[first])]
            return int(first[np.cumsum(amounts[first])[:-1].searchsorted(total)])
        count *= 8


def _nudge(count: int, as_fractions: bool) -> Array:
    """Positive numbers with no pattern, the same at every call."""
    numbers = np.random.default_rng(0).integers(2**40, 2**41, count)
    return fractions(numbers.tolist()) if as_fractions else floats(numbers)
