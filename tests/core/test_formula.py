import math
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.formula import name_latex, parse_formula, parse_objective
from core.formula.operations import SMOOTH
from core.numbers import fractions

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
x, y = 0.7, 1.9


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5x^4 - x**3", 5 * x**4 - x**3),
        ("2(x − 3)²", 2 * (x - 3) ** 2),
        ("-x^2 + 2^-x + 2^3^2", -(x**2) + 2**-x + 512),
        ("x - y - 1 + x/y/2", x - y - 1 + x / y / 2),
        ("1/2x", x / 2),
        ("xy + 3·x×y ÷ 2", 2.5 * x * y),
        ("|x - y| + 2|x||y| + ||x| - |y||", 2 * (y - x) + 2 * x * y),
        ("e^-x^2 + e⁻ˣ + xe^y", math.exp(-x * x) + math.exp(-x) + x * math.exp(y)),
        ("2e-1x + 2e", 0.2 * x + 2 * math.e),
        (
            "ln x + log(y) + log2(x) + log_10 y + log(x, 3)",
            math.log(x * y) + math.log2(x) + math.log10(y) + math.log(x, 3),
        ),
        ("sin 2x cos y + sin^2 x", math.sin(2 * x) * math.cos(y) + math.sin(x) ** 2),
        ("sin x^2 - sin(x)^2", math.sin(x * x) - math.sin(x) ** 2),
        ("√x + √(x + y) + √2x + π", x**0.5 + (x + y) ** 0.5 + 2**0.5 * x + math.pi),
        (r"\sqrt[3]{x} + cbrt(-y) + (-x)^(2/3)", x ** (1 / 3) - y ** (1 / 3) + x ** (2 / 3)),
        ("max(x, y, 1) - min(x, 0) + sign(-x)", y - 1),
        ("1 if x > 1 else 2 if 0 < x <= 1 and y != 2 else 3", 2),
        ("{x < 0: 1, x = 0 or y ≥ 2: 2, y}", y),
        (r"$\frac{x}{y} + \frac12\left|x\right| \cdot \left(y_i\right)^{2}$", x / y + x * y * y / 2),
        (r"\begin{cases} x, & \text{if } x \ge 1 \\ -y & \text{otherwise} \end{cases}", -y),
        ("L(x, y) = ½𝑥 + yᵢ", x / 2 + y),
        (r"R_{\text{sq}}(x) = [x + 1]y", (x + 1) * y),
        ("1/(1 + e^(2000x))", 0),
        (r"\log_{y}(x) + log_e x + log_0.5 x", math.log(x, y) + math.log(x) - math.log2(x)),
    ],
)
def test_reads_mathematics_as_written(text, expected):
    assert parse_formula(text, ["x", "y"])(x, y) == pytest.approx(expected, rel=1e-13)


def test_column_names():
    columns = ["x1", "departure hour", "departure", "price ($)", "2020", "max", "theta"]
    formula = parse_formula("x_1 x₁ + 2departure hour/departure + max(max, price ($)) - `2020`θ", columns)
    assert formula(3, 8, 4, 5, 2, 1, 7) == 9 + 4 + 5 - 14
    assert parse_formula("`2020` + x_{1}", columns).used == ("x1", "2020")


@pytest.mark.parametrize(
    ("text", "variables"),
    [("t^2", ("t",)), ("w_1 + w₀e", ("w0", "w1")), ("x10 x2", ("x2", "x10")), (r"\theta θ", ("θ",)),
     ("f(x, y) = x^2", ("x", "y")), ("y = exp(x)", ("x",)), ("f(x) = x1 x2", ("x1", "x2"))],
)  # fmt: skip
def test_objective_finds_its_variables(text, variables):
    assert parse_objective(text).variables == variables


@pytest.mark.parametrize("text", ["3 + π", "x + y + z", "t +"])
def test_objective_needs_one_or_two_variables(text):
    with pytest.raises(InputError):
        parse_objective(text)


