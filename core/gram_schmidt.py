"""Gram-Schmidt in floats. It is the one place where the rank of float columns is decided."""

from dataclasses import dataclass

import numpy as np

from core.numbers import Floats
from core.rounding import ROUNDING, binary_scale

DEPENDENT = 4 * ROUNDING  # covers the rounding in the data and in the subtraction of projections
_BLOCK = 32  # vectors taken together, so that most of the work is matrix products


@dataclass(frozen=True)
class Basis:
    """The factorization B = QR of the independent vectors, each divided by its scale. Vectors are held as rows."""

    independent: list[int]
    scaled: Floats  # every vector, dependent or not, divided by its scale
    scales: Floats
    q: Floats  # Qᵀ
    r: Floats
    r_inverse: Floats

    @property
    def condition(self) -> float:
        """An upper bound on the condition number of B."""
        return float(np.linalg.norm(self.r) * np.linalg.norm(self.r_inverse))


def gram_schmidt(vectors: Floats) -> Basis:
    """Take the rows in order, skipping each that is a combination of earlier ones but for rounding."""
    scaled = np.array(vectors, order="C")
    scales = binary_scale(scaled)
    scaled /= scales
    lengths = np.sqrt(np.vecdot(scaled, scaled))
    most = min(scaled.shape)
    q, r, r_inverse = np.empty((most, scaled.shape[1])), np.zeros((most, most)), np.zeros((most, most))
    independent: list[int] = []
    for start in range(0, len(scaled), _BLOCK):
        block = scaled[start : start + _BLOCK].copy()
        coordinates = np.zeros((len(block), most))
        if done := len(independent):
            coordinates[:, :done] = _remove(q[:done], block) + _remove(q[:done], block)
        for j, (v, along) in enumerate(zip(block, coordinates, strict=True), start):
            if (k := len(independent)) == most:
                break
            height = np.sqrt(v @ v)
            first = done
            # Cancellation spoils orthogonality, so repeat until a pass removes little.
            for _ in range(4 if k else 0):
                along[first:k] += _remove(q[first:k], v)
                before, height, first = height, np.sqrt(v @ v), 0
                if height >= 0.7 * before:
                    break
            combination = r_inverse[:k, :k] @ along[:k]
            if height > DEPENDENT * (lengths[j] + np.abs(combination) @ lengths[independent]):
                q[k] = v / height
                r[:k, k], r[k, k] = along[:k], height
                r_inverse[:k, k], r_inverse[k, k] = -combination / height, 1 / height
                independent.append(j)
    k = len(independent)
    return Basis(independent, scaled, scales[:, 0], q[:k], r[:k, :k], r_inverse[:k, :k])


def _remove(q: Floats, v: Floats) -> Floats:
    """Subtract from v, in place, its projection onto the orthonormal rows of q; return the coordinates removed."""
    along = v @ q.T
    v -= np.dot(along, q)
    return along
