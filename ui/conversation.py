"""Answering a stage, whether its request came through Streamlit or by the lane."""

from typing import Any
from weakref import WeakValueDictionary

import msgspec

from ui import chrome, events, room
from ui.visitor import Visitor

# A line's epoch is a secret that only its own browser is told.
_visitors: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


def new_visitor() -> Visitor:
    room.welcome()
    visitor = Visitor()
    _visitors[visitor.line.epoch] = visitor
    return visitor


def listen(visitor: Visitor, request: Any) -> None:
    for event in visitor.line.receive(request):
        if visitor.page == visitor.page_shown:
            events.handle(visitor, event)


def needs_a_run(visitor: Visitor) -> bool:
    """Whether Streamlit has something to draw: another page, a dialog, or a control that is out of date."""
    if visitor.page != visitor.page_shown or visitor.sharing:
        return True
    shown = visitor.controls_shown.items()
    return not visitor.drag_start and any(getattr(visitor.state, name) != value for name, value in shown)


def reply(visitor: Visitor) -> bytes:
    glide, visitor.glide = visitor.glide, False
    return visitor.line.reply(chrome.parts(visitor), glide=glide)


def answer(text: str) -> bytes:
    """The reply to a request from the lane. It is empty if the browser should repeat the request to Streamlit."""
    try:
        request = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return b""
    visitor = _visitors.get(str(request.get("epoch")))
    if visitor is None:
        return b""
    with visitor.turn:
        visitor.workspace.enter()
        listen(visitor, request)
        return b"" if needs_a_run(visitor) else reply(visitor)
