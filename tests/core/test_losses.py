"""One suite over the registry. The oracle is each definition, written again in fractions or mpmath."""

from fractions import Fraction as F

import mpmath
import numpy as np
import pytest

from core.constant import balance, fit_constant, risk_curve
from core.errors import InputError
from core.losses import LOSSES, make_loss
from core.numbers import floats, fractions, is_exact
from core.surface import risk_surface

SETTINGS = {"lp": [0.1, 0.5, 1, 1.01, 1.5, 2, 3, 200], "huber": [0.25, 3], "pinball": [0.2, 0.5, F(2, 3)]}
EVERY = [make_loss(name, parameter) for name in LOSSES for parameter in SETTINGS.get(name, [None])]
FOR_LINES = [loss for loss in EVERY if loss.fits_lines]
COMMUTES = [72, 90, 61, 85, 92]


def label(loss):
    return f"{loss.name}-{loss.parameter}"


every_loss = pytest.mark.parametrize("loss", EVERY, ids=label)


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(60):
        yield


def precise(number):
    return mpmath.mpf(number.numerator) / number.denominator if isinstance(number, F) else mpmath.mpf(number)


def defined_risk(loss, y, h, weights=None):
    k = precise(loss.parameter or 0)
    formula = {
        "squared": lambda e, _: e**2,
        "absolute": lambda e, _: abs(e),
        "infinity": lambda e, _: abs(e),
        "lp": lambda e, _: abs(e) ** k,
        "zero_one": lambda e, _: int(e != 0),
        "huber": lambda e, _: e**2 / 2 if abs(e) <= k else k * (abs(e) - k / 2),
        "pinball": lambda e, _: k * e if e >= 0 else (k - 1) * e,
        "log": lambda e, value: -mpmath.log(1 - abs(e)) if 0 <= value - e <= 1 else mpmath.inf,
    }[loss.name]
    weights = [1] * len(y) if weights is None else weights
    rows = [(precise(w), formula(precise(v) - precise(h), precise(v))) for v, w in zip(y, weights, strict=True) if w]
    if loss.name == "infinity":
        return max(term for _, term in rows)
    return sum(w * term for w, term in rows) / sum(w for w, _ in rows)


def sample(loss, seed):
    """Exact data with many ties, and weights of which some are zero."""
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 9)
    y = fractions(rng.integers(0, 2, n)) if loss.name == "log" else fractions(rng.integers(-4, 5, n)) / 2
    weights = fractions([1, *rng.integers(0, 4, n - 1).tolist()]) / 10
    return y, weights if seed % 2 else None


def close(value, rel=1e-12, floor=0):
    return pytest.approx(float(value), rel=rel, abs=floor)


@every_loss
def test_risk_curve_and_shares_follow_the_definition(loss):
    for seed in range(12):
        y, weights = sample(loss, seed)
        hs = fractions([0, 1, 2, 3, 4, -9, 30]) / 4
        for h, drawn in zip(hs, risk_curve(y, loss, hs, weights), strict=True):
            want = defined_risk(loss, y, h, weights)
            assert (float(loss.risk(y, h, weights)), loss.risk(floats(y), h, weights), drawn) == (close(want),) * 3
            shares = floats(loss.shares(y, h, weights))
            assert shares.sum() == close(want > 0)
            if loss.averages and 0 < want < mpmath.inf:
                share = 1 / len(y) if weights is None else weights[0] / weights.sum()
                assert shares[0] == close(share * defined_risk(loss, y[:1], h) / want, floor=1e-290)


@every_loss
def test_slopes_are_the_one_sided_derivatives(loss):
    step = mpmath.mpf(1e-25)
    for seed in range(12):
        y, weights = sample(loss, seed)
        for h in (F(1, 2), F(1, 3)):
            before, at, after = (defined_risk(loss, y, precise(h) + k * step, weights) for k in (-1, 0, 1))
            for kind in (fractions, floats):
                slopes = loss.risk_slopes(kind(y), h, weights)
                for got, want in zip(slopes, ((at - before) / step, (after - at) / step), strict=True):
                    if np.isinf(float(got)):
                        assert np.sign(got) * want > 1e10
                    elif loss.parameter != F("1.01") or h not in y:  # there the quotient converges too slowly
                        assert float(got) == close(want, 1e-9, 1e-11 * max(1, float(at)))


