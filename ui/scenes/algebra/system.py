"""The system Xw ≈ y that the linear algebra views describe."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import project
from core.geometry import Picture, true_picture
from core.normal_equations import normal_equations
from core.numbers import Array
from core.projection import Dependency, Projection, dependencies
from core.svd import SVD, svd
from ui import text


@dataclass(frozen=True, eq=False)
class System:
    design: Array
    y: Array
    symbols: Sequence[str]  # ours, such as x⁽¹⁾
    names: Sequence[str]  # the user's
    ones: bool = False  # the first column is all ones

    @property
    def width(self) -> int:
        return int(self.design.shape[1])

    @cached_property
    def fit(self) -> Projection:
        return project(self.design, self.y)

    @cached_property
    def picture(self) -> Picture:
        return true_picture(self.design, self.y, np.zeros(self.width), self.fit)

    @cached_property
    def equations(self) -> tuple[Array, Array]:
        return normal_equations(self.design, self.y)

    @cached_property
    def svd(self) -> SVD:
        return svd(self.design)

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return dependencies(self.design) if self.fit.rank < self.width else []

    def weight(self, j: int) -> str:
        """w₀ belongs to the ones column, so without one the weights count from 1."""
        return f"w{text.subscript(j + (not self.ones))}"

    @property
    def legend(self) -> str:
        named = [f"{symbol}: {name}" for symbol, name in zip(self.symbols, self.names, strict=True) if symbol != name]
        return f"Columns {text.listed(named, 12, '; ')}." if named else ""


def symbols_for(width: int, ones: bool) -> list[str]:
    return ["1"] * ones + [text.column_symbol(j + 1) for j in range(width - ones)]
