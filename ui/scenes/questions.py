"""Each kind of practice problem: its words, and the page that draws it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import make_loss
from core.formula import parse_objective
from core.practice import FitProblem, StepProblem, constant_problem, descent_problem, line_problem, projection_problem
from ui import text
from ui.scenes.blocks import Block, say
from ui.scenes.descent import build as descent
from ui.scenes.losses import build as losses
from ui.scenes.losses.problem import best_constant, sample_of
from ui.scenes.projection import build as projection
from ui.scenes.regression import build as regression
from ui.scenes.scene import Scene
from ui.state import DescentState, LossesState, ProjectionState, RegressionState, State, change
from ui.workspace import remembered

_BY_ELIMINATION = {"view": "equations", "derivation": "elimination"}


@dataclass(frozen=True)
class Question:
    problem: FitProblem | StepProblem
    words: str
    symbol: str
    page: State
    build: Callable[[Scene[Any]], None]
    worked: dict[str, Any]  # the settings that show the solution


def _minimizer(seed: int) -> Question:
    fit = constant_problem(seed)
    values = ", ".join(map(str, fit.y))
    words = f"Which constant $h$ has the least risk under {fit.loss.title.lower()} loss, on {values}?"
    page = change(LossesState(), data="typed", typed=[("y", list(fit.y))], loss=fit.loss.name)
    return Question(fit, words, "h", page, losses.build, {"view": "terms"})


def _points(fit: FitProblem) -> dict[str, Any]:
    return {"data": "typed", "typed": [("y", list(fit.y)), ("x", list(fit.design[:, 1]))]}


def _line(seed: int) -> Question:
    fit = line_problem(seed, 6)
    words = "Drag the line until its mean squared error is as low as you can make it. Within 2% of the least counts."
    return Question(fit, words, "w", change(RegressionState(), **_points(fit)), regression.build, {"view": "formulas"})


def _projection(seed: int) -> Question:
    fit = projection_problem(seed)
    columns = " and ".join(f"${text.vector(column)}$" for column in fit.design.T)
    words = f"Project $y = {text.vector(fit.y)}$ onto the span of {columns}. Which $w$ makes $Xw$ the projection?"
    page = change(ProjectionState(), vectors=fit.design.T.tolist(), target=list(fit.y))
    return Question(fit, words, "w", page, projection.build, _BY_ELIMINATION)


def _equations(seed: int) -> Question:
    fit = line_problem(seed, 3)
    points = ", ".join(f"$({x}, {y})$" for x, y in zip(fit.design[:, 1], fit.y, strict=True))
    words = f"Fit a line to {points} by solving the normal equations."
    page = change(ProjectionState(), **_points(fit), source="data")
    return Question(fit, words, "w", page, projection.build, _BY_ELIMINATION)


def _descent(seed: int) -> Question:
    step = descent_problem(seed)
    words = (
        f"Take one step of gradient descent on $f(t) = {parse_objective(step.formula).latex}$ "
        f"from $t = {step.start}$, at learning rate ${text.latex(step.rate)}$."
    )
    page = DescentState(formula=step.formula, guess=(step.start,), rate=step.rate, steps=1)
    return Question(step, words, "t^{(1)}", page, descent.build, {"view": "steps"})


_KINDS = {
    "minimizer": _minimizer,
    "line": _line,
    "projection": _projection,
    "equations": _equations,
    "descent": _descent,
}


@remembered
def question_of(kind: str, seed: int) -> Question:
    return _KINDS[kind](seed)


def reasoning(question: Question) -> list[Block]:
    """Words that open the worked solution, where the page has none of its own."""
    if not isinstance(question.page, LossesState):
        return []
    loss = make_loss(question.page.loss)
    sample = sample_of(question.page)
    ordered = ", ".join(map(str, np.sort(sample.y)))
    how = {
        "squared": f"their sum {sample.y.sum()}, divided by {len(sample.y)}",
        "absolute": "the middle one, or anything between the middle two",
        "infinity": "halfway between the smallest and the largest",
        "zero_one": "any value that occurs most often",
    }
    best = best_constant(sample, loss).words
    return [
        say(
            f"{loss.title} loss is minimized by the {loss.minimizer_name}. In order the data are {ordered}, "
            f"and the {loss.minimizer_name} is {how[loss.name]}: {best}. At your $h$:"
        )
    ]
