"""Best constants. `weights` are positive row weights, of the same kind of number as `y`."""

from fractions import Fraction
from heapq import heappop, heappush
from typing import TypeAlias

import numpy as np

from core.errors import InputError
from core.numbers import Array, Floats, Number, floats
from core.rounding import EPSILON, snapped
from core.solvers.ties import LOOSE, exact, middle, tied

Interval: TypeAlias = tuple[Number, Number]

CONCAVE_TERMS = 300_000_000  # about a second's work


def mean(y: Array, weights: Array) -> Number:
    estimate: Number = weights @ y / weights.sum()
    if exact(y):
        return estimate
    # The mean of (0.1, 0.1, 0.1) is 0.1, which takes a second pass, and that of (0.1, 0.2, -0.3) is 0.
    shares = weights / weights.sum()
    return float(snapped(np.array(estimate + shares @ (y - estimate)), EPSILON * shares @ np.abs(y)))


def quantile(y: Array, weights: Array, tau: Fraction) -> Interval:
    """Every h with at most the share `tau` of the weight below it and at most 1 - `tau` above."""
    order = np.argsort(y)
    y, weights = y[order], weights[order]
    # The risk falls between one point and the next for as long as `up` exceeds `down`.
    below, above = np.cumsum(weights)[:-1], np.cumsum(weights[::-1])[::-1][1:]
    down, up = (below * (1 - tau), above * tau) if exact(y) else (below * float(1 - tau), above * float(tau))
    margin = _margin(weights)
    low, high = y[np.sum(up > down * margin)], y[np.sum(up * margin >= down)]
    return (low, low) if not exact(y) and tied(low, high) else (low, high)


def modes(y: Array, weights: Array) -> list[Number]:
    values, totals = _distinct(y, weights)
    return list(values[totals * _margin(weights) >= totals.max()].tolist())


def power_centre(y: Floats, weights: Floats, p: float) -> float:
    """The minimizer of Σ weight·|y - h|^p for p > 1 and sorted `y`: where the pulls from both sides are equal."""
    from scipy.optimize import brentq

    if y[0] == y[-1]:
        return float(y[0])
    centre = y[(len(y) - 1) // 2]
    y = y - centre

    def imbalance(h: float, y: Floats, weights: Floats) -> float:
        split = y.searchsorted(h)
        pulls = (np.abs(y - h) / max(y[-1] - h, h - y[0])) ** (p - 1) * weights
        # The root keeps the balance point, and makes a steep function nearly straight.
        root = 1 / max(p - 1, 1)
        return float(pulls[split:].sum() ** root - pulls[:split].sum() ** root)

    resolution = max(EPSILON * middle(np.abs(y[y != 0])), 1e-300)
    # The arrays go as arguments, since SciPy keeps the function in a cycle that outlives the call.
    return float(centre + brentq(imbalance, y[0], y[-1], (y, weights), xtol=resolution, maxiter=5000))


def concave_centres(y: Array, weights: Array, p: float) -> list[Number]:
    """The minimizers of Σ weight·|y - h|^p for p < 1, by branch and bound.

    The risk is concave between data points, so only they can be minimizers. For the same reason the points outside a
    stretch contribute least at one of its ends, which bounds the risk along the whole stretch.
    """
    candidates, totals = _distinct(y, weights)
    values, totals = floats(candidates - middle(candidates)), floats(totals / totals.max())
    margin = 1 + LOOSE / 10  # risks this close are tied
    risks: dict[int, float] = {}
    stretches: list[tuple[float, int, int]] = []

    def partial_risk(at: int, rows: slice) -> float:
        return float(totals[rows] @ np.abs(values[rows] - values[at]) ** p)

    def visit(first: int, last: int) -> None:
        for end in {first, last} - risks.keys():
            risks[end] = partial_risk(end, slice(None))
        if last - first > 1:
            inside = slice(first + 1, last)
            bound = min(risks[end] / margin - partial_risk(end, inside) for end in (first, last))
            heappush(stretches, (bound, first, last))

    visit(0, len(values) - 1)
    least = min(risks.values())
    while stretches and stretches[0][0] <= least * margin:
        if len(risks) * len(values) > CONCAVE_TERMS:
            raise InputError("There are too many distinct values to search with p below 1. Use fewer rows, or p ≥ 1.")
        _, first, last = heappop(stretches)
        split = (first + last) // 2
        visit(first, split)
        visit(split, last)
        least = min(least, risks[split])
    return [candidates[at] for at in sorted(risks) if risks[at] <= least * margin]


def _distinct(y: Array, weights: Array) -> tuple[Array, Array]:
    """The distinct values in order, and the total weight of each."""
    order = np.argsort(y)
    y = y[order]
    starts = np.flatnonzero(np.append(True, ~tied(y[1:], y[:-1])))
    ends = np.append(starts[1:], len(y))
    values = y[starts]
    for group in np.flatnonzero(values != y[ends - 1]):
        # Of 67.99999999999999 and 68, the one that is meant is the one that is shortest to write.
        values[group] = min(np.unique(y[starts[group] : ends[group]]), key=lambda value: len(str(value)))
    return values, np.add.reduceat(weights[order], starts)


def _margin(weights: Array) -> float:
    """The factor within which two sums of weights are equal, as 0.1 + 0.2 and 0.3 are."""
    return 1 if exact(weights) else 1 + (len(weights) + 4) * EPSILON
