"""Losses that depend on the error e = y - h alone, so that moving data and prediction together changes nothing."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.inputs import paired
from core.losses.base import Loss
from core.numbers import Array, Floats, Number, floats
from core.projection import project
from core.rounding import snapped
from core.solvers.basis import Optimum
from core.solvers.curves import CHUNK
from core.solvers.optimal_set import is_unique
from core.solvers.problem import restated
from core.solvers.ties import TIGHT, error_noise, gap, middle


class ErrorLoss(Loss):
    """A subclass gives its formula in `of_errors`, the slopes in `pulls`, and `optimum` if it is convex."""

    @property
    def convex(self) -> bool:
        return True

    @property
    def fits_lines(self) -> bool:
        return self.convex

    def of_errors(self, e: Array) -> Array:
        raise NotImplementedError

    def pulls(self, e: Array) -> tuple[Array, Array]:
        """`slopes`, in terms of the errors."""
        raise NotImplementedError

    def optimum(self, design: Array, y: Array, guess: Floats) -> Optimum:
        """The minimizers for a restated problem, given the errors of a nearby fit."""
        raise NotImplementedError

    def errors(self, y: Any, h: Any) -> Array:
        return gap(*paired(y, h))

    def pointwise(self, y: Any, h: Any) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(self.of_errors(self.errors(y, h)))

    def slopes(self, y: Any, h: Any) -> tuple[Array, Array]:
        with np.errstate(over="ignore", divide="ignore"):
            left, right = self.pulls(self.errors(y, h))
        return np.asarray(left + 0), np.asarray(right + 0)  # adding 0 turns -0.0 into 0.0

    def best_weights(self, design: Array, y: Array) -> tuple[Array, Number, bool]:
        least_squares = project(design, y)
        independent = least_squares.rank == design.shape[1]
        if least_squares.in_span or least_squares.rank == 0:
            return least_squares.weights, self.risk(least_squares.error, 0), independent
        if not independent:
            columns = least_squares.columns
            weights, risk, _ = self.best_weights(design[:, columns.independent], y)
            return columns.shortest(weights[:, None])[:, 0], risk, False
        problem = restated(design, y, least_squares)
        optimum = self.optimum(problem.design, problem.y, floats(least_squares.error))
        errors = problem.y - problem.design @ optimum.weights
        errors = snapped(errors, error_noise(problem.design, problem.y, optimum.weights, TIGHT / 16))
        return problem.original(optimum.weights), self.risk(errors, 0), is_unique(problem.design, optimum)

    def surface(self, x: Floats, y: Floats, intercepts: Floats, slopes: Floats) -> Floats:
        """For each slope, the risk curve of the constants that are left to fit."""
        x, y, heights = centred(x, y, intercepts, slopes)
        step = max(1, CHUNK // len(y))
        parts = (slice(start, start + step) for start in range(0, len(slopes), step))
        return np.vstack([self.curves(y - slopes[part, None] * x, heights[part]) for part in parts])

    def curves(self, ys: Floats, hs: Floats) -> Floats:
        """`curve` for several problems, one a row."""
        return np.array([self.curve(y, row, None) for y, row in zip(ys, hs, strict=True)])


def centred(x: Floats, y: Floats, intercepts: Floats, slopes: Floats) -> tuple[Floats, Floats, Floats]:
    """The data measured from its middle, and the intercept of every line from there, indexed [slope, intercept]."""
    x0, y0 = middle(x), middle(y)
    # A huge intercept cancels against y0 - slope·x0, so that is carried in two floats.
    through_middle = [Fraction(y0) - Fraction(slope) * Fraction(x0) for slope in slopes]
    high = floats(through_middle)
    low = floats([whole - Fraction(part) for whole, part in zip(through_middle, high, strict=True)])
    return x - x0, y - y0, intercepts - high[:, None] - low[:, None]
