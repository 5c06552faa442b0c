"""What the linear solvers share. Their designs have independent columns, in floats or in fractions.

A basis is d independent rows. The predictions at those rows fix the weights, so they can serve as coordinates.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core import elimination
from core.numbers import Array, fractions
from core.rounding import snapped
from core.solvers.ties import LOOSE, TIGHT, exact

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Optimum:
    """One minimizer, and the others: those that lower no prediction by more than `fall` nor raise one by over `rise`.

    `fall` and `rise` are None where the loss is strictly convex and there are no others.
    """

    weights: Array
    fall: Array | None = None
    rise: Array | None = None


def independent_rows(matrix: Array, order: Rows) -> Rows:
    """Each row in `order` that is independent of those before it, by Gaussian elimination."""
    d = matrix.shape[1]
    count = d + 1
    while True:
        rest = matrix[order[:count]]
        size = 0 if exact(rest) else np.abs(rest)
        found: list[int] = []
        while (left := np.flatnonzero(rest.any(axis=1))).size:
            found.append(left[0])
            if len(found) == d:
                break
            pivot = rest[left[0]]
            column = np.argmax(np.abs(pivot))
            update = np.outer(rest[:, column], pivot / pivot[column])
            size = 0 if exact(rest) else size + np.abs(update)
            rest = snapped(rest - update, LOOSE * size)
        # The first few rows are nearly always enough.
        if len(found) == d or count >= len(order):
            return np.asarray(order[found])
        count *= 8


def solve(square: Array, right: Array) -> Array:
    if not exact(square):
        return np.linalg.solve(square, right)
    solution = elimination.solve(square, right)
    assert solution is not None
    return solution


def inverse(square: Array) -> Array:
    if not exact(square):
        return np.linalg.inv(square)
    return solve(square, fractions(np.eye(len(square), dtype=int)))


def solve_gram(matrix: Array, right: Array) -> Array:
    """The solution of AᵀAv = `right`. In floats AᵀA is never formed, since that would square the condition number."""
    if exact(matrix):
        return solve(matrix.T @ matrix, right)
    triangle = np.asarray(np.linalg.qr(matrix, mode="r"))
    return solve(triangle, solve(triangle.T, right))


def coordinates(design: Array, inverted: Array) -> Array:
    """Every row as a combination of the basis rows, given the inverse of those, with true zeros kept zero."""
    combination = design @ inverted
    if exact(design):
        return np.asarray(combination)
    return snapped(combination, (np.abs(design) @ (TIGHT * np.abs(inverted).sum(axis=1)))[:, None])
