"""Each kind of handle, by pointer and by keyboard, against numbers worked out here."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx  # noqa: PT013

from tests.browser.samples import FIVE, X2, X, Y, design, fit, mse, typed
from tests.support.stage import link

THREE = {"y": np.array([7, 3, 2]), "x": np.array([3, 4, 8])}


def exercise(app, name, verify, by=(35, -25), key="ArrowRight"):
    """Drags a handle and then steps it by key. `verify` gets its values, first while the pointer is still down."""
    start = app.held(name)
    app.pull(app.handle(name), *by)
    app.settle()
    dragged = app.held(name)
    assert dragged != start, f"{name} did not follow the pointer"
    verify(dragged)
    app.release()
    assert app.held(name) == approx(dragged)
    app.keys(app.handle(name), key)
    assert app.held(name) != approx(dragged), f"{name} did not follow the key"
    verify(app.held(name))


def test_h_and_a_data_point(app):
    app.open(typed("losses", {"y": FIVE}))
    for name in ("h", "h-on-curve"):
        exercise(app, name, lambda h: app.shows("risk", np.mean((FIVE - h[0]) ** 2)), by=(60, 0))
    exercise(app, "point-2", lambda y: app.shows("best", np.mean([72, 90, *y, 85, 92])), by=(-50, 0))

    across = app.scale("risk", "x")
    app.drag(app.handle("h"), across(83) - app.centre(app.handle("h"))[0], 0)
    app.shows("h", 83)
    app.keys(app.handle("point-2"), "Delete").shows("best", np.mean([72, 90, 85, 92]))
    app.type("h", "161/2").shows("risk", np.mean((np.array([72, 90, 85, 92]) - 80.5) ** 2))


def test_an_outlier_moves_the_mean_and_not_the_median(app):
    app.open(typed("losses", {"y": FIVE}))
    outlier = app.handle("point-4")
    # 292 is far off the axis, which widens each time the point is let go.
    for _ in range(12):
        goal = min(app.scale("risk", "x")(292), 1360)
        app.drag(outlier, goal - app.centre(outlier)[0], 0, steps=2)
        if app.held("point-4") == [292]:
            break
    assert app.held("point-4") == [292]
    app.shows("best", 120)
    app.choose("Loss", "Absolute")
    app.shows("best", 85)


def test_a_flat_minimum_is_an_interval(app):
    y = np.append(FIVE, 75)
    app.open(typed("losses", {"y": y}, loss="absolute"))
    expect(app.readout("best")).to_have_text("[75, 85]")
    across = app.scale("risk", "x")
    flat = app.mark("flat-minimum").evaluate("(mark) => mark.getBoundingClientRect().toJSON()")
    assert [flat["left"], flat["right"]] == approx(across([75, 85]), abs=2)
    for h, lowest in ((76, True), (84, True), (88, False)):
        app.drag(app.handle("h"), across(h) - app.centre(app.handle("h"))[0], 0)
        app.shows("risk", np.mean(abs(y - h)))
        assert (app.read("risk") == approx(app.read("best-risk"))) == lowest


def test_a_slider_acts_while_held(app):
    app.open(typed("losses", {"y": FIVE}, loss="pinball", guess=70))

    def verify(tau):
        app.shows("risk", np.mean(np.maximum(tau[0] * (FIVE - 70), (tau[0] - 1) * (FIVE - 70))))

    exercise(app, "parameter", verify, by=(-120, 0))


def test_the_line_the_weights_dot_and_a_point_move_together(app):
    app.open(typed("regression", {"y": Y, "x": X}))

    def verify(w):
        app.shows("risk", mse(w, Y, X))
        for name in ("lift", "weights", "weights-on-surface"):
            assert app.held(name) == approx(w)
        assert [app.read("w0"), app.read("w1")] == approx(w)

    slope = app.read("w1")
    exercise(app, "lift", verify, by=(0, -30), key="ArrowUp")
    assert app.read("w1") == slope
    for name in ("tilt", "tilt-left"):
        exercise(app, name, verify, by=(0, -25), key="ArrowDown")
    for name in ("weights", "weights-on-surface"):
        exercise(app, name, verify, by=(-20, 12))
    exercise(app, "point-1", lambda at: app.shows("best", fit(np.r_[Y[0], at[1], Y[2:]], np.r_[X[0], at[0], X[2:]])))


def test_one_grip_roves_over_200_rows(app):
    random = np.random.default_rng(5)
    x, y = random.uniform(0, 10, 200).round(2), random.normal(20, 3, 200).round(2)
    x[57], y[57] = 5, 45  # well clear of the others
    app.open(typed("regression", {"y": y, "x": x}, view="residuals"))
    app.page.mouse.move(app.scale("scatter", "x")(5), app.scale("scatter", "y")(45))
    app.until(lambda: app.held("point"), [5, 45])

    def moving(row):
        def verify(at):
            x[row], y[row] = at
            app.shows("best", fit(y, x))

        return verify

    exercise(app, "point", moving(57), by=(40, 25))
    app.keys(app.handle("point"), "]")
    assert app.held("point") == [x[58], y[58]]
    app.keys(app.handle("point"), "ArrowUp")
    assert app.held("point")[1] > y[58]
    moving(58)(app.held("point"))


def test_vectors_and_the_guess_in_their_span(app):
    app.open(link("projection", vectors="[3,0,1],[0,3,1]", target="2,2,6", guess="1.5,0.5"))

    def verify(_):
        columns, y = np.column_stack([app.held("x1"), app.held("x2")]), np.array(app.held("y"))
        error, best = y - columns @ app.held("guess"), np.linalg.lstsq(columns, y)[0]
        app.shows("products", columns.T @ error)
        assert app.read("error-length") == approx(np.linalg.norm(error))
        assert app.read("best") == approx(best)
        assert all(value == round(value) for value in [*columns.flat, *y])

    for name, key in (("guess", "ArrowUp"), ("y", "-"), ("x1", "ArrowRight"), ("x2", "ArrowUp")):
        exercise(app, name, verify, by=(55, 40), key=key)


def test_the_plane_and_a_point_in_space(app):
    app.open(typed("multiple-regression", {"y": Y, "x": X, "x2": X2}))
    for name in ("lift", "tilt-1", "tilt-2"):
        exercise(app, name, lambda w: app.shows("risk", mse(w, Y, X, X2)), by=(0, -25), key="ArrowUp")
    exercise(app, "point-4", lambda y: app.shows("best", fit(np.r_[Y[:4], y, Y[5]], X, X2)), by=(0, 30))


def test_the_start_the_rate_and_the_chord(app):
    app.open(link("descent", formula="t^4 - 3t^2 + t", steps=4, rate="0.02", guess="0.5"))

    def f(t):
        return t**4 - 3 * t**2 + t

    def verify(_):
        (t,), (rate,) = app.held("start"), app.held("rate")
        for _ in range(4):
            t -= rate * (4 * t**3 - 6 * t + 1)
        app.shows("iterate", t)
        assert app.read("value") == approx(f(t))

    exercise(app, "start", verify, by=(-40, 0))
    exercise(app, "rate", verify, by=(-60, 0))

    def judge(_):
        (a,), (b,) = app.held("chord-a"), app.held("chord-b")
        assert [app.read("a"), app.read("b")] == approx([a, b])
        gap = max(f(np.linspace(a, b, 2001)) - np.linspace(f(a), f(b), 2001))
        verdict = app.readouts()["verdict"]
        assert ("above the chord, by" in verdict) == (gap > 1e-9)
        if gap > 1e-9:
            assert float(verdict.split()[-1]) == approx(gap, abs=0.011)

    app.press("view-convexity")
    exercise(app, "chord-a", judge, by=(-40, 0))
    exercise(app, "chord-b", judge, by=(40, 0))


def test_the_linked_view_moves_as_one_and_reaches_a_right_angle(app):
    app.open(typed("projection", THREE, source="data", view="linked"))
    y, x = THREE.values()
    names = ("lift", "tilt", "weights-on-surface", "guess")

    def verify(w):
        error = y - design(x) @ w
        app.shows("products", design(x).T @ error)
        assert app.read("risk") == approx(np.mean(error**2))
        assert all(app.held(name) == approx(w) for name in names)

    for name, by in (("tilt", (0, 40)), ("guess", (15, -15))):
        before = [app.centre(app.handle(other)) for other in names[1:]]
        exercise(app, name, verify, by=by)
        assert all(app.centre(app.handle(other)) != was for other, was in zip(names[1:], before, strict=True))
    assert app.read("angle") != approx(90, abs=0.5)
    app.press("best").shows("angle", 90)
    assert app.read("risk") == approx(25 / 14)
    expect(app.readout("best")).to_contain_text("(111/14, -11/14)")
    app.press("view-equations")
    expect(app.find('[data-matrix="best"]').first.locator("span")).to_have_text(["111/14", "-11/14"])


def test_pin_undo_reset_hide_and_reveal(app):
    app.open(typed("losses", {"y": FIVE}))
    start = app.read("h")
    app.press("pin").drag(app.handle("point-2"), 90, 0, steps=6)
    mean = np.mean([72, 90, *app.held("point-2"), 85, 92])
    cells = app.find(".stage-panel tr", has_text="Mean").locator("td").all_inner_texts()
    assert [float(cell) for cell in cells[1:]] == approx([80, mean], abs=0.01)
    assert mean != 80

    app.press("undo").shows("best", 80)  # the whole drag is one step
    app.type("h", "77").keys(app.handle("point-0"), "Delete").shows("best", 82)
    app.press("reset").shows("best", 80)
    assert app.read("h") == start
    expect(app.button("unpin")).to_have_count(0)

    app.press("reveal")
    expect(app.mark("best")).to_have_count(0)
    assert app.readout("best").get_attribute("data-value") == ""
    assert "138.8" not in app.find(".stage").inner_html()
    app.press("reveal").shows("best-risk", FIVE.var())
    app.until(lambda: app.held("h"), [80])
