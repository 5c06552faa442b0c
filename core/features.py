"""The design matrix: ones, powers, products and one-hot columns made from the inputs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np

from core.errors import InputError
from core.inputs import check_weights, checked_system, checked_vector
from core.numbers import EXACT_ROWS, LARGEST, SUPERSCRIPTS, Array, Floats, checked, floats, is_exact
from core.rounding import refusing_overflow
from core.statistics import standard_deviation

MAX_DEGREE = 10
MAX_LEVELS = 50
MAX_COLUMNS = 500
MAX_CELLS = 2_500_000


@dataclass(frozen=True)
class Monomial:
    """A product of powers of numeric inputs. With no factors, it is the ones column."""

    powers: tuple[tuple[str, int], ...]

    @property
    def name(self) -> str:
        factors = [name if k == 1 else _grouped(name) + str(k).translate(SUPERSCRIPTS) for name, k in self.powers]
        return " × ".join(factors) or "1"

    def of(self, inputs: Mapping[str, Array]) -> Any:
        with np.errstate(over="ignore", under="ignore"):
            column = math.prod(inputs[name] ** k for name, k in self.powers)
        if np.max(np.abs(column)) > LARGEST:
            raise InputError(f"The column {self.name} goes above 1e100. Lower the degree, or use larger units.")
        return column


@dataclass(frozen=True)
class Indicator:
    """1 where a categorical input has this level, and 0 elsewhere."""

    input: str
    level: str

    @property
    def name(self) -> str:
        return f"{self.input} = {self.level}"

    def of(self, inputs: Mapping[str, Array]) -> Any:
        return (inputs[self.input] == self.level).astype(int)


@dataclass(frozen=True)
class Design:
    matrix: Array
    names: tuple[str, ...]
    features: tuple[Monomial | Indicator, ...]
    numeric: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]]  # of each categorical input, a dropped level included

    def at(self, inputs: Mapping[str, Any]) -> Floats:
        """The same columns for new inputs. They run along a last axis, after the shape that the inputs broadcast to."""
        if missing := [name for name in (*self.numeric, *self.levels) if name not in inputs]:
            raise InputError(f"A prediction needs a value for {missing[0]}.")
        values = {name: floats(checked(inputs[name], name)) for name in self.numeric}
        for name, levels in self.levels.items():
            values[name] = np.asarray(inputs[name], dtype=str)
            if not np.isin(values[name], levels).all():
                raise InputError(f"The data have no such level of {name}.")
        try:
            shape = np.broadcast_shapes(*(np.shape(value) for value in inputs.values()))
        except ValueError:
            raise InputError("The inputs must have the same number of values.") from None
        return _matrix(self.features, values, shape, exact=False)


def is_text(column: Any) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "UT"


def build_design(inputs: Mapping[str, Any], *, ones: bool, degree: int, products: bool, drop_first: bool) -> Design:
    """Ones, each numeric input and its powers, products of pairs, then the levels of each text input."""
    if degree not in range(1, MAX_DEGREE + 1):
        raise InputError(f"The degree must be a whole number from 1 to {MAX_DEGREE}.")
    if not inputs:
        raise InputError("Choose at least one input.")
    text = {name: v for name, v in inputs.items() if is_text(v)}
    numeric = {name: checked_vector(v, name) for name, v in inputs.items() if name not in text}
    shape, *others = {v.shape for v in (numeric | text).values()}
    if others or len(shape) != 1 or shape == (0,):
        raise InputError("Every input needs one value for each row.")
    # Count before listing, since the pairs of many inputs would take long to list.
    count = ones + len(numeric) * degree + products * math.comb(len(numeric), 2)
    check_size(shape[0], count)
    levels = {}
    for name, v in text.items():
        levels[name] = _levels(name, v)
        count += len(levels[name]) - drop_first
        check_size(shape[0], count)
    if count == 0:
        raise InputError("No column is left. Add the ones column, or keep every level.")

    monomials = [Monomial(())] if ones else []
    monomials += [Monomial(((name, k),)) for name in numeric for k in range(1, int(degree) + 1)]
    monomials += [Monomial(((a, 1), (b, 1))) for a, b in combinations(numeric, 2)] if products else []
    indicators = [Indicator(name, level) for name in text for level in levels[name][drop_first:]]
    features: tuple[Monomial | Indicator, ...] = (*monomials, *indicators)
    exact = shape[0] <= EXACT_ROWS and is_exact(*numeric.values())
    if not exact:
        numeric = {name: floats(v) for name, v in numeric.items()}
    _check_underflow(monomials, numeric)
    matrix = _matrix(features, numeric | text, shape, exact=exact)
    return Design(matrix, tuple(feature.name for feature in features), features, tuple(numeric), levels)


def standardised_weights(design_matrix: Any, y: Any, weights: Any) -> list[float | None]:
    """wⱼσⱼ/σy: the weights if every column and y were in standard units. None where a column or y is constant."""
    x, y = checked_system(design_matrix, y)
    w = floats(checked_vector(weights, "the weights"))
    check_weights(x, w)
    y_sd, sds = float(standard_deviation(y)), floats([standard_deviation(column) for column in x.T])
    with refusing_overflow("The standardised weights"):
        return [float(weight * sd / y_sd) if sd and y_sd else None for weight, sd in zip(w, sds, strict=True)]


def _matrix(
    features: tuple[Monomial | Indicator, ...], inputs: Mapping[str, Array], shape: tuple[int, ...], *, exact: bool
) -> Array:
    check_size(math.prod(shape), len(features))
    matrix = np.empty((*shape, len(features)), dtype=object if exact else float, order="F")
    for j, feature in enumerate(features):
        matrix[..., j] = feature.of(inputs)
    return matrix * Fraction(1) if exact else matrix


def _levels(name: str, values: Array) -> tuple[str, ...]:
    levels = set(values.tolist())
    if len(levels) > MAX_LEVELS:
        raise InputError(f"{name} has {len(levels):,} different values, and one-hot columns allow {MAX_LEVELS}.")
    return tuple(sorted(levels))


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"These features make more than {MAX_COLUMNS} columns. Use fewer inputs or a lower degree.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The design matrix would have more than {MAX_CELLS:,} entries. Use fewer features or rows.")


def _check_underflow(monomials: list[Monomial], inputs: Mapping[str, Array]) -> None:
    """A column that shrank to 0 would pass for a dependent one."""
    exponents = {name: math.log10(np.abs(floats(v)).max() or 1) for name, v in inputs.items()}
    for monomial in monomials:
        if sum(k * exponents[name] for name, k in monomial.powers) < -math.log10(LARGEST):
            raise InputError(f"The column {monomial.name} stays below 1e-100. Lower the degree, or use smaller units.")


def _grouped(name: str) -> str:
    """In brackets where a power would seem to apply to the last part alone, as in (1/x)²."""
    return name if name.isidentifier() else f"({name})"
