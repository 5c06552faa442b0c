"""A reverse proxy on loopback, to imitate a slow connection or a host that frames the app under a path prefix."""

import asyncio
import re
import threading
from contextlib import suppress

from tests.support.server import LOOPBACK

# Like Community Cloud's, this page frames the app and keeps the address bar in step with the app's messages.
_HOST_PAGE = """<!doctype html><title>Host</title><link rel="icon" href="data:,">
<iframe title="App" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>
<script>
document.querySelector("iframe").src = "PREFIX" + location.pathname.slice(1) + location.search;
addEventListener("message", ({ data }) => {
  const show = (address) => history.replaceState(null, "", address);
  if (data.type === "SET_QUERY_PARAM") show(location.pathname + data.queryParams);
  if (data.type === "SET_CURRENT_PAGE_NAME") show("/" + data.currentPageName + location.search);
});
</script>"""


class Proxy:
    """`with Proxy(server.port) as proxy` serves the app at `proxy.url`.

    `delay` is the seconds added to each round trip, and can be changed at any time. With a `prefix` such as "/~/+/",
    the app lives under it, and every other path gives a page that shows the app in an iframe.
    """

    def __init__(self, port, *, delay=0.0, prefix="/"):
        self.target, self.delay, self.prefix = port, delay, prefix

    def __enter__(self):
        listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(listening)), daemon=True)
        self._thread.start()
        listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()

    async def _serve(self, listening):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connection, LOOPBACK, 0)
        self.port = server.sockets[0].getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.port}/"
        listening.set()
        await self._done.wait()
        server.close()

    async def _connection(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1")
            method, path, rest = head.split(" ", 2)
            if path.startswith(self.prefix):
                await self._forward(f"{method} /{path.removeprefix(self.prefix)} {rest}", reader, writer)
            else:
                page = _HOST_PAGE.replace("PREFIX", self.prefix)
                writer.write(f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n{page}".encode())
        writer.close()

    async def _forward(self, head, reader, writer):
        # One request a connection, so that only its first line needs rewriting.
        head = re.sub(r"(?im)^connection: keep-alive", "Connection: close", head)
        from_app, to_app = await asyncio.open_connection(LOOPBACK, self.target)
        await asyncio.gather(self._pipe(reader, to_app, head.encode("latin-1")), self._pipe(from_app, writer))

    async def _pipe(self, reader, writer, first=b""):
        """Copies bytes in order, each half a round trip late."""
        queue = asyncio.Queue()

        def post(data):
            queue.put_nowait((self._loop.time() + self.delay / 2, data))

        async def read():
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    post(data)
            post(None)

        post(first)
        reading = asyncio.create_task(read())
        try:
            while (item := await queue.get())[1] is not None:
                await asyncio.sleep(item[0] - self._loop.time())
                writer.write(item[1])
                await writer.drain()
        finally:
            reading.cancel()
            writer.close()
