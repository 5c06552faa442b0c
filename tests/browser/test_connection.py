"""A slow line, hosts that frame the app or refuse its lane, and a server that dies in mid-drag."""

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx  # noqa: PT013

from tests.browser.samples import FIVE, X, Y, mse, typed
from tests.support.proxy import Proxy
from ui.stage import lane

# Runs after the stage's own listener, within the same event, so no reply can have come in between.
_RECORD_MOVES = """() => {
  window.moves = [];
  const middle = (selector) => {
    const { left, right } = document.querySelector(selector).getBoundingClientRect();
    return (left + right) / 2;
  };
  addEventListener("pointermove", (event) => event.buttons && moves.push({
    pointer: event.clientX,
    drawn: [middle('[data-handle="h"]'), middle('[data-mark="h"]')],
    waiting: Boolean(document.querySelector("[data-stage-busy]")),
  }));
}"""


def test_on_a_slow_line_the_picture_follows_the_pointer_and_ends_on_the_last_value(visit, server):
    with Proxy(server.port) as proxy:
        app = visit(proxy.url).open(typed("losses", {"y": FIVE}, guess=65))
        proxy.delay = 0.2
        across = app.scale("risk", "x")
        app.page.evaluate(_RECORD_MOVES)
        _, y = app.pull(app.handle("h"), across(90) - across(65), 0, steps=20)
        app.page.mouse.move(across(84), y, steps=10)
        app.release()

        moves = app.page.evaluate("moves")
        assert len(moves) >= 10
        for move in moves:
            assert move["waiting"]
            assert move["drawn"] == approx([move["pointer"]] * 2, abs=4)
        assert app.held("h") == [84]
        assert app.read("risk") == approx(np.mean((FIVE - 84) ** 2))
        assert "guess=84&" in app.page.url


def test_a_bar_shows_while_an_answer_is_late(visit, server):
    with Proxy(server.port) as proxy:
        app = visit(proxy.url).open(typed("losses", {"y": FIVE}, guess=65))
        bar = app.find(".stage-progress")
        expect(bar).to_be_hidden()
        proxy.delay = 1
        app.button("best").click()
        expect(bar).to_be_visible()
        proxy.delay = 0
        app.shows("h", FIVE.mean())
        expect(bar).to_be_hidden()


def test_a_drag_goes_by_the_lane_and_starts_no_run(app):
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda _: sent.append(socket.url)))
    app.open(typed("losses", {"y": FIVE}, guess=65))
    app.until(lambda: app.keys(app.handle("h"), "ArrowRight") and sent[-1].endswith(lane.PATH))
    sent.clear()
    app.drag(app.handle("h"), 60, 0)
    assert app.read("risk") == approx(np.mean((FIVE - app.held("h")) ** 2))
    assert sent
    assert all(url.endswith(lane.PATH) for url in sent)


@pytest.mark.parametrize("trouble", ["refuses", "swallows", "drops"])
def test_a_host_that_spoils_the_lane_loses_no_gesture(app, trouble):
    def spoil(socket):
        if trouble == "refuses":
            socket.close()
        elif trouble == "drops":  # after the server has had the request, so that it arrives twice
            upstream = socket.connect_to_server()
            upstream.on_message(lambda _: socket.close())

    app.page.route_web_socket(f"**/{lane.PATH}", spoil)
    app.open(typed("losses", {"y": FIVE}, guess=65))
    for _ in range(2):
        app.press("add")
    app.drag(app.handle("h"), 60, 0)
    assert app.read("risk") == approx(np.mean((np.append(FIVE, [65, 65]) - app.held("h")) ** 2))


def test_in_an_iframe_under_a_path_prefix(visit, server):
    with Proxy(server.port, prefix="/~/+/") as proxy:
        app = visit(proxy.url).open(typed("losses", {"y": Y, "x": X}))
        assert "/~/+/losses" in app.frame.url
        app.until(lambda: any(url.endswith(f"/~/+/{lane.PATH}") for url in app.requests))
        app.shows("best", Y.mean())
        expect(app.find(".stage .katex").first).to_be_visible()

        app.go("regression")
        before = app.held("lift")
        app.drag(app.handle("lift"), 0, -40)
        assert app.held("lift") != before
        app.shows("risk", mse(app.held("lift"), Y, X))
        numbers = app.readouts()

        app.until(lambda: app.page.url, app.frame.url.replace("/~/+/", "/"))
        assert app.share().locator("code").first.inner_text() == app.page.url
        app.page.reload()
        assert app.settle().readouts() == numbers
        stray = [url for url in app.requests if url.startswith(proxy.url) and "/~/+/" not in url]
        assert all(url.startswith((f"{proxy.url}losses?", f"{proxy.url}regression?")) for url in stray), stray


def test_after_a_restart_while_idle_the_next_gesture_finds_the_view_as_it_was(visit, cold_server):
    app = visit(cold_server.url).open(typed("losses", {"y": FIVE}, guess=65))
    app.choose("Loss", "Absolute")
    app.shows("best", 85)
    cold_server.stop()
    cold_server.start()
    app.type("h", "70").shows("risk", np.mean(abs(FIVE - 70)))


def test_a_restart_during_a_drag_keeps_the_view_and_ends_on_the_last_value(visit, cold_server):
    with Proxy(cold_server.port, prefix="/~/+/") as proxy:
        app = visit(proxy.url).open(typed("losses", {"y": FIVE}, guess=65))
        # Neither change is in the address that the page was opened with.
        app.choose("Loss", "Absolute")
        app.shows("best", 85)
        app.keys(app.handle("point-0"), "Delete")
        across = app.scale("risk", "x")
        _, y = app.pull(app.handle("h"), across(70) - across(65), 0)
        app.shows("h", 70)

        cold_server.stop()
        app.page.mouse.move(across(75), y, steps=3)
        assert app.held("h") == [75]
        cold_server.start()
        app.page.mouse.move(across(79), y, steps=3)
        app.release().shows("h", 79)

        assert app.read("risk") == approx(np.mean(abs(FIVE[1:] - 79)))
        expect(app.menu("Loss")).to_have_value("Absolute")
        app.until(lambda: "guess=79&" in app.page.url)
