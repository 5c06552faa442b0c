"""Finding and launching the system's Chromium."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = f"No browser was found. Put one of {', '.join(NAMES)} on PATH, or set FITSCOPE_CHROMIUM to its path."
# Software WebGL draws the same with or without a graphics card.
FLAGS = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking")


def find():
    """The browser's path, or None."""
    chosen = os.environ.get("FITSCOPE_CHROMIUM")
    return next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)


def launch(playwright, *flags):
    path = find()
    if path is None:
        raise RuntimeError(MISSING)
    return playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])


@contextmanager
def browser(*flags):
    with sync_playwright() as playwright, launch(playwright, *flags) as launched:
        yield launched
