"""From a browser that has nothing cached to the first usable picture."""

from benchmarks import apps
from benchmarks.browser import PATIENCE, Chromium, launched
from benchmarks.report import Table
from tests.support.server import Server

NOTE = (
    "From the start of navigation to the presented frame in which every figure of the opening example is drawn. "
    "A cold server is listening but has had no visitor (one visit); a warm one has (the median of two more)."
)


def run(scope: apps.Scope) -> None:
    table = Table("First visit", NOTE)
    with launched() as chromium:
        _visits(chromium, apps.baseline(), "", "baselineReady", 1)  # the browser's own first page is slow
        theirs = _visits(chromium, apps.baseline(), "", "baselineReady")
        for page in scope.pages:
            ours = _visits(chromium, Server(), page, "stageReady")
            table.faster(f"{page}, cold server", ours[:1], theirs[:1], 1)
            table.faster(f"{page}, warm server", ours[1:], theirs[1:], 1)


def _visits(chromium: Chromium, server: Server, address: str, test: str, count: int = 3) -> list[float]:
    waits = []
    with server:
        for _ in range(count):
            with chromium.tab() as page:
                page.add_init_script(
                    f"addEventListener('DOMContentLoaded', () => window.wait = probe.once(probe.{test}, {PATIENCE}))"
                )
                page.goto(server.url + address)
                waits.append(page.evaluate("wait"))
    return waits
