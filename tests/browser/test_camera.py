"""The camera stays where it was put, and the SVG layer stays on what Plotly draws."""

import itertools

import numpy as np
from pytest import approx  # noqa: PT013
from scipy import ndimage

from tests.browser.app import pixels
from tests.browser.samples import X2, X, Y, typed
from tests.support.stage import numbers

_ONLY_PLOTLY = ".stage-layer, .stage-grip { visibility: hidden !important }"
_CAMERA = """(figure) => {
  const scene = figure.querySelector(".stage-plot")._fullLayout.scene._scene;
  return [scene.getCamera().eye, scene.glplot.getAspectratio()].flatMap(({ x, y, z }) => [x, y, z]);
}"""
_MISPLACED = """(figure) => {
  const words = [...figure.querySelectorAll("[data-rulers] text")];
  const area = figure.querySelector(".stage-area").getBoundingClientRect();
  const shared = (a, b) => [
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
  ];
  return words.filter((word) => {
    const box = word.getBoundingClientRect();
    const [across, up] = shared(box, area);
    const meets = (other) => other !== word && Math.min(...shared(box, other.getBoundingClientRect())) > 6;
    return across < box.width - 4 || up < box.height - 4 || words.some(meets);
  }).map((word) => word.textContent);
}"""


def camera(app, figure):
    return app.figure(figure).evaluate(_CAMERA)


def grips(app):
    return np.array([app.centre(app.handle(f"point-{row}")) for row in range(len(Y))])


def worst_miss(app):
    """How far, in pixels, the layer's points are from the blue markers that WebGL painted."""
    red, green, blue = np.moveaxis(pixels(app.page.screenshot(style=_ONLY_PLOTLY)), 2, 0)
    painted = (red < 70) & (blue > 130) & (blue > green + 25)
    labels, count = ndimage.label(painted)
    if count != len(Y):
        return np.inf
    markers = np.fliplr(ndimage.center_of_mass(painted, labels, range(1, count + 1))) + 0.5
    return np.linalg.norm(grips(app)[:, None] - markers, axis=2).min(axis=1).max()


def test_the_layer_stays_on_plotlys_markers_in_3d(app):
    # The answer is hidden so that no plane tints the markers. x is far from 0, where WebGL runs out of digits.
    app.open(typed("multiple-regression", {"y": Y, "x": X + 1e8, "x2": X2}, hidden="true"))
    app.until(lambda: worst_miss(app), approx(0, abs=1.5))
    for change in (
        lambda: app.turn("space", 70, 25),
        lambda: app.zoom("space", 120),
        lambda: app.page.set_viewport_size({"width": 1100, "height": 640}),
    ):
        before = grips(app)
        change()
        app.until(lambda before=before: abs(grips(app) - before).max() > 5)
        app.settle().until(lambda: worst_miss(app), approx(0, abs=1.5))


def test_each_number_on_a_3d_axis_stands_level_with_its_value(app):
    columns = {"x": X, "x2": X2, "y": Y}
    app.open(typed("multiple-regression", {"y": Y, "x": X, "x2": X2}))
    for turn in (0, 150):
        if turn:
            app.turn("space", turn, 20)
        # Where the points stand tells how many pixels a unit of each column is.
        units, *_ = np.linalg.lstsq(np.column_stack([*columns.values(), np.ones(len(Y))]), grips(app))
        labels = [(label.text_content(), app.centre(label)) for label in app.find("[data-rulers] text").all()]
        for title, unit in zip(columns, units, strict=False):
            ticks = list(itertools.takewhile(lambda label, title=title: label[0] != title, labels))
            labels = labels[len(ticks) + 1 :]
            starts = [np.array(place) - numbers(text)[0] * unit for text, place in ticks]
            assert len(ticks) >= 2
            assert np.ptp(starts, axis=0).max() < 6


