"""Huber loss is piecewise quadratic, so Newton's method ends, exactly, once it has found the right piece."""

from bisect import bisect_left
from fractions import Fraction
from typing import Any

import numpy as np

from core.numbers import Array, Floats, Number, floats
from core.rounding import snapped
from core.solvers.basis import Optimum, coordinates, independent_rows, inverse, solve_gram
from core.solvers.simplex import pinball_optimum
from core.solvers.ties import LOOSE, TIGHT, Tolerance, error_noise, exact, like, middle


def huber_step(errors: Array, motion: Array, weights: Any, delta: Any) -> Number:
    """A t that minimizes Σ weight·huber(error - t·motion), where no motion is zero.

    The slope is linear between the knots, where an error is ±delta. Bisection finds the two that enclose its zero.
    """
    knots = np.sort(np.concatenate([(errors - delta) / motion, (errors + delta) / motion]))
    leverage = weights * motion

    def slope(t: Number) -> Any:
        return -leverage @ np.minimum(np.maximum(errors - t * motion, -delta), delta)

    after = bisect_left(knots, 0, 1, len(knots) - 1, key=slope)
    low, high = knots[after - 1], knots[after]
    between = errors - (low + high) / 2 * motion
    inside = np.abs(between) <= delta
    step: Number = high
    if inside.any():
        pulls = np.where(inside, errors, np.where(between > 0, delta, -delta))
        step = min(max(leverage @ pulls / (leverage[inside] @ motion[inside]), low), high)
    elif slope((low + high) / 2) > 0:
        step = low
    return step


def huber_optimum(design: Array, y: Array, guess: Floats, threshold: Fraction) -> Optimum:
    """Newton's method on the rows within delta of the fit, from near the errors in `guess`."""
    d = design.shape[1]
    delta = like(y, threshold)
    inside = np.abs(guess) <= float(delta) * (1 + LOOSE)
    if inside.sum() >= len(y) / 4 and len(independent_rows(design, np.flatnonzero(inside))) == d:
        pulls = np.where(inside, y, np.where(guess > 0, delta, -delta))
        weights = solve_gram(design[inside], pulls @ design)
    else:
        # With so few rows inside, the loss is close to absolute loss, and is that to rounding if delta is tiny.
        start = pinball_optimum(design, y, guess, Fraction(1, 2))
        weights = start.weights
        if not exact(y) and delta <= middle(error_noise(design, y, weights, 64 * TIGHT)):
            return start

    tolerances = Tolerance()
    errors = y - design @ weights
    while True:
        noise = error_noise(design, y, weights, tolerances.value)
        inside = np.abs(errors) <= delta + noise
        pulls = np.minimum(np.maximum(errors, -delta), delta)
        tolerance = tolerances.at(hash(np.where(inside, 0, np.sign(floats(errors))).tobytes()))
        basis = independent_rows(design, np.flatnonzero(inside))
        if len(basis) == d:
            direction = solve_gram(design[inside], pulls @ design)
            motion = design @ direction
            after = errors - motion
            # On this piece each row's pull moves with its error if it is inside, and stays as it is if not.
            drift = np.minimum(np.maximum(after, -delta), delta) - np.where(inside, after, pulls)
            if np.all(np.abs(drift) <= 2 * noise + (0 if exact(y) else tolerance * np.abs(motion))):
                weights = weights + direction
                if exact(y) or np.abs(motion).max() <= 1e3 * (np.abs(y) + np.abs(after)).mean():
                    break
                errors = y - design @ weights  # a long step leaves rounding that one more removes
                continue
        else:
            # The rows inside leave a direction free. Follow it until another row comes inside.
            inverted = inverse(design[independent_rows(design, np.append(basis, np.flatnonzero(~inside)))])
            direction, motion = inverted[:, -1], coordinates(design, inverted)[:, -1]
        moving = motion != 0
        weights = weights + huber_step(errors[moving], motion[moving], 1, delta) * direction
        errors = y - design @ weights

    # Among optimal fits, the errors inside do not change and the others stay on their side of ±delta.
    errors, size = y - design @ weights, error_noise(design, y, weights, 1)
    noise = np.maximum(tolerance * size, np.minimum(LOOSE * size, float(delta) * 1e-7))
    above, below = snapped(errors - delta, noise), snapped(-errors - delta, noise)
    fall = np.where((above >= 0) & (errors > 0), np.inf, np.maximum(below, 0))
    rise = np.where((below >= 0) & (errors < 0), np.inf, np.maximum(above, 0))
    return Optimum(weights, fall, rise)
