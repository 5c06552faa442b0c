from fractions import Fraction

import numpy as np
import pytest
import sympy

from core.practice import constant_problem, descent_problem, line_problem, projection_problem
from tests.support.scenes import do, sent, shown, visiting


def answered(kind, seed, answer):
    visitor = visiting("practice", view=kind, seed=seed)
    assert "best" not in shown(visitor)
    do(visitor, "type-answer", text=", ".join(map(str, answer)))
    do(visitor, "check")
    return visitor


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["line", "projection", "equations"])
def test_the_least_squares_solution_is_right_and_brings_the_working(kind, seed):
    problem = projection_problem(seed) if kind == "projection" else line_problem(seed, 6 if kind == "line" else 3)
    solution = list(sympy.Matrix(problem.design).solve_least_squares(sympy.Matrix(problem.y)))
    visitor = answered(kind, seed, solution)
    assert shown(visitor)["verdict"] == "Right"
    assert len(visitor.scene.panel) > 1
    wrong = answered(kind, seed, [solution[0] + 2, *solution[1:]])
    assert shown(wrong)["verdict"] == "Not yet"
    assert wrong.state.hidden


@pytest.mark.parametrize("seed", range(30))
def test_every_minimizer_counts_and_nothing_else(seed):
    problem = constant_problem(seed)
    y = problem.y.astype(float)
    candidates = [Fraction(k, 2) for k in range(44)] + [problem.y.mean()]
    risk = {"squared": lambda e: np.mean(e**2), "absolute": np.mean, "infinity": np.max, "zero_one": np.count_nonzero}[
        problem.loss.name
    ]
    risks = np.array([risk(np.abs(y - float(h))) for h in candidates])
    assert [problem.judge([h]) == "right" for h in candidates] == list(risks <= risks.min() + 1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_a_descent_step_is_checked_against_the_derivative(seed):
    problem = descent_problem(seed)
    a, rest = problem.formula.split("t^2")
    slope = 2 * int(a or 1) * problem.start + int(rest.split("t")[0].replace(" ", ""))
    assert shown(answered("descent", seed, [problem.start - problem.rate * slope]))["verdict"] == "Right"
    assert shown(answered("descent", seed, [problem.start + problem.rate * slope]))["verdict"] == "Not yet"


def test_a_problem_number_keeps_its_problem():
    assert sent(visiting("practice", seed=1))["lesson"]["text"]["tex"].endswith("absolute loss, on 9, 10, 12, 6?")
    assert "(1, -1, -2)" in sent(visiting("practice", view="projection", seed=1))["lesson"]["text"]["tex"]
