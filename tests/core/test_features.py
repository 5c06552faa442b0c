from fractions import Fraction

import numpy as np
import pytest

from core.errors import InputError
from core.features import build_design, standardised_weights
from core.numbers import floats, fractions, is_exact
from core.projection import dependencies, project

CARS = {"hp": fractions([1, 2, "1/2"]), "origin": np.array(["USA", "Japan", "USA"]), "weight": fractions([3, 4, 5])}


def build(inputs, **options):
    return build_design(inputs, **{"ones": True, "degree": 1, "products": False, "drop_first": False} | options)


def test_columns_and_names():
    design = build(CARS, degree=2, products=True, drop_first=True)
    assert design.names == ("1", "hp", "hp²", "weight", "weight²", "hp × weight", "origin = USA")
    assert is_exact(design.matrix)
    assert design.matrix[2].tolist() == [1, Fraction(1, 2), Fraction(1, 4), 5, 25, Fraction(5, 2), 1]
    assert (design.at(CARS) == floats(design.matrix)).all()
    assert build({"1/x": [1.0]}, ones=False, degree=10).names[-1] == "(1/x)¹⁰"


def test_new_inputs_broadcast():
    design = build(CARS, products=True, drop_first=True)
    grid = design.at({"hp": np.arange(4), "weight": np.arange(2)[:, None], "origin": "Japan"})
    assert grid.shape == (2, 4, 5)
    assert grid[1, 3].tolist() == [1, 3, 1, 3, 0]
    assert design.at({"hp": 2, "weight": 3, "origin": "USA"}).tolist() == [1, 2, 3, 6, 1]
    with pytest.raises(InputError, match="level of origin"):
        design.at({"hp": 2, "weight": 3, "origin": "Peru"})
    with pytest.raises(InputError, match="value for weight"):
        design.at({"hp": 2, "origin": "USA"})


def test_all_indicators_add_up_to_the_ones():
    (dependency,) = dependencies(build({"origin": CARS["origin"]}).matrix)
    assert (dependency.column, dependency.coefficients.tolist()) == (2, [1, -1, 0])


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ({}, {}, "at least one"),
        ({"x": [1]}, {"degree": 11}, "degree"),
        ({"x": [1], "z": [1, 2]}, {}, "each row"),
        ({"x": [1e60]}, {"degree": 10}, "above 1e100"),
        ({"x": fractions([10**60])}, {"degree": 10}, "above 1e100"),
        ({"x": [1e-60]}, {"degree": 2}, "below 1e-100"),
        ({"id": np.arange(51).astype(str)}, {}, "51 different"),
        ({"c": np.array(["a"])}, {"ones": False, "drop_first": True}, "No column"),
        ({f"x{j}": [1] for j in range(32)}, {"products": True}, "500 columns"),
        (dict.fromkeys("abcd", np.ones(250_000)), {"degree": 10}, "entries"),
    ],
)
def test_refusals(inputs, options, message):
    with pytest.raises(InputError, match=message):
        build(inputs, **options)


def test_standardised_weights_are_those_of_standardised_data():
    table = np.random.default_rng(0).normal(size=(20, 3)) * [1, 100, 5] + 7
    x, y = np.column_stack([np.ones(20), table[:, :2]]), table[:, 2]
    z = (table - table.mean(axis=0)) / table.std(axis=0)
    first, *rest = standardised_weights(x, y, project(x, y).weights)
    assert first is None
    assert rest == pytest.approx(np.linalg.lstsq(z[:, :2], z[:, 2])[0])
    assert standardised_weights(x, np.ones(20), [1, 0, 0]) == [None] * 3
    with pytest.raises(InputError, match="too large"):
        standardised_weights([[0], [1e100]], [0, 1e-300], [1])
