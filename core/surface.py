"""The risk R(w0, w1) of the line w0 + w1·x, over a grid."""

from typing import Any

import numpy as np

from core.errors import InputError
from core.inputs import checked_list
from core.losses.base import Loss
from core.numbers import Floats


def risk_surface(x: Any, y: Any, loss: Loss, intercepts: Any, slopes: Any) -> Floats:
    """Risks indexed [slope, intercept]."""
    x, y = checked_list(x, "x"), checked_list(y, "y")
    if len(x) != len(y):
        raise InputError(f"x has {len(x)} values and y has {len(y)}. They must come in pairs.")
    with np.errstate(over="ignore"):
        return loss.surface(x, y, checked_list(intercepts, "w0"), checked_list(slopes, "w1"))
