"""The problem on screen, in the form that the exports need."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.formula import Formula
from core.losses import Loss
from core.numbers import Array, Number


@dataclass(frozen=True)
class Fitted:
    """A linear model. A constant is the model whose one column is ones."""

    columns: Sequence[str]
    design: Array
    target: str
    y: Array
    loss: Loss
    guess: Array | None
    best: Array | None
    row_weights: Array | None = None
    offset: Number = 0  # a fixed intercept


@dataclass(frozen=True)
class Steps:
    """Gradient descent, on a formula or else on the fitted model's risk."""

    formula: Formula | None
    start: Sequence[Number]
    rate: Number
    count: int


@dataclass(frozen=True)
class Report:
    fitted: Fitted | None
    used: Sequence[str] = ()  # the dataset's columns that the view reads
    steps: Steps | None = None
