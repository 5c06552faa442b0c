"""Which columns of X are independent, and how the others are made of them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from core.elimination import row_reduce
from core.gram_schmidt import Basis, gram_schmidt
from core.inputs import checked_design
from core.numbers import Array, Floats, floats
from core.refinement import least_squares
from core.rounding import difference, norm, refusing_overflow


@dataclass(frozen=True)
class Columns:
    """The factorization X = BC, where B is the independent columns of X."""

    independent: list[int]
    combinations: Array  # C: its column j holds the weights on B that give column j of X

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
        c, z, _ = _balanced(c, z)
        return np.asarray(c.T @ np.linalg.solve(c @ c.T, z))


def row_space(combinations: Array) -> Floats:
    """Orthonormal rows with the span of the rows of C. Every shortest solution lies in it."""
    c = floats(_balanced(combinations, combinations[:, :0])[0])
    return floats(np.linalg.solve(np.linalg.cholesky(c @ c.T), c))


def _balanced(c: Array, z: Array) -> tuple[Array, Array, dict[int, int]]:
    """Pivot CW = Z on large entries. The solutions stay the same, and CCᵀ becomes well conditioned in any units.

    Also gives the new pivot column of each row that changed its own.
    """
    pivots = {}
    while np.abs(c).max(initial=0) > 2:
        i, j = np.unravel_index(np.abs(c).argmax(), c.shape)
        c_row, z_row, factors = c[i] / c[i, j], z[i] / c[i, j], c[:, j]
        c, z = difference(c, np.outer(factors, c_row)), z - np.outer(factors, z_row)
        c[i], z[i], pivots[int(i)] = c_row, z_row, int(j)
    return c, z, pivots


def factor_columns(design: Any) -> Columns:
    x = checked_design(design)
    return exact_columns(x, x.T[:, :0])[0] if x.dtype == object else float_columns(gram_schmidt(x.T))


def exact_columns(x: Array, right: Array) -> tuple[Columns, Array]:
    """Reduce [XᵀX | right]. XᵀX has the null space of X, so this gives C as well as the weights on B."""
    d = x.shape[1]
    reduced, pivots = row_reduce(np.column_stack([x.T @ x, right]), d)
    return Columns(pivots, reduced[: len(pivots), :d]), reduced[: len(pivots), d:]


def float_columns(basis: Basis) -> Columns:
    independent = basis.independent
    combinations = np.zeros((len(independent), len(basis.scaled)))
    combinations[range(len(independent)), independent] = 1
    columns = Columns(independent, combinations)
    if dependent := columns.dependent:
        targets = basis.scaled[dependent] * basis.scales[dependent, None]
        with refusing_overflow("The ratios between the columns"):
            combinations[:, dependent] = least_squares(basis, targets, in_span=True)[0].T
    return columns


def steadier(basis: Basis, columns: Columns) -> tuple[Basis, Columns]:
    """Other columns with the same span, if those are further from dependent. Solving on them loses fewer digits."""
    if pivots := _balanced(columns.combinations, columns.combinations[:, :0])[2]:
        chosen = [pivots.get(row, column) for row, column in enumerate(basis.independent)]
        other = gram_schmidt(basis.scaled[chosen])
        if len(other.independent) == len(chosen) and other.condition < basis.condition:
            other = replace(other, independent=chosen, scaled=basis.scaled, scales=basis.scales)
            return other, float_columns(other)
    return basis, columns


def qr(design: Any) -> tuple[Floats, Floats, Columns]:
    """X = QR, where Q has an orthonormal column for each independent column of X, pointing the same way."""
    x = checked_design(design)
    if x.dtype != object:
        basis = gram_schmidt(x.T)
        columns = float_columns(basis)
        return basis.q.T, (basis.r * basis.scales[basis.independent]) @ columns.combinations, columns
    # Gram-Schmidt needs no square root until the end, so nearly dependent fractions lose nothing.
    columns = factor_columns(x)
    parts, shares = x.T[columns.independent], np.eye(len(columns.independent), dtype=object)
    for k, part in enumerate(parts):
        shares[k, k + 1 :] = parts[k + 1 :] @ part / (part @ part)
        parts[k + 1 :] -= np.outer(shares[k, k + 1 :], part)
    with refusing_overflow("The ratios between the columns"):
        lengths = norm(floats(parts))[:, None]
        return (floats(parts) / lengths).T, lengths * floats(shares @ columns.combinations), columns