@pytest.mark.parametrize(
    "text",
    ["", " ", "open('f')", "x.real", "x[0]", "lambda: x", "x +", "x2", "2 3", "x = 3", "sin(x) = 1", "x < 1", "x, x",
     "x if x else 1", "sin", "max(x)", "sin(x, x)", "9^9^9^9", "x^9^9", "1e999", "1e60 * 1e60", "exp(exp(9))", "1/0",
     "(" * 41 + "x" + ")" * 41, "-" * 900 + "x", "x^" * 400 + "x",
     "x+" * 500 + "x", "|x", "(x]", "`x", "x\0", "\ud800"],
    ids=lambda text: ascii(text[:20]),
)  # fmt: skip
def test_refuses(text):
    with pytest.raises(InputError):
        parse_formula(text, ["x"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size + sizee", "“sizee” at character 8, in “size + sizee”. You can use: size."),
        ("2 * (size + 1", "never closed at character 5"),
        ("size + * 2", "“*” is out of place at character 8"),
    ],
)
def test_errors_point_at_the_place(text, message):
    with pytest.raises(InputError) as error:
        parse_formula(text, ["size"])
    assert message in str(error.value)


@pytest.mark.parametrize("text", ["1/x", "1/(1/x)", "ln x", "e^(-1/x)", "x^-1", "(1/x)^0", "max(1, 1/x)", "{x > 0: x}"])
def test_undefined_is_nan(text):
    formula = parse_formula(text, ["x"])
    assert np.isnan(formula([0.0, 1.0])).tolist() == [True, False]
    assert np.isnan(formula(F(0)))
    assert np.isnan(formula.derivative("x")(0.0))


def test_overflow_is_not_undefined():
    assert parse_formula("x^6 - x^5", ["x"])(1e70) == np.inf


def test_broadcasts_even_when_constant():
    assert parse_formula("2", ["x", "y"])(np.zeros((3, 1)), np.zeros(4)).tolist() == [[2] * 4] * 3
    assert np.array_equal(parse_formula("x^2", ["x"])(np.arange(20_000) * 10**6), (np.arange(20_000) * 1e6) ** 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("0.1x + 1/3", F(67, 120)), ("√x", F(3, 2)), ("x^-1.5", F(8, 27)), ("x if x > 0 else ln(-x)", F(9, 4)),
     ("log(x, 1.5) + e^(4x - 9)", F(3)), ("|1 - x| + floor(x)", F(13, 4))],
)  # fmt: skip
def test_fractions_stay_exact(text, expected):
    value = parse_formula(text, ["x"])(F(9, 4)).item()
    assert isinstance(value, F)
    assert value == expected


def test_irrational_or_huge_values_become_floats():
    assert parse_formula("√x", ["x"])(fractions([4, 2])).tolist() == [2.0, math.sqrt(2)]
    assert parse_formula("((x^999)^999)^999", ["x"])(F(2, 3)).dtype == float


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("x + x - (1 - x)", r"x + x - \left(1 - x\right)"),
        ("(-x)^2 * 2 * (1/2)", r"\left(-x\right)^{2} \cdot 2 \cdot \frac{1}{2}"),
        ("max(x, 0.50, √x)", r"\max\left(x, 0.50, \sqrt{x}\right)"),
    ],
)
def test_latex_is_as_typed(text, latex):
    assert parse_formula(text, ["x"]).latex == latex


def test_latex_brackets_what_is_put_in():
    formula = parse_formula("y - h + 2h^2", ["y", "h"])
    assert formula.latex_with({"y": "y_i", "h": "-3"}) == r"y_i - \left(-3\right) + 2 \left(-3\right)^{2}"
    assert formula.latex_with({"h": "3"}) == r"y - 3 + 2 \cdot 3^{2}"


def test_names_stay_text():
    assert name_latex(r"a}\b$_") == r'\text{a{\char"7D}{\char"5C}b{\char"24}\_}'


def test_derivative_reads_as_by_hand():
    assert parse_objective("5t^4 - t^3 - 5t^2 + 2t - 9").derivative("t").latex == "20 t^{3} - 3 t^{2} - 10 t + 2"


@pytest.mark.parametrize("name", SMOOTH)
def test_each_function_and_its_derivative(name):
    at, formula = 1.4 if name == "acosh" else 0.4, parse_formula(f"{name}(x)", ["x"])
    others = {"ln": math.log(at), "sec": 1 / math.cos(at), "csc": 1 / math.sin(at), "cot": 1 / math.tan(at)}
    assert formula(at) == pytest.approx(others.get(name) or getattr(math, name)(at))
    assert formula.derivative("x")(at) == pytest.approx((formula(at + 1e-6) - formula(at - 1e-6)) / 2e-6)


