import numpy as np
import pytest

from core import InputError
from core.function_inverse import inverse
from core.simulate import simulate

USUAL = {"n": 50, "slope": 2, "noise": 3, "outliers": 0, "correlation": None, "overlap": 0, "seed": 1}


@pytest.mark.parametrize("r", [-1, -0.3, 0, 0.8, 1])
def test_the_sample_has_the_correlations_that_were_asked_for(r):
    data = simulate(**USUAL | {"correlation": r, "overlap": -r})
    assert np.corrcoef(data["x"], data["y"])[0, 1] == pytest.approx(r, abs=1e-12)
    assert np.corrcoef(data["x"], data["x2"])[0, 1] == pytest.approx(-r, abs=1e-12)
    assert np.polyfit(data["x"], data["y"], 1)[0] == pytest.approx(2 * np.sign(r), abs=1e-12)


def test_slope_and_noise_are_those_of_a_large_sample():
    data = simulate(**USUAL | {"n": 50_000})
    assert np.polyfit(data["x"], data["y"], 1) == pytest.approx([2, 5], abs=0.06)
    assert np.std(data["y"] - 2 * data["x"]) == pytest.approx(3, abs=0.03)


@pytest.mark.parametrize("bad", [{"noise": -1}, {"outliers": 51}, {"correlation": 2}, {"correlation": 0.5, "n": 2}])
def test_impossible_settings_are_refused(bad):
    with pytest.raises(InputError):
        simulate(**USUAL | bad)


@pytest.mark.parametrize("g", [np.log, np.sqrt, np.reciprocal, np.square])
def test_a_monotone_target_is_undone(g):
    ys = np.array([0.02, 1, 7.5, 900])
    with np.errstate(all="ignore"):
        assert inverse(g, 0.02, 900)(g(ys)) == pytest.approx(ys, rel=1e-5)


def test_a_target_that_folds_cannot_be_undone():
    assert inverse(np.square, -1, 2) is None
