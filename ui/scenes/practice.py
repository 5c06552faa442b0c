"""Practice: a problem is one of the other pages with its answer hidden, and only the guess left to move."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import make_loss
from core.formula import parse_objective
from core.practice import FitProblem, StepProblem, constant_problem, descent_problem, line_problem, projection_problem
from ui import text
from ui.scenes.algebra.matrices import matrix
from ui.scenes.axes import Window
from ui.scenes.blocks import Block, Matrices, heading, math, say
from ui.scenes.descent import build as descent
from ui.scenes.figure import Gesture
from ui.scenes.losses import build as losses
from ui.scenes.losses.problem import best_constant, sample_of
from ui.scenes.projection import build as projection
from ui.scenes.regression import build as regression
from ui.scenes.scene import Scene, switching
from ui.state import DescentState, LossesState, PracticeState, ProjectionState, RegressionState, State, change
from ui.workspace import remembered

VIEWS = {
    "minimizer": "Minimizer",
    "line": "Fit by eye",
    "projection": "Project",
    "equations": "Equations",
    "descent": "Descend",
}
_VERDICTS = {"right": "Right", "close": "Close, but not exact", "wrong": "Not yet"}
_UNANSWERED = {"guess": (), "hidden": True, "checked": False, "cameras": ()}
_GUESS_HANDLES = ("h", "h-on-curve", "lift", "tilt", "tilt-left", "guess")


@dataclass(frozen=True)
class _Setup:
    problem: FitProblem | StepProblem
    question: str
    symbol: str
    page: State
    build: Callable[[Scene[Any]], None]
    worked: dict[str, Any]  # the settings that show the solution


def fresh_problem(state: PracticeState, **settings: Any) -> PracticeState:
    return change(state, **settings, **_UNANSWERED)


@remembered
def _setup(kind: str, seed: int) -> _Setup:
    if kind == "descent":
        step = descent_problem(seed)
        words = (
            f"Take one step of gradient descent on $f(t) = {parse_objective(step.formula).latex}$ from $t "
            f"= {step.start}$, at learning rate ${text.latex(step.rate)}$."
        )
        page: State = DescentState(formula=step.formula, guess=(step.start,), rate=step.rate, steps=1)
        return _Setup(step, words, "t^{(1)}", page, descent.build, {"view": "steps"})
    if kind == "minimizer":
        fit = constant_problem(seed)
        words = (
            f"Which constant $h$ has the least risk under {fit.loss.title.lower()} loss, "
            f"on {', '.join(map(str, fit.y))}?"
        )
        return _Setup(
            fit,
            words,
            "h",
            change(LossesState(), data="typed", typed=[("y", list(fit.y))], loss=fit.loss.name),
            losses.build,
            {"view": "terms"},
        )
    if kind == "projection":
        fit = projection_problem(seed)
        columns = " and ".join(f"${text.vector(column)}$" for column in fit.design.T)
        words = f"Project $y = {text.vector(fit.y)}$ onto the span of {columns}. Which $w$ makes $Xw$ the projection?"
        page = change(ProjectionState(), vectors=fit.design.T.tolist(), target=list(fit.y))
        return _Setup(fit, words, "w", page, projection.build, {"view": "equations", "derivation": "elimination"})
    fit = line_problem(seed, 6 if kind == "line" else 3)
    data = {"data": "typed", "typed": [("y", list(fit.y)), ("x", list(fit.design[:, 1]))]}
    if kind == "line":
        words = (
            "Drag the line until its mean squared error is as low as you can make it. Within 2% of the least counts."
        )
        return _Setup(fit, words, "w", change(RegressionState(), **data), regression.build, {"view": "formulas"})
    words = (
        f"Fit a line to {', '.join(f'$({x}, {y})$' for x, y in zip(fit.design[:, 1], fit.y, strict=True))} "
        "by solving the normal equations."
    )
    return _Setup(
        fit,
        words,
        "w",
        change(ProjectionState(), **data, source="data"),
        projection.build,
        {"view": "equations", "derivation": "elimination"},
    )


def build(scene: Scene[PracticeState]) -> None:
    state = scene.state
    kind = scene.views(VIEWS)
    for name in VIEWS:
        scene.actions[f"view-{name}"] = switching(view=name, **_UNANSWERED)
    setup = _setup(kind, state.seed)
    problem = setup.problem
    size = problem.design.shape[1] if isinstance(problem, FitProblem) else 1
    untouched: tuple[Any, ...] = (problem.start,) if isinstance(problem, StepProblem) else (0,) * size
    if kind == "line" and isinstance(problem, FitProblem):
        untouched = (problem.y.min(), 0)  # in view, and no hint

    def answer_of(state: PracticeState) -> tuple[Any, ...]:
        return state.guess if len(state.guess) == size else untouched

    def page_of(state: PracticeState) -> State:
        shown = change(setup.page, hidden=state.hidden, unfolded=100, **({} if state.hidden else setup.worked))
        if isinstance(problem, StepProblem):
            return shown
        return change(shown, guess=answer_of(state))

    inner = Scene(page_of(state), page_of(scene.settled))
    if isinstance(problem, StepProblem) and state.hidden:
        inner.settled = change(inner.settled, steps=40)  # a window that ends at the answer would give it away
    setup.build(inner)
    _borrow(scene, inner)
    answer = answer_of(state)
    if isinstance(problem, StepProblem):
        _add_step_handle(scene, answer)
    scene.actions |= {name: _answered for figure in scene.figures for name in figure.handles}

    scene.prompt = {
        "question": f"Problem {state.seed}",
        "text": setup.question,
        "task": "Drag your answer or type it, with fractions if you like.",
    }
    scene.readout("answer", f"Your ${setup.symbol}$", answer, "h", typed=_answered)
    if kind == "line":
        scene.readouts += [readout for readout in inner.readouts if readout.name == "risk"]
    if state.checked:
        verdict = problem.judge(answer)
        verdict = "right" if verdict == "close" and kind == "line" else verdict
        scene.readout("verdict", "Verdict", _VERDICTS[verdict], "best" if verdict == "right" else "e")
    if not state.hidden:
        scene.readouts += [readout for readout in inner.readouts if readout.name in ("best", "best-risk", "iterate")]
        scene.panel = [heading("The worked solution"), *_reasoning(setup), *inner.panel]
    elif kind == "equations" and isinstance(problem, FitProblem):
        scene.add(
            Matrices([matrix("design", "X", problem.design, "x"), matrix("y", "y", problem.y, "y")]),
            math(r"X^\top X w = X^\top y"),
        )

    def check(state: PracticeState) -> PracticeState:
        solved = problem.judge(answer) in (("right", "close") if kind == "line" else ("right",))
        return change(state, checked=True, hidden=state.hidden and not solved)

    scene.tool("check", "Check my answer", check, key="c")
    scene.tool(
        "solution", "Show the solution", lambda state: change(state, hidden=False), key="h", enabled=state.hidden
    )
    scene.tool(
        "another", "Another problem", lambda state: fresh_problem(state, seed=(state.seed + 1) % 1_000_000), key="n"
    )


def _answered(state: PracticeState, gesture: Gesture) -> PracticeState:
    return change(state, guess=gesture.value, checked=False)


def _borrow(scene: Scene[PracticeState], inner: Scene[Any]) -> None:
    """Takes over a page's first figure, with the data held still."""
    scene.variables, scene.grids, scene.share = inner.variables, inner.grids, max(inner.share, 45)
    scene.figures = inner.figures[:1]
    for figure in scene.figures:
        figure.handles = {name: handle for name, handle in figure.handles.items() if name in _GUESS_HANDLES}
        figure.adds = ""


def _add_step_handle(scene: Scene[PracticeState], answer: tuple[Any, ...]) -> None:
    figure = scene.figures[0]
    t = scene.variable("answer", answer)[0]
    up = Window(*figure.axes.layout["yaxis"]["range"])
    figure.mark(
        "answer",
        "segments",
        (t, up.low),
        "h",
        to=(t, up.high),
        dashed=True,
        label="your answer",
        anchor=(t, up.at(0.06)),
    )
    figure.handle("answer", "Your answer", [t], [[0.05]], (t, up.at(0.06)), _answered, stride=1)


def _reasoning(setup: _Setup) -> list[Block]:
    if not isinstance(setup.page, LossesState):
        return []
    loss = make_loss(setup.page.loss)
    sample = sample_of(setup.page)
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
