"""Seeded practice problems in small whole numbers, and how an answer to one is judged.

A seed's problem must never change, since links name it. RandomState's stream is frozen for that reason.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from core.constant import fit_constant
from core.descent import descend
from core.formula import parse_objective
from core.linear import fit_linear
from core.losses import Loss, make_loss
from core.numbers import Array, Number, fractions

Verdict = Literal["right", "close", "wrong"]
_CLOSE = Fraction(1, 50)


@dataclass(frozen=True, eq=False)
class FitProblem:
    """Find weights that minimize the risk of design @ w."""

    design: Array
    y: Array
    loss: Loss

    @property
    def least_risk(self) -> Number:
        if self.loss.fits_lines:
            return fit_linear(self.design, self.y, self.loss).risk
        return fit_constant(self.y, self.loss).risk

    def judge(self, answer: Any) -> Verdict:
        """By its risk, in exact fractions, so that every member of a set of minimizers is right."""
        risk, least = self.loss.risk(self.y, self.design @ fractions(answer)), self.least_risk
        return "right" if risk == least else "close" if risk <= least * (1 + _CLOSE) else "wrong"


@dataclass(frozen=True)
class StepProblem:
    """Take one step of gradient descent."""

    formula: str
    start: Fraction
    rate: Fraction

    @property
    def solution(self) -> Number:
        return descend(parse_objective(self.formula), [self.start], self.rate, 1).by_hand[0].next[0]

    def judge(self, answer: Any) -> Verdict:
        miss, step = (max(gap, -gap) for gap in (answer[0] - self.solution, self.solution - self.start))
        return "right" if miss == 0 else "close" if miss <= _CLOSE * step else "wrong"


def constant_problem(seed: int) -> FitProblem:
    random = np.random.RandomState(seed)
    name = ("squared", "absolute", "infinity", "absolute", "zero_one")[random.randint(5)]
    y = random.randint(1, 7 if name == "zero_one" else 21, random.randint(4, 8))
    y[0] += np.ptp(y) == 0
    return FitProblem(fractions(np.ones((len(y), 1), dtype=int)), fractions(y), make_loss(name))


def line_problem(seed: int, rows: int) -> FitProblem:
    random = np.random.RandomState(seed)
    x = np.sort(random.permutation(rows + 2)[:rows])
    slope = random.choice([-2, -1, 1, 2])
    y = random.randint(1, 5) + slope * (x - (slope < 0) * x.max()) + random.permutation([-1, 0, 2, 1, -2, 0])[:rows]
    return FitProblem(fractions(np.column_stack([np.ones_like(x), x])), fractions(y), make_loss("squared"))


def projection_problem(seed: int) -> FitProblem:
    random = np.random.RandomState(seed)
    n = random.randint(2, 4)
    while True:
        columns = random.randint(-2, 4, (n, n))
        # y is the last column. Independence keeps it out of the span, and the span from collapsing.
        if abs(np.linalg.det(columns)) > 2.5 and (columns[:, :-1].T @ columns[:, -1]).any():
            return FitProblem(fractions(columns[:, :-1]), fractions(columns[:, -1]), make_loss("squared"))


def descent_problem(seed: int) -> StepProblem:
    random = np.random.RandomState(seed)
    a, b, c = random.randint(1, 4), random.randint(1, 7), random.randint(1, 6)
    formula = f"{a if a > 1 else ''}t^2 {'+-'[random.randint(2)]} {2 * a * b}t + {c}"
    start = int(random.choice([t for t in range(-5, 6) if abs(t) != b]))
    return StepProblem(formula, Fraction(start), Fraction(1, int(random.choice([4, 5, 8, 10]))))
