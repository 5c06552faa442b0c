"""What is drawn is where the mathematics says it is."""

import numpy as np
import pytest

from tests.support.scenes import mark, numbers, sent, shown, typed, visiting


def random_table(seed, n=9):
    rng = np.random.default_rng(seed)
    return {name: rng.normal(3, 4, n).round(2) for name in ("y", "x", "x2", "x3")}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("features", [[], ["x"], ["x", "x2", "x3"]])
def test_drawn_vectors_have_their_true_lengths_and_angles(seed, features):
    table = random_table(seed)
    design = np.column_stack([np.ones(9), *(table[name] for name in features)])
    guess = np.random.default_rng(seed).normal(size=design.shape[1]).round(2)
    scene = visiting("projection", **typed(**table), source="data", features=features, guess=list(guess)).scene
    drawn = np.vstack([mark(scene, "vectors", name, "to") for name in ("y", "prediction", "guess")])
    real = np.array([table["y"], design @ np.linalg.lstsq(design, table["y"])[0], design @ guess])
    assert drawn @ drawn.T == pytest.approx(real @ real.T)
    sides = np.array(
        [
            *sent(visiting("projection", **typed(**table), source="data", features=features))["figure/vectors"][
                "layout"
            ]["scene"]["aspectratio"].values()
        ]
    )
    assert sides.min() > 0


@pytest.mark.parametrize("settings", [{}, {"source": "data"}, {"vectors": [[1, 20, 3]], "target": [-4, 0, 2]}])
def test_vectors_are_drawn_on_equal_scales_with_a_true_right_angle(settings):
    visitor = visiting("projection", **settings)
    (figure,) = visitor.scene.figures
    box = figure.axes.layout["scene"]
    units = [box["aspectratio"][axis] / np.ptp(box[f"{axis}axis"]["range"]) for axis in "xyz"]
    assert units == pytest.approx([units[0]] * 3)
    first, corner, last = mark(visitor.scene, figure.name, "right-angle")
    assert (first - corner) @ (last - corner) == pytest.approx(0, abs=1e-12)


def test_a_span_that_is_a_line_is_still_drawn_in_three_dimensions():
    assert sent(visiting("projection", source="data", ones=False))["traces/vectors"][0]["type"] == "scatter3d"


@pytest.mark.parametrize("offset", [0, 8, 2000, 1.7e9])
@pytest.mark.parametrize("loss", ["squared", "absolute", "infinity", "huber"])
def test_the_bowl_closes_round_its_minimum_however_far_x_is_from_zero(offset, loss):
    table = random_table(1, 25)
    visitor = visiting("regression", **typed(y=table["y"], x=(table["x"] + offset).round(2)), loss=loss)
    parts = sent(visitor)
    box, (trace,) = parts["figure/surface"]["layout"]["scene"], parts["traces/surface"]
    heights = np.array(trace["z"]) + parts["figure/surface"]["origin"][2]
    assert heights.min() == pytest.approx(numbers(visitor)["best-risk"][0], rel=1e-5)
    under_rim = np.array(trace["z"]) < box["zaxis"]["range"][1] * (1 - 1e-5)  # heights travel rounded
    assert under_rim.mean() > 0.08
    assert not under_rim[[0, -1]].any()
    (best,) = mark(visitor.scene, "surface", "best") - parts["figure/surface"]["origin"]
    assert best[:2] == pytest.approx([np.mean(box[axis]["range"]) for axis in ("xaxis", "yaxis")], rel=1e-6, abs=1e-5)


def test_residuals_run_from_each_point_to_the_users_line():
    scene = visiting("regression", data="three-points", guess=[8, -1]).scene
    assert mark(scene, "scatter", "residuals").tolist() == [[3, 7], [4, 3], [8, 2]]
    assert mark(scene, "scatter", "residuals", "to").tolist() == [[3, 5], [4, 4], [8, 0]]


def test_a_flat_bottom_is_drawn_as_the_whole_set_of_best_lines():
    scene = visiting("regression", **typed(y=[0, 1, 0, 1], x=[0, 0, 1, 1]), loss="absolute").scene
    assert {tuple(corner) for corner in mark(scene, "contours", "best-set").round(9)} == {
        (0, 0),
        (0, 1),
        (1, 0),
        (1, -1),
    }


def test_points_in_a_slice_keep_their_own_residuals():
    table = random_table(2, 40)
    scene = visiting("multiple-regression", **typed(**table), features=["x", "x2", "x3"], held=[["x3", "10"]]).scene
    design = np.column_stack([np.ones(40), table["x"], table["x2"], table["x3"]])
    w = np.linalg.lstsq(design, table["y"])[0]
    feet = mark(scene, "space", "residuals", "to")[:, 2]
    assert feet == pytest.approx(design[:, :3] @ w[:3] + 10 * w[3])
    assert mark(scene, "space", "residuals")[:, 2] - feet == pytest.approx(table["y"] - design @ w)


def test_a_fit_to_log_y_is_drawn_back_on_the_original_axes_and_undefined_rows_are_named():
    x = np.arange(6.0)
    visitor = visiting("multiple-regression", **typed(y=[*(3 * 2**x), -1], x=[*x, 6]), target_formula="log(y)")
    assert numbers(visitor)["best"] == pytest.approx(np.log([3, 2]))
    xs, ys = mark(visitor.scene, "curve", "best-curve").T
    inside = (xs >= 0) & (xs <= 5)
    assert ys[inside] == pytest.approx(3 * 2 ** xs[inside], rel=1e-5)
    assert "log(y) is undefined in 1 row (7)" in " ".join(visitor.scene.notes)


def test_a_risk_that_keeps_falling_has_no_minimizer():
    visitor = visiting("losses", loss="custom", loss_formula="e^(y - h)")
    assert shown(visitor)["best"] == "none"
    assert "keeps falling" in " ".join(visitor.scene.notes)


def test_a_typed_loss_sees_the_real_y_under_a_fixed_intercept():
    visitor = visiting(
        "regression", data="three-points", model="fixed", intercept=5, loss="custom", loss_formula="y (y - h)^2"
    )
    x, y = np.array([3, 4, 8]), np.array([7, 3, 2])
    assert numbers(visitor)["best"] == pytest.approx([(y * x) @ (y - 5) / ((y * x) @ x)], rel=1e-6)


def test_the_valley_is_level_along_the_solutions():
    visitor = visiting("projection", view="solutions", vectors=[[1, 2, 1], [2, 4, 2]], along="1/5")
    assert shown(visitor)["dependency"] == "dependent: x⁽²⁾ = 2·x⁽¹⁾"
    assert numbers(visitor)["prediction"] == [2, 4, 2]
    (trace,) = sent(visitor)["traces/surface"]
    w1, w2 = np.meshgrid(trace["x"], trace["y"])
    risks = ((np.array([2, 2, 6]) - (w1 + 2 * w2)[..., None] * [1, 2, 1]) ** 2).mean(axis=-1)
    assert np.array(trace["z"]) == pytest.approx(risks)


def test_powers_that_floats_cannot_tell_apart_are_said_to_be_so():
    years = range(1980, 2021)
    visitor = visiting("multiple-regression", **typed(y=[year % 7 for year in years], x=years), degree=8)
    assert "to within rounding" in " ".join(visitor.scene.notes)
