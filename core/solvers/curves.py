"""Risk at many constants at once, without a term for each pair of row and constant."""

from collections.abc import Callable

import numpy as np

from core.numbers import Array, Floats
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
    return np.take_along_axis(y, order, -1), weights[order]


def _sums(
    y: Floats, hs: Floats, weights: Floats | None, reach: float, degree: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """`hs` measured from the median, and the means of (y - median)^k below, within and above `reach` of each.

    Without weights, `y` and `hs` may hold several problems, one a row. The means are indexed [k, *hs.shape], for k up
    to `degree` (1 or 2), and count other rows as 0.
    """
    shape, n = hs.shape, y.shape[-1]
    y, weights = in_order(np.atleast_2d(y), weights)
    middle = n // 2 if weights is None else int(np.searchsorted(np.cumsum(weights), weights.sum() / 2))
    hs = hs - y[:, [middle]]
    y -= y[:, [middle]]
    edges = np.hstack([hs - reach, hs + reach]) if reach else hs
    stops = np.array([row.searchsorted(edge) for row, edge in zip(y, edges, strict=True)])
    weighted = y if weights is None else weights * y
    terms = [weights, weighted, weighted * y] if degree == 2 else [weights, weighted]
    first, between, last = _running_sums(terms, n, middle, stops)
    low, high, total = between[..., : shape[-1]], between[..., -shape[-1] :], last[0] - first[0]
    below, within, above = ((part / total).reshape(-1, *shape) for part in (low - first, high - low, last - high))
    return hs.reshape(shape), below, within, above


def _running_sums(terms: list[Floats | None], n: int, middle: int, stops: Array) -> tuple[Floats, Floats, Floats]:
    """The signed sums along each row of `terms` from `middle` to its start, to each of `stops`, and to its end.

    None stands for ones. Starting at the middle keeps an outlier's rounding from the sums nearer the centre.
    """
    places = np.hstack([np.tile([0, middle], (len(stops), 1)), stops])
    order = np.argsort(places, kind="stable")
    cuts = np.take_along_axis(places, order, -1)
    lengths = np.diff(cuts, append=n)
    # Each piece between two cuts is summed once, with the rows laid end to end.
    filled = lengths > 0
    starts = (cuts + n * np.arange(len(cuts))[:, None])[filled]
    pieces = np.zeros((len(terms), *cuts.shape))
    for piece, term in zip(pieces, terms, strict=True):
        # Finite, so that differences are too.
        piece[filled] = lengths[filled] if term is None else np.minimum(np.add.reduceat(term.ravel(), starts), 1e300)
    right = np.where(cuts >= middle, pieces, 0).cumsum(axis=-1)
    left = np.where(cuts < middle, pieces, 0)[..., ::-1].cumsum(axis=-1)[..., ::-1]
    left[..., 1:] -= right[..., :-1]
    running = np.empty_like(pieces)
    running[:, np.arange(len(cuts))[:, None], order] = -left
    return running[..., :1], running[..., 2:], right[..., -1:]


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
