"""A linear model's predictions, as they are compared with the data."""

from typing import Any

import numpy as np

from core.inputs import alike
from core.numbers import Array
from core.rounding import snapped
from core.solvers.ties import TIE, error_noise


def fitted_values(design: Any, y: Any, weights: Any, offset: Any = 0) -> Array:
    """Xw + offset. A row that the model passes through gets y itself, even if rounding leaves a trace of an error."""
    design, y, weights, offset = alike(design, y, weights, offset)
    h = design @ weights + offset
    return np.asarray(np.where(snapped(y - h, error_noise(design, y, weights, TIE)) == 0, y, h))
