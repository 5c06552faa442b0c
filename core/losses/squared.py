"""Squared loss, e²."""

import numpy as np

from core.losses.error_loss import ErrorLoss, centred
from core.numbers import Array, Floats, Number
from core.projection import project
from core.solvers import location
from core.solvers.location import Interval


class Squared(ErrorLoss):
    name, title, subscript = "squared", "Squared", "sq"
    minimizer_name, risk_name = "mean", "variance"

    def latex(self, y: str = "y_i", h: str = "h") -> str:
        return f"({y} - {h})^2"

    def of_errors(self, e: Array) -> Array:
        return e * e

    def pulls(self, e: Array) -> tuple[Array, Array]:
        return -2 * e, -2 * e

    def best_constants(self, y: Array, weights: Array) -> list[Interval]:
        return [(location.mean(y, weights),) * 2]

    def curve(self, y: Floats, hs: Floats, weights: Floats | None) -> Floats:
        """The variance, plus the squared distance from the mean."""
        estimate = np.average(y, weights=weights)
        y, hs = y - estimate, hs - estimate
        mean = np.average(y, weights=weights)
        return np.asarray(np.average((y - mean) ** 2, weights=weights) + (hs - mean) ** 2)

    def best_weights(self, design: Array, y: Array) -> tuple[Array, Number, bool]:
        fit = project(design, y)
        return fit.weights, self.risk(fit.error, 0), fit.rank == design.shape[1]

    def surface(self, x: Floats, y: Floats, intercepts: Floats, slopes: Floats) -> Floats:
        """The least risk, plus what a wrong slope adds, plus the squared mean error."""
        x, y, heights = centred(x, y, intercepts, slopes)
        dx, dy = x - x.mean(), y - y.mean()
        best = dx @ dy / (dx @ dx) if dx @ dx else 0.0
        e, turn = dy - best * dx, (slopes - best)[:, None]
        variance = (e @ e - 2 * turn * (dx @ e) + (turn * np.sqrt(dx @ dx)) ** 2) / len(y)
        return np.asarray(np.maximum(variance, 0) + (y.mean() - slopes[:, None] * x.mean() - heights) ** 2)
