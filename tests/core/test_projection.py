from fractions import Fraction

import numpy as np
import pytest

from core.errors import InputError
from core.geometry import dot
from core.normal_equations import error_products, normal_equations
from core.numbers import floats, fractions, is_exact
from core.projection import dependencies, project
from tests.core.matrices import assert_same_weights, random_system, true_singular_values, true_weights

STEPS = np.arange(5.0)


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def test_three_points_exactly():
    x, y = fractions([[1, 3], [1, 4], [1, 8]]), fractions([7, 3, 2])
    gram, moments = normal_equations(x, y)
    assert (gram.tolist(), moments.tolist()) == ([[3, 15], [15, 89]], [12, 49])
    assert project(x, y).weights.tolist() == [Fraction(111, 14), Fraction(-11, 14)]
    assert error_products(x, y, fractions([1, 0])).tolist() == [9, 34]


@pytest.mark.parametrize("spread", [0, 40])
@pytest.mark.parametrize("seed", range(40))
def test_any_shape_rank_and_units(seed, spread):
    x, y = random_system(seed, spread)
    want, rank = true_weights(x, y), len(true_singular_values(x))
    approximate, exact = project(x, y), project(fractions(x), fractions(y))
    assert is_exact(exact.weights, exact.prediction, exact.error, exact.null_space)
    assert not (fractions(x) @ exact.null_space).any()
    assert approximate.in_span == exact.in_span
    np.testing.assert_allclose(approximate.null_space, floats(exact.null_space), rtol=1e-13)
    np.testing.assert_allclose(approximate.error, floats(exact.error), rtol=1e-13)
    for result in (approximate, exact):
        assert result.rank == rank
        assert_same_weights(floats(result.weights), want, x, y)


@pytest.mark.parametrize("seed", range(40))
def test_orthogonal_and_idempotent_in_rounded_units(seed):
    whole, y = random_system(seed)
    x = whole * 10 ** np.random.default_rng(seed).uniform(-12, 12, whole.shape[1])
    result = project(x, y / 7)
    assert result.rank == np.linalg.matrix_rank(whole)
    assert not dot(x, result.error).any()
    assert dot(result.prediction, result.error) == 0
    assert not error_products(x, y / 7, result.weights).any()
    again = project(x, result.prediction)
    assert again.in_span
    assert (again.prediction == result.prediction).all()
    found = dependencies(x)
    assert len(found) == x.shape[1] - result.rank
    for dependency in found:
        column = x[:, dependency.column]
        assert not dependency.coefficients[dependency.column :].any()
        assert x @ dependency.coefficients == pytest.approx(column, rel=0, abs=1e-12 * np.abs(column).max())


@pytest.mark.parametrize(("low", "high", "degree"), [(0, 20, 5), (-9, -3, 10), (1990, 2020, 4), (1e5, 3e6, 3)])
def test_ill_conditioned_polynomials_match_exact_fractions(low, high, degree):
    rng = np.random.default_rng(degree)
    x, y = np.vander(rng.uniform(low, high, 24), degree + 1, increasing=True), rng.normal(size=24)
    np.testing.assert_allclose(project(x, y).weights, floats(project(fractions(x), fractions(y)).weights), rtol=1e-13)


@pytest.mark.parametrize("offset", [1e9, 1.7e9, 1.7e12, 1e14])
def test_an_offset_costs_no_digits(offset):
    result = project(with_ones(offset + STEPS), [1, 3, 5, 7, 9.001])
    assert result.weights == pytest.approx([0.9998 - 2.0002 * offset, 2.0002], rel=1e-14)
    assert result.error == pytest.approx([2e-4, 0, -2e-4, -4e-4, 4e-4], rel=0, abs=1e-14)
    assert project(with_ones(offset + STEPS), 2 * (offset + STEPS) + 3).weights == pytest.approx([3, 2], rel=1e-9)


@pytest.mark.parametrize("n", [3, 100_000])
def test_a_constant_column_depends_on_the_ones(n):
    (dependency,) = dependencies(with_ones(np.full(n, 0.1)))
    assert (dependency.column, dependency.coefficients.tolist()) == (1, [0.1, 0])


def test_rounding_calls_up_no_weights():
    years = 1990 + STEPS
    line = project(with_ones(years), 0.1 * years)
    assert (line.weights[0], line.in_span) == (0, True)
    seconds = 1.7e9 + np.random.default_rng(0).uniform(0, 100, 20)
    assert dependencies(with_ones(seconds, seconds / 60))[0].coefficients == pytest.approx([0, 1 / 60, 0], abs=1e-16)


def test_a_repeated_timestamp_is_made_of_that_column_alone():
    rng = np.random.default_rng(0)
    t, y = 1.7e12 + rng.integers(-30, 30, 9), rng.normal(size=9)
    x = np.column_stack([t, np.ones(9), rng.integers(-30, 30, 9), 2 * t])
    assert dependencies(x)[0].coefficients.tolist() == [2, 0, 0, 0]
    assert_same_weights(project(x, y).weights, true_weights(x, y), x, y)


def test_two_timestamps_ahead_of_the_ones():
    rng = np.random.default_rng(0)
    t, y = 1.7e12 + rng.integers(-30, 30, 9), rng.normal(size=9)
    x = np.column_stack([t, t + 5, np.ones(9)])
    assert not (x @ project(x, y).null_space).any()
    assert_same_weights(project(x, y).weights, true_weights(x, y), x, y)


def test_nearly_dependent_first_columns_do_not_spoil_a_wide_matrix():
    x, y = np.array([[1, 1.7e12 + 14, 2.3e10], [1, 1.7e12 + 27, -3e10]]), np.array([0.4, -2])
    np.testing.assert_allclose(project(x, y).weights, true_weights(x, y), rtol=1e-12)


def test_many_whole_numbers_are_found_in_the_span():
    k = np.random.default_rng(0).integers(-1000, 1000, 100_000)
    assert project(with_ones(3 * k + 1), 7 * k).in_span


def test_small_numbers_that_are_real_survive():
    assert project(np.eye(2), [1e20, 1]).weights.tolist() == [1e20, 1]
    assert project(np.ones((5, 1)), 1e15 + STEPS).error.tolist() == [-2, -1, 0, 1, 2]


def test_many_columns_with_dependent_ones_among_them():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(90, 50)) @ rng.normal(size=(50, 80)), rng.normal(size=90)
    result = project(x, y)
    assert result.rank == 50
    assert result.weights == pytest.approx(np.linalg.lstsq(x, y)[0])


def test_float_normal_equations_show_zero_for_rounding():
    gram, moments = normal_equations(with_ones([0.1, 0.2, -0.3]), [1, 1, 1])
    assert (gram[0, 1], gram[1, 0], moments[1]) == (0, 0, 0)
    assert gram[1, 1] == pytest.approx(0.14)


@pytest.mark.parametrize(
    ("x", "y"),
    [([1, 2], [1, 2]), ([[1], [2]], [1]), ([[np.nan]], [1]), ([[]], [1]), ([["a"]], [1]), ([[1e-300]], [1e100])],
)
def test_bad_input_is_refused(x, y):
    with pytest.raises(InputError):
        project(x, y)
