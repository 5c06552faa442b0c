"""Seeded data around a line."""

import numpy as np

from core.errors import InputError
from core.numbers import Floats, Number


def simulate(
    n: int, slope: Number, noise: Number, outliers: int, correlation: Number | None, overlap: Number, seed: int
) -> dict[str, Floats]:
    """y = 5 + slope·x + normal noise, with x uniform on (0, 10), and a second feature that y does not depend on.

    `correlation`, if given, replaces `noise` and the slope's sign: it is the sample's r before outliers are added.
    `overlap` is the sample's correlation between the two features.
    """
    if noise < 0:
        raise InputError("The noise is a standard deviation, so it cannot be negative.")
    if outliers > n:
        raise InputError(f"There cannot be {outliers} outliers among {n} rows.")
    if not (-1 <= overlap <= 1 and -1 <= (correlation or 0) <= 1):
        raise InputError("A correlation lies between -1 and 1.")
    if correlation is not None and (n < 3 or (slope == 0 and correlation != 0)):
        raise InputError("A chosen correlation needs at least 3 rows and a slope other than 0.")

    # RandomState's stream is frozen, so a stored link gives the same rows under every later NumPy.
    random = np.random.RandomState(seed)
    x = random.uniform(0, 10, n).round(2)
    errors, other = random.standard_normal((2, n))
    if correlation is None:
        y = (5 + float(slope) * x + float(noise) * errors).round(2)
    else:
        size = abs(float(slope) / float(correlation)) if correlation else abs(float(slope)) or 1
        y = 5 + float(slope) * x.mean() + size * _correlated_with(x, errors, float(correlation))
    y[:outliers] += (random.uniform(4, 7, outliers) * (y.std() or 1)).round(2)
    second = 5 + (_correlated_with(x, other, float(overlap)) if n >= 3 else other)
    return {"x": x, "x2": second, "y": y}


def _correlated_with(x: Floats, noise: Floats, r: float) -> Floats:
    """A centred vector as long as centred x, at the angle to it whose cosine is r."""
    along = x - x.mean()
    across = noise - noise.mean()
    across -= along * (across @ along) / (along @ along or 1)
    across *= np.linalg.norm(along) / np.linalg.norm(across)
    return np.asarray(r * along + np.sqrt(1 - r * r) * across)
