"""The orthogonal projection of y onto the span of the columns of X, for any shape and any rank.

The independent columns B give X = BC. Least squares on B gives the prediction h* = Bz, and the weights are the shortest
solution of Cw = z.
"""

from dataclasses import dataclass
from typing import Any

from core.columns import Columns, exact_columns, factor_columns, float_columns, steadier
from core.gram_schmidt import gram_schmidt
from core.inputs import checked_system
from core.numbers import Array
from core.refinement import least_squares
from core.rounding import refusing_overflow


@dataclass(frozen=True)
class Projection:
    weights: Array  # the shortest w with Xw = h*
    prediction: Array
    error: Array
    rank: int
    null_space: Array  # d x (d - rank): a vector for each dependent column, with 1 in that column's place
    in_span: bool
    columns: Columns


@dataclass(frozen=True)
class Dependency:
    """X @ coefficients is column number `column`. Only independent columns take part.

    They are earlier ones, unless a later one supplies digits that had passed for rounding, as in t, t + 5, 1.
    """

    column: int
    coefficients: Array


def project(design: Any, y: Any) -> Projection:
    x, y = checked_system(design, y)
    with refusing_overflow("The weights"):
        if x.dtype == object:
            columns, z = exact_columns(x, x.T @ y[:, None])
            weights = columns.shortest(z)[:, 0]
            prediction = x @ weights
            error = y - prediction
        else:
            basis = gram_schmidt(x.T)
            columns = float_columns(basis)
            basis, solved_on = steadier(basis, columns)
            z, (prediction,), (error,) = least_squares(basis, y[None])
            weights = solved_on.shortest(z.T)[:, 0]
    rank = len(columns.independent)
    return Projection(weights, prediction, error, rank, columns.null_space, not error.any(), columns)


def dependencies(design: Any) -> list[Dependency]:
    """Each column that is a combination of earlier, independent ones."""
    columns = factor_columns(design)
    found = []
    for column, vector in zip(columns.dependent, columns.null_space.T, strict=True):
        vector[column] *= 0
        found.append(Dependency(column, 0 - vector))
    return found
