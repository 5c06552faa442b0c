"""Gauss-Jordan elimination, as it is done by hand."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from core.errors import InputError
from core.numbers import Array, checked, floats, is_exact
from core.rounding import difference, refusing_overflow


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
    row = 0
    for column in range(width):
        below = matrix[row:, column]
        if not below.any():
            continue
        # By hand the first nonzero entry will do; floats need the largest, to keep rounding small.
        source = row + int(np.argmax(below != 0 if matrix.dtype == object else np.abs(below)))
        matrix, operations = matrix.copy(), []
        if source != row:
            matrix[[row, source]] = matrix[[source, row]]
            operations.append(RowOperation("swap", row, source))
        with refusing_overflow("The elimination"):
            if (pivot := matrix[row, column]) != 1:
                matrix[row, column:] /= pivot
                operations.append(RowOperation("scale", row, factor=1 / pivot))
            for target in np.flatnonzero(matrix[:, column]).tolist():
                if target != row:
                    factor = matrix[target, column]
                    matrix[target, column:] = difference(matrix[target, column:], factor * matrix[row, column:])
                    operations.append(RowOperation("subtract", target, row, factor))
        yield Step(tuple(operations), matrix, column)
        row += 1
