"""Linear models h = Xw under any convex loss."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.errors import InputError
from core.inputs import alike, check_weights, checked_system
from core.losses.base import Loss
from core.losses.error_loss import ErrorLoss
from core.numbers import Array, Floats, Number, checked, floats
from core.projection import project
from core.residuals import fitted_values
from core.rounding import refusing_overflow
from core.solvers.optimal_set import corners
from core.solvers.problem import restated
from core.solvers.ties import UNSETTLED


@dataclass(frozen=True)
class LinearFit:
    weights: Array  # one minimizer; with dependent columns, the shortest w that gives its predictions
    risk: Number
    unique: bool


def fit_linear(design: Any, y: Any, loss: Loss) -> LinearFit:
    if not loss.fits_lines:
        raise InputError(f"{loss.title} loss cannot fit a line here: that takes a convex loss of the error y - h.")
    with _within_floats():
        return LinearFit(*loss.best_weights(*checked_system(design, y)))


def optimal_corners(design: Any, y: Any, loss: Loss, fit: LinearFit) -> Floats:
    """The corners of the set of all optimal w, in order: one for a point, two for a segment, more for a polygon."""
    if fit.unique or not isinstance(loss, ErrorLoss):
        return floats(fit.weights)[None]
    design, y = map(floats, checked_system(design, y))
    least_squares = project(design, y)
    if not least_squares.rank == design.shape[1] <= 2:
        raise InputError("The set of best weights has corners to draw only for one or two independent columns.")
    with _within_floats():
        problem = restated(design, y, least_squares)
        return problem.original(corners(problem.design, loss.optimum(problem.design, problem.y, least_squares.error)))


def gradient_terms(design: Any, y: Any, loss: Loss, weights: Any, offset: Any = 0) -> Array:
    """Each row's term of the gradient of the risk in w, which is the mean of these rows."""
    checked(weights, "the weights")
    design, y, weights, offset = alike(*checked_system(design, y), weights, offset)
    check_weights(design, weights)
    h = fitted_values(design, y, weights, offset)
    slopes, design = alike(loss.row_gradients(y, h), design)
    with np.errstate(over="ignore"):
        return np.asarray(np.where(design == 0, design, slopes[:, None]) * design + 0)


@contextmanager
def _within_floats() -> Iterator[None]:
    """Refuse data whose sizes differ by more orders of magnitude than a solver in floats can span."""
    try:
        with refusing_overflow("The weights"):
            yield
    except np.linalg.LinAlgError:
        raise InputError(UNSETTLED) from None
