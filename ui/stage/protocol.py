"""The conversation with one browser. The other end is ui/stage/web/channel.js."""

import json
import secrets
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ui.stage.parts import encode


class Event(Struct):
    name: Annotated[str, Meta(max_length=100)]
    value: Annotated[tuple[float, ...], Meta(max_length=1000)] = ()
    index: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    text: Annotated[str, Meta(max_length=100_000)] = ""
    held: bool = False  # the pointer is still down


class Request(Struct):
    id: int
    epoch: str
    seen: int  # the version of the last reply that the browser had
    events: Annotated[list[Event], Meta(max_length=60)]


class Line:
    def __init__(self) -> None:
        self.epoch = secrets.token_urlsafe(16)  # a new one tells the browser that the server has restarted
        self.version = self.first_version = self.answered = 0
        self.sent: dict[str, int] = {}

    def forget(self) -> None:
        """The next reply carries the whole scene."""
        self.sent = {}

    def turn_page(self) -> None:
        """Gestures still on their way were meant for the page before, and will be ignored."""
        self.first_version = self.version + 1
        self.forget()

    def receive(self, raw: Any) -> list[Event]:
        """The events of a request not seen before. Streamlit repeats its last request with every run."""
        if not isinstance(raw, dict) or raw.get("epoch") != self.epoch:
            return []
        number = raw.get("id")
        if not isinstance(number, int) or not self.answered < number < 2**53:
            return []
        # Even a malformed request is answered, or the browser would wait for ever.
        self.answered = number
        try:
            # Through JSON, which also refuses text that could not be sent back.
            request = msgspec.json.decode(json.dumps(raw), type=Request)
        except msgspec.DecodeError:
            return []
        return request.events if request.seen >= self.first_version else []

    def reply(self, parts: dict[str, Any], *, glide: bool = False) -> bytes:
        encoded = {key: encode(part) for key, part in parts.items()}
        digests = {key: hash(data) for key, data in encoded.items()}
        reply = {
            "epoch": self.epoch,
            "ack": self.answered,
            "base": self.version if self.sent else None,
            "version": self.version + 1,
            "parts": {key: msgspec.Raw(data) for key, data in encoded.items() if self.sent.get(key) != digests[key]},
            "dropped": [key for key in self.sent if key not in parts],
            "glide": glide,
        }
        self.sent, self.version = digests, self.version + 1
        return encode(reply)
