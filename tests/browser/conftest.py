"""One server and one browser for all the tests. Each test is a new visitor, watched for faults of any kind."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.app import App
from tests.support import chromium
from tests.support.server import LOOPBACK, Server
from tests.support.stage import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
# A request to another host fails its test, and never leaves the machine.
OFFLINE = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"


@pytest.fixture(scope="session")
def launch():
    if chromium.find() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(chromium.MISSING)
    with sync_playwright() as playwright:
        yield lambda *flags: chromium.launch(playwright, OFFLINE, *flags)


@pytest.fixture(scope="session")
def browser(launch):
    with launch() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(launch):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def laptop(browser):
    """Shared for the sake of its cache. Each of its tabs is still a visitor of its own."""
    return browser.new_context(**LAPTOP)


@pytest.fixture
def visit(browser, laptop, server):
    """Makes a visitor: in a tab of the shared laptop, or in a separate profile if given a browser or any options."""
    visitors, logged = [], len(server.log)

    def visitor(url=server.url, *, using=None, **options):
        context = (using or browser).new_context(**LAPTOP | options) if using or options else laptop
        visitors.append(App(context.new_page(), url))
        return visitors[-1]

    yield visitor
    try:
        for app in visitors:
            app.check()
    finally:
        for app in visitors:
            (app.page if app.page.context is laptop else app.page.context).close()
    assert "Traceback" not in server.log[logged:]


@pytest.fixture
def app(visit):
    return visit()


@pytest.fixture
def cold_server(launch):
    """A server that has had no request yet."""
    with Server() as running:
        yield running
        assert "Traceback" not in running.log
