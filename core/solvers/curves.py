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


class PrefixSums:
    """Sums of weight·(y - centre)^k, for k up to `degree`, over any run of the sorted data.

    The sums run outwards from the median, so an outlier's rounding never reaches the sums between it and the centre.
    """

    def __init__(self, y: Floats, weights: Floats | None, degree: int) -> None:
        y, weights = in_order(y, weights)
        n = len(y)
        start = n // 2 if weights is None else int(np.searchsorted(np.cumsum(weights), weights.sum() / 2))
        self.centre, self.rows = y[start], n
        self.values = y - self.centre
        self.sums = np.zeros((degree + 1, n + 1))
        terms = np.ones(n) if weights is None else weights
        for k, sums in enumerate(self.sums):
            terms = terms * self.values if k else terms
            if k == 0 and weights is None:
                sums[:] = np.arange(n + 1)
            else:
                np.cumsum(terms[start:], out=sums[start + 1 :])
                np.cumsum(-terms[:start][::-1], out=sums[:start][::-1])
        self.total = self.sums[0, -1] - self.sums[0, 0]

    def split(self, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
        """The sums below `low`, from `low` to `high`, and above, each indexed [k, constant]."""
        at_low, at_high = (self.sums[:, self.values.searchsorted(edge)] for edge in (low, high))
        return at_low - self.sums[:, :1], at_high - at_low, self.sums[:, -1:] - at_high


def pinball_curve(y: Floats, hs: Floats, weights: Floats | None, over: float, under: float) -> Floats:
    """The mean of `over`·e for e ≥ 0 and `under`·|e| for e < 0."""
    data = PrefixSums(y, weights, 1)
    hs = hs - data.centre
    below, _, above = data.split(hs, hs)
    return np.asarray((over * (above[1] - hs * above[0]) + under * (hs * below[0] - below[1])) / data.total)


def huber_curve(y: Floats, hs: Floats, weights: Floats | None, delta: float) -> Floats:
    data = PrefixSums(y, weights, 2)
    hs = hs - data.centre
    below, inside, above = data.split(hs - delta, hs + delta)
    squares = np.clip(inside[2] - hs * (2 * inside[1] - hs * inside[0]), 0, inside[0] * delta**2)
    beyond = above[1] - (hs + delta / 2) * above[0] + (hs - delta / 2) * below[0] - below[1]
    return np.asarray((squares / 2 + delta * beyond) / data.total)


def zero_one_curve(y: Floats, hs: Floats, weights: Floats | None) -> Floats:
    y, weights = in_order(y, weights)
    totals = np.arange(len(y) + 1) if weights is None else np.append(0, np.cumsum(weights))
    margin = TIE * np.abs(hs)
    hits = totals[y.searchsorted(hs + margin, "right")] - totals[y.searchsorted(hs - margin)]
    return np.asarray((totals[-1] - hits) / totals[-1])
