"""Arrays as matrices for the panel: whole when small, with the middle left out when large."""

from typing import Any

import numpy as np

from core.numbers import Array
from ui import text
from ui.scenes.blocks import Matrix

_WHOLE = 6


def kept(size: int) -> list[int | None]:
    """The rows or columns to show. None stands for those left out."""
    return [*range(size)] if size <= _WHOLE else [0, 1, 2, None, size - 1]


def _upright(values: Any) -> Array:
    array = np.asarray(values)
    return array[:, None] if array.ndim == 1 else array


def matrix(name: str, label: str, values: Any, color: str = "ink", **more: Any) -> Matrix:
    """A vector is shown as a column."""
    array = _upright(values)

    def cell(i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return "⋱" if i is j else "⋮" if i is None else "⋯"
        return text.short(array[i, j])

    return Matrix(name, label, [[cell(i, j) for j in kept(array.shape[1])] for i in kept(len(array))], color, **more)


def product(name: str, label: str, values: Any, left: Any, right: Any, color: str = "ink") -> Matrix:
    """The product of the first two matrices in its row, with each entry's sum written out."""
    result, a, b = _upright(values), _upright(left), _upright(right)

    def bracketed(value: Any) -> str:
        written = text.short(value)
        return f"({written})" if written[0] == "-" or "/" in written else written

    def working(i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return ""
        terms = ["⋯" if k is None else f"{bracketed(a[i, k])} · {bracketed(b[k, j])}" for k in kept(len(b))]
        return f"Row {i + 1} times column {j + 1}: {' + '.join(terms)} = {text.short(result[i, j])}"

    sums = [[working(i, j) for j in kept(result.shape[1])] for i in kept(len(result))]
    return matrix(name, label, result, color, factors=(0, 1), working=sums)