def check_constant(loss, seed):
    y, weights = sample(loss, seed)
    fit = fit_constant(y, loss, weights)
    least = defined_risk(loss, y, fit.minimizers[0][0], weights)
    assert float(fit.risk) == close(least)
    ends = [end for interval in fit.minimizers for end in interval]
    assert ends == sorted(ends)
    assert all(defined_risk(loss, y, end, weights) == close(least, 1e-14) for end in ends)
    nearby = [F(end) + F(side, 10**9) for end in ends for side in (-1, 1)]
    for h in [*y, *nearby]:
        if not any(low - 1e-13 <= h <= high + 1e-13 for low, high in fit.minimizers):
            assert defined_risk(loss, y, h, weights) > least * (1 + mpmath.mpf(1e-40))
    if loss.name != "lp" or loss.parameter in (1, 2):
        assert is_exact(*ends)
        assert is_exact(fit.risk) or loss.name == "log"

    for scale, shift in [(1, 0), (0.1, 68), (1e-12, 0), (1, 1e12)][: 1 if loss.name == "log" else None]:
        moved = make_loss("huber", loss.parameter * F(str(scale))) if loss.name == "huber" else loss
        other = fit_constant(floats(y) * scale + shift, moved, weights if weights is None else floats(weights))
        want = floats(fit.minimizers) * scale + shift
        assert floats(other.minimizers) == pytest.approx(want, rel=1e-15, abs=1e-12 * scale)
        assert [low == high for low, high in other.minimizers] == [low == high for low, high in fit.minimizers]
        assert scale != 1 or other.risk == close(least, 1e-10)


@every_loss
def test_the_minimizers_are_all_the_minimizers(loss):
    for seed in range(30):
        check_constant(loss, seed)


@every_loss
@pytest.mark.parametrize("tied", [False, True])
def test_curves_of_many_rows_match_plain_sums(loss, tied):
    rng = np.random.default_rng(1)
    y = rng.integers(0, 2, 6001) if loss.name == "log" else rng.standard_t(4, 6001).round(1 if tied else 12) / 4
    hs, weights = np.append(np.linspace(-1, 1, 17), y[:3]), rng.integers(0, 5, 6001) if tied else None
    want = [loss.drawable().risk(y, h, weights) for h in hs]
    assert risk_curve(y, loss.drawable(), hs, weights) == pytest.approx(want, rel=1e-12)


@pytest.mark.parametrize("loss", FOR_LINES, ids=label)
@pytest.mark.parametrize(("scale", "shift", "outlier"), [(1, 0, 0), (1, 1e12, 0), (1e-12, 0, 0), (1, 0, -1e10)])
def test_surfaces_follow_the_definition(loss, scale, shift, outlier):
    rng = np.random.default_rng(2)
    x = floats(rng.integers(0, 5, 9)) * scale + shift
    y = 0.7 * x + rng.normal(size=9) * scale + 3 * shift
    y[0] += outlier
    slopes, intercepts = [0.7 - 1e-12, 0.7, -2], np.array([-1, 0.1, 2]) * scale + 3 * shift
    loss = loss.drawable()
    surface = risk_surface(x, y, loss, intercepts, slopes)
    for (i, j), got in np.ndenumerate(surface):
        want = defined_risk(loss, [F(b) - F(slopes[i]) * F(a) for a, b in zip(x, y, strict=True)], intercepts[j])
        assert got == close(want ** precise(1 / loss.parameter) if loss.rooted else want, 1e-11)


@every_loss
def test_a_loss_describes_itself(loss):
    assert {loss: 1}[make_loss(loss.name, loss.parameter)] == 1
    assert "(-3)" in loss.latex("72", "(-3)")
    assert loss.latex().count("{") == loss.latex().count("}")
    assert (loss.knob is None) == (loss.parameter is None)
    assert loss.convex or not loss.fits_lines
    assert loss.knob is None or all(make_loss(loss.name, value).parameter == value for value in loss.knob[1:])


@every_loss
def test_extreme_input_gives_no_nan(loss):
    for y in ([1e100, -1e100, 0], [1e-300, 0, 5e-324], [0, 0, 0], [0, 1, 1], fractions([10**99, 0, 1])):
        for h in (0, 1, F(1, 2)) if loss.applies_to(y) else ():
            for each in (loss, loss.drawable()):
                results = [each.risk(y, h), each.risk_slopes(y, h), each.shares(y, h), each.row_gradients(y, h)]
                results += [risk_curve(y, each, [h]), fit_constant(y, each).minimizers, each.slopes(y, h)]
                assert not any(np.isnan(floats(result)).any() for result in results)


