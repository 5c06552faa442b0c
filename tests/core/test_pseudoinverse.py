import math

import numpy as np
import pytest

from core.errors import InputError
from core.numbers import floats, fractions
from core.projection import project
from core.pseudoinverse import penrose_gaps, pseudoinverse
from core.ridge import ridge, ridge_range
from core.svd import columns_at_angle, condition_number, svd
from tests.core.matrices import assert_same_weights, mp, precise, random_system, rounded, true_singular_values


@pytest.mark.parametrize("kind", [np.asarray, fractions])
@pytest.mark.parametrize("seed", range(30))
def test_svd_finds_small_singular_values_in_any_units(seed, kind):
    x, _ = random_system(seed, spread=30)
    result, want = svd(kind(x)), true_singular_values(x)
    assert result.rank == len(want)
    np.testing.assert_allclose(result.singular_values, np.pad(want, (0, min(x.shape) - len(want))), rtol=1e-11)
    for factor in (result.u.T, result.vt):
        np.testing.assert_allclose(factor @ factor.T, np.eye(min(x.shape)), atol=1e-13)
    np.testing.assert_allclose(result.u * result.singular_values @ result.vt, x, atol=1e-13 * np.abs(x).max())
    assert (result.vt.max(axis=1) >= -result.vt.min(axis=1) - 1e-8).all()


@pytest.mark.parametrize("seed", range(30))
def test_moore_penrose(seed):
    x, y = random_system(seed)
    exact, approximate = pseudoinverse(fractions(x)), pseudoinverse(x)
    np.testing.assert_allclose(floats(exact), np.linalg.pinv(x, rcond=1e-12), atol=1e-10)
    np.testing.assert_allclose(approximate, floats(exact), atol=1e-10)
    assert (exact @ fractions(y) == project(fractions(x), fractions(y)).weights).all()
    assert penrose_gaps(fractions(x), exact) == penrose_gaps(x, approximate) == (0, 0, 0, 0)


@pytest.mark.parametrize("kind", [np.asarray, fractions])
@pytest.mark.parametrize("shape", [(9, 2), (3, 3), (2, 9)])
def test_the_gaps_of_a_wrong_inverse(shape, kind):
    rng = np.random.default_rng(0)
    x, p = rng.integers(-5, 6, shape), rng.integers(-5, 6, shape[::-1])
    sides = [(x @ p @ x, x), (p @ x @ p, p), ((x @ p).T, x @ p), ((p @ x).T, p @ x)]
    want = [np.linalg.norm(left - right) / np.linalg.norm(right) for left, right in sides]
    assert penrose_gaps(kind(x), kind(p)) == pytest.approx(want)


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_ridge_against_mpmath(seed, free):
    x, y = random_system(seed, spread=10)
    lambdas = [1e-30, 1e-6, 1.0, 1e8]
    for penalty, got in zip(lambdas, ridge(x, y, lambdas, free), strict=True):
        penalties = [0 if free and x[:, 0].any() else penalty] + [penalty] * (x.shape[1] - 1)
        gram = precise(x).T * precise(x) + len(y) * mp.diag(penalties)
        assert_same_weights(got, rounded(mp.lu_solve(gram, precise(x).T * precise(y)))[:, 0], x, y, digits=7)


def test_the_ridge_range_runs_from_the_shortest_solution_to_nearly_zero():
    x, y = np.array([[1, 300, 600], [1, 400, 800], [1, 800, 1600]]), [7, 3, 2]
    start, end = ridge(x, y, 10.0 ** np.array(ridge_range(x)), False)
    assert start == pytest.approx(project(x, y).weights, rel=2e-3)
    assert np.linalg.norm(end) < 1e-3 * np.linalg.norm(start)


@pytest.mark.parametrize("degrees", [90, 60, 1, 1e-9])
def test_the_condition_number_of_two_columns(degrees):
    assert condition_number(columns_at_angle(degrees)) == pytest.approx(1 / math.tan(math.radians(degrees / 2)))


def test_the_ends_of_the_angle_slider_are_exact():
    assert columns_at_angle(90).tolist() == [[1, 0], [0, 1], [0, 0]]
    assert condition_number(columns_at_angle(0)) == condition_number(columns_at_angle(180)) == math.inf


@pytest.mark.parametrize("lambdas", [[-1], [math.nan], ["a"], 1])
def test_bad_penalties_are_refused(lambdas):
    with pytest.raises(InputError, match="λ"):
        ridge([[1]], [1], lambdas, False)
