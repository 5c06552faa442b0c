"""The singular value decomposition, and the condition number that it gives."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.columns import qr, row_space
from core.errors import InputError
from core.numbers import Array, Floats, Number, checked, floats
from core.rounding import ROUNDING, refusing_overflow, snapped


@dataclass(frozen=True)
class SVD:
    """X = U diag(σ) Vᵀ with min(n, d) singular values, largest first. Those beyond the rank are exactly 0."""

    u: Floats
    singular_values: Floats
    vt: Floats
    rank: int


def svd(design: Any) -> SVD:
    """The thin SVD. The largest entry of each row of Vᵀ is positive."""
    q, r, columns = qr(design)
    u, sigma, vt = svd_of_factor(r, columns.combinations)
    count = min(len(q), r.shape[1])
    # Entries of unit vectors that are this small are rounding.
    u, vt = (snapped(part, 2 * ROUNDING) for part in (_completed(q @ u, count), _completed(vt.T, count).T))
    # Rounding first stops a tie between entries from being broken by their last bits.
    signs = np.sign(vt[range(count), np.abs(vt).round(9).argmax(axis=1)])
    return SVD(u * signs + 0.0, np.pad(sigma, (0, count - len(sigma))), vt * signs[:, None] + 0.0, len(sigma))


def condition_number(design: Any) -> float:
    """The largest singular value over the smallest; infinite if the columns are dependent."""
    _, r, columns = qr(design)
    if columns.dependent:
        return math.inf
    sigma = svd_of_factor(r, columns.combinations)[1]
    with refusing_overflow("The condition number"):
        return float(sigma[0] / sigma[-1])


def columns_at_angle(degrees: Number) -> Floats:
    """3 x 2: two unit columns in the plane z = 0, the first along the x axis."""
    turned = float(checked(degrees, "the angle") % 360)
    cosine, sine = math.cos(math.radians(turned)), math.sin(math.radians(turned))
    if turned % 90 == 0:
        cosine, sine = round(cosine), round(sine)
    return floats([[1, cosine], [0, sine], [0, 0]])


def svd_of_factor(r: Floats, combinations: Array) -> tuple[Floats, Floats, Floats]:
    """The SVD of R, which has independent rows and the row space of C."""
    from scipy.linalg.lapack import dgejsv

    if not len(r):
        return np.zeros((0, 0)), np.zeros(0), r
    rows = row_space(combinations)
    # Jacobi rotations with full pivoting find small singular values to full precision even when units differ wildly.
    sigma, u, v, scaling, _, failed = dgejsv(r @ rows.T, joba=2, jobr=0, jobp=0)
    if failed or not sigma.all():
        raise InputError("The singular values lie too far apart to compute. Change the units of the data.")
    return u, sigma * (scaling[0] / scaling[1]), v.T @ rows


def _completed(orthonormal: Floats, count: int) -> Floats:
    """The same columns, and more that are orthonormal to them, up to `count`."""
    known = orthonormal.shape[1]
    if known == count:
        return orthonormal
    q = np.linalg.qr(np.pad(orthonormal, ((0, 0), (0, count - known))))[0]
    return np.column_stack([orthonormal, q[:, known:]])
