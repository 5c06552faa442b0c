"""Every handle and slider, timed while the pointer is still down."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from playwright.sync_api import Error

from benchmarks import apps
from benchmarks.browser import FRAME, PATIENCE, Chromium, at_least_a_frame, launched
from benchmarks.report import Table, median, ms, p95, spread
from benchmarks.slider_step import Step, slider_step
from tests.support.server import Server
from tests.support.stage import Stage, link
from ui.common_controls import LINE_LOSSES

NOTE = (
    "Median / 95th percentile of the wait from each pointer move that changes a value, at 60 moves a second, to the "
    "presentation of the frame that shows it or a later one. No wait counts as less than a frame (16.7 ms). "
    "The baseline is the median of its slider's steps on as many rows, timed from letting go."
)
EXACT_UP_TO = 1000  # rows; the targets for numbers and refits go no further
# Settings that bring out more handles. Like tabs, they are searched for new ones.
EXTRAS: dict[str, dict[str, object]] = {"losses": {"loss": "huber"}, "regression": {"loss": "pinball", "probe": 5}}
WITHOUT_DATA = {
    "projection": ["projection", link("projection", view="solutions", vectors="[1,2,1],[2,4,2]")],
    "descent": ["descent", link("descent", formula="x^2 + 3y^2")],
    "practice": ["practice"],
}
Handle = dict[str, Any]


class Drag(NamedTuple):
    handle: str
    picture: list[float]
    number: list[float]
    frames: list[float]
    numbers_follow: bool
    message: str


def run(scope: apps.Scope) -> None:
    with Server() as server, launched() as chromium:
        if not scope.only:
            _floor(chromium, server)
        for rows in scope.rows:
            step = slider_step(chromium, rows)
            with chromium.tab() as tab:
                hand = Hand(chromium, Stage(tab, server.url), Table(f"Dragging, {rows:,} rows", NOTE), scope, step)
                for page in scope.data_pages:
                    extras = [apps.fresh(page, rows, **EXTRAS[page])] if page in EXTRAS else []
                    hand.explore(page, [apps.fresh(page, rows), *extras], rows)
                    if rows <= EXACT_UP_TO and page in ("regression", "multiple-regression"):
                        hand.refit(page, rows)
        if pages := [page for page in scope.pages if page in WITHOUT_DATA]:
            rows = min(*scope.rows, EXACT_UP_TO)
            step = slider_step(chromium, rows)
            table = Table("Dragging, without a dataset", f"Against the baseline on {rows:,} rows.")
            with chromium.tab() as tab:
                for page in pages:
                    Hand(chromium, Stage(tab, server.url), table, scope, step).explore(page, WITHOUT_DATA[page], rows)


def _floor(chromium: Chromium, server: Server) -> None:
    with chromium.tab() as page:
        page.goto(f"{server.url}_stcore/health")  # nearly empty, and unlike about:blank it reports every move
        finish = page.evaluate_handle("() => probe.watchDot()")
        page.mouse.move(300, 300)
        page.mouse.down()
        for _ in range(3):  # a browser that has just started is slow, so only the last counts
            chromium.move(page, 300, 300)
            waits = at_least_a_frame(finish.evaluate("(finish) => finish()"))
    Table("The browser's own floor", "No page can do better here.").row("A dot on an empty page", _in_frames(waits))


def _in_frames(waits: list[float]) -> str:
    return f"{spread(waits)} ({median(waits) / FRAME:.1f} / {p95(waits) / FRAME:.1f} frames)"


class Hand(NamedTuple):
    chromium: Chromium
    stage: Stage
    table: Table
    scope: apps.Scope
    baseline: Step

    def explore(self, page: str, addresses: list[str], rows: int) -> None:
        """Drags each handle of a page, in the first view that has it."""
        seen: set[str] = set()
        for address in addresses:
            for view in self._views(address, every=address == addresses[0]):
                for key in [key for key in self._handles() if key not in seen]:
                    seen.add(key)
                    self.measure(f"{page}, {view}, {key}", key, rows)

    def refit(self, page: str, rows: int) -> None:
        """Drags a data point under each loss but the squared, which `explore` has covered."""
        for loss in list(LINE_LOSSES)[1:]:
            if self.scope.wants(measure := f"{page}, {loss} loss, point"):
                self.stage.open(apps.fresh(page, rows, loss=loss))
                self.measure(measure, next((key for key, found in self._handles().items() if found["point"]), ""), rows)

    def _views(self, address: str, *, every: bool) -> Iterator[str]:
        self.stage.open(address)
        tabs = self.stage.find('[data-action^="view-"]' + ("" if every else '[aria-pressed="true"]'))
        for action in tabs.evaluate_all("(tabs) => tabs.map((tab) => tab.dataset.action)"):
            if self.stage.button(action).get_attribute("aria-pressed") != "true":
                self.stage.press(action)
            yield action.removeprefix("view-")

    def _handles(self) -> dict[str, Handle]:
        return {handle["key"]: handle for handle in self.stage.page.evaluate("probe.handles()")}

    def measure(self, measure: str, key: str, rows: int) -> None:
        if not self.scope.wants(measure):
            return None
        handle = self._handles().get(key)
        for _ in range(20):
            if not (handle and handle["point"]) or handle["at"] or not self.stage.handle(handle["name"]).count():
                break
            # The grip that roves over many points stays where the pointer was, which is under the last handle.
            self.stage.keys(self.stage.handle(handle["name"]).first, "]")
            handle = self._handles().get(key)
        if not (handle and handle["at"]):
            return self.table.failed(measure, "the handle is covered or out of view")
        try:
            drag = self._drag(handle)
        except Error as error:
            return self.table.failed(measure, error)
        if drag.message or drag.handle != handle["name"]:
            return self.table.failed(measure, drag.message or f"the press moved “{drag.handle or 'nothing'}”")
        return self._report(measure, handle, drag, rows <= EXACT_UP_TO)

    def _drag(self, handle: Handle) -> Drag:
        page = self.stage.page
        page.mouse.move(*handle["at"])
        page.mouse.down()
        try:
            finish = page.evaluate_handle("() => probe.watchDrag()")
            self.chromium.move(page, *handle["at"], handle["sweep"])
            return Drag(**finish.evaluate("(finish, patience) => finish(patience)", PATIENCE))
        finally:
            self.stage.release()

    def _report(self, measure: str, handle: Handle, drag: Drag, exact: bool) -> None:
        table, baseline = self.table, self.baseline
        picture, number = at_least_a_frame(drag.picture), at_least_a_frame(drag.number)
        guess = not (handle["point"] or handle["sweep"])
        if picture:
            theirs = median(baseline.picture)
            ratio = theirs / median(picture)
            met = median(picture) <= FRAME and p95(picture) <= 2 * FRAME and ratio >= 18
            verdict = ("1 / 2 frames, 18×", met) if guess else ()
            table.row(f"{measure}, picture", _in_frames(picture), ms(theirs), ratio, *verdict)
        else:
            table.row(f"{measure}, picture", "no mark follows it")
        if handle["point"]:
            # One reply carries the fit's numbers and its marks.
            table.faster(f"{measure}, refit", number, baseline.picture, 5 if exact else None)
            times = f"{spread(drag.frames)}, longest {ms(max(drag.frames))}"
            verdict = ("none over 100 ms", max(drag.frames) <= 100.5) if exact else ()
            table.row(f"{measure}, frame times", times, "", None, *verdict)
        elif drag.numbers_follow:
            table.faster(f"{measure}, number", number, baseline.number, 8 if guess and exact else None)
        else:
            table.row(f"{measure}, number", "no readout follows it")
