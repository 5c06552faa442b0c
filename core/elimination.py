"""Gauss-Jordan elimination, as it is done by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from core.errors import InputError
from core.numbers import Array, checked, floats, is_exact
from core.rounding import ROUNDING, refusing_overflow, snapped


@dataclass(frozen=True)
class RowOperation:
    """Rows count from 0.

    swap: R_row ↔ R_other.  scale: R_row ← factor · R_row.  subtract: R_row ← R_row - factor · R_other.
    """

    kind: Literal["swap", "scale", "subtract"]
    row: int
    other: int | None = None
    factor: Fraction | float | None = None


@dataclass(frozen=True)
class Step:
    """The work on one pivot, and the augmented matrix that it leaves."""

    operations: tuple[RowOperation, ...]
    matrix: Array
    column: int


def eliminate(a: Any, b: Any) -> list[Step]:
    """The steps that reduce [A | b], one for each pivot of A. They hold floats unless A and b are exact."""
    return list(_steps(*_augmented(a, b)))


def solve(a: Any, b: Any) -> Array | None:
    """The solution of Aw = b whose free variables are 0, or None if there is none. b may have several columns."""
    augmented, width = _augmented(a, b)
    reduced, pivots = row_reduce(augmented, width)
    if reduced[len(pivots) :, width:].any():
        return None
    solution = np.full((width, reduced.shape[1] - width), Fraction(0), dtype=reduced.dtype)
    solution[pivots] = reduced[: len(pivots), width:]
    return solution if np.ndim(b) == 2 else solution[:, 0]


def row_reduce(matrix: Array, width: int) -> tuple[Array, list[int]]:
    """The reduced row echelon form, with pivots sought in the first `width` columns, and the columns that have one."""
    pivots = []
    for step in _steps(matrix, width):
        matrix = step.matrix
        pivots.append(step.column)
    return matrix, pivots


def _augmented(a: Any, b: Any) -> tuple[Array, int]:
    a, b = checked(a, "the matrix"), checked(b, "the right-hand side")
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise InputError("The right-hand side needs one entry for each row of the matrix.")
    augmented = np.column_stack([a, b])
    return augmented if is_exact(a, b) else floats(augmented), a.shape[1]


def _steps(matrix: Array, width: int) -> Iterator[Step]:
    exact = matrix.dtype == object
    # The largest number that has gone into each float entry, against which its rounding is judged.
    sizes = np.zeros(matrix.shape) if exact else np.abs(matrix)
    row = 0
    for column in range(width):
        below = matrix[row:, column]
        if not below.any():
            continue
        # By hand the first nonzero entry will do; floats need the largest, to keep rounding small.
        source = row + int(np.argmax(below != 0 if exact else np.abs(below)))
        matrix, operations = matrix.copy(), []
        if source != row:
            matrix[[row, source]], sizes[[row, source]] = matrix[[source, row]], sizes[[source, row]]
            operations.append(RowOperation("swap", row, source))
        pivot, factors = matrix[row, column], matrix[:, column].copy()
        with refusing_overflow("The elimination"):
            if pivot != 1:
                matrix[row, column:] /= pivot
                operations.append(RowOperation("scale", row, factor=1 / pivot))
            for target in np.flatnonzero(factors).tolist():
                if target != row:
                    matrix[target, column:] -= factors[target] * matrix[row, column:]
                    operations.append(RowOperation("subtract", target, row, factors[target]))
            if not exact:
                from_pivot_row = sizes[row] / abs(pivot)
                sizes = np.maximum(sizes, np.outer(np.abs(factors), from_pivot_row))
                sizes[row] = from_pivot_row
                rest = np.s_[:, column + 1 :]
                matrix[rest] = snapped(matrix[rest], 32 * ROUNDING * sizes[rest])
        yield Step(tuple(operations), matrix, column)
        row += 1
