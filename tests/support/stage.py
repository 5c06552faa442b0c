"""Drives Fitscope in a Playwright page, as a visitor would."""

import time
from fractions import Fraction
from urllib.parse import quote, urlencode

PATIENCE = 90  # seconds; only a failure waits this long

_SETTLED = """() => document.querySelector("[data-stage-ready]:not([data-stage-busy])")
  && document.querySelector('[data-test-script-state="notRunning"]')"""
_READOUTS = """() => Object.fromEntries([...document.querySelectorAll("[data-readout]")].map((node) =>
  [node.dataset.readout, node.dataset.value || node.querySelector("input")?.value || node.textContent]))"""


def link(page, **settings):
    """The relative address of a view, with each setting written as in the link format."""
    return f"{page}?{urlencode(settings | {'v': 1}, quote_via=quote)}" if settings else page


def numbers(text):
    """The numbers in a readout, such as "3", "−11/14" or "(1.5, 2)"."""
    return [float(Fraction(part.strip(" ()[]"))) for part in text.replace("−", "-").split(",")]


class Stage:
    def __init__(self, page, url):
        self.page, self.url = page, url
        page.set_default_timeout(PATIENCE * 1000)

    @property
    def frame(self):
        """The app's own frame: the page, or the iframe that a host put it in."""
        return self.page.frames[-1]

    def open(self, address):
        self.page.goto(address if "://" in address else self.url + address)
        return self.settle()

    def settle(self):
        """Waits until every gesture has been answered and every figure is drawn."""
        self.frame.wait_for_function(_SETTLED)
        return self

    def until(self, read, expected=True):
        """Waits until `read()` equals `expected`."""
        deadline = time.monotonic() + PATIENCE
        while (found := read()) != expected:
            assert time.monotonic() < deadline, f"Expected {expected!r}, but found {found!r}"
            self.page.wait_for_timeout(40)

    def find(self, selector, **options):
        return self.frame.locator(selector, **options)

    def figure(self, name):
        return self.find(f'[data-figure="{name}"]')

    def handle(self, name, figure=None):
        return (self.figure(figure) if figure else self.frame).locator(f'[data-handle="{name}"]')

    def mark(self, name, figure=None):
        return (self.figure(figure) if figure else self.frame).locator(f'[data-mark="{name}"]')

    def button(self, action):
        return self.find(f'[data-action="{action}"]')

    def readouts(self):
        """Each readout's full value, or its text if it is not a number."""
        return self.frame.evaluate(_READOUTS)

    def read(self, name):
        """A readout's number, or its list of numbers."""
        found = numbers(self.readouts()[name])
        return found if len(found) > 1 else found[0]

    def held(self, name, figure=None):
        """The values that a handle holds, as the browser has them, ahead of any reply."""
        return numbers(self.handle(name, figure).get_attribute("aria-valuetext"))

    @staticmethod
    def centre(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def pull(self, locator, dx, dy, steps=3):
        """Presses on an element and moves by so many pixels, without letting go or waiting. Returns where it is."""
        x, y = self.centre(locator)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=steps)
        return x + dx, y + dy

    def release(self):
        self.page.mouse.up()
        return self.settle()

    def drag(self, locator, dx, dy, steps=3):
        self.pull(locator, dx, dy, steps)
        return self.release()

    def keys(self, locator, *keys):
        locator.focus()
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def press(self, action):
        self.button(action).click()
        return self.settle()

    def type(self, field, text):
        """Types into one of the stage's own fields."""
        typed = self.find(f'[data-field="{field}"]')
        typed.fill(text)
        typed.press("Enter")
        return self.settle()
