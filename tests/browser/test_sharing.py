"""A view goes out as a link, a picture or a file, and comes back the same."""

import base64
import io
import subprocess
import sys

import numpy as np
import segno
from playwright.sync_api import expect
from pytest import approx  # noqa: PT013

from tests.browser.app import pixels
from tests.browser.samples import X2, X, Y, design, fit, table, typed
from tests.support.stage import link

# For each page, where to start and which handles to drag.
CHANGES = [
    (link("losses", loss="huber"), ["h", "point-1", "parameter"]),
    (link("regression", view="residuals", loss="absolute"), ["tilt", "point-3"]),
    ("projection", ["y", "guess"]),
    (typed("multiple-regression", {"y": Y, "x": X, "x2": X2}), ["tilt-1", "point-4"]),
    ("descent", ["start", "rate"]),
    (link("practice", view="line", seed=7), ["lift"]),
]


def test_each_pages_link_gives_the_same_numbers_on_a_new_server_and_history_does_not_grow(app, visit, cold_server):
    views = {}
    for address, handles in CHANGES:
        app.open(address)
        entries = app.page.evaluate("history.length")
        for name in handles:
            before = app.readouts()
            assert app.drag(app.handle(name), -50, -40).readouts() != before, name
        assert app.page.evaluate("history.length") == entries
        views[app.page.url.removeprefix(app.url)] = app.readouts()
    elsewhere = visit(cold_server.url)
    for address, numbers in views.items():
        assert elsewhere.open(address).readouts() == numbers
        expect(elsewhere.message).to_be_hidden()


def test_a_damaged_link_says_what_could_not_be_read(app):
    app.open(typed("losses", {"y": Y}, guess="oops"))
    expect(app.message).to_contain_text("guess")
    app.shows("best", Y.mean())


def test_the_share_dialog(app, tmp_path):
    app.open(link("regression", view="residuals"))
    app.upload("mine.csv", table({"x": X, "y": Y}))
    app.shows("best", fit(Y, X))
    numbers = app.drag(app.handle("lift"), 0, -30).readouts()
    dialog = app.share()

    address, snippet = dialog.locator("pre code").all_inner_texts()
    assert address == app.page.url
    assert snippet.startswith(f'<iframe src="{app.url}regression?embed=true&amp;')
    expect(dialog).to_contain_text("others cannot open it")
    code = dialog.get_by_role("img", name="QR code")
    assert code.bounding_box()["width"] > 400
    dark = pixels(base64.b64decode(code.get_attribute("src").split(",")[1]))[..., 0] < 128
    dark = dark[np.ix_(*(range(at.min(), at.max() + 1) for at in dark.nonzero()))]
    modules = np.array(segno.make(address, error="L", micro=False).matrix, dtype=bool)
    side = len(dark) // len(modules)
    assert np.array_equal(dark[::side, ::side], modules)

    def download(label):
        return app.download(dialog.get_by_role("button", name=label))

    exported = download("CSV")
    columns = np.loadtxt(io.BytesIO(exported), delimiter=",", skiprows=1).T
    assert columns[4] == approx(Y - design(X) @ fit(Y, X))
    assert rb"\[" in download("LaTeX")
    (tmp_path / "fitscope-data.csv").write_bytes(exported)
    (tmp_path / "script.py").write_bytes(download("NumPy"))
    printed = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert numbers["best-risk"][:6] in printed.stdout
    with app.page.expect_download() as saving:
        dialog.get_by_role("button", name="View with its data").click()
    saved = saving.value.suggested_filename, saving.value.path().read_bytes()

    dialog.get_by_text("Put my rows in the link").click()
    expect(dialog.locator("pre code").first).to_contain_text("data=typed")
    assert app.open(dialog.locator("pre code").first.inner_text()).readouts() == numbers

    app.open("losses").upload(*saved)
    app.until(app.readouts, numbers)


def test_a_png_holds_both_the_plot_and_the_layer_over_it(app):
    app.open(typed("regression", {"y": Y, "x": X}))
    for figure, handle in (("scatter", "lift"), ("surface", "weights-on-surface")):
        box = app.figure(figure).locator(".stage-area").bounding_box()
        picture = pixels(app.download(app.figure(figure).get_by_role("button", name="PNG")))
        assert max(picture.shape) >= 1920
        scale = picture.shape[1] / box["width"]
        x, y = np.round((np.array(app.centre(app.handle(handle))) - [box["x"], box["y"]]) * scale).astype(int)
        assert picture[y, x] == approx([0x6D, 0x3F, 0xC0], abs=8)  # the knob, which only the layer draws
        red, _, blue = np.moveaxis(picture, 2, 0)
        if figure == "surface":
            assert np.mean(blue > red + 20) > 0.04  # the bowl
        else:
            assert (red[-int(40 * scale) :] < 128).any()  # the axis's labels
