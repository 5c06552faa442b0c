"""Whether a function stays below its chord."""

from typing import Any, NamedTuple

import numpy as np

from core.errors import InputError
from core.numbers import Floats, floats
from core.objectives import Objective, checked_point
from core.rounding import EPSILON


class Chord(NamedTuple):
    holds: bool  # whether the function stays on or below the chord
    gap: float  # the furthest that it rises above the chord


def chord_test(objective: Objective, a: Any, b: Any) -> Chord:
    """Samples the segment from a to b, and then ever more closely around the highest rise."""
    a, b = (floats(checked_point(end, objective, "each end of the chord")) for end in (a, b))
    ends = objective.value(np.array([a, b]))

    def gaps(t: Floats) -> tuple[Floats, Floats]:
        values = floats(objective.value(a + t[:, None] * (b - a)))
        if not (np.abs([*ends, *values]) < 1e300).all():
            raise InputError("The function is undefined or too large on part of this chord. Move its ends.")
        return values - (ends[0] + t * (ends[1] - ends[0])), values

    t = np.linspace(0, 1, 257)
    gap, values = gaps(t)
    for _ in range(3):
        i = int(gap.argmax())
        t = np.linspace(t[max(i - 1, 0)], t[min(i + 1, len(t) - 1)], 17)
        gap = gaps(t)[0]
    # Rounding enters in the values, and in the points at which they are taken.
    length = np.abs(b - a).max()
    drift = np.abs(np.diff(values)).max() * len(values) * np.abs([a, b]).max() / length if length else 0
    holds = bool(gap.max() <= 1e-12 * np.abs(values).max() + 4 * EPSILON * drift)
    return Chord(holds, float(gap.max()))
