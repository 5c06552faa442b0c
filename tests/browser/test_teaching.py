"""Presenting by keyboard, writing a lesson, and practice."""

import re
import tomllib

import numpy as np
from playwright.sync_api import expect

from tests.browser.samples import FIVE, fit, typed
from tests.support.stage import link

LESSON = "losses?lesson=loss-and-risk"


def strike(app, key):
    app.page.keyboard.press(key)
    return app.settle()


def step(app):
    return int(app.button("place").inner_text().split()[1])


def test_a_lecture_by_keyboard_alone(app):
    app.open(LESSON)
    strike(app, "f")
    expect(app.sidebar).to_be_hidden()
    expect(app.page.get_by_role("navigation")).to_be_hidden()
    for key, reached in (("PageDown", 2), ("ArrowRight", 3), ("PageUp", 2), ("ArrowLeft", 1), ("PageDown", 2)):
        assert step(strike(app, key)) == reached
    for width, height in ((1024, 768), (1920, 1080), (1366, 768)):
        app.page.set_viewport_size({"width": width, "height": height})
        expect(app.find(".stage")).to_be_in_viewport(ratio=1)
        assert app.find(".stage").evaluate("(stage) => parseFloat(getComputedStyle(stage).fontSize)") >= 18

    start = app.settle().readouts()
    assert strike(app, "h").readouts()["best"] != start["best"]
    strike(app, "h").shows("h", float(start["best"]))
    assert strike(app, "r").readouts() == start

    keys = app.page.get_by_role("dialog", name="Keys")
    strike(app, "?")
    expect(keys).to_contain_text("Page Down")
    strike(app, "Escape")
    expect(keys).to_be_hidden()

    code = app.page.get_by_role("img", name="QR code")
    strike(app, "q")
    expect(code).to_be_in_viewport(ratio=1)
    strike(app, "Escape")
    expect(code).to_be_hidden()
    assert step(strike(app, "PageDown")) == 3
    strike(app, "f")
    expect(app.page.get_by_role("navigation")).to_be_visible()


def test_keys_do_not_fight_a_focused_handle_or_field(app):
    app.open(f"{LESSON}&step=2")
    start = app.read("h")
    app.keys(app.handle("h"), "ArrowRight")
    assert app.read("h") > start
    numbers = app.readouts()

    field = app.find('[data-field="h"]')
    app.keys(field, "ControlOrMeta+a", *"rhfq?", "ArrowLeft", "ArrowRight")
    expect(field).to_have_value("rhfq?")
    assert strike(app, "Escape").readouts() == numbers
    assert step(app) == 2
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    expect(app.page.get_by_role("navigation")).to_be_visible()

    # A clicker turns the page even from a handle, and Escape gives the arrows back.
    assert step(app.keys(app.handle("h"), "PageDown")) == 3
    assert step(app.keys(app.handle("h"), "Escape", "ArrowLeft")) == 2


def test_a_lesson_is_written_downloaded_and_opened(app):
    app.open(typed("losses", {"y": FIVE}, guess=70))
    app.unfold("More")
    app.write("The lesson’s question", "Where is the middle?")

    def add_step(words, count):
        app.field("What to say at this view").fill(words)
        app.sidebar.get_by_role("button", name="Add this view as a step").click()
        button = app.sidebar.get_by_role("button", name=f"Download {count}-step lesson")
        expect(button).to_be_visible()
        app.settle()
        return button

    add_step("The mean is {best}.", 1)
    app.choose("Loss", "Absolute")
    app.shows("best", 85)
    lesson = app.download(add_step("The median is {best}.", 2))
    assert len(tomllib.loads(lesson.decode())["steps"]) == 2

    app.page.goto(app.url)
    app.upload("broken.toml", lesson.replace(b"question", b"riddle"))
    expect(app.page.get_by_role("alert")).to_contain_text("riddle")
    app.upload("middle.toml", lesson)
    words = app.find(".stage-lesson")
    expect(app.find(".stage h1")).to_have_text("Where is the middle?")
    expect(words).to_contain_text("The mean is 80.")
    app.settle().keys(app.handle("point-0"), "Delete")
    expect(words).to_contain_text("The mean is 82.")
    app.press("next").shows("risk", np.mean(abs(FIVE - 70)))
    expect(words).to_contain_text("The median is 85.")


def test_a_practice_problem_is_answered(app):
    app.open(link("practice", view="equations", seed=12))
    points = app.find(".stage-lesson annotation").all_text_contents()
    x, y = np.array([re.findall(r"-?\d+", point) for point in points], dtype=float).T
    determinant = round(len(x) * x @ x - x.sum() ** 2)

    app.type("answer", "50, 50").press("check")
    expect(app.readout("verdict")).to_have_text("Not yet")
    expect(app.readout("best")).to_have_count(0)
    app.type("answer", ", ".join(f"{round(w * determinant)}/{determinant}" for w in fit(y, x))).press("check")
    expect(app.readout("verdict")).to_have_text("Right")
    expect(app.find(".stage-panel")).to_contain_text("The worked solution")
    app.press("another")
    expect(app.find(".stage h1")).to_have_text("Problem 13")
    expect(app.readout("verdict")).to_have_count(0)
