"""The constant model H(x) = h."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.inputs import checked_list, weighted
from core.losses.base import Loss
from core.losses.error_loss import ErrorLoss
from core.numbers import Floats, Number, floats
from core.solvers.location import Interval
from core.solvers.ties import gap


@dataclass(frozen=True)
class ConstantFit:
    minimizers: list[Interval]  # sorted closed intervals; a point is (h, h)
    risk: Number


@dataclass(frozen=True)
class Balance:
    """The weight on each side of h, which the median evens out, and the weighted distances, which the mean does."""

    below: Number
    at: Number
    above: Number
    pull_below: Number
    pull_above: Number


def fit_constant(y: Any, loss: Loss, row_weights: Any = None) -> ConstantFit:
    y, _, weights = weighted(y, 0, row_weights)
    minimizers = [(_plain(low), _plain(high)) for low, high in loss.best_constants(y, weights)]
    h = minimizers[0][0]
    if isinstance(loss, ErrorLoss) and loss.convex and isinstance(h, float) and abs(h) > 1e4 * (y.max() - y.min()):
        # Beside a huge offset, rounding h* would show in the risk. Errors measured from a data value keep their digits.
        y, weights = floats(gap(y, y[:1])), floats(weights)
        h = loss.best_constants(y, weights)[0][0]
    return ConstantFit(minimizers, loss.risk(y, h, weights))


def risk_curve(y: Any, loss: Loss, hs: Any, row_weights: Any = None) -> Floats:
    """R(h) at each of `hs`."""
    y, _, weights = weighted(y, 0.0, row_weights)
    with np.errstate(over="ignore"):
        return loss.curve(y, checked_list(hs, "h"), None if row_weights is None else weights / weights.max())


def balance(y: Any, h: Number, row_weights: Any = None) -> Balance:
    y, at, weights = weighted(y, h, row_weights)
    e = gap(y, at)
    pulls = weights * np.abs(e)
    sums = (weights * (e < 0), weights * (e == 0), weights * (e > 0), pulls * (e < 0), pulls * (e > 0))
    return Balance(*(_plain(terms.sum()) for terms in sums))


def _plain(number: Number) -> Number:
    return float(number) + 0.0 if isinstance(number, float) else number
