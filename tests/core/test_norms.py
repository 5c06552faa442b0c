from fractions import Fraction as F

import mpmath
import numpy as np
import pytest

from core.errors import InputError
from core.norms import minimizer_path, p_norm, unit_ball
from core.numbers import fractions

PS = [0.1, 0.5, 1, 2, 3.5, 200, np.inf]


@pytest.mark.parametrize("p", PS[2:])
@pytest.mark.parametrize("scale", [1e-99, 1, 1e99])
def test_p_norm_matches_mpmath(p, scale):
    e = [3 * scale, -4 * scale, 0, 3.99 * scale]
    want = 4 * scale if p == np.inf else sum(abs(mpmath.mpf(v)) ** p for v in e) ** (1 / mpmath.mpf(p))
    assert p_norm(e, p) == pytest.approx(float(want), rel=1e-13, abs=0)


def test_norms_without_a_root_are_exact():
    e = fractions([1, -2]) / 3
    assert (p_norm(e, 1), p_norm(e, np.inf), p_norm(e * 0, 3)) == (1, F(2, 3), 0)


@pytest.mark.parametrize("p", PS)
def test_the_unit_ball_is_a_closed_curve_of_norm_one(p):
    xs, ys = unit_ball(p)
    assert (xs[0], ys[0]) == (xs[-1], ys[-1])
    assert [p_norm(point, p) for point in zip(xs, ys, strict=True)] == pytest.approx(np.ones(len(xs)))
    area = (xs[:-1] @ ys[1:] - xs[1:] @ ys[:-1]) / 2
    assert area == pytest.approx(float(4 * mpmath.gamma(1 + 1 / p) ** 2 / mpmath.gamma(1 + 2 / p)), rel=0.02)


def test_the_path_runs_from_the_median_through_the_mean_to_the_midrange():
    lows, highs = minimizer_path([14, 2, 3, 1, 99], [1, 2, 3, 200], [1, 1, 1, 1, 0])
    root = float(mpmath.findroot(lambda h: (h - 1) ** 2 + (h - 2) ** 2 + (h - 3) ** 2 - (14 - h) ** 2, 6))
    assert lows == pytest.approx([2, 5, root, 7.5], rel=1e-13)
    assert highs.tolist() == [3, *lows[1:]]


@pytest.mark.parametrize(
    "call", [lambda: p_norm([1], 0), lambda: unit_ball(np.nan), lambda: minimizer_path([1], [0.5])]
)
def test_bad_powers_are_refused(call):
    with pytest.raises(InputError):
        call()
