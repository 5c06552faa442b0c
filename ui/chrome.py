"""What every page has around its scene: undo, reset, reveal, pin, presenting and a lesson's words and steps."""

from collections.abc import Callable
from typing import Any

from core import InputError
from ui import lessons, links
from ui.scenes.blocks import Tex
from ui.scenes.figure import Gesture
from ui.scenes.scene import Button, Scene
from ui.stage.parts import Chrome, split
from ui.stage.protocol import Event
from ui.state import MOST_PINS, DescentState, State, as_fraction, change, reset
from ui.visitor import Visitor


def in_view(state: State, control: str) -> bool:
    """A lesson's step shows only the controls that it names, until the rest are asked for."""
    return not state.lesson or state.all_controls or control in lessons.step(state.lesson, state.step).controls


def parts(visitor: Visitor) -> dict[str, Any]:
    state, scene = visitor.state, visitor.scene
    chrome = Chrome(None if visitor.drag_start else visitor.address(), visitor.message, _buttons(visitor))
    if len(chrome.address or "") > links.LONGEST:
        chrome.address = "unsaved=1&v=1"
        chrome.message += (
            " This view is too large for the address bar, so a reload would lose it. Share saves it as a file."
        )
    chrome.controls = state.all_controls
    if scene.prompt:
        chrome.lesson = {name: Tex(words) for name, words in scene.prompt.items()}
    if state.lesson:
        lesson, step = lessons.find(state.lesson), lessons.step(state.lesson, state.step)

        def fact(name: str) -> str:
            return scene.fact(name) if name in scene.facts else "(not in this view)"

        words = {"question": lesson.question, "text": step.text, "task": step.task}
        chrome.lesson = {name: Tex(lessons.filled(prose, fact)) for name, prose in words.items()}
        chrome.controls |= bool(step.controls)
        last = state.step == len(lesson.steps)
        chrome.steps = [
            Button("back", "Back", "←"),
            Button("place", f"Step {state.step} of {len(lesson.steps)}", enabled=False),
            Button("next", "Next lesson" if last else "Next", "→"),
            Button("all-controls", "All controls", "a", pressed=state.all_controls),
            Button("leave", "Leave lesson"),
        ]
    result = split(scene, chrome)
    if not in_view(state, "view"):
        result["buttons"]["tabs"] = []
    result["buttons"]["tools"] = [
        tool
        for tool in scene.tools
        if tool.name.split("-")[0] not in lessons.TOOLS or in_view(state, tool.name.split("-")[0])
    ]
    return result


def _buttons(visitor: Visitor) -> list[Button]:
    state, scene = visitor.state, visitor.scene
    buttons = []
    if scene.best is not None:
        buttons.append(Button("reveal", "Reveal" if state.hidden else "Hide answer", "h"))
        if len(scene.best) and not state.hidden:
            buttons.append(Button("best", "Go to best", "b"))
    if scene.can_pin and in_view(state, "pin"):
        buttons.append(Button("pin", "Pin", "p"))
    if state.present and not state.lesson:
        buttons.append(Button("all-controls", "Controls", "a", pressed=state.all_controls))
    if state.pins:
        buttons.append(Button("unpin", "Unpin"))
    return [
        *buttons,
        Button("undo", "Undo", "u", enabled=bool(visitor.history[visitor.page])),
        Button("reset", "Reset", "r"),
        Button("share", "Share", "q"),
        Button("present", "Stop presenting" if state.present else "Present", "f"),
    ]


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
