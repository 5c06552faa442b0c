"""Risk at many constants at once, without a term for each pair of row and constant."""

from collections.abc import Callable

import numpy as np

from core.numbers import Floats
from core.solvers.ties import TIE

CHUNK = 1 << 16  # terms held at once: they fit in a processor's cache


def term_by_term(risks: Callable[[Floats], Floats], rows: int, hs: Floats) -> Floats:
    """`risks` of a column of constants, for as few of `hs` at a time as keeps memory small."""
    step = max(1, CHUNK // rows)
    return np.concatenate([risks(hs[start : start + step, None]) for start in range(0, len(hs), step)])


def in_order(y: Floats, weights: Floats | None) -> tuple[Floats, Floats | None]:
    if weights is None:
        return np.sort(y), None
    order = np.argsort(y)
    return y[order], weights[order]


def _sums(
    y: Floats, hs: Floats, weights: Floats | None, reach: float, degree: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """`hs` measured from the median, and the means of (y - median)^k below, within and above `reach` of each.

    The means are indexed [k, constant], for k up to `degree` (1 or 2), and count other rows as 0. They come from
    running sums that start at the median, so an outlier's rounding never reaches the sums nearer the centre.
    """
    y, weights = in_order(y, weights)
    n = len(y)
    middle = n // 2 if weights is None else int(np.searchsorted(np.cumsum(weights), weights.sum() / 2))
    hs = hs - y[middle]
    y -= y[middle]
    low, high = y.searchsorted(hs - reach), y.searchsorted(hs + reach)
    cuts = np.unique(np.concatenate([low, high, [0, middle, n]]))
    pieces = np.empty((degree + 1, len(cuts) - 1))
    pieces[0] = np.diff(cuts) if weights is None else np.add.reduceat(weights, cuts[:-1])
    terms = y if weights is None else weights * y
    pieces[1] = np.add.reduceat(terms, cuts[:-1])
    if degree == 2:
        pieces[2] = np.minimum(np.add.reduceat(terms * y, cuts[:-1]), 1e300)  # finite, so that differences are too
    start, running = cuts.searchsorted(middle), np.zeros((degree + 1, len(cuts)))
    running[:, start + 1 :] = pieces[:, start:].cumsum(axis=1)
    running[:, :start] = -pieces[:, :start][:, ::-1].cumsum(axis=1)[:, ::-1]
    total = pieces[0].sum()
    at_low, at_high = running[:, cuts.searchsorted(low)], running[:, cuts.searchsorted(high)]
    return hs, (at_low - running[:, :1]) / total, (at_high - at_low) / total, (running[:, -1:] - at_high) / total


def pinball_curve(y: Floats, hs: Floats, weights: Floats | None, over: float, under: float) -> Floats:
    """The mean of `over`·e for e ≥ 0 and `under`·|e| for e < 0."""
    hs, below, _, above = _sums(y, hs, weights, 0, 1)
    return np.asarray(over * (above[1] - hs * above[0]) + under * (hs * below[0] - below[1]))


def huber_curve(y: Floats, hs: Floats, weights: Floats | None, delta: float) -> Floats:
    hs, below, inside, above = _sums(y, hs, weights, delta, 2)
    squares = np.clip(inside[2] - hs * (2 * inside[1] - hs * inside[0]), 0, inside[0] * delta**2)
    beyond = above[1] - (hs + delta / 2) * above[0] + (hs - delta / 2) * below[0] - below[1]
    return np.asarray(squares / 2 + delta * beyond)


def zero_one_curve(y: Floats, hs: Floats, weights: Floats | None) -> Floats:
    y, weights = in_order(y, weights)
    totals = np.arange(len(y) + 1) if weights is None else np.append(0, np.cumsum(weights))
    margin = TIE * np.abs(hs)
    hits = totals[y.searchsorted(hs + margin, "right")] - totals[y.searchsorted(hs - margin)]
    return np.asarray((totals[-1] - hits) / totals[-1])
