import statistics
from dataclasses import astuple
from fractions import Fraction

import numpy as np
import pytest

from core.errors import InputError
from core.numbers import fractions
from core.statistics import centred, mean, standard_deviation, standard_units, summarize


def test_exact_values():
    values = fractions([72, 90, 61, 85, 92])
    assert (mean(values), summarize(values, values).x_variance) == (80, Fraction(694, 5))
    assert standard_deviation(fractions([0, "2/3"])) == Fraction(1, 3)
    assert [repr(z) for z in standard_units(fractions([0, "2/3"]))] == ["Fraction(-1, 1)", "Fraction(1, 1)"]
    s = summarize(fractions([3, 4, 8]), fractions([7, 3, 2]))
    assert (s.intercept, s.risk_from_r, s.r_squared) == (Fraction(111, 14), Fraction(25, 14), Fraction(121, 196))
    assert s.slope == s.slope_from_r == s.r == Fraction(-11, 14)


def test_rounding_is_not_spread():
    assert (mean([0.1] * 3), standard_deviation([0.1] * 3), standard_deviation([0.3, 0.1 + 0.2])) == (0.1, 0, 0)
    assert mean([0.1, 0.2, -0.3]) == centred([0.1, 0.2, 0.3])[1] == 0
    assert centred(1e15 + np.arange(5)).tolist() == [-2, -1, 0, 1, 2]
    with pytest.raises(InputError, match="equal"):
        standard_units([0.1] * 3)


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1), (0, 1e-90), (0, 1e90)])
@pytest.mark.parametrize("seed", range(7))
def test_summaries_against_exact_arithmetic(seed, offset, scale):
    rng = np.random.default_rng(seed)
    x = offset + scale * rng.normal(size=9)
    y = 3 * (x - offset) + scale * 10.0**-seed * 10 * rng.normal(size=9)
    got, want = summarize(x, y), summarize(fractions(x), fractions(y))
    assert astuple(got)[:-1] == pytest.approx([float(v) for v in astuple(want)[:-1]], rel=1e-11, abs=0)
    assert want.x_variance == statistics.pvariance(fractions(x).tolist())
    assert want.r == pytest.approx(statistics.correlation((x - offset) / scale, y / scale))
    assert want.risk_from_r == ((fractions(y) - want.intercept - want.slope * fractions(x)) ** 2).mean()


def test_perfect_and_absent_correlation_in_decimals():
    x = [2000.1, 2000.2, 2000.3]
    perfect, absent = summarize(x, [0.7, 0.4, 0.1]), summarize(x, [1, 0, 1])
    assert (perfect.r, perfect.risk_from_r) == (-1, 0)
    assert (absent.r, absent.slope, absent.intercept) == (0, 0, 2 / 3)


@pytest.mark.parametrize(
    ("x", "y", "slope", "why"),
    [([1], [2], None, "one point"), ([0.1] * 3, [1, 2, 3], None, "Every x"), ([1, 2, 3], [0.1] * 3, 0, "Every y")],
)
def test_undefined_quantities_say_why(x, y, slope, why):
    s = summarize(x, y)
    assert (s.r, s.slope_from_r, s.risk_from_r, s.slope) == (None, None, None, slope)
    assert why in s.why_undefined
