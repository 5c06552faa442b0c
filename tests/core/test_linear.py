from contextlib import suppress
from fractions import Fraction as F
from itertools import combinations, product

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog

from core.errors import InputError
from core.linear import fit_linear, gradient_terms, optimal_corners
from core.losses import make_loss
from core.numbers import floats, fractions, is_exact

PIECEWISE = [("absolute", None), ("pinball", 0.25), ("pinball", 0.8), ("infinity", None), ("huber", 0.5), ("huber", 2)]
POWERS = [1.01, 1.1, 1.5, 1.9, 2.5, 3, 10, 30, 200]
CONVEX = [*PIECEWISE, ("squared", None), ("lp", 1), ("lp", 1.5), ("lp", 2), ("lp", 3), ("lp", 200)]


def line(x):
    return np.column_stack([np.ones(len(x), dtype=int), x])


def tied_data(seed, most_rows=7):
    """Small whole numbers, so that ties, collinear points and flat minima are common."""
    rng = np.random.default_rng(seed)
    d = (2, 1, 2, 3)[seed % 4]
    while True:
        n, spread = rng.integers(d + 1, most_rows + 1 - d // 3), rng.integers(1, 5)
        design = rng.integers(-spread, spread + 1, (n, d))
        if rng.random() < 0.7:
            design[:, 0] = 1
        if np.linalg.matrix_rank(design) == d:
            return design, rng.integers(-spread, spread + 1, n)


def determinant(rows):
    if not rows:
        return 1
    return sum((-1) ** j * a * determinant([r[:j] + r[j + 1 :] for r in rows[1:]]) for j, a in enumerate(rows[0]))


def vertices(planes):
    """Every point where enough of the planes (normal, level) meet, by Cramer's rule."""
    d = len(planes[0][0])
    for chosen in combinations(planes, d):
        if whole := determinant([normal for normal, _ in chosen]):
            swapped = ([[*normal[:j], level, *normal[j + 1 :]] for normal, level in chosen] for j in range(d))
            yield tuple(F(determinant(rows)) / whole for rows in swapped)


def enumerated_optima(design, y, loss, found):
    """The least risk, and the candidates that reach it, from a list that includes every corner of the optimal set."""
    rows, y, k = design.tolist(), y.tolist(), loss.parameter

    def errors(w):
        return [value - sum(a * b for a, b in zip(row, w, strict=True)) for row, value in zip(rows, y, strict=True)]

    def risk(w):
        if loss.name == "infinity":
            return max(map(abs, errors(w)))
        formula = {
            "absolute": abs,
            "pinball": lambda e: k * e if e >= 0 else (k - 1) * e,
            "huber": lambda e: e * e / 2 if abs(e) <= k else k * (abs(e) - k / 2),
        }[loss.name]
        return sum(map(formula, errors(w))) / len(y)

    if loss.name == "infinity":
        planes = [([*row, sign], value) for (row, value), sign in product(zip(rows, y, strict=True), (1, -1))]
        candidates = {point[:-1] for point in vertices(planes) if point[-1] == risk(point[:-1])}
    elif loss.name == "huber":
        # A zero gradient proves `found` optimal. Other optima share its small errors, and have corners at ±delta.
        pulls = [max(-k, min(k, e)) for e in errors(found)]
        assert not (np.array(pulls) @ design).any()
        candidates = set(vertices([(row, value - pull) for row, value, pull in zip(rows, y, pulls, strict=True)]))
    else:
        candidates = set(vertices(list(zip(rows, y, strict=True))))
    risks = {w: risk(w) for w in candidates}
    least = min(risks.values())
    return least, sorted(w for w in risks if risks[w] == least)


def check_piecewise(name, parameter, seed):
    design, y = tied_data(seed)
    d, loss = design.shape[1], make_loss(name, parameter)
    fit = fit_linear(fractions(design), fractions(y), loss)
    risk, optima = enumerated_optima(design, y, loss, fit.weights)
    assert is_exact(fit.weights, fit.risk)
    assert (fit.risk, fit.unique) == (risk, len(optima) == 1)
    assert loss.risk(fractions(y), design @ fit.weights) == risk
    if d <= 2:
        corners = optimal_corners(fractions(design), fractions(y), loss, fit)
        assert np.array(sorted(corners.round(9).tolist())) == pytest.approx(floats(optima), abs=1e-8)
        if len(corners) > 2:
            edges = np.roll(corners, -1, axis=0) - corners
            assert (edges[:, 0] * np.roll(edges[:, 1], -1) != edges[:, 1] * np.roll(edges[:, 0], -1)).all()
            assert len({np.linalg.det([edges[i - 1], edges[i]]) > 0 for i in range(len(edges))}) == 1

    has_ones = (design[:, 0] == 1).all()
    for x_scale, x_shift, y_scale, y_shift in [
        (1, 0, 1, 0),
        (0.1, 20, 0.1, 68),
        (1e-12, 0, 1e-12, 0),
        (1, 1e9, 1, 1e12),
    ]:
        moved = floats(design) * x_scale
        if has_ones:
            moved[:, 0], moved[:, 1:] = 1, moved[:, 1:] + x_shift
        scaled = make_loss(name, loss.parameter * F(str(y_scale))) if name == "huber" else loss
        values = y * y_scale + y_shift * has_ones
        other = fit_linear(moved, values, scaled)
        unit = y_scale ** (2 if name == "huber" else 1)
        assert other.risk / unit == pytest.approx(float(risk), abs=1e-10)
        assert other.unique == fit.unique
        if fit.unique:
            assert other.weights[1:] * x_scale / y_scale == pytest.approx(floats(fit.weights[1:]), abs=1e-9)
        elif d <= 2:
            assert len(optimal_corners(moved, values, scaled, other)) == len(optima)


@pytest.mark.parametrize(("name", "parameter"), PIECEWISE)
def test_piecewise_losses_match_enumeration(name, parameter):
    for seed in [*range(30), 79, 332]:  # the last two have ties that rounding breaks
        check_piecewise(name, parameter, seed)


def random_data(seed, most_rows=150):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(12, most_rows), rng.choice([1, 2, 2, 3, 6])
    design = rng.normal(size=(n, d))
    design[:, 0] = 1 if rng.random() < 0.8 else design[:, 0]
    y = design @ rng.normal(size=d) + rng.standard_t(rng.choice([1, 5]), n)
    digits = rng.choice([0, 1, 12])
    return design.round(digits), y.round(digits)


def check_against_highs(seed):
    design, y = random_data(seed)
    (n, d), tau = design.shape, (0.5, 0.05, 0.7)[seed % 3]
    free = [(None, None)] * d
    cost = np.concatenate([np.zeros(d), np.full(n, tau), np.full(n, 1 - tau)]) / n
    primal = linprog(cost, A_eq=np.hstack([design, np.eye(n), -np.eye(n)]), b_eq=y, bounds=free + [(0, None)] * 2 * n)
    assert fit_linear(design, y, make_loss("pinball", tau)).risk == pytest.approx(primal.fun, rel=1e-9)
    walls = np.block([[design, -np.ones((n, 1))], [-design, -np.ones((n, 1))]])
    primal = linprog(np.eye(d + 1)[d], A_ub=walls, b_ub=np.append(y, -y), bounds=[*free, (0, None)])
    assert fit_linear(design, y, make_loss("infinity")).risk == pytest.approx(primal.fun, rel=1e-9)


def test_linear_programs_match_highs():
    for seed in range(40):
        check_against_highs(seed)


def check_huber_gradient(seed):
    design, y = random_data(seed)
    for delta in (1e-6, 0.01, 0.5, 3, 1e9):
        errors = y - design @ fit_linear(design, y, make_loss("huber", delta)).weights
        assert np.clip(errors, -delta, delta) @ design == pytest.approx(0, abs=1e-12 * len(y) * np.abs(y).max())


def test_huber_gradient_vanishes():
    for seed in range(30):
        check_huber_gradient(seed)


def test_squared_and_median_regression_match_statsmodels():
    data = sm.datasets.stackloss.load()
    design, y = sm.add_constant(data.exog.to_numpy()), data.endog.to_numpy()
    assert fit_linear(design, y, make_loss("squared")).weights == pytest.approx(sm.OLS(y, design).fit().params)
    median = sm.QuantReg(y, design).fit(0.5, p_tol=1e-10).params
    assert fit_linear(design, y, make_loss("absolute")).weights == pytest.approx(median, rel=1e-4)


def precise_power_fit(design, y, p, start):
    """Damped Newton's method with so many digits that no term is lost, on a loss smoothed at 1e-13."""
    with mpmath.workdps(60 + int(3 * p)):
        lift = np.frompyfunc(mpmath.mpf, 1, 1)
        design, y, w, p = lift(floats(design)), lift(floats(y)), lift(start), mpmath.mpf(p)
        smoothing = mpmath.mpf(1e-26)

        def risk(w):
            return np.sum(((y - design @ w) ** 2 + smoothing) ** (p / 2))

        for _ in range(300):
            e = y - design @ w
            stiffness = (e * e + smoothing) ** (p / 2 - 1)
            hessian = design.T * (stiffness * (1 + (p - 2) * e * e / (e * e + smoothing))) @ design
            hessian += np.eye(len(w)) * max(stiffness) * mpmath.mpf(10) ** (30 - mpmath.mp.dps)
            step = mpmath.lu_solve(mpmath.matrix(hessian.tolist()), mpmath.matrix((stiffness * e @ design).tolist()))
            step = np.array(list(step))
            if max(abs(step)) < 1e-18 or (p > 2 and max(abs(step)) < 1e-13):
                break
            before = risk(w)
            while risk(w + step) > before:
                step = step / 2
            w = w + step
        return floats(w)


def check_power(p, design, y):
    fit = fit_linear(design, y, make_loss("lp", p))
    assert fit.unique
    assert fit.weights == pytest.approx(precise_power_fit(design, y, p, fit.weights), rel=1e-8, abs=1e-9)


@pytest.mark.parametrize("p", POWERS)
def test_powers_match_mpmath(p):
    check_power(p, *tied_data(160, 10))
    for seed in [*range(5), 30]:
        check_power(p, *tied_data(seed))
        check_power(p, *random_data(seed, 25))


@pytest.mark.parametrize("p", POWERS)
def test_a_lone_x_is_fitted_exactly_however_small_its_share_of_the_risk(p):
    weights = fit_linear(line([8, 8, 8, 8, 19]), [5, 6, 6.5, 9, 12.5], make_loss("lp", p)).weights
    assert weights @ [1, 19] == pytest.approx(12.5, abs=1e-9)


@pytest.mark.parametrize(("name", "parameter"), CONVEX)
class TestEveryConvexLoss:
    def test_offsets_change_only_the_intercept(self, name, parameter):
        x, y, loss = np.array([0, 1, 2, 4, 7, 8.0]), np.array([1, 3, 2, 7, 8, 13.0]), make_loss(name, parameter)
        near, far = fit_linear(line(x), y, loss), fit_linear(line(x + 1e12), y - 1e13, loss)
        assert (far.weights[1], far.risk) == pytest.approx((near.weights[1], near.risk), rel=1e-9)

    def test_nearly_dependent_columns_fit_as_their_span_does(self, name, parameter):
        x, y, loss = np.array([0, 1, 2, 4, 7, 8.0]), np.array([1, 3, 2, 7, 8, 13.0]), make_loss(name, parameter)
        plain, skewed = fit_linear(line(x), y, loss), fit_linear(np.column_stack([1e9 + x, 1e9 - x]), y, loss)
        assert (skewed.risk, skewed.unique) == (pytest.approx(plain.risk, rel=1e-9), plain.unique)

    @pytest.mark.parametrize("kind", [floats, fractions])
    def test_dependent_wide_and_zero_designs(self, name, parameter, kind):
        x, y, loss = np.array([0, 1, 2, 5]), kind([1, 3, 2, 7]), make_loss(name, parameter)
        design = kind(np.column_stack([line(x), 2 * x - 3]))
        fit = fit_linear(design, y, loss)
        assert not fit.unique
        assert float(fit.risk) == pytest.approx(float(fit_linear(design[:, :2], y, loss).risk))
        assert float(fit.risk) == pytest.approx(float(loss.risk(y, design @ fit.weights)))
        wide = fit_linear(design[:2], y[:2], loss)
        assert (wide.risk, wide.unique) == (0, False)
        zero = fit_linear(design * 0, y, loss)
        assert (zero.risk, zero.unique) == (loss.risk(y, 0), False)

    def test_a_perfect_fit_has_no_risk(self, name, parameter):
        x = np.arange(9) * 0.1
        fit = fit_linear(line(x), 0.3 + 0.7 * x, make_loss(name, parameter))
        assert (fit.risk, fit.unique) == (0, True)

    def test_gradient_terms_match_finite_differences(self, name, parameter):
        design, y, w = line([0, 1, 3, 4.5]), np.array([1, 2.2, 2, 3.2]), np.array([1.1, 0.61])
        loss = make_loss(name, parameter)
        changes = [loss.risk(y, design @ (w + h)) - loss.risk(y, design @ (w - h)) for h in 1e-7 * np.eye(2)]
        want = np.array(changes) / 2e-7
        assert gradient_terms(design, y, loss, w).mean(axis=0) == pytest.approx(want, rel=1e-5)


@pytest.mark.parametrize("p", [2.01, 4, 15])
def test_powers_with_nearly_equal_rows_or_a_far_out_one(p):
    y = np.array([3, -1, 0, 2, 1, 1, 0])
    check_power(p, np.column_stack([[0, 0, -1, 0, 1, -2, 1], 10**9 + np.array([1, -1, 1, 0, 1, -1, 0])]), y)
    design = line([1e7, 0, 1, 2, 1, 0, 3])
    weights = fit_linear(design, y, make_loss("lp", p)).weights
    assert design @ weights == pytest.approx(design @ precise_power_fit(design, y, p, weights), abs=1e-8)


@pytest.mark.parametrize(("name", "parameter"), CONVEX)
def test_wild_scales_are_fitted_or_refused(name, parameter):
    rng, loss, fitted = np.random.default_rng(0), make_loss(name, parameter), 0
    for _ in range(40):
        x, y = rng.choice([0, 1, -3, 1e15, 1e99, 1e-100, 1e-300], (2, 4))
        with suppress(InputError):
            assert np.isfinite(optimal_corners(line(x), y, loss, fit_linear(line(x), y, loss))).all()
            fitted += 1
    assert fitted >= 20


def test_three_points_in_fractions():
    design, y, loss = fractions(line([3, 4, 8])), fractions([7, 3, 2]), make_loss("squared")
    fit = fit_linear(design, y, loss)
    assert (*fit.weights, fit.risk) == (F(111, 14), F(-11, 14), F(25, 14))
    assert gradient_terms(design, y, loss, fit.weights).sum(axis=0).tolist() == [0, 0]


def test_rows_on_the_line_are_at_the_kink_despite_rounding():
    terms = gradient_terms(line([1000.1, 1000.3]), [0.03, 0.09], make_loss("absolute"), [-300, 0.3])
    assert not terms.any()


@pytest.mark.parametrize("name", ["absolute", "infinity", "huber"])
def test_many_tied_rows_fit_as_one_copy_does(name):
    design, y, loss = line([0, 0, 1, 1, 2, 3, 3]), np.array([0, 1, 0, 4, 2, 3, 1]), make_loss(name)
    one, many = fit_linear(design, y, loss), fit_linear(np.tile(design, (3000, 1)), np.tile(y, 3000), loss)
    assert (many.risk, many.unique) == (pytest.approx(one.risk), one.unique)


@pytest.mark.parametrize(
    ("design", "y", "loss"),
    [
        ([[1, 2], [1, 3]], [1], ("absolute",)),
        ([1, 2], [1, 2], ("absolute",)),
        ([[1, np.nan]], [1], ("huber",)),
        ([[1, 2]], [1], ("lp", 0.5)),
        ([[1, 2]], [1], ("zero_one",)),
        ([[1, 2]], [1], ("log",)),
    ],
)
def test_bad_input_is_refused(design, y, loss):
    with pytest.raises(InputError):
        fit_linear(design, y, make_loss(*loss))
