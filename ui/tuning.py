"""Settings of the server process that speed and memory depend on, and that Streamlit has no option for."""

import contextlib
import ctypes
import gc
import socket
import sys
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def instances(kind: type[T]) -> list[T]:
    """The objects of a class that Streamlit made and does not hand out. After `tune`, none are found."""
    return [found for found in gc.get_referrers(kind) if type(found) is kind]


def tune() -> None:
    # Streamlit's sockets hold small messages back until the last was acknowledged (Nagle's algorithm), which adds
    # 40 ms to a reply. Later connections inherit this setting from the listening socket.
    for found in instances(socket.socket):
        with contextlib.suppress(OSError):  # it is closed, or is not TCP
            found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The matrices are too thin to gain from more threads, and between products those spin on the other cores.
    threadpool_limits(1)
    # The libraries' objects live for ever. Set aside, they no longer make each full collection a 100 ms pause.
    gc.freeze()
    # Each run has a thread of its own, and glibc would keep the large arrays that each one frees, by the hundred MB.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_MMAP_THRESHOLD, 2_000_000)
        libc.mallopt(_M_TRIM_THRESHOLD, 16_000_000)
