"""Chooses the view, and adds what all views share."""

from fractions import Fraction
from typing import Any

from core import descend
from core.descent import Descent
from core.objectives import Objective
from ui import text
from ui.scenes import loss_choice
from ui.scenes.descent import convexity, grounds, path, working
from ui.scenes.report import Report, Steps
from ui.scenes.scene import Scene, guessing, setting
from ui.scenes.windows import nice
from ui.state import DescentState, change
from ui.workspace import remembered

VIEWS = {"path": "Path", "steps": "Steps", "convexity": "Convexity"}

_AT_A_KINK = "At a kink (first at step {}) there is no gradient, so the middle of the one-sided slopes is used."


@remembered
def _descend(objective: Objective, start: tuple[Fraction, ...], rate: Fraction, steps: int) -> Descent:
    return descend(objective, start, rate, steps)


def build(scene: Scene[DescentState]) -> None:
    state = scene.state
    view = scene.views(VIEWS)
    ground = grounds.typed(scene, _descend) if state.objective == "formula" else grounds.risk(scene)
    scene.best = []
    if view == "convexity":
        convexity.draw(scene, ground)
        return

    rate = ground.usual_rate if state.rate is None else state.rate
    walk = _descend(ground.objective, ground.start, rate, state.steps)
    last = len(walk.points) - 1
    at = 0 if state.hidden else last if state.at is None else min(state.at, last)
    stops = {*loss_choice.round_stops(float(ground.usual_rate) / 100, float(ground.usual_rate) * 200)}
    if ground.stable_rate:
        # Close together near the edge of stability, where a small change matters.
        fine = nice(ground.stable_rate / 100)
        stops |= {
            fine * k for k in range(round(0.85 * ground.stable_rate / fine), round(1.1 * ground.stable_rate / fine))
        }
    scene.slider("rate", r"Learning rate $\alpha$", rate, sorted(stops), setting("rate"))

    def scrub(state: DescentState, gesture: Any) -> DescentState:
        return change(state, at=None if gesture.value[0] >= last else float(gesture.value[0]))

    if state.hidden:
        step = scene.variable("at", 0)[0]
    else:
        step = scene.slider("at", "Step", Fraction(at), range(last + 1), scrub, plays=last > 0)[0]
        scene.tool("one-step", "One step", lambda s: change(s, at=(at + 1) % (last + 1)), key="n")
        scene.notes[:0] = [walk.summary, *(_AT_A_KINK.format(step) for step in walk.kinks[:1])]

    name = ground.point_symbol
    scene.readout("start", f"Start ${name}^{{(0)}}$", ground.start, "h", typed=guessing)
    point: Any = walk.by_hand[at - 1].next if 0 < at <= len(walk.by_hand) else walk.points[at]
    scene.readout("iterate", f"${name}^{{({at})}}$", point if len(point) > 1 else point[0], "y")
    scene.readout("value", f"${ground.symbol}({name}^{{({at})}})$", walk.values[at], "y")
    color = "e" if walk.outcome in ("diverged", "undefined") and not state.hidden else "ink"
    scene.readout(
        "outcome",
        f"After {text.count(state.steps if state.hidden else last, 'step')}",
        walk.outcome,
        color,
        secret=True,
    )
    if ground.stable_rate:
        scene.readout("stable-rate", r"Stable for $\alpha$ below", ground.stable_rate, secret=True)
    scene.offer(secret=True, summary=lambda: walk.summary, steps=lambda: last)

    path.draw(scene, ground, walk, step, at, compact=view == "steps")
    if view == "steps" and not state.hidden:
        working.draw(scene, ground, walk, rate, at)
    fitted = ground.line.report() if ground.line else Report(None)
    scene.report = lambda: Report(fitted.fitted, fitted.used, Steps(ground.formula, ground.start, rate, at))
