"""The orthogonal projection of y onto the span of the columns of X, for any shape and any rank.

The independent columns B give X = BC. Least squares on B gives the prediction h* = Bz, and the weights are the shortest
solution of Cw = z.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from core.elimination import row_reduce
from core.errors import InputError
from core.gram_schmidt import Basis, gram_schmidt
from core.numbers import EXACT_ROWS, Array, Floats, checked, floats, is_exact
from core.refinement import least_squares
from core.rounding import difference, refusing_overflow

EXACT_COLUMNS = 12  # exact elimination slows down quickly beyond this


@dataclass(frozen=True)
class Projection:
    weights: Array  # the shortest w with Xw = h*
    prediction: Array
    error: Array
    rank: int
    null_space: Array  # d x (d - rank): a vector for each dependent column, with 1 in that column's place
    in_span: bool


@dataclass(frozen=True)
class Dependency:
    """X @ coefficients is column number `column`, and only earlier, independent columns take part."""

    column: int
    coefficients: Array


@dataclass(frozen=True)
class Columns:
    """The factorization X = BC, where B is the independent columns of X."""

    independent: list[int]
    combinations: Array  # C: the nonzero rows of the reduced row echelon form of X

    @property
    def dependent(self) -> list[int]:
        return sorted(set(range(self.combinations.shape[1])) - set(self.independent))

    @property
    def null_space(self) -> Array:
        dependent = self.dependent
        vectors = np.full((self.combinations.shape[1], len(dependent)), Fraction(0), dtype=self.combinations.dtype)
        vectors[self.independent] -= self.combinations[:, dependent]
        vectors[dependent, range(len(dependent))] = Fraction(1)
        return vectors

    def shortest(self, z: Array) -> Array:
        """The shortest W with CW = Z, which is Cᵀ(CCᵀ)⁻¹Z."""
        c, rank = self.combinations, len(self.independent)
        if not self.dependent:
            return z
        if c.dtype == object:
            multipliers = row_reduce(np.column_stack([c @ c.T, z]), rank)[0][:, rank:]
            return np.asarray(c.T @ multipliers + Fraction(0))
        # Pivoting on large entries leaves the solutions alone, and makes CCᵀ well conditioned in any units.
        while np.abs(c).max(initial=0) > 2:
            i, j = np.unravel_index(np.abs(c).argmax(), c.shape)
            c_row, z_row, factors = c[i] / c[i, j], z[i] / c[i, j], c[:, j]
            c, z = difference(c, np.outer(factors, c_row)), z - np.outer(factors, z_row)
            c[i], z[i] = c_row, z_row
        return np.asarray(c.T @ np.linalg.solve(c @ c.T, z))


def project(design: Any, y: Any) -> Projection:
    x, y = checked_system(design, y)
    with refusing_overflow("The weights"):
        if x.dtype == object:
            columns, z = exact_least_squares(x, x.T @ y[:, None])
            weights = columns.shortest(z)[:, 0]
            prediction = x @ weights
            error = y - prediction
        else:
            basis = gram_schmidt(x.T)
            columns = float_columns(basis)
            z, (prediction,), (error,) = least_squares(basis, y[None])
            weights = columns.shortest(z.T)[:, 0]
    return Projection(weights, prediction, error, len(columns.independent), columns.null_space, not error.any())


def dependencies(design: Any) -> list[Dependency]:
    """Each column that is a combination of earlier, independent ones."""
    columns = factor_columns(design)
    found = []
    for column, vector in zip(columns.dependent, columns.null_space.T, strict=True):
        vector[column] *= 0
        found.append(Dependency(column, 0 - vector))
    return found


def factor_columns(design: Any) -> Columns:
    x = checked_design(design)
    if x.dtype == object:
        return exact_least_squares(x, x.T[:, :0])[0]
    with refusing_overflow("The ratios between columns"):
        return float_columns(gram_schmidt(x.T))


def exact_least_squares(x: Array, right: Array) -> tuple[Columns, Array]:
    """Reduce [XᵀX | right]. XᵀX has the null space of X, so this gives C as well as the weights on B."""
    d = x.shape[1]
    reduced, pivots = row_reduce(np.column_stack([x.T @ x, right]), d)
    return Columns(pivots, reduced[: len(pivots), :d]), reduced[: len(pivots), d:]


def float_columns(basis: Basis) -> Columns:
    independent = basis.independent
    combinations: Floats = np.zeros((len(independent), len(basis.scaled)))
    combinations[range(len(independent)), independent] = 1
    columns = Columns(independent, combinations)
    if dependent := columns.dependent:
        targets = basis.scaled[dependent] * basis.scales[dependent, None]
        earlier = np.less.outer(independent, dependent)
        combinations[:, dependent] = np.where(earlier, least_squares(basis, targets, in_span=True)[0].T, 0.0)
    return columns


def checked_design(design: Any) -> Array:
    """The design matrix, exact if it came exact and is small enough to stay so."""
    x = checked(design, "the design matrix")
    if x.ndim != 2:
        raise InputError("The design matrix must have a row for each point and a column for each feature.")
    return x if len(x) <= EXACT_ROWS and x.shape[1] <= EXACT_COLUMNS else floats(x)


def checked_system(design: Any, y: Any) -> tuple[Array, Array]:
    """X and y, both exact or both floats."""
    x, y = checked_design(design), checked(y, "y")
    if y.shape != (len(x),):
        raise InputError(f"y needs one entry for each of the {len(x)} rows of the design matrix.")
    return (x, y) if is_exact(x, y) else (floats(x), floats(y))
