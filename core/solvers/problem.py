"""A regression restated so that solvers can trust it: independent columns, no huge offset and no tiny scale."""

from dataclasses import dataclass

import numpy as np

from core.gram_schmidt import gram_schmidt
from core.numbers import Array, Floats, floats
from core.projection import Projection
from core.rounding import binary_scale, snapped
from core.solvers.ties import TIE, exact, gap, middle
from core.split_products import compensated_sum, split, split_product

ILL_CONDITIONED = 1e4


@dataclass(frozen=True)
class Problem:
    """Weights v for this design and y have the same errors as `origin + change @ v` for the original ones."""

    design: Array
    y: Array
    origin: Floats
    change: Floats

    def original(self, weights: Array) -> Array:
        """Weights, or rows of weights, in the original units."""
        if exact(weights):
            return weights
        # A flat line has slope 0, not 1e-17.
        weights = snapped(weights, TIE * middle(np.abs(self.y)) / np.abs(self.design).max(axis=0))
        noise = TIE * (np.abs(self.origin) + np.abs(weights) @ np.abs(self.change.T))
        return snapped(self.origin + weights @ self.change.T, noise)


def restated(design: Array, y: Array, least_squares: Projection) -> Problem:
    """For a design with independent columns."""
    d = design.shape[1]
    origin, change = np.zeros(d), np.eye(d)
    if exact(y):
        return Problem(design, y, origin, change)
    columns = np.array(design.T, order="C")
    constant = np.flatnonzero((columns == columns[:, :1]).all(axis=1))
    if constant.size:
        # Subtracting a data value from nearby ones is exact, so ties survive.
        ones, level = constant[0], columns[constant[0], 0]
        centres, centre = np.array([middle(column) if j != ones else 0 for j, column in enumerate(columns)]), middle(y)
        columns = gap(columns, centres[:, None])
        y, origin[ones] = y - centre, centre / level
        change[ones] -= centres / level
    scales = binary_scale(columns)
    columns /= scales
    change /= scales.T
    if d > 1 + constant.size:
        columns, change = _decorrelated(columns, change)
    if np.abs(least_squares.error).max() * ILL_CONDITIONED**1.5 < np.abs(y).max():
        # The fit explains nearly all of y, and only the accurately computed remainder has digits to spare.
        y, origin = least_squares.error, floats(least_squares.weights)
    return Problem(columns.T, y, origin, change)


def _decorrelated(columns: Floats, change: Floats) -> tuple[Floats, Floats]:
    """Replace nearly dependent columns by orthonormal combinations, computed with twice the digits."""
    basis = gram_schmidt(columns)
    d = len(columns)
    if len(basis.independent) < d or np.linalg.cond(basis.r) < ILL_CONDITIONED:
        return columns, change
    mixing = basis.r_inverse / basis.scales[:, None]
    return compensated_sum(split_product(mixing.T, split(columns, d, 1.0), d)), change @ mixing
