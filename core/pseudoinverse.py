"""The pseudoinverse X⁺, and the four Moore-Penrose conditions that define it."""

import math
from typing import Any

import numpy as np

from core.columns import exact_columns, float_columns, steadier
from core.errors import InputError
from core.geometry import square_root
from core.gram_schmidt import gram_schmidt
from core.inputs import checked_design
from core.numbers import Array, Floats, Number, checked, floats, is_exact
from core.rounding import ROUNDING, norm, refusing_overflow, snapped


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
