"""Settings of the server process that speed and memory depend on, and that Streamlit has no option for."""

import contextlib
import ctypes
import gc
import importlib
import socket
import sys
import threading
from typing import Any, TypeVar

import pyarrow
from threadpoolctl import threadpool_limits

T = TypeVar("T")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LIBC: Any = ctypes.CDLL(None) if sys.platform == "linux" else None
_SETTLING = 3  # seconds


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
    # Arrow's own allocator would hold on to what it frees after a file is read.
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    # The first use of some losses would wait for this, and the first page should not.
    later = threading.Timer(_SETTLING, importlib.import_module, ["scipy.optimize"])
    later.daemon = True
    later.start()
    # The libraries' objects live for ever. Set aside, they no longer make each full collection a 100 ms pause.
    gc.freeze()
    # A class's own objects would make such a pause every few seconds.
    gc.set_threshold(10_000)
    # Each run has a thread of its own, and glibc would keep the arrays that each one frees, by the hundred MB.
    if hasattr(_LIBC, "mallopt"):
        _LIBC.mallopt(_M_ARENA_MAX, 1)
        _LIBC.mallopt(_M_MMAP_THRESHOLD, 2_000_000)
        _LIBC.mallopt(_M_TRIM_THRESHOLD, 16_000_000)


def give_back() -> None:
    """Returns to the system whatever memory is no longer in use."""
    gc.collect()
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
