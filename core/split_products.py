"""Products and sums with about twice the digits that a float holds."""

import numpy as np

from core.numbers import Floats
from core.rounding import binary_scale


def split(values: Floats, terms: int, scale: Floats | float) -> list[Floats]:
    """Three slices that add up to `values`, which lie below `scale` (Ozaki's error-free splitting).

    The first two have so few bits that a sum of `terms` products of them is exact.
    """
    bits = (53 - terms.bit_length()) // 2
    slices = []
    for kept in (bits, 2 * bits):
        shift = 1.5 * 2.0 ** (52 - kept) * scale
        slices.append(values + shift - shift)
        values = values - slices[-1]
    return [*slices, values]


def split_product(left: Floats, right: list[Floats], terms: int) -> list[Floats]:
    """Arrays whose sum is left @ right to about 30 digits, where `right` is already split."""
    a1, a2, a3 = split(left, terms, binary_scale(left))
    b1, b2, b3 = right
    return [a1 @ b1, a1 @ b2 + a2 @ b1, a3 @ b1 + (a2 + a3) @ b2 + left @ b3]


def compensated_sum(terms: list[Floats]) -> Floats:
    """The sum, with what each addition rounds off added back at the end (Knuth's two-sum)."""
    total, lost = terms[0], np.zeros_like(terms[0])
    for term in terms[1:]:
        new = total + term
        part = new - total
        lost += (total - (new - part)) + (term - part)
        total = new
    return total + lost