@pytest.mark.parametrize(
    ("text", "left", "right"),
    [("|x|", -1, 1), ("max(x, 3x, 0)", 0, 3), ("min(x, 0)", 1, 0), ("|max(x, 0)|", 0, 1), ("x if x > 0 else 0", 0, 1),
     ("x|x|", 0, 0), ("max(x, 0) + min(x, 0)", 1, 1), ("sqrt(max(0, x - 1))", 0, 0), ("{x = 0: 0, 2x}", 2, 2)],
)  # fmt: skip
def test_kinks(text, left, right):
    formula = parse_formula(text, ["x"])
    assert formula.slopes("x", 0.0) == (left, right)
    assert formula.derivative("x")(F(0)) == F(left + right, 2)
    assert formula.at_kink([0.0]) == (left != right)


SHAPES = ["({}+{})", "({}-{})", "({})({})", "{}*{}", "{}/({})", "({})^2-{}", "({})^({})", "-({})+{}", "sin({})*{}",
          "e^({})+{}", "ln({})-{}", "√({})/{}", "abs({})+{}", "max({},{})", "min({},{})", "log({},{})", "cbrt({})*{}",
          "({} if x<y else {})", "{{0<x<1:{},{}}}", "atan({})-{}", "({})^-3*{}"]  # fmt: skip


def random_formula(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["x", "y", "x", "y", "2", "0.3", "π"])
    return rng.choice(SHAPES).format(random_formula(rng, depth - 1), random_formula(rng, depth - 1))


def random_formulas(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        try:
            yield parse_formula(str(random_formula(rng, 3)), ["x", "y"]), *rng.uniform(-2, 2, (2, 20))
        except InputError:
            continue


def test_derivatives_match_finite_differences():
    compared = 0
    for formula, xs, ys in random_formulas(200):
        with np.errstate(all="ignore"):
            coarse, fine = ((formula(xs + h, ys) - formula(xs - h, ys)) / (2 * h) for h in (1e-5, 1e-6))
            trusted = (np.abs(coarse - fine) < 1e-7 * (1 + np.abs(fine))) & (np.abs(formula(xs, ys)) < 1e3)
        slopes = formula.derivative("x")(xs, ys)
        trusted &= ~np.isnan(slopes)
        assert slopes[trusted] == pytest.approx(fine[trusted], rel=1e-5, abs=1e-5), formula.text
        compared += trusted.sum()
    assert compared > 1500


def test_what_is_shown_is_what_is_computed():
    for formula, xs, ys in random_formulas(150):
        for shown in (formula, formula.derivative("y")):
            if len(shown.latex) <= 1000 and "ln{\\left(-" not in shown.latex:
                values = shown(xs, ys)
                usable = np.abs(values) < 1e6
                if usable.any():
                    again = parse_formula(shown.latex, ["x", "y"])(xs, ys)
                    assert again[usable] == pytest.approx(values[usable], rel=1e-6, abs=1e-6), formula.text


PARTS = [*"xye()[]{}|+-*/^,:<=²⁻√½`_ .09", "sin", "log", "max", " if ", " else ", "and", "1e99", r"\frac", r"\sqrt["]


@seeded
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(PARTS), max_size=8).map("".join)))
def test_any_text_gives_a_formula_or_an_input_error(text):
    for parse in (parse_objective, lambda text: parse_formula(text, ["x", "y"])):
        try:
            formula = parse(text)
        except InputError:
            continue
        point = [F(1, 2)] * len(formula.variables)
        assert formula.gradient(point).shape == (len(point),)
        assert formula.latex


@pytest.mark.parametrize("text", ["x" * 1000, "max(" + "x," * 490 + "x)", "x^" * 39 + "x", "(x+1)^999" * 110])
def test_the_largest_formulas_stay_small(text):
    formula = parse_formula(text, ["x"])
    assert formula.cost < 10_000
    assert len(formula.derivative("x").latex) <= 40_000
    assert formula.gradient([F(1, 3)]).shape == (1,)


def test_heavy_libraries_wait_until_a_formula_is_used():
    code = "import sys, core.descent, core.custom_loss; print({'sympy', 'lark', 'scipy'} & set(sys.modules))"
    result = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.stdout.strip() == "set()"
