"""A function that someone typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from core.errors import InputError
from core.formula.calculus import ANYWHERE, LEFT, RIGHT, degree, differentiate, may_kink
from core.formula.latex import to_latex
from core.formula.program import Program
from core.formula.tree import TWO, Node, node, walk
from core.numbers import Array, floats, is_exact


@dataclass(frozen=True)
class Formula:
    """Called with one array a variable; as an `Objective`, with points whose last axis runs over the variables."""

    text: str
    variables: tuple[str, ...]
    tree: Node = field(compare=False, repr=False)
    derivative_of: "tuple[Formula, str] | None" = field(default=None, repr=False)

    @cached_property
    def used(self) -> tuple[str, ...]:
        """The variables that occur, in the order of `variables`."""
        names = {part.text for part in walk(self._computed) if part.operation == "variable"}
        return tuple(name for name in self.variables if name in names)

    @cached_property
    def latex(self) -> str:
        return self.latex_with({})

    def latex_with(self, names: Mapping[str, str]) -> str:
        """With LaTeX put in for these variables, bracketed where it must be."""
        return to_latex(self.tree, names)

    @property
    def size(self) -> int:
        """About how many operations one value costs."""
        return len(self._program)

    @property
    def cost(self) -> int:
        """The same for one gradient, with the price of a call."""
        return len(self._gradient_program) + 20

    @cached_property
    def quadratic(self) -> bool:
        return degree(self._computed) <= 2

    def __call__(self, *arrays: Any) -> Array:
        """The values, in the broadcast shape: NaN where undefined, and infinite where a float overflows."""
        return self._program(*self._each_variable(arrays))[0]

    def derivative(self, name: str) -> "Formula":
        """The partial derivative, which at a kink is the midpoint of the one-sided slopes."""
        self._each_variable(self.variables, name)
        return Formula(
            f"d/d{name} ({self.text})", self.variables, differentiate(self.tree, name, ANYWHERE), (self, name)
        )

    def slopes(self, name: str, *arrays: Any) -> tuple[Array, Array]:
        """The slopes in one variable, from the left and from the right."""
        left, right = self._slope_program(name)(*self._each_variable(arrays, name))
        return left, right

    def value(self, point: Any) -> Any:
        return self(*self._coordinates(point))[()]

    def gradient(self, point: Any) -> Array:
        point = np.asarray(point)
        if point.dtype == np.float64 and point.shape == (len(self.variables),):
            return np.array(self._gradient_program.run([point[i] for i in range(len(point))]))
        gradient = np.stack(self._gradient_program(*self._coordinates(point)), axis=-1)
        return gradient if is_exact(gradient) else floats(gradient)

    def at_kink(self, point: Any) -> Any:
        coordinates = self._coordinates(point)
        found = np.zeros(coordinates[0].shape, dtype=bool)
        for name in self.variables if self._may_kink else ():
            found |= differ(*self.slopes(name, *coordinates))
        return found if found.ndim else bool(found)

    def _each_variable(self, values: Any, name: str | None = None) -> Any:
        if name is not None and name not in self.variables:
            raise InputError(f"“{name}” is not a variable of this formula.")
        if len(values) != len(self.variables):
            raise InputError(f"This formula takes {len(self.variables)} values at a time, not {len(values)}.")
        return values

    def _coordinates(self, point: Any) -> list[Array]:
        point = np.atleast_1d(point)
        coordinates: list[Array] = self._each_variable([point[..., i] for i in range(point.shape[-1])])
        return coordinates

    @cached_property
    def _may_kink(self) -> bool:
        return may_kink(self.tree)

    def _sides(self, name: str) -> list[Node]:
        sides = (LEFT, RIGHT) if self._may_kink else (ANYWHERE,)
        # ln(x) has no slope at -1, although 1/x has a value there.
        return [node("where_defined", differentiate(self.tree, name, side), self._computed) for side in sides]

    def _midpoint(self, name: str) -> Node:
        sides = self._sides(name)
        return node("/", node("+", *sides), TWO) if self._may_kink else sides[0]

    @cached_property
    def _computed(self) -> Node:
        """The tree that gives the values. A derivative's is longer than the one shown, as it covers the kinks."""
        return self.derivative_of[0]._midpoint(self.derivative_of[1]) if self.derivative_of else self.tree

    @cached_property
    def _program(self) -> Program:
        return Program([self._computed], self.variables)

    @cached_property
    def _gradient_program(self) -> Program:
        return Program([self._midpoint(name) for name in self.variables], self.variables)

    @cached_property
    def _slope_programs(self) -> dict[str, Program]:
        return {}

    def _slope_program(self, name: str) -> Program:
        if name not in self._slope_programs:
            sides = self._sides(name)
            self._slope_programs[name] = Program([sides[0], sides[-1]], self.variables)
        return self._slope_programs[name]


def differ(left: Any, right: Any) -> Any:
    """Where two one-sided slopes are further apart than rounding explains."""
    left, right = floats(left), floats(right)
    with np.errstate(all="ignore"):
        return np.abs(left - right) > 1e-9 * np.minimum(np.abs(left), np.abs(right))