def test_the_layer_stays_on_plotlys_ticks_in_2d(app):
    def miss():
        return abs(grips(app) - np.column_stack([app.scale("scatter", "x")(X), app.scale("scatter", "y")(Y)])).max()

    app.open(typed("regression", {"y": Y, "x": X}, view="residuals"))
    assert miss() < 1
    for change in (
        lambda: app.zoom("scatter", 200),
        lambda: app.turn("scatter", 15, 10),
        lambda: app.page.set_viewport_size({"width": 1100, "height": 640}),
    ):
        before = grips(app)
        change()
        app.until(lambda before=before: abs(grips(app) - before).max() > 3)
        app.settle().until(miss, approx(0, abs=1))


def test_a_turned_camera_survives_drags_controls_and_a_link(app):
    app.open(typed("regression", {"y": Y, "x": X}))
    home = camera(app, "surface")
    app.turn("surface", 60, 20).zoom("surface", 120)
    turned = approx(camera(app, "surface"), abs=0.01)
    assert home != turned

    for name in ("lift", "point-1", "weights-on-surface"):
        app.drag(app.handle(name), 10, -20)
        assert camera(app, "surface") == turned
    app.choose("Loss", "Absolute")
    app.until(lambda: "loss=absolute" in app.page.url)
    assert camera(app.settle(), "surface") == turned
    assert camera(app.open(app.page.url), "surface") == turned

    app.figure("surface").get_by_role("button", name="Reset view").click()
    app.until(lambda: camera(app, "surface"), approx(home, abs=0.01))


def test_a_3d_figure_that_returns_shows_what_changed_while_it_was_away(app):
    app.open(typed("multiple-regression", {"y": Y, "x": X, "x2": X2}, hidden="true"))
    app.turn("space", 70, 25).press("view-design")
    app.page.set_viewport_size({"width": 1100, "height": 640})
    app.write("Values of y", ", ".join(map(str, 3 * Y[::-1])))
    app.until(lambda: "63" in app.page.url)
    app.settle().press("view-fit")
    app.until(lambda: worst_miss(app), approx(0, abs=1.5))
    returned = grips(app)
    assert grips(app.open(app.page.url)) == approx(returned, abs=1)


def test_a_turn_is_kept_by_one_who_leaves_the_view_at_once(app):
    app.open(typed("regression", {"y": Y, "x": X}))
    home = camera(app, "surface")
    box = app.figure("surface").bounding_box()
    app.page.mouse.move(box["x"] + 30, box["y"] + 60)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 90, box["y"] + 70, steps=3)
    app.page.mouse.up()
    app.page.keyboard.press("4")
    app.until(lambda: "cameras=" in app.page.url)
    assert camera(app.settle().press("view-bowl"), "surface") != approx(home, abs=0.1)


def test_a_view_from_straight_above_survives_its_link(app):
    app.open(typed("multiple-regression", {"y": Y, "x": X, "x2": X2}, hidden="true"))
    app.turn("space", 60, 420)
    assert camera(app, "space")[:2] == approx([0, 0], abs=0.02)
    seen = grips(app)
    assert grips(app.open(app.page.url)) == approx(seen, abs=4)


def test_words_on_3d_axes_stay_whole_and_apart(app):
    names = ["Final examination score, in per cent", "Weekly hours spent studying alone", "Household income a person"]
    app.open(typed("multiple-regression", dict(zip(names, (1000 * Y, X + 1e9, X2), strict=True))))
    for width, height in ((1366, 768), (900, 480), (390, 800)):
        app.page.set_viewport_size({"width": width, "height": height})
        app.until(lambda: app.settle().figure("space").evaluate(_MISPLACED), [])
        assert app.find("[data-rulers] text").count() >= 7


def test_3d_still_works_after_30_page_changes(app):
    lost = []
    app.page.on("console", lambda message: "Too many active WebGL" in message.text and lost.append(message.text))
    app.open(typed("multiple-regression", {"y": Y, "x": X, "x2": X2}, hidden="true"))
    for page in itertools.islice(itertools.cycle(["projection", "multiple-regression"]), 30):
        app.go(page)
    assert not lost
    app.turn("space", 70, 25).until(lambda: worst_miss(app), approx(0, abs=1.5))
