from fractions import Fraction as F

import numpy as np
import pytest

from core.convexity import chord_test
from core.custom_loss import custom_loss
from core.descent import descend
from core.errors import InputError
from core.formula import parse_objective
from core.losses import make_loss
from core.numbers import fractions
from core.objectives import Risk, largest_stable_rate

QUARTIC = "5t^4 - t^3 - 5t^2 + 2t - 9"
SQUARED = make_loss("squared")


def trough(seed=0, n=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(6, 11, n)
    return np.column_stack([np.ones(n), x]), 140 - 8 * x + rng.normal(0, 9, n)


def test_follows_the_update_rule():
    t, expected = 1.1, []
    for _ in range(51):
        expected.append(t)
        t -= 0.01 * (20 * t**3 - 3 * t**2 - 10 * t + 2)
    path = descend(parse_objective(QUARTIC), [1.1], 0.01, 50)
    assert path.points[:, 0] == pytest.approx(expected, rel=1e-13)
    assert path.values == pytest.approx(np.polyval([5, -1, -5, 2, -9], expected))


@pytest.mark.parametrize(
    ("text", "start", "rate", "steps", "outcome", "words"),
    [
        (QUARTIC, [0], 0.01, 200, "converged", "a local minimum"),
        (QUARTIC, [0], 0.01, 10, "converging", "step 10"),
        (QUARTIC, [0], 0.12, 200, "cycle", "period 4"),
        (QUARTIC, [0], 1, 200, "diverged", "step 5"),
        ("x^2", [1], 0.9, 20, "oscillating", "overshoots"),
        ("x^2", [1], 1, 20, "cycle", "period 2"),
        ("x^2", [1], 1.0001, 20, "diverged", "overshoot"),
        ("x^2", [1], 1e-14, 20, "converging", "falling"),
        ("(x - 1e9)^2", [1e9 + 5], 0.01, 20, "converging", "falling"),
        ("x^3", [0], 0.1, 5, "converged", "not a minimum"),
        ("x^2 - y^2", [1, 0], 0.1, 200, "converged", "not a minimum"),
        ("x^2 - y^2", [1, 1e-9], 0.1, 10, "diverged", "without end"),
        ("(x + y)^2", [1, 2], 0.1, 200, "converged", "flat"),
        ("e^x", [0], 1, 200, "converging", "falling"),
        ("x^6 - x^5", [3], 1, 200, "diverged", "too large"),
        ("sqrt(1 + x^2)", [5], 2.5, 10, "cycle", "period 2"),
        ("|x|", [0.35], 0.1, 20, "cycle", "period 2"),
        ("ln x", [1], 0.3, 20, "undefined", "Step 3"),
        ("sin x", [1], 4.5, 200, "wandering", "Not settling"),
    ],
)
def test_names_the_outcome(text, start, rate, steps, outcome, words):
    path = descend(parse_objective(text), start, rate, steps)
    assert path.outcome == outcome
    assert words in path.summary
    assert all(np.isfinite(part).all() for part in (path.points, path.values, path.gradients))


def test_an_undefined_start_is_named():
    path = descend(parse_objective("√x"), [-1], 0.1, 5)
    assert (path.outcome, path.points.tolist(), path.by_hand) == ("undefined", [[-1]], ())


@pytest.mark.parametrize("loss", [SQUARED, custom_loss("(y - h)^2")], ids=["squared", "typed"])
@pytest.mark.parametrize("start", [(0, 0), (100, -3.3)])
def test_the_stable_rate_parts_convergence_from_divergence(loss, start):
    design, y = trough()
    limit = largest_stable_rate(design)
    assert limit == pytest.approx(2 / np.linalg.eigvalsh(2 * design.T @ design / len(y)).max())
    assert descend(Risk(design, y, loss), start, 0.993 * limit, 100).outcome in ("oscillating", "converging")
    assert descend(Risk(design, y, loss), start, 1.007 * limit, 100).outcome == "diverged"


def test_no_minimum_is_claimed_on_the_floor_of_a_long_trough():
    design = np.column_stack([np.ones(5), 1e9 + np.arange(5)])
    path = descend(Risk(design, 2.0 * np.arange(5), SQUARED), [0, 0], largest_stable_rate(design) / 2, 100)
    assert "a local minimum" not in path.summary


def test_first_steps_by_hand():
    first, second, _ = descend(parse_objective(QUARTIC), [F(0)], F(1, 100), 9).by_hand
    assert first == ((0,), (2,), (F(-1, 50),))
    assert second.gradient == (F(-20, 50**3) - F(3, 50**2) + F(1, 5) + 2,)
    first, second = descend(parse_objective("e^x"), [F(0)], F(1, 2), 2).by_hand
    assert (type(first.next[0]), type(second.next[0])) == (F, float)


def test_exact_input_lands_on_a_kink_as_it_does_by_hand():
    path = descend(parse_objective("|x - 1|"), [F(17, 10)], F(1, 10), 8)
    assert (path.outcome, path.kinks, path.points[-1, 0]) == ("converged", (7, 8), 1)


@pytest.mark.parametrize(("start", "rate", "steps"), [([1, 2], 1, 1), ([np.nan], 1, 1), ([1], 0, 1), ([1], np.inf, 1),
                                                      ([1], 1, -1), ([1], 1, 5001), ([1], 1, 1.5)])  # fmt: skip
def test_refuses_bad_settings(start, rate, steps):
    with pytest.raises(InputError):
        descend(parse_objective("x^2"), start, rate, steps)


def test_refuses_too_much_work():
    with pytest.raises(InputError, match="at most"):
        descend(Risk(*trough(n=100_000), make_loss("absolute")), [0, 0], 0.01, 5000)


@pytest.mark.parametrize("name", ["squared", "absolute", "huber", "pinball", "lp", "infinity"])
def test_risk_and_its_gradient(name):
    (design, y), loss, w = trough(), make_loss(name), np.array([120.0, -6.0])
    risk = Risk(design, y, loss)
    assert risk.value(w) == pytest.approx(loss.risk(y, design @ w))
    steps = 1e-6 * np.eye(2)
    assert risk.gradient(w) == pytest.approx((risk.value(w + steps) - risk.value(w - steps)) / 2e-6, rel=1e-5, abs=1e-6)
    assert not risk.at_kink(w)


def test_risk_in_fractions():
    design, y = fractions([[1, 3], [1, 4], [1, 8]]), fractions([7, 3, 2])
    best = [F(111, 14), F(-11, 14)]
    assert Risk(design, y, SQUARED).value(best) == F(25, 14)
    assert Risk(design, y, SQUARED).gradient(best).tolist() == [0, 0]
    assert Risk(design, y, make_loss("absolute")).at_kink([F(7), F(0)])
    assert Risk(design, y, make_loss("infinity")).at_kink([F(9, 2), F(0)])


def test_log_loss_stops_at_the_edge_of_its_domain():
    assert descend(Risk(np.ones((3, 1)), [0, 1, 1], make_loss("log")), [0.5], 1, 9).outcome == "undefined"


@pytest.mark.parametrize(
    ("text", "a", "b", "holds"),
    [("x^2", -1, 2, True), ("x^2", 1, 1, True), ("0.1x + 1e9", 0, 1, True), ("0.3(x - 1e9)", 1e9, 1e9 + 0.7, True),
     ("0.1x - 100.1", 1000.9, 1001.2, True), ("-1e-20x^2", 0, 1, False), (QUARTIC, -0.7, 0.7, False),
     ("xy", (0, 0), (1, 1), True), ("xy", (0, 1), (1, 0), False)],
)  # fmt: skip
def test_chords(text, a, b, holds):
    assert chord_test(parse_objective(text), a, b).holds == holds


def test_chord_finds_the_highest_rise():
    assert chord_test(parse_objective("-x^3"), 0, 1).gap == pytest.approx(2 * 3**-1.5, rel=1e-8)
    with pytest.raises(InputError, match="undefined"):
        chord_test(parse_objective("ln x"), -1, 1)
