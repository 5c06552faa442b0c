"""Every page opens, fits the window, and copes with degenerate data and a poor browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.app import TITLES, pixels
from tests.browser.samples import X, Y, fit, mse, typed
from tests.support.stage import link


def test_every_page_opens_by_deep_link_and_fits_the_window_in_both_themes(visit, cold_server):
    app = visit(cold_server.url)
    for page in sorted(TITLES, key=lambda page: page != "multiple-regression"):
        app.page.emulate_media(color_scheme="light")
        app.open(link(page, decimals=3))
        assert app.page.url.endswith(f"/{page}?decimals=3&v=1")
        expect(app.page.get_by_role("navigation").get_by_role("link")).to_have_text(["Fitscope", *TITLES.values()])
        for theme, ink in (("light", "rgb(35, 38, 47)"), ("dark", "rgb(236, 238, 243)")):
            app.page.emulate_media(color_scheme=theme)
            expect(app.find(".stage")).to_have_css("color", ink)
            app.settle()
            screen = pixels(app.page.screenshot())
            assert (np.median(screen) < 128) == (theme == "dark")
            assert app.page.get_by_test_id("stMain").evaluate("(main) => main.scrollHeight <= main.clientHeight + 1")
            boxes = [area.bounding_box() for area in app.find(".stage-area").all()]
            assert boxes
            for box in boxes:
                left, top, width, height = (round(box[side]) for side in ("x", "y", "width", "height"))
                picture = screen[top : top + height, left : left + width]
                assert picture.shape[:2] == (height, width), f"{page} has a picture out of view"
                assert min(width, height) > 150
                assert (np.ptp(picture, axis=2) > 60).sum() > 200, f"{page} has a blank picture"


def test_the_start_page_leads_to_the_pages_and_finds_lessons(app):
    app.page.goto(app.url)
    main = app.page.get_by_test_id("stMain")
    for title in TITLES.values():
        expect(main.get_by_role("link", name=title, exact=True)).to_be_visible()
    wanted, other = main.locator('a[href*="lesson=midrange"]'), main.locator('a[href*="lesson=one-hot"]')
    expect(other).to_be_visible()
    main.get_by_label("Search the lessons").fill("midrange")
    expect(other).to_have_count(0)
    question = wanted.inner_text().strip()
    wanted.click()
    expect(app.find(".stage h1")).to_have_text(question)


@pytest.mark.parametrize(
    ("address", "readout", "expected"),
    [
        (typed("losses", {"y": [7]}), "best", 7),
        (typed("regression", {"y": [7], "x": [3]}), "best-risk", 0),
        (typed("regression", {"y": [1, 2, 6], "x": [3, 3, 3]}), "best-risk", np.var([1, 2, 6])),
        (link("projection", vectors="[1,0,0],[2,0,0]", target="2,3,4"), "best-length", 5),
        (link("projection", vectors="[0,0]", target="3,4"), "best-length", 5),
    ],
    ids=["one value", "one row", "constant x", "parallel vectors", "zero vector"],
)
def test_degenerate_data_give_a_true_picture(app, address, readout, expected):
    app.open(address).shows(readout, expected)
    expect(app.find(".stage-area").first).to_be_visible()


@pytest.fixture
def without_webgl(launch):
    with launch("--disable-3d-apis") as browser:
        yield browser


def test_without_webgl_the_flat_views_work_and_the_rest_is_explained(without_webgl, visit):
    app = visit(using=without_webgl).open(typed("regression", {"y": Y, "x": X}))
    expect(app.figure("surface")).to_contain_text("needs WebGL")
    before = app.held("weights")
    app.drag(app.handle("weights"), 30, 20)
    assert app.held("weights") != before
    app.shows("risk", mse(app.held("weights"), Y, X))
    app.shows("best", fit(Y, X))
    app.go("multiple-regression")
    app.go("projection")
    expect(app.find("[data-3d]").first).to_contain_text("needs WebGL")
