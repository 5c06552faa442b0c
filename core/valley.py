"""Mean squared error on a plane of weights through a least-squares solution."""

from typing import Any

import numpy as np

from core.numbers import Floats, floats
from core.projection import Projection


def risk_on_plane(design: Any, fit: Projection, directions: Floats, s: Floats, t: Floats) -> Floats:
    """R(w* + s·directions[0] + t·directions[1]), indexed [t, s].

    By Pythagoras, ‖y - Xw‖² = ‖e*‖² + ‖X(w - w*)‖². The second term is 0 along a direction that X sends to 0.
    """
    r = floats(np.linalg.qr(floats(design) @ directions.T, mode="r"))
    moved = r[:, 0, None, None] * s + r[:, 1, None, None] * t[:, None]
    error = floats(fit.error)
    return np.asarray((error @ error + (moved**2).sum(axis=0)) / len(error))
