"""Lp loss for p > 1 by Newton's method, in floats. The loss is strictly convex, so the minimizer is unique."""

from fractions import Fraction

import numpy as np

from core.errors import InputError
from core.numbers import Floats
from core.rounding import snapped
from core.solvers.basis import Optimum, coordinates, independent_rows, inverse, solve_gram
from core.solvers.simplex import minimax_optimum, pinball_optimum
from core.solvers.ties import TIGHT, UNSETTLED, error_noise, middle

STEPS = 500


def power_optimum(design: Floats, y: Floats, guess: Floats, p: float) -> Optimum:
    movable = design.any(axis=1)
    if not movable.all():
        design, y, guess = design[movable], y[movable], guess[movable]
    if p < 2:
        start = pinball_optimum(design, y, guess, Fraction(1, 2)).weights
    elif p > 12:
        start = minimax_optimum(design, y, guess).weights
    else:
        start = solve_gram(design, y @ design)
    errors = y - design @ start
    errors = snapped(errors, error_noise(design, y, start, TIGHT))
    if not errors.any():
        return Optimum(start)
    return Optimum(start + (_sharp if p < 2 else _steep)(design, errors, p))


def _sharp(design: Floats, errors: Floats, p: float) -> Floats:
    """For p < 2 the curvature is infinite at e = 0, so minimize (e² + μ²)^(p/2) while μ shrinks to rounding level.

    Newton's step overshoots near such a kink. The primal-dual form does not: it tracks e/√(e² + μ²) as a variable of
    its own, `signs`, which lags behind the errors.
    """
    # The size of a typical error, or how far outliers can pull the fit if that is more.
    power = max(p - 1, 0.001)
    scale = max(middle(np.abs(errors[errors != 0])), np.mean(np.abs(errors) ** power) ** (1 / power))
    errors, weights = errors / scale, np.zeros(design.shape[1])
    magnitudes, signs = np.abs(design), np.sign(errors) / 2
    mu = 0.1
    for _ in range(STEPS):
        sizes = np.hypot(errors, mu)
        stiffness, true_signs = sizes ** (p - 2), errors / sizes
        pulls = stiffness * errors
        gradient = pulls @ design
        imbalance = np.max(np.abs(gradient) / (np.abs(pulls) @ magnitudes + mu ** (p - 1) * magnitudes.sum(axis=0)))
        lag = 1 - signs * true_signs
        curvature = stiffness * (p - 1 + (2 - p) * lag)
        step = solve_gram(np.sqrt(curvature)[:, None] * design, gradient)
        motion = design @ step
        largest = np.abs(motion).max()
        weights, errors = weights + step, errors - motion
        finest = 1e-12 * max(1, np.abs(weights).max())
        if mu <= 2 * finest and (imbalance < 1e-14 or (imbalance < 1e-9 and largest < 100 * finest)):
            return np.asarray(weights * scale)
        signs = np.minimum(np.maximum(true_signs - lag * motion / sizes, -1), 1)
        mu = max(finest, min(mu, max(mu / 1000, min(largest, imbalance) / 10)))
    raise InputError(UNSETTLED)


def _steep(design: Floats, errors: Floats, p: float) -> Floats:
    """For p > 2 the largest errors drown the others, yet may leave a direction free that only the others decide.

    In that case take the rows with the largest errors as coordinates. Once the audible ones have settled, the rest are
    a smaller problem of the same kind, on the rows that they move.
    """
    d = design.shape[1]
    weights, floor, moved = np.zeros(d), TIGHT * np.abs(errors).max(), np.inf
    for _ in range(STEPS):
        sizes = np.abs(errors)
        largest = sizes.max()
        if largest <= floor:
            return weights
        curvature = _curvature(errors, p)
        inverted, moves, loud = np.eye(d), design, d
        if np.linalg.cond(design.T * curvature @ design) > 1e4:
            basis = independent_rows(design, np.argsort(-sizes))
            inverted = inverse(design[basis])
            moves = coordinates(design, inverted)
            loud = int(np.sum((curvature[basis] > 1e-12) & (sizes[basis] > 1e-9 * largest)))
        audible = moves[:, :loud]
        step = solve_gram(np.sqrt(curvature)[:, None] * audible, (curvature * errors) @ audible) / (p - 1)
        motion = audible @ step
        before, moved = moved, np.abs(motion).max()
        # A far-out row magnifies the rounding in the step, so its motion may level off instead of vanishing.
        settled = moved <= 1e-11 * largest or (np.abs(step).max() <= 1e-9 * largest and moved >= before)
        length = 1 if settled else _step_length(errors, motion, p)
        weights, errors = weights + length * inverted[:, :loud] @ step, errors - length * motion
        if settled:
            if loud == d:
                return weights
            quiet = moves[:, loud:]
            rows = quiet.any(axis=1)
            step = _steep(quiet[rows], errors[rows], p)
            motion = quiet @ step
            weights, errors = weights + inverted[:, loud:] @ step, errors - motion
            if np.abs(motion).max() <= 1e-10 * largest:
                return weights
    raise InputError(UNSETTLED)


def _step_length(errors: Floats, motion: Floats, p: float) -> float:
    """A multiple of Newton's step that lowers the risk. Near the minimum that is the full step."""
    if p * np.abs(motion).max() < 0.1 * np.abs(errors).max():
        return 1

    def falling(length: float) -> bool:
        after = errors - length * motion
        return bool((_curvature(after, p) * after) @ motion > 0)

    length = 1.0
    if falling(length):
        while length < p and falling(2 * length):
            length *= 2
        return length
    length = 0.9
    while length > 1e-18 and not falling(length):
        length /= 2
    return length


def _curvature(errors: Floats, p: float) -> Floats:
    """|e|^(p - 2) as a share of the largest, kept clear of underflow."""
    sizes = np.abs(errors)
    return np.asarray(np.maximum(sizes / (sizes.max() or 1), 1e-200 ** (1 / (p - 1))) ** (p - 2))
