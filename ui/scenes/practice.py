"""Practice: a problem is one of the other pages with its answer hidden, and only the guess left to move."""

from typing import Any

from core.practice import FitProblem, StepProblem
from ui.scenes.algebra.matrices import matrix
from ui.scenes.blocks import Matrices, heading, math
from ui.scenes.figure import Gesture
from ui.scenes.questions import question_of, reasoning
from ui.scenes.scene import Scene, switching
from ui.scenes.windows import Window
from ui.state import PracticeState, State, change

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


def fresh_problem(state: PracticeState, **settings: Any) -> PracticeState:
    return change(state, **settings, **_UNANSWERED)


def build(scene: Scene[PracticeState]) -> None:
    state = scene.state
    kind = scene.views(VIEWS)
    for name in VIEWS:
        scene.actions[f"view-{name}"] = switching(view=name, **_UNANSWERED)
    question = question_of(kind, state.seed)
    problem = question.problem
    size = problem.design.shape[1] if isinstance(problem, FitProblem) else 1
    untouched: tuple[Any, ...] = (problem.start,) if isinstance(problem, StepProblem) else (0,) * size
    if kind == "line" and isinstance(problem, FitProblem):
        untouched = (problem.y.min(), 0)  # in view, and no hint

    def answer_of(state: PracticeState) -> tuple[Any, ...]:
        return state.guess if len(state.guess) == size else untouched

    def judged() -> str:
        verdict = problem.judge(answer_of(state))
        return "right" if verdict == "close" and kind == "line" else verdict  # by eye, close is all that can be asked

    def page_of(state: PracticeState) -> State:
        shown = change(question.page, hidden=state.hidden, unfolded=100, **({} if state.hidden else question.worked))
        if isinstance(problem, StepProblem):
            return shown
        return change(shown, guess=answer_of(state))

    inner = Scene(page_of(state), page_of(scene.settled))
    if isinstance(problem, StepProblem) and state.hidden:
        inner.settled = change(inner.settled, steps=40)  # a window that ends at the answer would give it away
    question.build(inner)
    _borrow(scene, inner)
    answer = answer_of(state)
    if isinstance(problem, StepProblem):
        _add_step_handle(scene, answer)
    scene.actions |= {name: _answered for figure in scene.figures for name in figure.handles}

    scene.prompt = {
        "question": f"Problem {state.seed}",
        "text": question.words,
        "task": "Drag your answer or type it, with fractions if you like.",
    }
    scene.readout("answer", f"Your ${question.symbol}$", answer, "h", typed=_answered)
    if kind == "line":
        scene.readouts += [readout for readout in inner.readouts if readout.name == "risk"]
    if state.checked:
        verdict = judged()
        scene.readout("verdict", "Verdict", _VERDICTS[verdict], "best" if verdict == "right" else "e")
    if not state.hidden:
        scene.readouts += [readout for readout in inner.readouts if readout.name in ("best", "best-risk", "iterate")]
        scene.panel = [heading("The worked solution"), *reasoning(question), *inner.panel]
    elif kind == "equations" and isinstance(problem, FitProblem):
        given = Matrices([matrix("design", "X", problem.design, "x"), matrix("y", "y", problem.y, "y")])
        scene.add(given, math(r"X^\top X w = X^\top y"))

    def check(state: PracticeState) -> PracticeState:
        return change(state, checked=True, hidden=state.hidden and judged() != "right")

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
    grip, top = (t, up.at(0.06)), (t, up.high)
    figure.mark("answer", "segments", (t, up.low), "h", to=top, dashed=True, label="your answer", anchor=grip)
    figure.handle("answer", "Your answer", [t], [[0.05]], grip, _answered, stride=1)
