"""Ridge regression, which tends to the shortest least-squares solution as its penalty λ falls to 0."""

import math
from typing import Any

import numpy as np

from core.columns import qr
from core.errors import InputError
from core.inputs import checked_system
from core.numbers import Floats, floats
from core.rounding import refusing_overflow
from core.svd import svd_of_factor


def ridge(design: Any, y: Any, lambdas: Any, free_intercept: bool) -> Floats:
    """A row for each λ: the w that minimizes ‖y - Xw‖²/n + λ‖w‖². A free intercept is left out of the penalty."""
    x, y = checked_system(design, y)
    penalties = len(x) * _checked_lambdas(lambdas)[:, None]
    q, r, columns = qr(x)
    along = floats(y) @ q
    # The first row of Rw = Qᵀy is the only one with w₀ in it, so a free w₀ meets it whatever the other weights are.
    free = int(free_intercept and r[:, 0].any())
    u, sigma, vt = svd_of_factor(r[free:, free:], columns.combinations[free:, free:])
    with np.errstate(over="ignore"):
        damped = sigma + penalties / sigma
    with refusing_overflow("The weights"):
        weights = (along[free:] @ u / damped) @ vt
        return np.column_stack([(along[0] - weights @ r[0, 1:]) / r[0, 0], weights]) if free else weights


def ridge_range(design: Any) -> tuple[int, int]:
    """Exponents: at λ = 10^low the weights are within 0.1% of their limit, and at 10^high under 0.1% of it is left."""
    q, r, columns = qr(design)
    sigma = svd_of_factor(r, columns.combinations)[1]
    # Each direction is halved at λ = σ²/n.
    halfway = np.clip(2 * np.log10(sigma) - math.log10(len(q)), -290, 290) if len(sigma) else [0.0]
    return math.floor(halfway[-1]) - 3, math.ceil(halfway[0]) + 3


def _checked_lambdas(lambdas: Any) -> Floats:
    # λ has the units of x², so it may be larger than any entry of the data.
    try:
        values = floats(lambdas)
    except (TypeError, ValueError, OverflowError):
        raise InputError("Every λ must be a number.") from None
    if values.ndim != 1 or not ((values >= 0) & (values <= 1e300)).all():
        raise InputError("Give a list of values of λ, each between 0 and 1e300.")
    return values
