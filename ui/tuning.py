"""Settings of the server process that speed and memory depend on, and that Streamlit has no option for."""

import contextlib
import ctypes
import gc
import socket
import sys
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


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
    # Each run has a thread of its own, and glibc would keep the large arrays that each one frees, by the hundred MB.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_MMAP_THRESHOLD, 2_000_000)
        libc.mallopt(_M_TRIM_THRESHOLD, 16_000_000)
