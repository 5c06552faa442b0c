"""A browser with the probe in every page, and a hand that moves its pointer."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page
from websockets.sync.client import connect

from tests.support import chromium
from tests.support.server import LOOPBACK, free_port

FRAME = 1000 / 60  # ms
PATIENCE = 40_000  # ms
MOVES = 48  # in one drag
RADIUS = 40  # pixels
# As on any computer with no graphics card. Compositing on the emulated one makes even an empty page miss every frame.
_NO_EMULATED_COMPOSITOR = "--disable-gpu-compositing"


def at_least_a_frame(waits: Sequence[float]) -> list[float]:
    return [max(wait, FRAME) for wait in waits]


class Chromium:
    def __init__(self, browser: Browser, port: int) -> None:
        self.browser, self.port = browser, port

    @contextmanager
    def tab(self) -> Iterator[Page]:
        """A page in a new context, with nothing cached."""
        with self.browser.new_context(viewport={"width": 1366, "height": 768}) as context:
            context.add_init_script(path=Path(__file__).with_name("probe.js"))
            context.set_default_timeout(PATIENCE)
            yield context.new_page()

    def move(self, page: Page, x: float, y: float, sweep: float = 0) -> None:
        """Moves the pressed pointer round a circle, or `sweep` pixels sideways and back, at 60 moves a second.

        Playwright waits for the page to take each move. A hand does not, so these go straight to the browser.
        """
        session = page.context.new_cdp_session(page)
        target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
        session.detach()
        with connect(f"ws://{LOOPBACK}:{self.port}/devtools/page/{target}", proxy=None, max_queue=None) as line:
            start = time.perf_counter()
            for k in range(1, MOVES + 1):
                turn = 2 * math.pi * k / MOVES
                dx = sweep * (1 - abs(2 * k / MOVES - 1)) if sweep else RADIUS * math.sin(turn)
                dy = 0 if sweep else RADIUS * (math.cos(turn) - 1)
                move = {"type": "mouseMoved", "x": x + dx, "y": y + dy, "button": "left", "buttons": 1}
                # A hand keeps no time with the display, so the moves drift through one whole frame.
                time.sleep(max(0, start + k * (1 + 1 / MOVES) * FRAME / 1000 - time.perf_counter()))
                line.send(json.dumps({"id": k, "method": "Input.dispatchMouseEvent", "params": move}))
            for _ in range(MOVES):
                line.recv(PATIENCE / 1000)


@contextmanager
def launched() -> Iterator[Chromium]:
    port = free_port()
    with chromium.browser(f"--remote-debugging-port={port}", _NO_EMULATED_COMPOSITOR) as browser:
        yield Chromium(browser, port)
