"""What every page has around its scene: undo, reset, reveal, pin, presenting and a lesson's words and steps."""

from typing import Any

from ui import lessons, links
from ui.scenes.blocks import Tex
from ui.scenes.scene import Button
from ui.stage.parts import Chrome, split
from ui.state import State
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
            Button(
                "next", "Next lesson" if last else "Next", "→", enabled=not (last and lessons.is_last(state.lesson))
            ),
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
