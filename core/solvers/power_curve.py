"""Lp risk at many constants. Distances are divided by the largest before the power, so that none overflows."""

from collections.abc import Callable

import numpy as np

from core.numbers import Floats
from core.rounding import snapped
from core.solvers.curves import in_order, term_by_term
from core.solvers.ties import TIE

DIRECT_ROWS = 5_000  # up to here, plain sums are the quickest
TERMS = 18  # of the binomial series: where it is used, the next is below 1e-15


def power_curve(y: Floats, hs: Floats, weights: Floats | None, p: float, rooted: bool) -> Floats:
    """The mean of |y - h|^p, or its p-th root."""
    low, high = y.min(), y.max()
    negligible = 1e-300 ** (1 / max(p, 1))

    def largest(h: Floats) -> Floats:
        return np.asarray(np.maximum(np.maximum(high - h, h - low), 1e-300))

    def powers(values: Floats, h: Floats) -> Floats:
        terms = np.abs(values - h)
        if p < 1:
            terms = snapped(terms, TIE * np.abs(h))
        terms *= 1 / largest(h)
        if p > 4:
            np.maximum(terms, negligible, out=terms)  # a power that underflows is very slow to compute
        terms **= p
        return np.asarray(terms)

    if len(y) <= DIRECT_ROWS:
        shares = _shares(y, weights)
        means = term_by_term(lambda h: powers(y, h) @ shares, len(y), hs)
    else:
        y, weights = in_order(y, weights)
        means = _by_blocks(y, _shares(y, weights), hs, p, powers)
    if p < 1:
        return np.asarray(largest(hs) ** p * means)
    roots = largest(hs) * means ** (1 / p)
    return np.asarray(roots if rooted else roots**p)


def _by_blocks(y: Floats, shares: Floats, hs: Floats, p: float, powers: Callable[[Floats, Floats], Floats]) -> Floats:
    """The sum of shares·`powers` at each h, over blocks of the sorted data.

    By the binomial series, a block of radius r at a distance D sums to |D|^p·Σ C(p, k)·(r/D)^k·(its k-th moment).
    Only the blocks that are too near for that to converge quickly are summed term by term.
    """
    size = int(np.sqrt(len(y)) / 2)
    padding = (0, -len(y) % size)
    least_share = min(shares[0], shares[-1])
    y, shares = np.pad(y, padding, "edge").reshape(-1, size), np.pad(shares, padding).reshape(-1, size)
    centres = (y[:, 0] + y[:, -1]) / 2
    radii = np.maximum(y[:, -1] - centres, centres - y[:, 0])
    offsets = (y - centres[:, None]) / np.where(radii, radii, 1)[:, None]
    coefficients, terms, binomial = [], shares.copy(), 1.0
    for k in range(min(TERMS, int(p) + 1) if p.is_integer() else TERMS):
        coefficients.append(binomial * terms.sum(axis=1))
        terms *= offsets
        binomial *= (p - k) / (k + 1)

    def sums(h: Floats) -> Floats:
        distances = centres - h
        far = (4 + p) * radii < np.abs(distances)
        series = np.polynomial.polynomial.polyval(radii / np.where(far, distances, np.inf), coefficients, tensor=False)
        totals = np.sum(powers(centres, h) * series, axis=1, where=far)
        # The farthest point alone adds `least_share` or more, beside which most blocks vanish when p is large.
        near = ~far & (np.maximum(powers(y[:, 0], h), powers(y[:, -1], h)) > 1e-17 * least_share)
        for i, blocks in enumerate(near):
            totals[i] += np.vdot(powers(y[blocks], h[i]), shares[blocks])
        return np.asarray(totals)

    return term_by_term(sums, len(centres), hs)


def _shares(y: Floats, weights: Floats | None) -> Floats:
    return np.full(len(y), 1 / len(y)) if weights is None else weights / weights.sum()
