"""The baseline's one gesture, which every other is compared with."""

from typing import NamedTuple

from playwright.sync_api import Error

from benchmarks import apps
from benchmarks.browser import Chromium, at_least_a_frame
from tests.support.stage import Stage

PATIENCE = 60_000  # ms
MANY = 10_000  # rows; the baseline draws every one, so beyond this a step takes seconds
_WATCH = """(patience) => {
  const old = probe.baseline();
  const isNew = (name) => probe.baselineReady() && probe.baseline()[name] !== old[name];
  window.waits = probe.after("pointerup", [() => isNew("line") && isNew("dot"), () => isNew("number")], patience);
}"""


class Step(NamedTuple):
    picture: list[float]
    number: list[float]


_measured: dict[int, Step] = {}


def slider_step(chromium: Chromium, rows: int) -> Step:
    """Waits from letting go of the slider, which sends nothing sooner. Measured once in a run for each size."""
    if rows not in _measured:
        try:
            _measured[rows] = _steps(chromium, rows)
        except Error:
            if rows <= MANY:
                raise
            print(f"\nThe baseline did not draw {rows:,} rows in time. Its figures below are those at {MANY:,} rows.")
            _measured[rows] = slider_step(chromium, MANY)
    return _measured[rows]


def _steps(chromium: Chromium, rows: int) -> Step:
    with apps.baseline() as server, chromium.tab() as page:
        page.goto(f"{server.url}?n={rows}")
        page.wait_for_function("probe.baselineReady()", timeout=PATIENCE)
        page.evaluate("(patience) => probe.once(probe.baselineReady, patience)", PATIENCE)
        thumb = page.get_by_test_id("stSliderThumbValue").first.locator("..")
        waits = []
        for _ in range(10 if rows <= MANY else 2):
            Stage(page, server.url).pull(thumb, 20, 0, steps=1)
            page.evaluate(_WATCH, PATIENCE)
            page.mouse.up()
            waits.append(page.evaluate("waits"))
    # The first step warms both ends up.
    return Step(*map(at_least_a_frame, zip(*waits[1:], strict=True)))
