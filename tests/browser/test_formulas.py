"""Typed formulas in their three uses."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.samples import FIVE, X, Y, fit, typed
from tests.support.stage import link


def refuses(app, label, text, readout):
    """A formula that cannot be read gets a message, stays in its field, and changes nothing."""
    before = app.read(readout)
    app.write(label, text)
    expect(app.message).to_be_visible()
    app.shows(readout, before)
    expect(app.field(label)).to_have_value(text)


def test_a_custom_loss(app):
    best = np.sum(1 / FIVE) / np.sum(1 / FIVE**2)
    app.open(typed("losses", {"y": FIVE}, guess=70))
    app.choose("Loss", "Type your own…")
    app.write("L(y, h)", "(1 − h/y)²")
    app.shows("risk", np.mean((1 - 70 / FIVE) ** 2))
    app.shows("best", best, 1e-5)
    expect(app.find(".stage-notes")).to_contain_text("numerically")
    refuses(app, "L(y, h)", "(y - h^2", "best")

    app.open(app.page.url).shows("best", best, 1e-5)
    expect(app.field("L(y, h)")).to_have_value("(1 − h/y)²")


def test_a_custom_feature_and_target(app):
    features = "More features, with ; between"
    app.open(typed("multiple-regression", {"y": Y, "x": X}))
    app.unfold("Build columns")
    app.write(features, "1/x")
    app.shows("best", fit(Y, X, 1 / X))
    app.write("Predict a function of y", "ln(y)")
    app.shows("best", fit(np.log(Y), X, 1 / X))
    refuses(app, features, "1/x; 2 +* x", "best")
    app.open(app.page.url).shows("best", fit(np.log(Y), X, 1 / X))


def test_a_custom_objective(app):
    label = "Function of one or two variables"
    app.open(link("descent", steps=3))
    app.write(label, "(a − 1)² + 2(b + 2)^2")
    expect(app.find("[data-3d]")).to_be_visible()
    app.settle().type("start", "3, 1").type("rate", "1/10")
    reached = [1 + 2 * 0.8**3, -2 + 3 * 0.6**3]
    app.shows("iterate", reached)
    refuses(app, label, "9^9^9^9 + t", "iterate")
    app.open(app.page.url).shows("iterate", reached)
