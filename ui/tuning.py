"""Two settings of the server process that a drag depends on, and that Streamlit has no option for."""

import contextlib
import gc
import socket
from functools import cache


@cache
def tune() -> None:
    # Streamlit's sockets hold small messages back until the last was acknowledged (Nagle's algorithm), which adds
    # 40 ms to every reply in a drag. Later connections inherit this setting from the listening socket.
    for found in gc.get_referrers(socket.socket):
        if type(found) is socket.socket:
            with contextlib.suppress(OSError):  # it is closed, or is not TCP
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The libraries' objects live for ever. Set aside, they no longer make each full collection a 100 ms pause.
    gc.freeze()
