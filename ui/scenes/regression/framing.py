"""What a picture of the risk is centred on, and how far it reaches."""

from typing import Any

import numpy as np

from core import make_loss
from core.losses import Loss
from core.numbers import Floats, floats
from ui.scenes.regression.problem import Points, all_best, best_line
from ui.scenes.regression.trial import Trial

ZOOM = 1.5


def lowest_weights(points: Points, loss: Loss) -> Floats:
    """The weights that the picture is built around, one a row: every corner of a flat bottom, if it has corners."""
    weights = best_line(points, loss).weights
    if weights is None or not points.summary.x_sd:
        return floats([best_line(points, make_loss("squared")).weights if weights is None else weights])
    return all_best(points, loss)


def reach_for(points: Points, distance: float) -> float:
    """How far, in units of y, the picture reaches from the best line: in steps, so that most drags leave it alone."""
    least = 1.5 * points.y_spread
    return float(least * ZOOM ** np.ceil(np.log(np.clip(1.1 * distance / least, 1, 1e60)) / np.log(ZOOM)))


def level_of(now: Trial, points: Points, weights: Any) -> float:
    h = floats(points.design) @ floats(weights) + float(points.offset)
    return float(now.loss.drawable().risk(floats(points.y), h))
