"""A websocket of the stage's own, beside Streamlit's. The other end is ui/stage/web/lane.js.

Through Streamlit, each request starts a script run and each reply redraws the page three times, which takes several
times as long as working the answer out. The stage still goes that way wherever a host does not pass this socket on.
"""

from collections.abc import Callable
from contextlib import suppress

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

_STREAMLIT = "_stcore/stream"
# Proxies mostly let websockets through by prefix, so this path begins with Streamlit's.
_SUFFIX = "/stage"
PATH = _STREAMLIT + _SUFFIX


def add_to(server: Starlette, answer: Callable[[str], bytes]) -> None:
    """`answer` gives the reply to a request, or nothing if the browser should ask Streamlit instead."""

    async def converse(socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            async for request in socket.iter_text():
                await socket.send_bytes(await run_in_threadpool(answer, request))

    for route in list(server.routes):
        if isinstance(route, WebSocketRoute) and route.path.endswith(_STREAMLIT):
            server.routes.insert(0, WebSocketRoute(route.path + _SUFFIX, converse))
