"""What each gesture and button on the stage does to a visitor's state."""

from collections.abc import Callable
from typing import Any

from core import InputError
from ui import lessons, links
from ui.scenes.figure import Gesture
from ui.scenes.scene import Scene
from ui.stage.protocol import Event
from ui.state import MOST_PINS, DescentState, State, as_fraction, change, reset
from ui.visitor import Visitor


def handle(visitor: Visitor, event: Event) -> None:
    """Carries out one thing that the viewer did. Only what the scene offers can be done."""
    scene = visitor.scene
    if event.name == "whole":
        visitor.line.forget()
    elif event.name == "restore":
        visitor.arrive(visitor.page, links.parameters(event.text))
    elif event.name == "undo":
        visitor.undo()
    elif event.name == "share":
        visitor.sharing = True
    elif event.name == "camera":
        others = [camera for camera in visitor.state.cameras if camera[0] != event.text]
        turned = [(event.text, event.value)] if event.value else []
        message = visitor.message
        visitor.attempt(lambda state: change(state, cameras=others + turned), held=visitor.drag_start is not None)
        visitor.message = visitor.message or message
    elif event.name in _COMMON:
        visitor.attempt(lambda state: _COMMON[event.name](state, scene))
        visitor.glide = event.name in ("reveal", "best")
    elif event.name in scene.actions:

        def act(state: State) -> Any:
            gesture = Gesture(tuple(map(as_fraction, event.value)), event.index, event.text)
            return scene.actions[event.name](state, gesture)

        visitor.attempt(act, held=event.held)


def _to_best(state: State, scene: Scene[Any]) -> State:
    return change(state, guess=list(scene.best)) if scene.best is not None and len(scene.best) else state


def _reveal(state: State, scene: Scene[Any]) -> State:
    return _to_best(change(state, hidden=False), scene) if state.hidden else change(state, hidden=True)


def _pin(state: State, _: Scene[Any]) -> State:
    kept = change(state, pins=(), cameras=(), guess=(), lesson="", step=1, present=False, view=type(state)().view)
    return change(state, pins=[*dict.fromkeys([*state.pins, links.query(kept)])][-MOST_PINS:])


def _reset(state: State, _: Scene[Any]) -> State:
    return _as_viewed(lessons.state_at(state.lesson, state.step), state) if state.lesson else reset(state)


def _turn(direction: int) -> Callable[[State, Scene[Any]], State]:
    def turn(state: State, _: Scene[Any]) -> State:
        step = lessons.neighbour(state, direction) if state.lesson else state
        if step is None:
            raise InputError(f"This is the {'last' if direction > 0 else 'first'} step of all.")
        return _as_viewed(step, state)

    return turn


def _as_viewed(state: State, like: State) -> State:
    return change(state, present=like.present, all_controls=like.all_controls)


def _descend(state: State, scene: Scene[Any]) -> State:
    return (
        change(DescentState(present=state.present, hidden=state.hidden), **scene.descent()) if scene.descent else state
    )


_COMMON: dict[str, Callable[[State, Scene[Any]], State]] = {
    "best": _to_best,
    "reveal": _reveal,
    "pin": _pin,
    "unpin": lambda state, _: change(state, pins=()),
    "reset": _reset,
    "present": lambda state, _: change(state, present=not state.present),
    "next": _turn(1),
    "back": _turn(-1),
    "all-controls": lambda state, _: change(state, all_controls=not state.all_controls),
    "leave": lambda state, _: change(state, lesson="", step=1, all_controls=False),
    "descend": _descend,
}
