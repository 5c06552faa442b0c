"""A visitor with no browser: it speaks on the real websockets, as the browser does."""

import asyncio
import json
from typing import Any

import msgspec
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from ui.stage import lane

PATIENCE = 60  # seconds
_FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
_WIDGETS = ("selectbox", "slider", "text_input", "file_uploader", "bidi_component")


class AppError(Exception):
    """The app showed an exception, or did not answer what was asked."""


class _Reply(msgspec.Struct):
    """Parts are decoded only when read, to leave the processor to the server."""

    epoch: str
    ack: int
    version: int
    base: int | None
    parts: dict[str, msgspec.Raw]
    dropped: list[str]


class Session:
    def __init__(self, url: str, *, lane: bool = True) -> None:
        """Without the `lane`, gestures go as they do on a host that refuses the stage's own websocket."""
        self.url, self.wants_lane, self.lane = url, lane, None
        self.page = self.page_hash = self.query = self.id = ""
        self.widgets: dict[str, tuple[Any, str]] = {}  # by label: the element, and the fragment that holds it
        self.states: dict[str, WidgetState] = {}
        self.cached: dict[str, ForwardMsg] = {}
        self.parts: dict[str, msgspec.Raw] = {}

    async def open(self, address: str) -> "Session":
        """Connects if need be, and goes to a page."""
        if not self.id:
            self.socket = await self._connect("_stcore/stream")
        self.page, _, self.query = address.partition("?")
        self.page_hash, self.widgets, self.states = "", {}, {}
        await self._rerun()
        if self.wants_lane and self.parts and not self.lane:
            self.lane = await self._connect(lane.PATH)
        return self

    async def _connect(self, path: str) -> ClientConnection:
        address = f"ws{self.url.removeprefix('http')}{path}"
        return await connect(address, max_size=None, proxy=None, ping_interval=None, open_timeout=PATIENCE)

    async def close(self) -> None:
        await asyncio.gather(*(socket.close() for socket in (self.socket, self.lane) if socket))

    def part(self, name: str) -> Any:
        return msgspec.json.decode(self.parts[name])

    @property
    def message(self) -> str:
        return str(self.part("frame")["message"])

    async def set(self, label: str, **value: Any) -> None:
        """Changes a widget, and waits for the end of the run that follows."""
        element, fragment = self.widgets[label]
        self.states[element.id] = WidgetState(id=element.id, **value)
        await self._rerun(fragment)

    async def send(self, **event: Any) -> None:
        """Does one thing on the stage."""
        number = self.reply.ack + 1
        request = {"id": number, "epoch": self.reply.epoch, "seen": self.reply.version, "events": [event]}
        if self.lane:
            await self.lane.send(json.dumps(request))
            if reply := await asyncio.wait_for(self.lane.recv(decode=False), PATIENCE):
                self._take(reply)
        if self.reply.ack != number:
            await self.set("bell" if self.lane else "stage", json_value=json.dumps({"request": request}))
        if self.reply.ack != number:
            raise AppError("The stage did not answer.")

    async def upload(self, name: str, data: bytes) -> str:
        """Uploads a file, and returns what was said against it."""
        await self.socket.send(
            BackMsg(file_urls_request={"file_names": [name], "session_id": self.id}).SerializeToString()
        )
        while not (message := await self._next()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        response = await asyncio.to_thread(self._put, urls.upload_url, name, data)
        if not response.ok:
            return f"HTTP {response.status_code}: {response.text}"
        info = {"name": name, "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        await self.set("upload", file_uploader_state_value={"uploaded_file_info": [info]})
        return self.message

    def _put(self, path: str, name: str, data: bytes) -> requests.Response:
        with requests.Session() as http:
            http.trust_env = False  # loopback needs no proxy
            token = http.get(f"{self.url}_stcore/health", timeout=PATIENCE).cookies["_streamlit_xsrf"]
            where = self.url + path.lstrip("/")
            return http.put(where, files={"file": (name, data)}, headers={"X-Xsrftoken": token}, timeout=PATIENCE)

    async def _rerun(self, fragment: str = "") -> None:
        # The browser keeps large messages for a couple of runs, and the server does not send those again.
        self.cached = dict(list(self.cached.items())[-4:])
        live = {element.id for element, _ in self.widgets.values()}
        state = {
            "query_string": self.query,
            "page_name": "" if self.page_hash else self.page,
            "page_script_hash": self.page_hash,
            "fragment_id": fragment,
            "widget_states": {"widgets": [state for key, state in self.states.items() if key in live]},
            "cached_message_hashes": list(self.cached),
            "context_info": {"url": self.url + self.page, "color_scheme": "light"},
        }
        await self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        async with asyncio.timeout(PATIENCE):
            while True:
                message = await self._next()
                if message.HasField("script_finished") and message.script_finished in _FINISHED:
                    return
                if message.HasField("new_session"):
                    self.page_hash = message.new_session.page_script_hash
                    self.id = message.new_session.initialize.session_id
                elif message.HasField("navigation"):
                    self.page_hash = message.navigation.page_script_hash
                elif message.delta.HasField("new_element"):
                    self._note(message.delta.new_element, message.delta.fragment_id)

    async def _next(self) -> ForwardMsg:
        message = ForwardMsg.FromString(await self.socket.recv(decode=False))
        if message.ref_hash:
            return self.cached[message.ref_hash]
        if message.metadata.cacheable:
            self.cached[message.hash] = message
        return message

    def _note(self, element: Any, fragment: str) -> None:
        kind = element.WhichOneof("type")
        if kind == "exception":
            raise AppError("The app showed an exception.")
        if kind not in _WIDGETS:
            return
        widget = getattr(element, kind)
        part = kind == "bidi_component" and ("stage" if fragment else "bell")
        label = part or ("upload" if kind == "file_uploader" else widget.label)
        self.widgets[label] = widget, fragment
        if kind == "selectbox" and (widget.set_value or widget.id not in self.states):
            chosen = widget.raw_value if widget.set_value else widget.options[widget.default]
            self.states[widget.id] = WidgetState(id=widget.id, string_value=chosen)
        elif kind == "text_input" and widget.set_value:
            self.states[widget.id] = WidgetState(id=widget.id, string_value=widget.value)
        elif part == "stage":
            self._take(widget.bytes)

    def _take(self, reply: bytes) -> None:
        self.reply = msgspec.json.decode(reply, type=_Reply)
        kept = {} if self.reply.base is None else self.parts
        self.parts = {name: part for name, part in kept.items() if name not in self.reply.dropped}
        self.parts |= self.reply.parts
