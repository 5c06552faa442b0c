from fractions import Fraction

import numpy as np
import pytest

from core.errors import InputError
from core.geometry import angle, angle_to_span, dot, length, orthonormal_frame, squared_length, true_picture
from core.numbers import fractions
from tests.core.matrices import random_system


def test_lengths_are_fractions_when_they_can_be():
    assert repr(length(fractions(["3/7", "4/7"]))) == "Fraction(5, 7)"
    assert squared_length(fractions(["1/3", 1])) == Fraction(10, 9)
    assert length(fractions([1, 1])) == 2**0.5
    assert length(fractions(["1e-200"] * 2)) == pytest.approx(2**0.5 * 1e-200, rel=1e-12, abs=0)
    assert length([3e-200, 4e-200]) == pytest.approx(5e-200, rel=1e-12, abs=0)


def test_only_rounding_is_snapped():
    assert dot([0.1, 0.2, -0.3], [1, 1, 1]) == 0
    assert dot([1e-30], [1e-30]) == pytest.approx(1e-60, rel=1e-12, abs=0)
    assert dot([1e15 + 1, -1e15], [1, 1]) == 1


@pytest.mark.parametrize(
    ("u", "v", "degrees"),
    [
        ([1, 0], [1, 1], 45),
        ([1, 0], [-1, 1], 135),
        ([0.1, 0.3], [0.3, 0.9], 0),
        ([0.1, 0.3], [-0.3, -0.9], 180),
        ([0.1, 0.2, -0.3], [1, 1, 1], 90),
        ([1e-200, 0], [1e100, 1e100], 45),
        ([0, 0], [1, 2], None),
        (fractions([1, 2]), fractions([0, 0]), None),
        (fractions([1, 2]), fractions([-2, 1]), 90),
    ],
)
def test_special_angles_are_exact(u, v, degrees):
    assert angle(u, v) == degrees


def test_angles_to_a_span():
    plane = [[1, 1], [0, 1], [0, 0]]
    assert [angle_to_span(plane, v) for v in ([0, 0, 2], [3, 4, 5], [1, 7, 0], [0, 0, 0])] == [90, 45, 0, None]
    assert angle_to_span(plane, [1, 0, 1e-10]) == pytest.approx(np.degrees(1e-10), rel=1e-12, abs=0)
    assert angle_to_span([[0.1], [0.2], [-0.3]], [1, 1, 1]) == 90


@pytest.mark.parametrize("kind", [np.asarray, fractions])
def test_the_frame_follows_the_vectors_and_skips_dependent_ones(kind):
    frame = orthonormal_frame([kind(v) for v in ([0, 0, 0, 0], [-2, 0, 0, 0], [5, 0, 0, 0], [7, 0, -3, 4])])
    np.testing.assert_allclose(frame.T, [[-1, 0, 0, 0], [0, 0, -0.6, 0.8], [0, 0, 0, 0]])


@pytest.mark.parametrize("kind", [np.asarray, fractions])
@pytest.mark.parametrize("seed", range(40))
def test_the_picture_has_the_true_lengths_and_angles(seed, kind):
    x, y = random_system(seed)
    w, rank = np.random.default_rng(seed).integers(-3, 4, x.shape[1]), np.linalg.matrix_rank(x)
    picture = true_picture(kind(x), kind(y), kind(w))
    real, drawn = [y, x @ np.linalg.lstsq(x, y)[0], x @ w], [picture.y, picture.prediction, picture.guess]
    assert (picture.columns is None) == (rank > 2)
    if rank <= 2:
        real, drawn = [*real, *x.T], [*drawn, *picture.columns.T]
    real, drawn = np.array(real), np.array(drawn)
    np.testing.assert_allclose(drawn @ drawn.T, real @ real.T, atol=1e-9)
    assert picture.span_dimension == min(rank, 2)
    assert not drawn[1:, picture.span_dimension :].any()
    assert picture.y[2] >= 0


def test_mismatched_vectors_are_refused():
    with pytest.raises(InputError, match="same number"):
        angle([1, 2], [1, 2, 3])
    with pytest.raises(InputError, match="one weight for each"):
        true_picture([[1], [2]], [1, 2], [1, 2])
