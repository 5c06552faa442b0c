"""Undoing a transformation of the target, so that a fit to g(y) can be drawn against y."""

from collections.abc import Callable

import numpy as np

from core.numbers import Array, Floats, floats


def inverse(g: Callable[[Floats], Array], low: float, high: float) -> Callable[[Floats], Floats] | None:
    """g's inverse, for drawing; None unless g is strictly monotone from `low` to `high`.

    It reaches beyond them for as long as g stays defined and monotone, and gives NaN past that.
    """
    width = high - low or abs(high) or 1.0
    beyond = width * np.geomspace(1e-4, 3, 400)
    inside = np.linspace(low, high, 4000) if low * high <= 0 else np.geomspace(low, high, 4000)
    ys = np.unique(np.concatenate([low - beyond, inside, high + beyond]))
    values = floats(g(ys))
    first, last = np.searchsorted(ys, [low, high])
    direction = np.sign(values[min(last, len(ys) - 1)] - values[first])
    breaks = np.flatnonzero(~(direction * np.diff(values) > 0))
    if ((first <= breaks) & (breaks < last)).any() or abs(direction) != 1:
        return None
    run = slice(breaks[breaks < first].max(initial=-1) + 1, breaks[breaks >= last].min(initial=len(ys)) + 1)
    return lambda target: np.interp(direction * target, direction * values[run], ys[run], left=np.nan, right=np.nan)