@pytest.mark.parametrize(
    ("y", "loss", "minimizers", "risk"),
    [
        (COMMUTES, ("squared",), [(80, 80)], F("138.8")),
        (COMMUTES, ("absolute",), [(85, 85)], F("9.8")),
        ([*COMMUTES, 75], ("absolute",), [(75, 85)], F(59, 6)),
        ([1, 2, 3, 14], ("infinity",), [(F(15, 2), F(15, 2))], F(13, 2)),
        ([1, 2, 3, 4, 10], ("pinball", 0.8), [(4, 10)], F(6, 5)),
        ([0, 10], ("huber", 1), [(1, 9)], F(9, 2)),
        ([0, 1, 2], ("lp", 3), [(1, 1)], F(2, 3)),
    ],
)
def test_worked_examples_are_exact(y, loss, minimizers, risk):
    fit = fit_constant(fractions(y), make_loss(*loss))
    assert (fit.minimizers, fit.risk) == (minimizers, risk)


def test_rounding_does_not_split_a_tie():
    y = [67.99999999999999, 68.00000000000001, 68, 70, 70]
    fit = fit_constant(y, make_loss("zero_one"))
    assert (fit.minimizers, fit.risk) == ([(68, 68)], 0.4)
    assert risk_curve(y, make_loss("zero_one"), [68]).tolist() == [0.4]
    assert risk_curve(y, make_loss("lp", 0.1), [68])[0] == close(0.4 * 2**0.1)
    assert balance(y, 68).at == 3
    assert fit_constant([0.1] * 3, make_loss("squared")).risk == 0
    assert fit_constant([0.1, 0.2, -0.3], make_loss("squared")).minimizers == [(0, 0)]


def test_balance_counts_weight_and_pull():
    sides = balance(fractions(COMMUTES), F(85), [1, 2, 1, 3, 0])
    assert (sides.below, sides.at, sides.above, sides.pull_below, sides.pull_above) == (2, 3, 2, 37, 10)


def test_p_200_overflows_only_where_the_risk_does():
    loss = make_loss("lp", 200)
    assert loss.risk([0, 1000], 0) == np.inf
    assert loss.risk([35] + [0] * 99, 0) == close(mpmath.mpf(35) ** 200 / 100)
    assert loss.shares([999, 1000], 0)[0] == close(1 / (1 + (1000 / 999) ** 200))
    assert loss.risk_slopes([-1000, 1000], 0) == (0, 0)
    rooted, y = loss.drawable(), [0, 3, 1000]
    assert rooted.risk(y, 0) == close(1000 / 3 ** (1 / 200))
    slope = (rooted.risk(y, 499.001) - rooted.risk(y, 498.999)) / 0.002
    assert (*rooted.risk_slopes(y, 499), rooted.row_gradients(y, 499).mean()) == (close(slope, 1e-6),) * 3


@pytest.mark.parametrize("p", [0.05, 0.5, 0.95])
def test_pruning_below_p_1_finds_what_a_full_search_does(p):
    rng = np.random.default_rng(3)
    y = np.append(rng.normal(size=400), rng.normal(6, 0.3, 300))
    best = y[(np.abs(y - y[:, None]) ** p).sum(axis=1).argmin()]
    assert fit_constant(y, make_loss("lp", p)).minimizers == [(best, best)]


@pytest.mark.parametrize(
    "loss",
    [("cubic",), ("lp", 0), ("lp", 201), ("lp", np.nan), ("huber", -1), ("huber", np.inf), ("pinball", 1), ("lp", "x")],
)
def test_bad_losses_are_refused(loss):
    with pytest.raises(InputError):
        make_loss(*loss)


@pytest.mark.parametrize(
    ("y", "weights"),
    [
        ([], None),
        ([np.nan], None),
        (["a"], None),
        ([[1]], None),
        ([1], [0]),
        ([1, 0], [2, -1]),
        ([1, 0], [1]),
        ([2], [1]),
    ],
)
def test_bad_data_is_refused(y, weights):
    with pytest.raises(InputError):
        fit_constant(y, make_loss("log"), weights)
