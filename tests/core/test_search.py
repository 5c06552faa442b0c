from fractions import Fraction as F

import numpy as np
import pytest

from core.constant import fit_constant, risk_curve
from core.custom_loss import custom_loss, search_constant, search_line
from core.errors import InputError
from core.formula import parse_formula
from core.linear import fit_linear
from core.losses import make_loss
from core.numbers import fractions
from core.search import find_minima
from core.search_2d import find_minima_2d
from core.surface import risk_surface

TYPED = {
    "squared": "(y - h)^2",
    "absolute": "|y - h|",
    "huber": "(y - h)^2/2 if |y - h| <= 1 else |y - h| - 1/2",
    "pinball": "max(0.8(y - h), 0.2(h - y))",
}


def curve(text):
    return find_minima(parse_formula(text, ["x"]), -3, 3)


def surface(text):
    return find_minima_2d(parse_formula(text, ["x", "y"]), (0.1, 0.2), (5, 5))


def test_local_minima_of_polynomials_are_the_roots_of_their_slopes():
    rng = np.random.default_rng(0)
    for _ in range(20):
        turns = np.cumsum(rng.uniform(0.2, 1.5, 5)) - 3
        f = np.polynomial.Polynomial.fromroots(turns).integ()
        found = find_minima(f, -3, 3)
        assert [point.at[0] for point in found.points] == pytest.approx(sorted(turns[::2], key=f), abs=1e-5)
        assert found.best == found.points[:1]


@pytest.mark.parametrize(
    ("text", "intervals"),
    [("(x - 5000)^2", [(5000, 5000)]), ("x^4 - 4x^3 + 6x^2 - 4x + 1", [(1, 1)]), ("(x - 1)^10 + 1", [(1, 1)]),
     ("|x - 1| + |x + 2|", [(-2, 1)]), ("max(0, x)", [(-np.inf, 0)]), ("√x", [(0, 0)]),
     ("√|x - 0.123|", [(0.123, 0.123)]),
     ("(x^2 - 2)^2 (x - 0.7)^2", [(-(2**0.5),) * 2, (0.7, 0.7), (2**0.5,) * 2]), ("3", [(-np.inf, np.inf)])],
)  # fmt: skip
def test_best_points_and_flat_bottoms(text, intervals):
    found = curve(text)
    assert not found.falling
    np.testing.assert_allclose([(point.low, point.high) for point in found.best], intervals, rtol=1e-9)


@pytest.mark.parametrize(
    "text",
    ["x", "e^-x", "1 + e^-x", "e^(-x^2)", "-e^x", "1/x^2", "ln x", "ln|x - 0.3|", "-1/x^8", "-1/(x^2 - 2)^2", "atan x",
     "ln(1 + e^x) - 2x", "ln(1 + e^x) - x", "sqrt(1 + x^2) - x"],
)  # fmt: skip
def test_no_minimum_is_invented(text):
    found = curve(text)
    assert (found.falling, found.points) == (True, ())


def test_a_local_minimum_is_not_best_if_the_function_falls_further():
    found = curve("x^3 - 3x")
    assert (found.falling, found.best, [point.at for point in found.points]) == (True, (), [(1,)])


def test_nothing_is_found_where_nothing_is_defined():
    for found in (curve("sqrt(-1 - x^2)"), surface("sqrt(-1 - x^2)")):
        assert (found.falling, found.points) == (False, ())


@pytest.mark.parametrize(
    ("text", "at"),
    [("(1 - x)^2 + 100(y - x^2)^2", (1, 1)), ("|x - 2y| + 0.01|x + y - 3|", (2, 1)), ("√x + √y", (0, 0)),
     ("(x - 900)^2 + (y + 5000)^2", (900, -5000)), ("x^2 - 2xy + y^2 + (x - 1)^2", (1, 1))],
)  # fmt: skip
def test_minimum_of_a_surface(text, at):
    found = surface(text)
    assert [point.at for point in found.points] == [pytest.approx(at, abs=1e-6)]
    assert found.best == found.points


