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
    id: Annotated[str, Meta(max_length=100)]
    epoch: str
    events: Annotated[list[Event], Meta(max_length=60)]


class Line:
    def __init__(self) -> None:
        self.epoch = secrets.token_hex(4)  # tells the browser when the server has restarted
        self.version = 0
        self.answered = ""
        self.sent: dict[str, int] = {}

    def forget(self) -> None:
        """The next reply carries the whole scene."""
        self.sent = {}

    def receive(self, raw: Any) -> list[Event]:
        """The events of a request not seen before. Streamlit repeats the last request with every run."""
        if not isinstance(raw, dict) or raw.get("epoch") != self.epoch:
            return []
        # Even a malformed request is answered, or the browser would wait for ever.
        name = str(raw.get("id"))[:100].encode("ascii", "replace").decode()
        if name == self.answered:
            return []
        self.answered = name
        try:
            # Through JSON, which also refuses text that could not be sent back.
            return msgspec.json.decode(json.dumps(raw), type=Request).events
        except msgspec.DecodeError:
            return []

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
