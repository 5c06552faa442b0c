"""Least squares on independent float columns, refined until the digits are those of the exact answer.

Vectors are held as rows, so several targets are fitted at once.
"""

import math

import numpy as np

from core.gram_schmidt import Basis
from core.numbers import Floats
from core.rounding import EPSILON, ROUNDING, binary_scale, is_whole, snapped
from core.split_products import compensated_sum, split, split_product

_NEGLIGIBLE = 1e-12  # the largest share of the target that a weight may carry and still be taken for rounding


def least_squares(basis: Basis, targets: Floats, *, in_span: bool = False) -> tuple[Floats, Floats, Floats]:
    """Weights in the original units, predictions and errors. `in_span` says the targets are dependent columns."""
    scale = binary_scale(targets)
    y, x, x_scales = targets / scale, basis.scaled[basis.independent], basis.scales[basis.independent]
    w, h, e = _refined(basis, x, y)

    # What rounding could do to each entry of y - Xw. A term far larger than y counts only for the half unit in the
    # last place that storing it may have cost, and whole numbers are stored with no rounding at all.
    whole_x, whole_y = is_whole(x * x_scales[:, None]), is_whole(targets)[:, None]
    shares = np.abs(w)
    sizes = np.abs(y) + np.maximum(np.minimum(shares, 1e3), np.where(whole_x, 0, shares / 4)) @ np.abs(x)
    noise = _split_error(y.shape[1]) * (1 + shares.sum(axis=1, keepdims=True))
    slack = np.where(whole_y & whole_x.all(), 0, ROUNDING) * sizes + noise

    # A dependent column that fits inexactly was rounded, however large the weights that this rounding calls up.
    rounded = in_span & (np.abs(e) > noise).any(axis=1, keepdims=True)
    w = _without_rounding(basis, w, slack, np.where(rounded, np.inf, _NEGLIGIBLE))
    inside = (np.vecdot(e, e) <= np.vecdot(slack, slack))[:, None]
    across = ~w.any(axis=1, keepdims=True)
    e = np.where(across, y, np.where(inside, 0.0, snapped(e, noise)))
    h = np.where(across, 0.0, np.where(inside, y, snapped(h, noise)))
    return w * scale / x_scales, h * scale, e * scale


def _refined(basis: Basis, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Björck's refinement of the system e + Xw = y, Xᵀe = 0, whose two gaps are computed with split products."""
    q, inverse, terms = basis.q, basis.r_inverse, x.shape[1]
    along = y @ q.T
    w, e = along @ inverse.T, y - np.dot(along, q)
    slices = split(x, terms, 1.0)
    # The first solution and each step multiply the error by about ε times the condition number.
    contraction = min(EPSILON * max(basis.condition, 1), 0.01)
    for _ in range(max(1, math.ceil(math.log(_split_error(terms), contraction)) - 1)):
        gap = compensated_sum([y, -e, *split_product(-w, slices, terms)])
        tilt = compensated_sum(split_product(e, [part.T for part in slices], terms))
        along = gap @ q.T + tilt @ inverse
        change = gap - np.dot(along, q)
        w, h, e = w + along @ inverse.T, y - e - change, e + change
    return w, h, e


def _split_error(terms: int) -> float:
    """The relative error of a split product, which is as far as refinement can go."""
    return 32 * terms * EPSILON**2


def _without_rounding(basis: Basis, w: Floats, slack: Floats, largest: Floats) -> Floats:
    """Set to 0 the weights that rounding of the data explains, and let the others take up their work."""
    inverse = basis.r_inverse
    reach = np.sqrt(np.vecdot(slack, slack))[:, None]
    suspect = (w != 0) & (np.abs(w) <= np.minimum(largest, reach * np.sqrt(np.vecdot(inverse, inverse))))
    if not suspect.any():
        return w
    rows = suspect.any(axis=0)
    suspect[:, rows] &= np.abs(w[:, rows]) <= slack @ np.abs(inverse[rows] @ basis.q).T
    for i in np.flatnonzero((suspect & (np.abs(w) > ROUNDING)).any(axis=1)):
        move = np.linalg.lstsq(inverse[suspect[i]], w[i, suspect[i]])[0]
        if np.linalg.norm(move) <= reach[i, 0]:
            w[i] -= np.where(w[i] == 0, 0.0, inverse @ move)
        else:
            suspect[i] &= np.abs(w[i]) <= ROUNDING
    return np.where(suspect, 0.0, w)
