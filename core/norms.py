"""p-norms, and how the best constant moves as p grows."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.errors import InputError
from core.inputs import checked_list, weighted
from core.numbers import Floats, Number, checked, floats
from core.solvers.location import power_centre, quantile
from core.solvers.ties import exact

QUADRANT_POINTS = 64


def p_norm(e: Any, p: Number) -> Number:
    """(Σ|e|^p)^(1/p), and the largest |e| for p = inf. It is exact at p = 1 and p = inf, if e is."""
    _check(p)
    sizes = np.abs(checked(e, "e")).ravel()
    largest = sizes.max()
    if p in (1, np.inf) or largest == 0:
        norm: Number = sizes.sum() if p == 1 else largest
        return norm if exact(sizes) else float(norm)
    with np.errstate(over="ignore"):
        return float(float(largest) * np.sum(floats(sizes / largest) ** float(p)) ** float(1 / p))


def unit_ball(p: Number) -> tuple[Floats, Floats]:
    """The closed outline of |x|^p + |y|^p = 1."""
    _check(p)
    if p >= 1:
        angles = np.linspace(0, np.pi / 4, QUADRANT_POINTS // 2 + 1)
        x = (1 + np.tan(angles) ** float(p)) ** -float(1 / p)
        y = x * np.tan(angles)
    else:
        # Equal angles would pass over the thin spikes along the axes.
        share = np.linspace(0, 0.5, QUADRANT_POINTS // 2 + 1)
        x, y = (1 - share) ** float(1 / p), share ** float(1 / p)
    x, y = np.append(x, y[-2:0:-1]), np.append(y, x[-2:0:-1])
    return np.concatenate([x, -y, -x, y, x[:1]]), np.concatenate([y, x, -y, -x, y[:1]])


def minimizer_path(y: Any, ps: Any, row_weights: Any = None) -> tuple[Floats, Floats]:
    """The least and greatest h* for each p ≥ 1. They differ only at p = 1."""
    y, _, weights = weighted(y, 0.0, row_weights)
    ps = checked_list(ps, "p")
    if ps.min() < 1:
        raise InputError("The path of h* starts at p = 1. Below that, the loss is not convex.")
    order = np.argsort(y)
    y, weights = y[order], weights[order]
    median = quantile(y, weights, Fraction(1, 2))
    lows, highs = floats([median if p == 1 else (power_centre(y, weights, p),) * 2 for p in ps]).T
    return lows, highs


def _check(p: Number) -> None:
    if not p > 0:
        raise InputError("p must be above 0.")
