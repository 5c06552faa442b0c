"""Gradient descent: w ← w - rate·∇f(w)."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from core.errors import InputError
from core.numbers import Array, Floats, Number, checked, digits, floats, is_exact
from core.objectives import Objective, checked_point
from core.outcome import Outcome, judge
from core.path import iterate

MOST_STEPS = 5000
MOST_WORK = 4_000_000  # steps times the cost of a gradient
BY_HAND = 3
_EXACT_DIGITS = 60


class HandStep(NamedTuple):
    point: tuple[Number, ...]
    gradient: tuple[Number, ...]
    next: tuple[Number, ...]


@dataclass(frozen=True)
class Descent:
    points: Floats  # one row an iterate, the start first
    values: Floats  # these and the gradients are finite, unless the function is undefined at the very start
    gradients: Floats
    outcome: Outcome
    summary: str
    kinks: tuple[int, ...]  # the rows whose gradient is the midpoint at a kink
    by_hand: tuple[HandStep, ...]


def descend(objective: Objective, start: Any, rate: Any, steps: int) -> Descent:
    start, rate = checked_point(start, objective, "the start"), checked(rate, "the learning rate")
    if rate.ndim or not rate > 0:
        raise InputError("The learning rate must be one number above 0.")
    if steps not in range(MOST_STEPS + 1):
        raise InputError(f"The number of steps must be a whole number from 0 to {MOST_STEPS:,}.")
    if steps * objective.cost > MOST_WORK:
        raise InputError(f"This function is slow to compute: take at most {MOST_WORK // objective.cost:,} steps.")

    exact = is_exact(start, rate)
    path = iterate(objective, floats(start), float(rate), int(steps), decimal=exact)
    outcome, summary = judge(objective, path, float(rate))
    points, values, gradients, _ = path
    if not len(points):
        return Descent(floats([start]), np.full(1, np.nan), np.full((1, len(start)), np.nan), outcome, summary, (), ())

    count = min(BY_HAND, len(points) - 1)
    by_hand = _exact_steps(objective, start, rate.item(), points[1 : count + 1]) if exact else []
    by_hand += [_step(points[i], gradients[i], points[i + 1]) for i in range(len(by_hand), count)]
    kinks = tuple(np.flatnonzero(objective.at_kink(points)).tolist())
    return Descent(points, values, gradients, outcome, summary, kinks, tuple(by_hand))


def _exact_steps(objective: Objective, point: Array, rate: Fraction, drawn: Floats) -> list[HandStep]:
    """The steps in fractions, for as long as they stay short and agree with the path that is drawn."""
    steps = []
    for expected in drawn:
        gradient = objective.gradient(point)
        if not is_exact(gradient) or digits(gradient) > _EXACT_DIGITS:
            break
        after = point - rate * gradient
        size = np.abs(floats(point)).max() + np.abs(expected).max()
        if np.abs(after - [Fraction(x) for x in expected]).max() > 1e-9 * size:
            break
        steps.append(_step(point, gradient, after))
        point = after
    return steps


def _step(point: Array, gradient: Array, after: Array) -> HandStep:
    return HandStep(tuple(point.tolist()), tuple(gradient.tolist()), tuple(after.tolist()))