@pytest.mark.parametrize("text", ["max(0, x) + max(0, y)", "(x + y)^2", "max(0, 1 - x - y)^2"])
def test_an_endless_flat_bottom_is_a_minimum(text):
    assert [point.value for point in surface(text).best] == [0]


def test_tied_minima_of_a_surface():
    assert len(surface("(x^2 + y - 11)^2 + (x + y^2 - 7)^2").best) == 4


@pytest.mark.parametrize(
    "text",
    [
        "x^2 - y^2",
        "e^-x + (y - 1)^2",
        "e^(-x - 2y) + (x - y)^2 + 1",
        "ln(x^2 + y^2)",
        "-1/(x^2 + y^2)",
        "ln|x - y| + x^2",
    ],
)
def test_no_minimum_is_invented_on_a_surface(text):
    found = surface(text)
    assert (found.falling, found.best) == (True, ())


def samples(count):
    rng = np.random.default_rng(1)
    for _ in range(count):
        n = rng.integers(3, 14)
        x = rng.normal(size=n) + rng.choice([0, 2000, 1e6])
        yield (
            x,
            np.round(rng.normal(size=n) * 10, 1) * rng.choice([1, 100]) + rng.choice([0, 1e4]),
            rng.integers(1, 4, n),
        )


@pytest.mark.parametrize("name", TYPED)
def test_typed_losses_agree_with_the_exact_solvers(name):
    typed, known = custom_loss(TYPED[name]), make_loss(name)
    for x, y, weights in samples(12):
        (best,) = search_constant(y, typed, weights).points
        (expected,) = fit_constant(y, known, weights).minimizers
        assert (best.low, best.high) == pytest.approx(expected, abs=1e-6 * np.ptp(y))
        design = np.column_stack([np.ones(len(x)), x])
        for columns in (design, design[:, 1:]):
            (best,) = search_line(columns, y, typed).points
            least = fit_linear(columns, y, known).risk
            assert (best.value, known.risk(y, columns @ best.at)) == pytest.approx((least, least), rel=1e-6)


@pytest.mark.parametrize("name", TYPED)
def test_typed_losses_act_as_losses(name):
    typed, known, y = custom_loss(TYPED[name]), make_loss(name), fractions([72, 90, 61, 85, 92])
    for method in ("risk", "slopes", "risk_slopes", "shares", "row_gradients"):
        assert np.array_equal(getattr(typed, method)(y, F(85)), getattr(known, method)(y, F(85)))
    hs, x = np.linspace(50, 100, 7), np.arange(5)
    np.testing.assert_allclose(risk_curve(y, typed, hs, x), risk_curve(y, known, hs, x))
    np.testing.assert_allclose(risk_surface(x, y, typed, hs, x), risk_surface(x, y, known, hs, x))


def test_a_loss_with_a_domain():
    loss = custom_loss("(ln y - ln h)^2")
    assert np.isnan(risk_curve([2, 8], loss, [-1, 1])).tolist() == [True, False]
    assert [point.at for point in search_constant([2, 8], loss).best] == [(4,)]


def test_isolated_minima_at_the_data():
    found = search_constant([0.1, 0.37, 0.37, 5], custom_loss("0 if y = h else 1"))
    assert ([point.at for point in found.best], len(found.points)) == ([(0.37,)], 3)


def test_separable_classes_have_no_best_line():
    design, loss = np.column_stack([np.ones(4), [1, 2, 3, 4]]), custom_loss("ln(1 + e^(-yh))")
    assert search_line(design, [-1, -1, 1, 1], loss).falling
    assert search_line(design, [-1, 1, -1, 1], loss).best


def test_dependent_columns():
    (best,) = search_line([[1, 2], [1, 2]], [3, 5], custom_loss("(y - h)^2")).best
    assert (best.at, best.value) == ((4, 0), 1)


def test_refusals():
    with pytest.raises(InputError, match="depend on the prediction"):
        custom_loss("e^2")
    with pytest.raises(InputError, match="at most"):
        search_constant(np.arange(100_000), custom_loss("(y - h)^2"))
