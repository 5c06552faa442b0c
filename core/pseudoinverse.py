"""The singular value decomposition, the pseudoinverse X⁺, and ridge regression, which tends to X⁺y."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.columns import exact_columns, float_columns, qr, row_space, steadier
from core.errors import InputError
from core.geometry import square_root
from core.gram_schmidt import gram_schmidt
from core.inputs import checked_design, checked_system
from core.numbers import Array, Floats, Number, checked, floats, is_exact
from core.rounding import ROUNDING, norm, refusing_overflow, snapped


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
    u, sigma, vt = _svd_of_factor(r, columns.combinations)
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
    sigma = _svd_of_factor(r, columns.combinations)[1]
    with refusing_overflow("The condition number"):
        return float(sigma[0] / sigma[-1])


def pseudoinverse(design: Any) -> Array:
    """X⁺ = C⁺B⁺, where X = BC and B is the independent columns."""
    x = checked_design(design)
    with refusing_overflow("The pseudoinverse"):
        if is_exact(x):
            columns, left_inverse = exact_columns(x, x.T)
        else:
            basis = gram_schmidt(x.T)
            basis, columns = steadier(basis, float_columns(basis))
            inverse = basis.r_inverse
            left_inverse = snapped(inverse @ basis.q, 2 * ROUNDING * np.abs(inverse) @ np.abs(basis.q))
            left_inverse /= basis.scales[basis.independent, None]
        return columns.shortest(left_inverse)


def penrose_gaps(design: Any, pinv: Any) -> tuple[Number, Number, Number, Number]:
    """‖left - right‖ / ‖right‖ for XX⁺X = X, X⁺XX⁺ = X⁺, (XX⁺)ᵀ = XX⁺ and (X⁺X)ᵀ = X⁺X; 0 if rounding explains it."""
    x, p = checked_design(design), checked(pinv, "the pseudoinverse")
    if p.shape != x.T.shape:
        raise InputError("The pseudoinverse must have the shape of Xᵀ.")
    if is_exact(x, p):
        xp, px = x @ p, p @ x
        return _gap(x @ px, x), _gap(px @ p, p), _gap(xp.T, xp), _gap(px.T, px)
    x, p = floats(x), floats(p)
    with refusing_overflow("The products of X and X⁺"):
        return _inverse_gap(x, p), _inverse_gap(p, x), _symmetry_gap(x, p), _symmetry_gap(p, x)


def ridge(design: Any, y: Any, lambdas: Any, free_intercept: bool) -> Floats:
    """A row for each λ: the w that minimizes ‖y - Xw‖²/n + λ‖w‖². A free intercept is left out of the penalty."""
    x, y = checked_system(design, y)
    penalties = len(x) * _checked_lambdas(lambdas)[:, None]
    q, r, columns = qr(x)
    along = floats(y) @ q
    # The first row of Rw = Qᵀy is the only one with w₀ in it, so a free w₀ meets it whatever the other weights are.
    free = int(free_intercept and r[:, 0].any())
    u, sigma, vt = _svd_of_factor(r[free:, free:], columns.combinations[free:, free:])
    with np.errstate(over="ignore"):
        damped = sigma + penalties / sigma
    with refusing_overflow("The weights"):
        weights = (along[free:] @ u / damped) @ vt
        return np.column_stack([(along[0] - weights @ r[0, 1:]) / r[0, 0], weights]) if free else weights


def ridge_range(design: Any) -> tuple[int, int]:
    """Exponents: at λ = 10^low the weights are within 0.1% of their limit, and at 10^high under 0.1% of it is left."""
    q, r, columns = qr(design)
    sigma = _svd_of_factor(r, columns.combinations)[1]
    # Each direction is halved at λ = σ²/n.
    halfway = np.clip(2 * np.log10(sigma) - math.log10(len(q)), -290, 290) if len(sigma) else [0.0]
    return math.floor(halfway[-1]) - 3, math.ceil(halfway[0]) + 3


def columns_at_angle(degrees: Number) -> Floats:
    """3 x 2: two unit columns in the plane z = 0, the first along the x axis."""
    turned = float(checked(degrees, "the angle") % 360)
    cosine, sine = math.cos(math.radians(turned)), math.sin(math.radians(turned))
    if turned % 90 == 0:
        cosine, sine = round(cosine), round(sine)
    return floats([[1, cosine], [0, sine], [0, 0]])


def _svd_of_factor(r: Floats, combinations: Array) -> tuple[Floats, Floats, Floats]:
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


def _gap(left: Array, right: Array, bound: float = 0.0) -> Number:
    if is_exact(left, right):
        return square_root(((left - right) ** 2).sum() / ((right**2).sum() or 1))
    return float(snapped(_size(left - right), bound) / (_size(right) or 1))


def _inverse_gap(a: Floats, b: Floats) -> Number:
    """The gap in ABA = A. `multi_dot` multiplies in the order that keeps the matrices small."""
    bound = _allowance(a) * _size(np.linalg.multi_dot([np.abs(a), np.abs(b), np.abs(a)]))
    return _gap(np.linalg.multi_dot([a, b, a]), a, bound)


def _symmetry_gap(a: Floats, b: Floats) -> Number:
    """The gap in (AB)ᵀ = AB. With [A Bᵀ] = Q[S T], AB = Q(STᵀ)Qᵀ, so the small matrix STᵀ has the same gap."""
    bound = _allowance(a) * (norm(a.T) @ norm(b))
    if len(a) > 2 * len(b):
        s, t = np.hsplit(np.linalg.qr(np.column_stack([a, b.T]), mode="r"), 2)
        a, b = s, t.T
    product = a @ b
    return _gap(product.T, product, bound)


def _allowance(a: Floats) -> float:
    """The relative rounding of a product with A, and of the numbers that went into it."""
    return ROUNDING * (16 + math.sqrt(a.size))


def _size(matrix: Floats) -> float:
    return float(norm(matrix.ravel()))


def _checked_lambdas(lambdas: Any) -> Floats:
    # λ has the units of x², so it may be larger than any entry of the data.
    try:
        values = floats(lambdas)
    except (TypeError, ValueError, OverflowError):
        raise InputError("Every λ must be a number.") from None
    if values.ndim != 1 or not ((values >= 0) & (values <= 1e300)).all():
        raise InputError("Give a list of values of λ, each between 0 and 1e300.")
    return values
