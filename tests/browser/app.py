"""A visitor to the whole app: the stage, the sidebar around it, and the checks that hold at every moment."""

import io
from urllib.parse import urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from pytest import approx  # noqa: PT013

from tests.support.stage import Stage

TITLES = {
    "losses": "Loss functions",
    "regression": "Simple regression",
    "projection": "Projection",
    "multiple-regression": "Multiple regression",
    "descent": "Gradient descent",
    "practice": "Practice",
}

_FAULTS = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const words = [document.body?.innerText ?? "", ...all("input").map((input) => input.value)];
  return [
    ...all('[data-testid="stException"], .katex-error, .stage [d*="NaN"]').map((node) => node.outerHTML.slice(0, 300)),
    ...words.flatMap((text) => text.match(/.*\b(NaN|nan)\b.*/g) ?? []),
  ];
}"""
_TICKS = """(figure, axis) => [...figure.querySelectorAll(`.${axis}tick text`)].map((label) => {
  const { e, f } = label.getScreenCTM();
  return [Number(label.textContent.replace("−", "-")), axis === "x" ? e : f];
})"""


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


class App(Stage):
    def __init__(self, page, url):
        super().__init__(page, url)
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))

    def check(self):
        faults = [*self.errors, *self.frame.evaluate(_FAULTS)]
        faults += [
            url
            for url in self.requests
            if not url.startswith(("data:", "blob:")) and urlsplit(url).netloc != urlsplit(self.url).netloc
        ]
        assert not faults, faults

    def settle(self):
        try:
            super().settle()
        finally:
            self.check()  # a fault says more than the wait that it caused
        return self

    def shows(self, name, expected, tolerance=1e-7):
        """Waits for a readout to hold this number or these numbers."""
        expected = np.asarray(expected, dtype=float).squeeze().tolist()

        def found():
            try:
                return self.read(name)
            except (KeyError, ValueError):
                return self.readouts()

        self.until(found, approx(expected, rel=tolerance, abs=tolerance))
        self.settle()

    def readout(self, name):
        return self.find(f'[data-readout="{name}"]')

    @property
    def message(self):
        return self.find(".stage-message")

    @property
    def sidebar(self):
        return self.frame.get_by_test_id("stSidebar")

    def go(self, page):
        """Changes page by the navigation bar, as the same visitor."""
        old = self.frame.query_selector(".stage")
        self.frame.get_by_role("navigation").get_by_role("link", name=TITLES[page], exact=True).click()
        self.frame.wait_for_function("(old) => !old?.isConnected", arg=old)
        return self.settle()

    def menu(self, label):
        return self.sidebar.get_by_role("combobox", name=label, exact=isinstance(label, str))

    def choose(self, label, option):
        # Scrolling closes a menu, so it must be over before this one opens.
        self.menu(label).scroll_into_view_if_needed()
        self.frame.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.menu(label).click()
        self.frame.get_by_role("option", name=option, exact=isinstance(option, str)).click()

    def field(self, label):
        return self.sidebar.get_by_role("textbox", name=label, exact=True)

    def write(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def unfold(self, label):
        self.sidebar.get_by_text(label, exact=True).click()

    def upload(self, name, content):
        data = content.encode() if isinstance(content, str) else content
        chooser = self.find('input[type="file"]').element_handle()
        chooser.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        # The app answers each upload with an empty uploader.
        self.frame.wait_for_function("(chooser) => !chooser.isConnected", arg=chooser)

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        return started.value.path().read_bytes()

    def share(self):
        self.button("share").click()
        dialog = self.frame.get_by_role("dialog")
        expect(dialog.get_by_role("button", name="View with its data")).to_be_visible()
        self.settle()
        return dialog

    def scale(self, figure, axis):
        """From data to the window's pixels along a flat figure's axis, going by Plotly's own tick labels."""
        values, places = np.transpose(self.figure(figure).evaluate(_TICKS, axis))
        return np.poly1d(np.polyfit(values, places, 1))

    def turn(self, figure, dx, dy):
        """Drags a figure by a corner that has no handle, and waits for the address to hold the new camera."""
        before, box = self.page.url, self.figure(figure).locator(".stage-area").bounding_box()
        x, y = box["x"] + 0.2 * box["width"], box["y"] + 0.12 * box["height"]
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=3)
        self.page.mouse.up()
        self.until(lambda: self.page.url != before)
        return self.settle()

    def zoom(self, figure, amount):
        before, box = self.page.url, self.figure(figure).locator(".stage-area").bounding_box()
        self.page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 0.12 * box["height"])
        self.page.mouse.wheel(0, amount)
        self.until(lambda: self.page.url != before)
        return self.settle()
