"""Phones, and assistive technology."""

import numpy as np
from axe_playwright_python.sync_playwright import Axe

from tests.browser.app import TITLES
from tests.browser.samples import FIVE, typed
from tests.support.stage import link

PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}


def swipe(app, start, dx, dy):
    """One finger, through the browser's own gesture handling, so that it may scroll."""
    touch = app.page.context.new_cdp_session(app.page)
    for kind, part in [("touchStart", 0), *(("touchMove", k / 6) for k in range(1, 7))]:
        point = {"x": start[0] + part * dx, "y": start[1] + part * dy}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def main(app, expression):
    return app.page.get_by_test_id("stMain").evaluate(f"(main) => {expression}")


def test_on_a_phone_pages_fit_handles_drag_and_figures_let_the_page_scroll(visit):
    app = visit(**PHONE)
    for page in TITLES:
        app.open(page)
        assert main(app, "Math.max(main.scrollWidth, document.documentElement.scrollWidth)") <= 390, page
        area = app.find(".stage-area").first
        area.scroll_into_view_if_needed()
        covered = area.evaluate("""(area) => {
          const { left, top, width, height } = area.getBoundingClientRect();
          return !area.contains(document.elementFromPoint(left + width / 4, top + height / 2));
        }""")
        assert not covered, f"Something covers the picture on {page}"

    app.open(typed("losses", {"y": FIVE}, guess=65))
    app.handle("h").scroll_into_view_if_needed()
    scrolled = main(app, "main.scrollTop")
    swipe(app, app.centre(app.handle("h")), 90, -30)
    (h,) = app.settle().held("h")
    assert h > 70
    app.shows("risk", np.mean((FIVE - h) ** 2))
    assert main(app, "main.scrollTop") == scrolled

    for figure in ("scatter", "surface"):
        numbers = app.open("regression").readouts()
        area = app.figure(figure).locator(".stage-area")
        area.evaluate("(area) => area.scrollIntoView({ block: 'center' })")
        scrolled, box = main(app, "main.scrollTop"), area.bounding_box()
        swipe(app, (box["x"] + 0.3 * box["width"], box["y"] + 0.1 * box["height"]), 0, -120)
        app.until(lambda scrolled=scrolled: main(app, "main.scrollTop") > scrolled + 40)
        assert app.settle().readouts() == numbers
        assert "cameras" not in app.page.url


def test_axe_finds_nothing_serious_on_the_stage(app):
    views = [
        "losses?lesson=loss-and-risk&step=2",
        link("regression", loss="huber"),
        link("projection", view="equations"),
        "multiple-regression",
        link("descent", view="steps"),
        link("practice", guess="oops"),
    ]
    serious = []
    for k, address in enumerate(views):
        app.page.emulate_media(color_scheme=("light", "dark")[k % 2])
        app.open(address)
        assert all(layer.get_attribute("aria-label") for layer in app.find(".stage-layer").all())
        report = Axe().run(app.page, context=".stage").response
        serious += [
            (address, violation["id"], node["html"][:200], node["failureSummary"])
            for violation in report["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
    assert not serious
